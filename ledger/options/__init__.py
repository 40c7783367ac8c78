"""What a player may give now, as buttons and forms. CONTRIBUTING.md says how an order offers itself."""
