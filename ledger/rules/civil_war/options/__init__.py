"""What each side is offered on his page."""
