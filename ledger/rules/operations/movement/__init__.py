"""Moving and re-forming troops (O1, O2, O6, O8–O10)."""
