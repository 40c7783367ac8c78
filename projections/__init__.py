"""What players see, built from published entries alone."""
