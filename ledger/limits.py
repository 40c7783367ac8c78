"""The largest inputs that are read. Anything past them is refused before any work."""

ORDER_FILE_BYTES = 32 * 2**20
LINE_CHARACTERS = 10_000
MAP_BYTES = 64 * 2**20
DESK_FORM_BYTES = 65 * 2**20  # the largest file, and the rest of its form
DESK_BACKUP_BYTES = 256 * 2**20
MAP_CELLS = 100_000
NESTING = 50
NUMBER = 10**12
NAME_CHARACTERS = 80
TERM_TURNS = 1_000
SHEET_BYTES = 64 * 2**20
SHEET_ROWS = 200_000
SHEET_COLUMNS = 16_384
SHEET_CELLS = 5_000_000  # in a file, with the empty ones before a filled one
SHEET_COPIES = 500_000  # cells that a merge or a repeat fills
XML_ELEMENTS = 2_000_000
DICE = 100  # in one roll
DIE_SIDES = 1_000
GRACE_HOURS = 10_000
LEFT_ORDERS = 100  # that wait, for each player
TURNS_AHEAD = 50  # for which they may be left
TURN_DAYS = 365  # of a turn that has a set length
CORRECTING_ORDERS = 100  # that one correction gives in the place of entries
