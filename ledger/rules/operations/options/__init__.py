"""What a side is offered on its page, worked out from what it knows."""
