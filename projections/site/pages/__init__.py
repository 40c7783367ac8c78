"""The pages of every game. Each module here lists its own in `PAGES`, and is found by being here."""
