"""Civil war: hidden tokens and civilians on a tabletop (C1–C14)."""
