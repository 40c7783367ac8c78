"""The offers at dawn and in a side's turn, and those that re-form its troops at any time."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

from ledger.core.model import Order
from ledger.i18n import _, listing
from ledger.options.offers import Answer, Chosen, Decision, Field, Form, Offer, Parts
from ledger.options.seat import Seat
from ledger.rules.operations.day import STEALTH_DIE, GoFirst, Pass, Play, stays_hidden
from ledger.rules.operations.ending import is_last_day
from ledger.rules.operations.movement import orders
from ledger.rules.operations.movement.orders import Move
from ledger.rules.operations.options.steps import NextSteps
from ledger.rules.operations.state import HALVES, MORNING, Theatre
from ledger.rules.operations.supply import TroopWentHungry, meal_of


def at_dawn(seat: Seat[Theatre]) -> Iterator[Offer]:
    state, side = seat.state, seat.actor
    if state.chooser != side or state.encounters:
        return
    facts = [_("You have the fewest units, so you choose the day's order of play."), *_goal(state)]
    decision = Decision(_("Dawn of day {day}", day=state.turn), facts)
    if side in state.order:
        yield Answer(GoFirst(), _("Play first"), _("You move before the enemy."), about=decision)
        if len(state.order) > 2:
            yield Answer(GoFirst(rank="second"), _("Play second"), about=decision)
        last_word = _("You see the enemy move, and your pass ends each half-day.")
        yield Answer(GoFirst(rank="last"), _("Play last"), last_word, about=decision)
    for other in state.order if len(state.order) > 2 or side not in state.order else ():
        if other != side:
            yield Answer(GoFirst(first=other), _("Let {side} play first", side=other), about=decision)


def in_turn(seat: Seat[Theatre]) -> Iterator[Offer]:
    state, side = seat.state, seat.actor
    if state.encounters or state.chooser or state.active != side:
        return
    title = _("Your turn: day {day}, {half}", day=state.turn, half=_(HALVES[state.half]))
    decision = Decision(title, [*_goal(state), *_stealth(state, side), *_hunger(state, side)])
    first = NextSteps(state, side)
    order: type[Order]
    for order, forms in (
        (Move, first.go()),
        (orders.Attack, first.attack()),
        (orders.Consolidate, first.consolidate()),
        (orders.Take, first.take()),
    ):
        yield from (replace(_turn(seat, order, form), about=decision) for form in forms)
    for order, forms in (orders.Drop, first.drop()), (orders.Give, first.give()):
        for form in forms:
            hint = _("{text} It takes your turn.", text=form.hint)
            yield replace(_turn(seat, order, form), hint=hint, group=_("Your troops"))
    if state.stealthy is not None:
        yield Answer(Move(), _("Move nothing"), _("The enemy won't know that nobody moved."), about=decision)
        return
    yield Answer(Pass(), _("Pass"), _passing(state), about=decision)
    if 0 < _hiding_faces(state, side) < STEALTH_DIE:
        knowing = _("You then move knowing whether you are seen, and can no longer pass.")
        yield Answer(Play(), _("Roll for stealth first"), knowing, about=decision)
    feint = _("The enemy takes it for a hidden move, and the half-day goes on.")
    yield Answer(Move(), _("Pretend to move"), feint, group=_("Your troops"), confirm=True)


def reforming(seat: Seat[Theatre]) -> Iterator[Offer]:
    steps = NextSteps(seat.state, seat.actor, takes_turn=False)
    kinds: list[tuple[Any, Callable[[], Iterable[Form]]]] = [(orders.Block, steps.block)]
    if not seat.state.encounters:
        kinds[:0] = (orders.Split, steps.split), (orders.Merge, steps.merge)
    for order, forms in kinds:
        for form in forms():
            hint = _("{text} It takes no turn.", text=form.hint)
            yield replace(form, phrase=order, hint=hint, group=_("Your troops"))


def _turn(seat: Seat[Theatre], order: Any, first: Form) -> Form:
    """The move order that starts with one step, and may go on with others."""
    state, side = seat.state, seat.actor

    def start(chosen: Chosen) -> Any:
        return first.made({name: value for name, value in chosen.items() if name != "then"})

    def then(chosen: Chosen) -> Field | None:
        def following(parts: list[Any]) -> list[Form]:
            return NextSteps(state, side, [start(chosen), *parts]).all()

        hint = _("Go on if that is all: your steps are given together, and end your turn.")
        return (
            Parts(_("Anything else this turn?"), following, hint=hint, optional=True)
            if following([])
            else None
        )

    def make(chosen: Chosen) -> Any:
        if order is Move:
            return Move(steps=[start(chosen), *chosen.get("then", ())])
        return order(**chosen)

    return replace(first, phrase=order, fields={**first.fields, "then": then}, make=make, check=None)


def _goal(state: Theatre) -> Iterator[str]:
    victory = state.setup.victory
    if victory and victory.hold:
        cells, day = listing(victory.hold), victory.day
        if victory.side:
            yield _(
                "{side} wins by holding {cells} alone at dusk on day {day}.",
                side=victory.side,
                cells=cells,
                day=day,
            )
        else:
            yield _("Whoever alone holds {cells} at dusk on day {day} wins.", cells=cells, day=day)
    if victory and victory.last_side_standing:
        yield _("The last side standing wins.")


def _hiding_faces(state: Theatre, side: str) -> int:
    return sum(stays_hidden(state, side, die) for die in range(1, STEALTH_DIE + 1))


def _stealth(state: Theatre, side: str) -> Iterator[str]:
    faces = _hiding_faces(state, side) if state.stealthy is None else STEALTH_DIE * state.stealthy
    if faces == STEALTH_DIE:
        yield _("Your moves into towns stay hidden.")
    elif faces:
        yield _(
            "Your moves into towns have a {percent}% chance to stay hidden.",
            percent=100 * faces // STEALTH_DIE,
        )
    else:
        yield _("Your moves into towns will be seen.")
    if state.enemy_towers(side):
        yield _("An enemy tower sees your moves on open ground at once.")


def _hunger(state: Theatre, side: str) -> Iterator[str]:
    fit = [troop for troop in state.truth.of(side) if troop.soldiers]
    hungry = [troop.name for troop in fit if isinstance(meal_of(state, troop), TroopWentHungry)]
    if hungry and not is_last_day(state):
        yield _("Short of food for tonight (−5 morale): {troops}.", troops=listing(hungry))


def _passing(state: Theatre) -> str:
    rank, sides = state.turns % len(state.order), len(state.order)
    if rank and state.passes < rank:
        return _("Another side has moved, so the half-day goes on.")
    if rank < sides - 1:
        return _("The half-day ends if the enemy passes too.")
    if state.half == MORNING:
        return _("The morning ends.")
    return (
        _("Dusk falls, and the campaign ends.")
        if is_last_day(state)
        else _("Dusk falls, and the troops eat.")
    )
