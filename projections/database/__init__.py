"""The public tables: declaring them, filling them from published entries, and reading them."""
