"""The operations game's map: the grid, its places, and each troop where it was last seen."""

from collections import defaultdict
from collections.abc import Iterator

from ledger.core.model import Json
from ledger.i18n import N_, _
from projections.drawing import marks
from projections.drawing.banners import Banner, banners
from projections.drawing.cartographer import Cartographer
from projections.drawing.lettering import block, fitted, text_width
from projections.drawing.shapes import (
    DARK,
    RED,
    WHITE,
    Area,
    Ground,
    Group,
    Key,
    Link,
    Picture,
    Point,
    Shape,
    Symbol,
    Text,
    box,
)
from projections.operations.ground import SIDE, bounds_of_cells, ground_of
from projections.operations.truth import moment_at, true_history

_ROOMY = 2  # a cell with more troops gives each one line, and the legend names them in full

# Each troop's newest row up to an entry. The names are found by stepping through the index.
_TROOPS_AT = """WITH RECURSIVE named(troop) AS (
  SELECT min(troop) FROM positions WHERE side = ?1
  UNION ALL SELECT (SELECT min(troop) FROM positions WHERE side = ?1 AND troop > named.troop)
  FROM named WHERE troop NOTNULL
) SELECT found.* FROM named CROSS JOIN positions AS found ON found.id = (
  SELECT id FROM positions WHERE side = ?1 AND troop = named.troop AND entry <= ?2
  ORDER BY entry DESC, id DESC LIMIT 1
)"""

_ORIGIN = """SELECT origin FROM battles CROSS JOIN movements USING (turn, half, cell)
WHERE battles.id = ? AND side = attacker AND origin != cell
  AND entry BETWEEN (SELECT min(n) FROM entries WHERE turn = battles.turn) AND declared_in
ORDER BY entry DESC"""


class OperationsCartographer(Cartographer):
    CHANGES = ("positions", "movements")
    EVENTS = ("battle.began", "battle.ended", "day.dawned", "adjustment.made")

    def draw(self, entry: int) -> Picture:
        (ground, keys), colours = self._board(), banners(self.players())
        troops, battles = self._troops(entry), self.battles(entry)
        shapes: list[Shape] = []
        for cell, present in troops.items():
            shapes += _stack(ground.spots[cell].at, present, colours)
        attacks = [self._attack(battle, ground, colours[battle["attacker"]]) for battle in battles]
        legend = [Key(name, marks.shield(banner), Link("side", name)) for name, banner in colours.items()]
        legend += [*keys, *_states([troop for present in troops.values() for troop in present])]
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
        legend += marks.battle_keys(battles, has_arrows=any(attack.shapes[1:] for attack in attacks))
        backdrop = self.backdrop(bounds_of_cells(ground))
        return Picture(ground.width, ground.height, [*shapes, *attacks], legend, ground, backdrop)

    def ground(self, entry: int) -> Ground:
        return self._board()[0]

    def states(self, entry: int) -> dict[Link | None, object]:
        troops = (troop for present in self._troops(entry).values() for troop in present)
        return {
            Link("troop", troop["troop"], troop["side"]): (troop["cell"], _count(troop)) for troop in troops
        }

    def _board(self) -> tuple[Ground, list[Key]]:
        sql, is_clear = "SELECT * FROM cells ORDER BY rowid", bool(self.reader.picture)
        return self.lasting(1, lambda: ground_of(self.reader.rows(sql), is_clear=is_clear))

    def _attack(self, battle: Json, ground: Ground, banner: Banner) -> Group:
        """With an arrow, if the move that began it is known."""
        x, y = ground.spots[battle["cell"]].at
        shapes = [marks.swords(battle, (x, y - SIDE / 2 + 12), 11)]
        if origin := self.reader.value(_ORIGIN, battle["id"]):
            colour = RED if battle["raging"] else banner.dark
            shapes.insert(0, marks.arrow(ground.spots[origin].at, (x, y), colour, 11, SIDE / 4))
        return marks.battle(battle, shapes)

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


def _plate(ring: list[Point], banner: Banner, state: str) -> Shape:
    fill = {"seen": banner.deep, "hidden": WHITE, "true": banner.dark, "unseen": banner.dark}[state]
    return Area([ring], fill, banner.dark, 1.5)


def _count(troop: Json) -> str:
    return str(troop["soldiers"]) + {"hidden": " ?", "true": " !"}.get(troop["state"], "")


def _stack(at: Point, troops: list[Json], colours: dict[str, Banner]) -> Iterator[Shape]:
    x, y = at[0] - SIDE / 2, at[1] - SIDE / 2
    height = min(38, 63 / len(troops))
    for rank, troop in enumerate(troops):
        top = y + 25 + rank * height + 6 * (len(troops) == 1)
        state, banner = troop["state"], colours[troop["side"]]
        ink, middle, inner = (
            WHITE if state in ("true", "unseen") else DARK,
            x + SIDE / 2,
            height - min(2, height / 8),
        )
        shapes = [_plate(list(box(x + 4, top, x + SIDE - 4, top + inner)), banner, state)]
        if len(troops) <= _ROOMY:
            for k, line in enumerate((troop["troop"], f"{banner.tag} {_count(troop)}")):
                style = Text((middle, top + inner * (0.28 + 0.45 * k)), line, 14, ink, bold=not k)
                shapes += block(style, SIDE - 10, 0.45 * inner)
        else:
            size, level = min(11, 0.8 * inner), top + inner / 2
            count = f"{banner.tag} {_count(troop)}"
            room = text_width(count, 0.8 * size)
            shapes.append(
                Text((x + 6, level), *fitted(troop["troop"], SIDE - 13 - room, size), ink, True, False)
            )
            shapes.append(Text((x + SIDE - 6 - room / 2, level), count, 0.8 * size, ink))
        sentence = {
            "seen": N_("{troop} ({side}), at {cell}"),
            "hidden": N_("{troop} ({side}), last seen at {cell}"),
            "true": N_("{troop} ({side}), in secret at {cell}"),
            "unseen": N_("{troop} ({side}), in secret at {cell}"),
        }[state]
        title = _(sentence, troop=troop["troop"], side=troop["side"], cell=troop["cell"])
        yield Group(shapes, title, Link("troop", troop["troop"], troop["side"]), spots=[troop["cell"]])


def _states(troops: list[Json]) -> Iterator[Key]:
    for state, sign, ground, ink, label in (
        ("hidden", "?", WHITE, DARK, _("Hidden, as last seen")),
        ("true", "!", DARK, WHITE, _("Where it truly was")),
        ("unseen", "", DARK, WHITE, _("Yours, out of the enemy's sight")),
    ):
        if any(troop["state"] == state for troop in troops):
            plate = Area([marks.SAMPLE], ground, "faint")
            yield Key(label, Symbol([plate, Text(marks.MIDDLE, sign, 17, ink, bold=True)]))


CARTOGRAPHER = OperationsCartographer
