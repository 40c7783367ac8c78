"""Who reads a campaign's posts: the grammar, or a language model. See docs/reference/model.md."""
