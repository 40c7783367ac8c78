"""The referee's desk: pages for him alone, apart from the players' site. See docs/reference/desk.md."""
