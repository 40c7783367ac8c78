"""The desk: pages for the referee alone, apart from the players' site. See docs/reference/desk.md."""
