"""The operations game's map: the grid, its places, and each troop where it was last seen."""

from collections import defaultdict
from collections.abc import Iterator

from ledger.core.model import Json
from ledger.i18n import N_, _
from ledger.rules.operations.kinds import kind_name
from projections.drawing import marks
from projections.drawing.banners import Banner, banners
from projections.drawing.cartographer import Cartographer
from projections.drawing.shapes import (
    DARK,
    WHITE,
    Area,
    Disc,
    Group,
    Key,
    Line,
    Link,
    Picture,
    Point,
    Ring,
    Shape,
    Text,
    box,
    fitted,
    text_width,
)
from projections.operations.truth import moment_at, true_history

_SIDE = 90
_MARGIN = 26
_ROOMY = 2  # a cell with more troops gives each one line, and the legend names them in full
_GROUND = {"urban": "town", "impassable": "rock"}
# Outlines in a square of 20.
_ICONS: dict[str, list[Point]] = {
    "tower": [(4, 20), (6, 7), (3, 6), (3, 0), (6, 0), (6, 3), (8.5, 3), (8.5, 0), (11.5, 0), (11.5, 3),
              (14, 3), (14, 0), (17, 0), (17, 6), (14, 7), (16, 20)],
    "forge": [(0, 4), (20, 4), (20, 8), (14, 11), (14, 14), (17, 18), (5, 18), (8, 14), (8, 11), (3, 8)],
    "granary": [(10, 0), (20, 9), (17, 9), (17, 19), (13, 19), (13, 12), (7, 12), (7, 19), (3, 19),
                (3, 9), (0, 9)],
}  # fmt: skip

# Each troop's newest row up to an entry. The names are found by stepping through the index.
_TROOPS_AT = """WITH RECURSIVE named(troop) AS (
  SELECT min(troop) FROM positions WHERE side = ?1
  UNION ALL SELECT (SELECT min(troop) FROM positions WHERE side = ?1 AND troop > named.troop)
  FROM named WHERE troop NOTNULL
) SELECT found.* FROM named CROSS JOIN positions AS found ON found.id = (
  SELECT id FROM positions WHERE side = ?1 AND troop = named.troop AND entry <= ?2
  ORDER BY entry DESC, id DESC LIMIT 1
)"""


class OperationsCartographer(Cartographer):
    CHANGES = ("positions", "movements")
    EVENTS = ("battle.began", "battle.ended", "day.dawned", "adjustment.made")

    def draw(self, entry: int) -> Picture:
        reader, colours = self.reader, banners(self.players())
        cells = {row["cell"]: row for row in reader.rows("SELECT * FROM cells ORDER BY rowid")}
        troops = self._troops(entry)
        shapes: list[Shape] = [*map(_ground, cells.values()), *_axes(cells)]
        for cell, present in troops.items():
            shapes += _stack(_corner(cells[cell]), present, colours)
        battles = self.battles(entry)
        for battle in battles:
            x, y = _corner(cells[battle["cell"]])
            shapes.append(marks.battle(battle, (x + _SIDE / 2, y + 12), 11))
        legend = [Key(name, marks.shield(banner), Link("side", name)) for name, banner in colours.items()]
        legend += [*_symbols(cells, [troop for present in troops.values() for troop in present])]
        for cell, present in troops.items():
            for troop in present if len(present) > _ROOMY else ():
                label = f"{cell} · {troop['troop']} {_count(troop)}"
                legend.append(
                    Key(
                        label,
                        marks.shield(colours[troop["side"]]),
                        Link("troop", troop["troop"], troop["side"]),
                    )
                )
        width, height = (
            _MARGIN + _SIDE * (1 + max(cell[axis] for cell in cells.values())) + 4 for axis in "xy"
        )
        return Picture(width, height, shapes, [*legend, *marks.battle_keys(battles)])

    def known_troops(self, side: str, entry: int) -> list[Json]:
        """Once the seals are open, each troop is where it truly was, and as strong."""
        known = {
            row["troop"]: row | {"state": "hidden" if row["hidden"] else "seen"}
            for row in self.reader.rows(_TROOPS_AT, side, entry)
        }
        for (its_side, name), moments in true_history(self.reader).items():
            if its_side == side:
                _entry, cell, soldiers, _wounded = moment_at(moments, entry)
                true = {"side": side, "troop": name, "cell": cell, "soldiers": soldiers, "state": "seen"}
                is_seen = true.items() <= known.get(name, {}).items()
                known[name] = true if is_seen else true | {"state": "true"}
        return list(known.values())

    def _troops(self, entry: int) -> dict[str, list[Json]]:
        """The troops to draw, by cell."""
        troops = defaultdict(list)
        for side in self.players():
            for row in self.known_troops(side, entry):
                if row["cell"] and row["soldiers"]:
                    troops[row["cell"]].append(row)
        return troops


def _corner(cell: Json) -> Point:
    return _MARGIN + cell["x"] * _SIDE, _MARGIN + cell["y"] * _SIDE


def outline_of(cell: Json) -> Ring:
    x, y = _corner(cell)
    return box(x + 2, y + 2, x + _SIDE - 2, y + _SIDE - 2)


