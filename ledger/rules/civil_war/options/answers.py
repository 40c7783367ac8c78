"""What play waits for: a revealed unit's place, the trap and the satellite."""

from collections.abc import Iterator

from ledger.i18n import _
from ledger.options.offers import Answer, Decision, Form, Offer
from ledger.options.seat import Seat
from ledger.rules.civil_war.brief import still_to_find
from ledger.rules.civil_war.command_points import COSTS, Stratagem
from ledger.rules.civil_war.notation import place_text
from ledger.rules.civil_war.options.pieces import models_text, point_in, spot_of, steps_from
from ledger.rules.civil_war.revealing import SPAWN_RANGE, Spawn
from ledger.rules.civil_war.state import Tabletop
from ledger.rules.civil_war.stratagems import Pass, Satellite, Trap, may_answer


def spawn(seat: Seat[Tabletop]) -> Iterator[Offer]:
    state = seat.state
    for unit in state.unspawned():
        assert unit.token is not None
        title = _("The unit {unit} is revealed, at token {token}", unit=unit.name, token=unit.token)
        fact = _("Play waits until it is on the table.")
        decision = Decision(title, [fact], [spot_of(unit.token)])
        at = state.tokens[unit.token].at
        label = _("Spawn it at its token")
        yield Answer(Spawn(piece=unit.name, at=at), label, place_text(at) if at else "", about=decision)
        if at:
            steps = [step for step in steps_from(at, SPAWN_RANGE) if state.table.holds(step.value)]
            fields = {"at": point_in(state.table, steps, around=(at, SPAWN_RANGE))}
            label = _('Spawn it elsewhere, within 4"')
            yield Form(Spawn, label, fields, fixed={"piece": unit.name}, about=decision)


def trap(seat: Seat[Tabletop]) -> Iterator[Offer]:
    for number, unit in seat.state.trappable.items():
        if seat.accepts(order := Trap(token=number)):
            consequence = _(
                "The unit {unit} loses 1 to 3 models, and so do the civilians. {cost}",
                unit=unit,
                cost=_cost(seat, "trap"),
            )
            label = _("Spring the trap on token {token}", token=number)
            yield Answer(order, label, consequence, about=_trap_decision(seat.state))


def satellite(seat: Seat[Tabletop]) -> Iterator[Offer]:
    if (number := seat.state.just_shifted) and seat.accepts(order := Satellite(token=number)):
        consequence = _("Token {token} is revealed. {cost}", token=number, cost=_cost(seat, "satellite"))
        yield Answer(order, _("Call the satellite"), consequence, about=_satellite_decision(seat.state))


def let_pass(seat: Seat[Tabletop]) -> Iterator[Offer]:
    state = seat.state
    if may_answer(state) != seat.actor:
        return
    if state.trappable:
        decision, consequence = _trap_decision(state), _("You keep the trap for other civilians.")
    else:
        decision, consequence = _satellite_decision(state), _("You keep the satellite for another move.")
    yield Answer(Pass(), _("Let it pass"), consequence, about=decision)


def _cost(seat: Seat[Tabletop], stratagem: Stratagem) -> str:
    return _(
        "Once a game, for {cost} of your {points} command points.",
        cost=COSTS[stratagem],
        points=seat.state.side(seat.actor).command_points,
    )


def _trap_decision(state: Tabletop) -> Decision:
    facts = []
    for number, name in state.trappable.items():
        facts.append(
            _(
                "The unit {unit} ({models}) has found the civilians of token {token} ({civilians}).",
                unit=name,
                models=models_text(state.units[name].models),
                token=number,
                civilians=models_text(state.tokens[number].civilians),
            )
        )
        if number in state.delayed:
            facts.append(_("Those who survive will be rescued: 1 point for {side}.", side=state.attacker))
    spots = [spot_of(piece) for pair in state.trappable.items() for piece in pair]
    return Decision(_("Civilians are found: do you spring the trap?"), facts, spots)


def _satellite_decision(state: Tabletop) -> Decision:
    assert state.just_shifted is not None
    title = _("Token {token} has moved: do you call the satellite?", token=state.just_shifted)
    facts = [
        *still_to_find(state),
        _("A token that is never revealed is 1 point for {side}.", side=state.defender),
    ]
    return Decision(title, facts, [spot_of(state.just_shifted)])
