"""Opening a nation game: the setup file, its sheets and its starter."""
