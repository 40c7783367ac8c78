"""Every feature through every door, on campaigns of several games, shapes and sizes."""
