"""The operations game, as the kernel sees it."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ledger.agreements import topics as agreements
from ledger.core.act import Act
from ledger.core.model import Json, Model, Order
from ledger.core.ruleset import Closing, RuleSet
from ledger.core.state import Awaited
from ledger.inputs.starters import StarterOptions
from ledger.rules.operations import arrivals, changes, day, ending, referee, sight, supply, truces, waiting
from ledger.rules.operations.battle import battles, encounters, losses, plans, rounds, withdrawal
from ledger.rules.operations.battle import orders as battle_orders
from ledger.rules.operations.battle.encounters import Choose
from ledger.rules.operations.battle.plans import Resolve
from ledger.rules.operations.brief import brief
from ledger.rules.operations.day import GoFirst, Pass
from ledger.rules.operations.hearsay.witness import hearsay_if_sealed
from ledger.rules.operations.movement import orders as moving
from ledger.rules.operations.movement.orders import Move
from ledger.rules.operations.options.knowledge import known_forces
from ledger.rules.operations.state import Setup, Theatre, new_theatre


class Operations(RuleSet):
    NAME = "operations"
    REVISION = 1
    SETUP = Setup
    STARTER_TAKES = ("map",)
    # A line is read as the first order that fits it: a troop's "withdraw" must come before a proposal's.
    TOPICS = (
        *(
            day,
            moving,
            changes,
            sight,
            supply,
            encounters,
            battle_orders,
            battles,
            rounds,
            losses,
            withdrawal,
        ),
        *(plans, *agreements.TOPICS, truces, referee, arrivals, ending),
    )

    def read_setup(self, data: Json, folder: Path) -> tuple[Model, int]:
        from ledger.rules.operations.setup import read_setup  # needed once in a campaign's life

        return read_setup(data, folder), 1

    def write_starter(self, options: StarterOptions) -> str:
        from ledger.rules.operations.starter import write_starter

        return write_starter(options)

    def new_state(self, setup: Setup) -> Theatre:
        return new_theatre(setup)

    def begin(self, state: Theatre, setup: Setup, act: Act) -> None:
        day.open_campaign(state, act)

    def decide(self, order: Order, state: Theatre, act: Act) -> None:
        earlier = list(state.encounters.values())
        with hearsay_if_sealed(state, act):
            order.decide(state, act)
            if not state.ended:
                battles.honour_truces(state, act)
        # Plans choose once every troop has been sighted: at new encounters, or as soon as they are given.
        planner = [act.actor] if order.SEALED_AS == plans.MakePlan.SEALED_AS else []
        for encounter in list(state.encounters.values()):
            sides = planner if any(encounter is old for old in earlier) else encounter.sides
            if sides and not state.ended:
                with hearsay_if_sealed(state, act):
                    encounters.choose_by_plans(state, act, encounter, sides)

    def awaited(self, state: Theatre) -> list[Awaited]:
        signatures = (owed for owed in state.agreements.awaited() if owed.actor not in state.vacant)
        return [] if state.ended else [*waiting.awaited(state), *signatures]

    def closing(self, state: Theatre) -> list[Closing]:
        return closing(state)

    def brief(self, state: Theatre, actor: str) -> list[str]:
        return brief(state, actor)

    def options(self, order: type[Order], seat: Any) -> Iterable[Any] | None:
        from ledger.rules.operations.options.menu import options_of  # only a player's page needs it

        return options_of(order, seat)

    def recall(self, known: Theatre, whole: Theatre, actor: str) -> None:
        if not known.knows_truth:
            known.truth = known_forces(whole, actor)

    def streams(self, state: Theatre) -> dict[str, str]:
        return {cell: each.battle.stream for cell, each in state.encounters.items() if each.battle}

    def house_rules(self, state: Theatre) -> Json:
        return state.house_rules.fields()


RULES = Operations()


def closing(state: Theatre) -> list[Closing]:
    def answer(side: str, order: Order) -> Closing:
        """A side that has had its grace today, and hasn't come back, gets no other."""
        is_vacant = side in state.vacant
        asked_in = None if is_vacant or side in state.absent else state.asked_in
        return Closing(order, asked_in, side, absent=side, is_for_vacant_seat=is_vacant)

    if state.encounters:
        return [
            Closing(Resolve(cell=cell)) if side is None else answer(side, Choose(stance="wait", cell=cell))
            for cell, encounter in state.encounters.items()
            for side in ([None] if encounter.is_open else encounter.choosing)
        ]
    if state.chooser:
        return [answer(state.chooser, GoFirst(rank="last"))]
    return [answer(state.active, Pass() if state.stealthy is None else Move())]
