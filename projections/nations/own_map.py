"""A nation's own map: every cell can be tapped, and its secrets are marked."""

from collections.abc import Iterator

from ledger.agreements.secrecy import secret_brief
from ledger.i18n import _
from ledger.names import REFEREE
from ledger.options.seat import Seat
from ledger.rules.nations.battle.attack import sealed_attack_text
from ledger.rules.nations.battle.plans import plan_text
from ledger.rules.nations.state import World
from projections.database.reader import Reader
from projections.drawing import marks
from projections.drawing.shapes import WHITE, Area, Disc, Group, Key, Line, Point, Shape, box
from projections.nations.map import NationsCartographer
from projections.own_map import OwnMap

_WAX = "#6a2c91"  # no public mark has this colour


def draw(reader: Reader, seat: Seat[World]) -> OwnMap:
    cartographer, entry = NationsCartographer(reader), reader.campaign["entries"]
    picture, plots = cartographer.draw(entry, close_up=True), cartographer.ground(entry)[1].plots
    spots = {name: max(plot.rings, key=len) for name, plot in plots.items() if plot.rings}
    if seat.actor == REFEREE:
        return OwnMap(picture, spots)
    for label, symbol, (right, down), secrets in (
        (_("Your sealed attack"), _target, (0.6, -0.62), _attacks(seat)),
        (_("Your sealed plan"), _letter, (-0.62, -0.6), _plans(seat)),
        (_("Secret agreement with you"), _rings, (0.62, -0.5), _partners(seat)),
    ):
        marked = [(plots[cell], text) for cell, text in secrets if cell in plots]
        for plot, text in marked:
            at = plot.at[0] + right * plot.room, plot.at[1] + down * plot.room
            picture.shapes.append(Group(symbol(at, 0.4 * plot.room), text))
        if marked:
            picture.legend.append(Key(label, symbol(marks.MIDDLE, 12)))
    return OwnMap(picture, spots, home=seat.state.nations[seat.actor].capital)


def _attacks(seat: Seat[World]) -> Iterator[tuple[str, str]]:
    return ((attack.cell, sealed_attack_text(attack)) for attack in seat.state.sealed_attacks)


def _plans(seat: Seat[World]) -> Iterator[tuple[str, str]]:
    """Each sealed plan's cell and words. The standing plan is shown in the capital."""
    capital = seat.state.nations[seat.actor].capital
    return (
        (plan.cell or capital, plan_text(seat.actor, plan)) for plan in seat.state.plans.get(seat.actor, ())
    )


def _partners(seat: Seat[World]) -> Iterator[tuple[str, str]]:
    """A seat knows only its own secret agreements, so those of another are shared with it."""
    state = seat.state
    for name in state.players():
        if name != seat.actor and (lines := secret_brief(state, name)):
            yield state.nations[name].capital, " ".join(lines)


def _seal(at: Point, size: float) -> Shape:
    return Disc(at, size, _WAX, WHITE, size / 8)


def _target(at: Point, size: float) -> list[Shape]:
    return [_seal(at, size), Disc(at, 0.55 * size, None, WHITE, size / 7), Disc(at, 0.18 * size, WHITE)]


def _letter(at: Point, size: float) -> list[Shape]:
    (x, y), across, high = at, 0.58 * size, 0.4 * size
    flap = [(x - across, y - high), (x, y + 0.1 * size), (x + across, y - high)]
    return [
        _seal(at, size),
        Area([box(x - across, y - high, x + across, y + high)], WHITE),
        Line(flap, _WAX, size / 9),
    ]


def _rings(at: Point, size: float) -> list[Shape]:
    rings = (Disc((at[0] + side * size, at[1]), 0.36 * size, None, WHITE, size / 7) for side in (-0.26, 0.26))
    return [_seal(at, size), *rings]