def _terrain(terrain: str, at: Point, side: float) -> list[Shape]:
    x, y = at
    shapes: list[Shape] = [Area([box(x, y, x + side, y + side)], _GROUND.get(terrain, "land"), "grid")]
    if terrain == "impassable":
        shapes += [
            Line([(x + side * a, y + side * 0.2), (x + side * (1 - a), y + side * 0.8)], "grid", 2)
            for a in (0.2, 0.8)
        ]
    elif terrain == "urban":
        blocks = [
            (x + side * (0.1 + 0.28 * a), y + side * (0.1 + 0.28 * b)) for a in range(3) for b in range(3)
        ]
        shapes.append(Area([box(a, b, a + side * 0.22, b + side * 0.22) for a, b in blocks], "grid"))
    return shapes


def _icon(place: str, at: Point) -> Shape:
    if place not in _ICONS:
        return Group(
            [Disc((10, 10), 10, "ink"), Text((10, 10), place[:1].upper(), 13, "paper", bold=True)], at=at
        )
    return Group([Area([_ICONS[place]], "ink")], at=at)


def _place_name(place: str) -> str:
    name = kind_name(place)
    return name[:1].upper() + name[1:]


def _ground(cell: Json) -> Shape:
    x, y = _corner(cell)
    shapes = [*_terrain(cell["terrain"], (x, y), _SIDE)]
    if not cell["place"]:
        return Group(shapes, cell["cell"])
    return Group(
        [*shapes, _icon(cell["place"], (x + 5, y + 4))], f"{cell['cell']} · {_place_name(cell['place'])}"
    )


def _axes(cells: dict[str, Json]) -> Iterator[Shape]:
    for name, cell in cells.items():
        (x, y), column = _corner(cell), name.rstrip("0123456789")
        if cell["y"] == 0:
            yield Text((x + _SIDE / 2, _MARGIN / 2), column, 16, "faint", bold=True)
        if cell["x"] == 0:
            yield Text((_MARGIN / 2, y + _SIDE / 2), name.removeprefix(column), 16, "faint", bold=True)


def _plate(ring: list[Point], banner: Banner, state: str) -> Shape:
    fill = {"seen": banner.deep, "hidden": WHITE, "true": banner.dark, "unseen": banner.dark}[state]
    return Area([ring], fill, banner.dark, 1.5)


def _count(troop: Json) -> str:
    return str(troop["soldiers"]) + {"hidden": " ?", "true": " !"}.get(troop["state"], "")


def _stack(corner: Point, troops: list[Json], colours: dict[str, Banner]) -> Iterator[Shape]:
    x, y = corner
    height = min(38, 63 / len(troops))
    for rank, troop in enumerate(troops):
        top = y + 25 + rank * height + 6 * (len(troops) == 1)
        state, banner = troop["state"], colours[troop["side"]]
        ink, middle, inner = (
            WHITE if state in ("true", "unseen") else DARK,
            x + _SIDE / 2,
            height - min(2, height / 8),
        )
        shapes = [_plate(list(box(x + 4, top, x + _SIDE - 4, top + inner)), banner, state)]
        if len(troops) <= _ROOMY:
            for k, line in enumerate((troop["troop"], f"{banner.tag} {_count(troop)}")):
                at = middle, top + inner * (0.28 + 0.45 * k)
                shapes.append(Text(at, *fitted(line, _SIDE - 12, 14), ink, bold=not k))
        else:
            size, level = min(11, 0.8 * inner), top + inner / 2
            count = f"{banner.tag} {_count(troop)}"
            room = text_width(count, 0.8 * size)
            shapes.append(
                Text((x + 6, level), *fitted(troop["troop"], _SIDE - 13 - room, size), ink, True, False)
            )
            shapes.append(Text((x + _SIDE - 6 - room / 2, level), count, 0.8 * size, ink))
        sentence = {
            "seen": N_("{troop} ({side}), at {cell}"),
            "hidden": N_("{troop} ({side}), last seen at {cell}"),
            "true": N_("{troop} ({side}), in secret at {cell}"),
            "unseen": N_("{troop} ({side}), in secret at {cell}"),
        }[state]
        title = _(sentence, troop=troop["troop"], side=troop["side"], cell=troop["cell"])
        yield Group(shapes, title, Link("troop", troop["troop"], troop["side"]))


def _symbols(cells: dict[str, Json], troops: list[Json]) -> Iterator[Key]:
    for terrain, label in (("urban", _("Urban")), ("impassable", _("Impassable"))):
        if any(cell["terrain"] == terrain for cell in cells.values()):
            yield Key(label, _terrain(terrain, (1, 1), 26))
    for place in sorted({cell["place"] for cell in cells.values()} - {None}):
        yield Key(_place_name(place), [_icon(place, (4, 4))])
    for state, sign, ground, ink, label in (
        ("hidden", "?", WHITE, DARK, _("Hidden, as last seen")),
        ("true", "!", DARK, WHITE, _("Where it truly was")),
        ("unseen", "", DARK, WHITE, _("Yours, out of the enemy's sight")),
    ):
        if any(troop["state"] == state for troop in troops):
            yield Key(
                label, [Area([marks.SAMPLE], ground, "faint"), Text(marks.MIDDLE, sign, 17, ink, bold=True)]
            )


CARTOGRAPHER = OperationsCartographer
