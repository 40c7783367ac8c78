"""Offers in a side's own turn: moving, revealing, rescuing, and handing over."""

from collections.abc import Iterator

from ledger.errors import Refusal
from ledger.i18n import _
from ledger.options.offers import Answer, Chosen, Field, Form, Offer, Option, Step
from ledger.options.seat import Seat
from ledger.rules.civil_war.command_points import can_play
from ledger.rules.civil_war.geometry import INCH, Point, Rectangle, Walk, squared_distance
from ledger.rules.civil_war.moving import CLEARANCE, SHIFT_RANGE, Move, Shift
from ledger.rules.civil_war.notation import inches
from ledger.rules.civil_war.options.decisions import in_turn
from ledger.rules.civil_war.options.deployment import sight_hint
from ledger.rules.civil_war.options.pieces import (
    in_play,
    one_of,
    point_in,
    steps_from,
    token_option,
    towards,
    unit_option,
)
from ledger.rules.civil_war.rescuing import Rescue
from ledger.rules.civil_war.revealing import Reveal, Spot, finder_of, finds_text
from ledger.rules.civil_war.state import Tabletop, Token, Unit
from ledger.rules.civil_war.turns import EndTurn

_STRIDE = 6 * INCH  # only for suggestions: the miniatures game says how far a unit goes
_GOALS = 3


def move(seat: Seat[Tabletop]) -> Iterator[Offer]:
    state = seat.state
    role = state.role_of(seat.actor)

    def where(chosen: Chosen) -> Field:
        hint = _("In a straight line, as far as your miniatures game allows.")
        hint += f" {sight_hint()}" if role == "attacker" else ""
        return point_in(state.table, _strides(state, state.units[chosen["unit"]]), hint)

    units = one_of(_("Which unit?"), [unit_option(unit) for unit in in_play(state, role)])
    if state.house_rules.measured:  # otherwise a move changes nothing that the ledger knows
        yield Form(Move, _("Move a unit"), {"unit": units, "to": where}, **in_turn(seat))


def _strides(state: Tabletop, unit: Unit) -> list[Option]:
    """The attacker's lead to the nearest tokens that are still of interest."""
    start = unit.at
    assert start is not None
    tokens = [token for token in state.numbered_tokens() if token.awaits_rescue or not token.revealed]
    goals = [(token.at, token.number) for token in tokens if token.at and unit.role == "attacker"]
    if not goals:
        return [step for step in steps_from(start, _STRIDE) if state.table.holds(step.value)]
    strides = []
    for goal, number in sorted(goals, key=lambda goal: squared_distance(start, goal[0]))[:_GOALS]:
        end = towards(start, goal, _STRIDE)
        label = _("{distance} towards token {token}", distance=inches(_STRIDE), token=number)
        strides.append(Option(end, label, " ".join(finds_text(state, Walk(start, end)))))
    return strides


def shift(seat: Seat[Tabletop]) -> Iterator[Offer]:
    state = seat.state

    def where(chosen: Chosen) -> Field:
        token, (width, depth) = state.tokens[chosen["token"]], state.table.high
        assert token.at is not None
        zone = Rectangle(Point(CLEARANCE, CLEARANCE), Point(width - CLEARANCE, depth - CLEARANCE))
        hint = _('Up to 6", and at least 6" from the edges and from other tokens.')
        return point_in(zone, list(_shifts(state, token)), hint, around=(token.at, SHIFT_RANGE))

    tokens = [
        token_option(state, token)
        for token in state.hidden_tokens()
        if token.number not in state.shifted and not token.scenery_of("building", "ruin")
    ]
    fields: dict[str, Field | Step] = {"token": one_of(_("Which token?"), tokens)}
    if state.house_rules.measured:
        fields["to"] = where
    hint = _("Each one once a turn.")
    if can_play(state.sides["attacker"], "satellite"):
        hint += " " + _("{side} may answer with the satellite, which reveals it.", side=state.attacker)
    yield Form(Shift, _("Move a token"), fields, hint=hint, check=seat.refusal, **in_turn(seat))


def _shifts(state: Tabletop, token: Token) -> Iterator[Option]:
    assert token.at is not None
    for step in steps_from(token.at, SHIFT_RANGE):
        try:
            Shift(token=token.number).check_distances(state, token.at, step.value)
        except Refusal:
            continue
        found = finder_of(state, Token(token.number, step.value, state.scenery_at(step.value)))
        yield step._replace(note=_("The unit {unit} would find it there.", unit=found[1]) if found else "")


def spot(seat: Seat[Tabletop]) -> Iterator[Offer]:
    if not seat.state.house_rules.measured:
        fields = _token_and_unit(seat.state, seat.state.hidden_tokens())
        yield Form(Spot, _("Spot a token"), fields, hint=sight_hint(), **in_turn(seat))


def rescue(seat: Seat[Tabletop]) -> Iterator[Offer]:
    state = seat.state
    if not state.house_rules.measured:
        fields = _token_and_unit(state, [token for token in state.numbered_tokens() if token.awaits_rescue])
        hint = _('With a unit within 12" of them, or inside their building: 1 point.')
        yield Form(Rescue, _("Rescue civilians"), fields, hint=hint, **in_turn(seat))


def _token_and_unit(state: Tabletop, tokens: list[Token]) -> dict[str, Field]:
    return {
        "token": one_of(_("Which token?"), [token_option(state, token) for token in tokens]),
        "unit": one_of(_("With which unit?"), [unit_option(unit) for unit in in_play(state, "attacker")]),
    }


def reveal(seat: Seat[Tabletop]) -> Iterator[Offer]:
    state = seat.state
    if not state.defender_has_acted:
        tokens = [
            token_option(state, token) for token in state.hidden_tokens() if token.secret in state.units
        ]
        fields = {"piece": one_of(_("Which token?"), tokens)}
        hint = _("Only before any move or shot. Its token no longer scores.")
        yield Form(Reveal, _("Reveal a unit"), fields, hint=hint, **in_turn(seat))


def end_turn(seat: Seat[Tabletop]) -> Iterator[Offer]:
    state = seat.state
    if state.active == "attacker":
        consequence = _("{side} plays next.", side=state.defender)
    elif state.turn < state.house_rules.rounds:
        consequence = _("Round {turn} begins, and {side} plays.", turn=state.turn + 1, side=state.attacker)
    else:
        consequence = _("The game ends: every token is opened, and the score is counted.")
    yield Answer(EndTurn(), _("End my turn"), consequence, confirm=True, **in_turn(seat))
