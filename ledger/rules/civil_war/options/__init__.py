"""What each side is offered on its page."""
