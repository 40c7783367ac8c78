"""The cards of a turn: the turn itself, and before it a shot whose result isn't entered."""

from typing import Any

from ledger.i18n import _, listing, ngettext
from ledger.options.offers import Decision
from ledger.options.seat import Seat
from ledger.rules.civil_war.brief import still_to_find
from ledger.rules.civil_war.options.pieces import spot_of
from ledger.rules.civil_war.scoring import score, total
from ledger.rules.civil_war.state import Shot, Tabletop


def own_open_shot(seat: Seat[Tabletop]) -> Shot | None:
    """The player's last shot, if its target can still be hurt: a unit, or a token of civilians."""
    state, shot = seat.state, seat.state.open_shot
    if shot is None or isinstance(shot.target, int) != (seat.actor == state.attacker):
        return None
    if shot.shooter and not state.units[shot.shooter].in_play:
        return None
    if isinstance(shot.target, int):
        token = state.tokens[shot.target]
        if token.awaits_rescue:
            return shot
        shot = shot._replace(target=token.content or "")
    unit = state.units.get(str(shot.target))
    return shot if unit and unit.in_play else None


def shot_decision(shot: Shot) -> Decision:
    facts = [_("Play it on the table, and enter the result. If it missed, just play on.")]
    if isinstance(shot.target, int):
        title = _("Your shot has found civilians, at token {token}", token=shot.target)
        facts += [_("Every 2 civilians that it kills cost the unit {unit} 1 Leadership.", unit=shot.shooter)]
    else:
        title = _("Your shot at {target}", target=shot.target)
    return Decision(title, facts, [spot_of(shot.target)], urgent=False)


def in_turn(seat: Seat[Tabletop]) -> dict[str, Any]:
    """Where an order of the turn goes: on the turn's card, or in the menu while a shot has the card."""
    state = seat.state
    if state.active != state.role_of(seat.actor):
        return at_the_table()
    return {"group": _("Your turn")} if own_open_shot(seat) else {"about": _turn_decision(seat)}


def at_the_table() -> dict[str, Any]:
    return {"group": _("Shots and losses")}


def _turn_decision(seat: Seat[Tabletop]) -> Decision:
    state = seat.state
    points = ", ".join(f"{side} {total(score(state), side)}" for side in state.players())
    facts = [_("Points secured: {points}.", points=points)]
    if seat.actor == state.attacker:
        facts += still_to_find(state)
    elif hidden := len(state.hidden_tokens()):
        facts.append(
            ngettext(
                "{count} token is unrevealed: 1 point for you if it stays so.",
                "{count} tokens are unrevealed: 1 point for you for each that stays so.",
                hidden,
            )
        )
    if waiting := [str(token.number) for token in state.numbered_tokens() if token.awaits_rescue]:
        facts.append(
            ngettext(
                "Civilians await rescue at token {tokens}.",
                "Civilians await rescue at tokens {tokens}.",
                len(waiting),
                tokens=listing(waiting),
            )
        )
    return Decision(
        _("Your turn, in round {turn} of {rounds}", turn=state.turn, rounds=state.house_rules.rounds), facts
    )
