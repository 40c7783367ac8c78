"""Offers to fire: only from what has a target in range, and only at those targets."""

from collections.abc import Iterator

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
from ledger.rules.civil_war.state import Tabletop

_Aims = dict[Option, list[Option]]  # each shooter's targets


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
        name: one_of(_("Who fires?"), [shooter for shooter, found in aims.items() if found]),
        "target": lambda chosen: one_of(_("At what?"), targets[chosen[name]]),
    }


def _blind(state: Tabletop) -> _Aims:
    return {
        unit_option(unit, range_text(unit)): [
            token_option(state, token, distance_text(unit.at, token.at))
            for token in state.hidden_tokens()
            if in_range(unit, token.at)
        ]
        for unit in in_play(state, "attacker")
        if unit.name not in state.fired_blind
    }


def _in_the_open(state: Tabletop) -> _Aims:
    return {
        unit_option(unit, range_text(unit)): [
            unit_option(enemy, distance_text(unit.at, enemy.at))
            for enemy in in_play(state, "attacker")
            if in_range(unit, enemy.at)
        ]
        for unit in in_play(state, "defender")
    }


def _from_hiding(state: Tabletop) -> _Aims:
    return {
        token_option(state, token, range_text(state.units[token.secret])): [
            unit_option(enemy, distance_text(token.at, enemy.at))
            for enemy in in_play(state, "attacker")
            if in_range_from_hiding(state, token, enemy)
        ]
        for token in state.hidden_tokens()
        if token.secret in state.units
    }
