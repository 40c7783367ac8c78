"""How each kind of land looks: a colour, and a figure that tells it without colour."""

from typing import NamedTuple

from ledger.i18n import N_
from projections.drawing import marks
from projections.drawing.shapes import Area, Group, Line, Shape, Symbol, box


class Look(NamedTuple):
    name: str  # untranslated
    colour: str
    figure: list[Shape]  # about 14 across, round (0, 0)

    def scattered(self) -> list[Shape]:
        """Over an ordinary cell, clear of its name, its code and its counter."""
        return [Group(self.figure, at=at) for at in ((-19, 5), (19, 7), (0, 20))] if self.figure else []

    def sample(self) -> Symbol:
        return Symbol([Area([marks.SAMPLE], self.colour, "grid"), Group(self.figure, scale=1.3)])


_TREE = [(0, -8), (4, -2), (2, -2), (5.5, 4), (1, 4), (1, 7), (-1, 7), (-1, 4), (-5.5, 4), (-2, -2), (-4, -2)]
_MOUND = [(-8, 4), (-5.5, -1), (-2, -3.5), (2, -3.5), (5.5, -1), (8, 4)]
_HOUSE = [(0, -6), (6, -1), (4.5, -1), (4.5, 5), (-4.5, 5), (-4.5, -1), (-6, -1)]

LOOKS = {
    None: Look("", "#e4dcc2", []),
    "sea": Look(N_("Sea"), "#bcd8e6", [Line([(2.3 * k, (-1) ** k) for k in range(-3, 4)], "#8ab1c6", 1.1)]),
    "plain": Look(
        N_("Plain"), "#e4e8c4", [Line([(-3, -1), (-1, 2), (0, -2), (1, 2), (3, -1)], "#b0ba84", 0.8)]
    ),
    "field": Look(
        N_("Fields"), "#efe2a9", [Line([(-6, y + 2), (6, y - 2)], "#c7b46a", 1) for y in (-3, 0, 3)]
    ),
    "forest": Look(N_("Forest"), "#c2d8a9", [Area([_TREE], "#7ea36d")]),
    "hills": Look(N_("Hills"), "#e2d4ac", [Area([_MOUND], "#cdb985"), Line(_MOUND, "#a58f5c", 1)]),
    "mountain": Look(
        N_("Mountains"),
        "#d3ccc1",
        [
            Area([[(-8, 6), (0, -8), (8, 6)]], "#9b9286"),
            Area([[(-3, -2.8), (0, -8), (3, -2.8), (0, -1)]], "#faf8f3"),
        ],
    ),
    "desert": Look(
        N_("Desert"),
        "#f4e3bb",
        [Area([box(x, y, x + 1.4, y + 1.4) for x, y in ((-4, 1), (0, -3), (3, 2))], "#c9a663")],
    ),
    "swamp": Look(
        N_("Marsh"),
        "#c8d6c1",
        [
            Line([(-7, 4), (7, 4)], "#789683", 1),
            *(Line([(x, 4), (1.6 * x, -3)], "#789683", 1) for x in (-2.5, 0, 2.5)),
        ],
    ),
    "snow": Look(
        N_("Snow"),
        "#f1f4f5",
        [Line([(-x, -y), (x, y)], "#a9bcc7", 0.9) for x, y in ((0, 4), (3.5, 2), (3.5, -2))],
    ),
    "town": Look(N_("Town"), "#ded0c0", [Area([_HOUSE], "#a08672")]),
}
