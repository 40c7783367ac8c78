"""Offers to enter what happened on the table: losses, and hits on civilians."""

from collections.abc import Iterator

from ledger.i18n import _
from ledger.options.offers import Chosen, Field, Form, Offer, Option, Pick, Quantity, Step
from ledger.options.seat import Seat
from ledger.rules.civil_war.consent import AllowLosses, is_allowed
from ledger.rules.civil_war.losses import MOST_HITS, Hits, Losses, would_end_reveals
from ledger.rules.civil_war.options.decisions import at_the_table, own_open_shot, shot_decision
from ledger.rules.civil_war.options.pieces import in_play, one_of, token_option, unit_option
from ledger.rules.civil_war.state import CIVILIAN_MODELS, Tabletop, Token


def losses(seat: Seat[Tabletop]) -> Iterator[Offer]:
    state = seat.state
    if shot := own_open_shot(seat):
        count = {"count": _fallen(state, shot.target)}
        fixed = {"target": shot.target, "by": shot.shooter}
        yield Form(Losses, _("Enter its losses"), count, fixed=fixed, about=shot_decision(shot))
    units = [
        unit_option(unit, state.sides[unit.role].name)
        for unit in state.units.values()
        if unit.in_play and not would_end_reveals(state, seat.actor, unit)
    ]
    agreed = [token for token in state.hidden_tokens() if is_allowed(state, seat.actor, token)]
    fields: dict[str, Field | Step] = {
        "target": one_of(_("Who took losses?"), [*units, *_tokens(seat, [*_civilians(state), *agreed])]),
        "count": lambda chosen: _fallen(state, chosen["target"]),
        "by": lambda chosen: _cause(seat, chosen["target"]),
    }
    hint = _("Fights are played on the table: enter the models that fell.")
    yield Form(Losses, _("Enter losses"), fields, hint=hint, **at_the_table())


def hits(seat: Seat[Tabletop]) -> Iterator[Offer]:
    weapon: dict[str, Field | Step] = {
        "count": Quantity(_("How many hits?"), 1, MOST_HITS, 1),
        "strength": Quantity(_("Strength"), 1, 100, 3, hint=_("3 wounds on 4+, 4 on 3+, and 6 on 2+.")),
        "ap": Quantity(_("AP"), 0, 10, 0, hint=_("With any AP, they lose their 6+ save.")),
    }
    hint = _("The ledger rolls to wound, then their saves.")
    if (shot := own_open_shot(seat)) and isinstance(shot.target, int):
        fixed = {"token": shot.target, "by": shot.shooter}
        yield Form(Hits, _("Roll its hits"), weapon, fixed=fixed, hint=hint, about=shot_decision(shot))

    def cause(chosen: Chosen) -> Field | None:
        return _cause(seat, chosen["token"])

    fields = {
        "token": one_of(_("Which token?"), _tokens(seat, _civilians(seat.state))),
        **weapon,
        "by": cause,
    }
    yield Form(Hits, _("Roll hits on civilians"), fields, hint=hint, **at_the_table())


def allow_losses(seat: Seat[Tabletop]) -> Iterator[Offer]:
    state = seat.state
    tokens = [
        token for token in state.hidden_tokens() if (seat.actor, token.number) not in state.allowed_losses
    ]
    fields = {"token": one_of(_("Which token?"), [token_option(state, token) for token in tokens])}
    label = _("Agree to losses on a hidden token")
    yield Form(AllowLosses, label, fields, hint=_(AllowLosses.HELP), **at_the_table())


def _civilians(state: Tabletop) -> list[Token]:
    return [token for token in state.numbered_tokens() if token.awaits_rescue]


def _tokens(seat: Seat[Tabletop], tokens: list[Token]) -> list[Option]:
    has_cause = bool(in_play(seat.state, "attacker"))
    return [token_option(seat.state, token) for token in tokens if has_cause or not _needs_cause(seat, token)]


def _needs_cause(seat: Seat[Tabletop], token: Token) -> bool:
    """The defender never targets civilians (C7), so they name the attacking unit that did."""
    return seat.actor == seat.state.defender and token.secret not in seat.state.units


def _fallen(state: Tabletop, target: int | str) -> Quantity:
    token = state.tokens[target] if isinstance(target, int) else None
    if unit := state.units.get((token.secret or "") if token else str(target)):
        most = unit.models
    elif token and token.civilians:
        most = token.civilians
    else:  # a hidden token may hold anything, and the count is cut down to what it does
        most = max(CIVILIAN_MODELS, *(unit.models for unit in state.army("defender")))
    return Quantity(_("How many models fell?"), 1, most, 1)


def _cause(seat: Seat[Tabletop], target: int | str) -> Pick | None:
    state = seat.state
    is_attacking = isinstance(target, str) and state.units[target].role == "attacker"
    units = [unit_option(unit) for unit in in_play(state, "defender" if is_attacking else "attacker")]
    if isinstance(target, int) and _needs_cause(seat, state.tokens[target]):
        return one_of(_("Which unit caused them?"), units)
    return Pick(_("Which unit caused them?"), units, optional=True) if units else None
