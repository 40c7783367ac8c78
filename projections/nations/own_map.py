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
from projections.drawing.shapes import WHITE, Area, Disc, Group, Key, Line, Symbol, box
from projections.nations.map import NationsCartographer
from projections.nations.realms import BATTLE_AT
from projections.own_map import OwnMap

_WAX = "#6a2c91"  # no public mark has this colour
_SEAL = Disc(marks.MIDDLE, 12, _WAX, WHITE, 1.5)
_TARGET = Symbol([_SEAL, Disc(marks.MIDDLE, 6.6, None, WHITE, 1.7), Disc(marks.MIDDLE, 2.2, WHITE)])
_LETTER = Symbol([_SEAL, Area([box(-7, -5, 7, 5)], WHITE), Line([(-7, -5), (0, 1), (7, -5)], _WAX, 1.3)])
_RINGS = Symbol([_SEAL, *(Disc((side, 0), 4.3, None, WHITE, 1.7) for side in (-3, 3))])


def draw(reader: Reader, seat: Seat[World]) -> OwnMap:
    cartographer, entry = NationsCartographer(reader), reader.campaign["entries"]
    picture, plots = cartographer.draw(entry), cartographer.sheet(entry).geometry.plots
    if seat.actor == REFEREE:
        return OwnMap(picture)
    for label, symbol, place, secrets in (
        (_("Your sealed attack"), _TARGET, BATTLE_AT, _attacks(seat)),
        (_("Your sealed plan"), _LETTER, (-21, 15), _plans(seat)),
        (_("Secret agreement with you"), _RINGS, (17, 21), _partners(seat)),
    ):
        marked = [(cell, plots[cell], text) for cell, text in secrets if cell in plots]
        for cell, plot, text in marked:
            mark = marks.stamp(symbol, plot.point(*place), 8 * plot.tile.scale)
            picture.shapes.append(Group([mark], text, spots=[cell]))
        if marked:
            picture.legend.append(Key(label, symbol))
    return OwnMap(picture, home=seat.state.nations[seat.actor].capital)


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
