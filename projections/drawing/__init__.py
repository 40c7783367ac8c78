"""Maps: one drawing, from the public tables, written as SVG or PNG."""
