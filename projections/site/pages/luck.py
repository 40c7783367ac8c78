"""The game's own script for the verify page."""

from projections.site.page import Page

PAGES = [Page("luck.js", lambda visit: visit.view.luck, content_type="text/javascript; charset=utf-8")]
