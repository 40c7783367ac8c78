"""Reports for the forum, on a turn or a battle. They are made from published entries and public tables."""
