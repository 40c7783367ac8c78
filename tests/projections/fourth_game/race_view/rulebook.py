HOUSE_RULES = {}
RULINGS = [("R1", "Nobody runs backwards.")]
