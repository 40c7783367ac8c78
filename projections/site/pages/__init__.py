"""The pages of every game. Each module here lists its own in `PAGES`, and is found by being here."""

from projections.site.page import HTML, Missing, Page, pages_of

__all__ = ["HTML", "Missing", "Page", "pages_of"]
