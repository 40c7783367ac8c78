"""What each side is offered on their page."""
