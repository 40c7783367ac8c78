"""A forum's threads, followed through their feeds: a thin door onto the inbox."""
