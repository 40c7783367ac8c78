"""An order's `Form` as a web form, which needs no script and keeps all its state in its own fields."""
