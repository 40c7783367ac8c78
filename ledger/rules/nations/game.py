"""The nation game, as the kernel sees it."""

from pathlib import Path

from ledger.agreements import topics as agreements
from ledger.core.act import Act
from ledger.core.model import Json, Model, Order
from ledger.core.ruleset import RuleSet
from ledger.core.state import Awaited
from ledger.inputs.starters import Wishes
from ledger.rules.nations import (
    amending,
    armies,
    conquest,
    end_of_turn,
    founding,
    recruiting,
    referee,
    upkeep,
)
from ledger.rules.nations import state as world
from ledger.rules.nations.battle import aftermath
from ledger.rules.nations.battle import topics as battles
from ledger.rules.nations.brief import brief
from ledger.rules.nations.setup import opening
from ledger.rules.nations.state import World
from ledger.rules.nations.treaties import attested, debts, diplomacy, loans, payments


class Nations(RuleSet):
    NAME = "nations"
    REVISION = 1
    SETUP = opening.Setup
    TOPICS = (
        *(opening, attested, world, armies, *battles.TOPICS, conquest, recruiting),
        *(
            *agreements.TOPICS,
            diplomacy,
            payments,
            debts,
            loans,
            founding,
            referee,
            amending,
            upkeep,
            end_of_turn,
        ),
    )

    def read_setup(self, data: Json, folder: Path) -> tuple[Model, int]:
        from ledger.rules.nations.setup.resolving import read_setup  # needed once in a campaign's life

        return read_setup(data, folder)

    def starter_for(self, wishes: Wishes) -> str:
        from ledger.rules.nations.setup.starter import write_starter

        return write_starter(wishes)

    def new_state(self, setup: opening.Setup) -> World:
        return opening.new_world(setup)

    def begin(self, state: World, setup: opening.Setup, act: Act) -> None:
        opening.begin(state, setup, act)

    def decide(self, order: Order, state: World, act: Act) -> None:
        order.decide(state, act)
        if state.battles and not state.ended:
            aftermath.end_deserted_attacks(state, act)

    def awaited(self, state: World) -> list[Awaited]:
        if state.ended:
            return []
        return [
            *end_of_turn.awaited_in_battles(state),
            *state.agreements.awaited(),
            *debts.awaited_payments(state),
        ]

    def overdue(self, state: World) -> list[Awaited]:
        return list(debts.overdue_payments(state))

    def brief(self, state: World, actor: str) -> list[str]:
        return brief(state, actor)

    def house_rules(self, state: World) -> Json:
        """Those that the ledger records: an older campaign doesn't list the rules that came after it."""
        return state.house_rules.model_dump(exclude_unset=True)


RULES = Nations()
