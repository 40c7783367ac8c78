"""Offers to fire: only from what has a target in range, and only at those targets."""

from collections.abc import Callable, Iterator
from functools import partial

from ledger.i18n import _
from ledger.options.offers import Field, Form, Offer, Option, Step
from ledger.options.seat import Seat
from ledger.rules.civil_war.options.decisions import in_turn
from ledger.rules.civil_war.options.pieces import (
    distance_text,
    in_play,
    one_of,
    range_text,
    token_option,
    unit_option,
)
from ledger.rules.civil_war.shooting import Shoot, Snipe, in_range, in_range_from_hiding
from ledger.rules.civil_war.state import Tabletop, Token, Unit

_Aims = dict[Option, Callable[[], Iterator[Option]]]  # each shooter's targets, looked for only if needed


def shoot(seat: Seat[Tabletop]) -> Iterator[Offer]:
    state = seat.state
    if seat.actor == state.attacker:
        hint = _("It reveals the token, and may kill civilians. Once a round for each unit.")
        yield Form(Shoot, _("Fire blind"), _fields("shooter", _blind(state)), hint=hint, **in_turn(seat))
    elif state.active == "defender":
        fields = _fields("shooter", _in_the_open(state) | _from_hiding(state))
        hint = _("A token that fires this way is revealed.")
        yield Form(Shoot, _("Open fire"), fields, hint=hint, **in_turn(seat))


def snipe(seat: Seat[Tabletop]) -> Iterator[Offer]:
    if not seat.state.sniped:
        fields = _fields("origin", _from_hiding(seat.state))
        hint = _("Once a turn. {side} learns the target, but not the token.", side=seat.state.attacker)
        yield Form(Snipe, _("Fire from hiding"), fields, hint=hint, **in_turn(seat))


def _fields(name: str, aims: _Aims) -> dict[str, Field | Step]:
    targets = {shooter.value: found for shooter, found in aims.items()}
    return {
        name: one_of(_("Who fires?"), [shooter for shooter, found in aims.items() if any(found())]),
        "target": lambda chosen: one_of(_("At what?"), list(targets[chosen[name]]())),
    }


def _blind(state: Tabletop) -> _Aims:
    hidden = state.hidden_tokens()

    def targets(unit: Unit) -> Iterator[Option]:
        for token in hidden:
            if in_range(unit, token.at):
                yield token_option(state, token, distance_text(unit.at, token.at))

    return {
        unit_option(unit, range_text(unit)): partial(targets, unit)
        for unit in in_play(state, "attacker")
        if unit.name not in state.fired_blind
    }


def _in_the_open(state: Tabletop) -> _Aims:
    enemies = in_play(state, "attacker")

    def targets(unit: Unit) -> Iterator[Option]:
        for enemy in enemies:
            if in_range(unit, enemy.at):
                yield unit_option(enemy, distance_text(unit.at, enemy.at))

    return {
        unit_option(unit, range_text(unit)): partial(targets, unit) for unit in in_play(state, "defender")
    }


def _from_hiding(state: Tabletop) -> _Aims:
    enemies = in_play(state, "attacker")

    def targets(token: Token) -> Iterator[Option]:
        for enemy in enemies:
            if in_range_from_hiding(state, token, enemy):
                yield unit_option(enemy, distance_text(token.at, enemy.at))

    return {
        token_option(state, token, range_text(state.units[token.secret])): partial(targets, token)
        for token in state.hidden_tokens()
        if token.secret in state.units
    }
