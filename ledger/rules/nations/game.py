"""The nation game, as the kernel sees it."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from ledger.agreements import topics as agreements
from ledger.agreements.terms import Clause
from ledger.core.act import Act
from ledger.core.model import Json, Model, Order
from ledger.core.ruleset import Closing, RuleSet
from ledger.core.state import Awaited, CampaignOpened, Overdue
from ledger.i18n import _
from ledger.inputs.starters import StarterOptions
from ledger.names import REFEREE
from ledger.options.offers import Form, Offer
from ledger.options.seat import Seat
from ledger.rules.nations import (
    amending,
    armies,
    conquest,
    end_of_turn,
    founding,
    knowledge,
    leaving,
    moving,
    recruiting,
    referee,
    renaming,
    upkeep,
)
from ledger.rules.nations import state as world
from ledger.rules.nations.actions import doing, effects, holdings
from ledger.rules.nations.battle import (
    aftermath,
    allies,
    attack,
    cancelling,
    defence,
    initiative,
    losses,
    orders,
    plans,
    retreat,
    sealed_attacks,
    settlement,
    standing_answers,
    strike,
)
from ledger.rules.nations.battle.attack import SEALED_ATTACK
from ledger.rules.nations.brief import brief
from ledger.rules.nations.end_of_turn import closing
from ledger.rules.nations.revision import places, revising
from ledger.rules.nations.setup import opening
from ledger.rules.nations.state import World
from ledger.rules.nations.treaties import attested, debts, diplomacy, loans, payments


class Nations(RuleSet):
    NAME = "nations"
    REVISION = 1
    SETUP = opening.Setup
    STARTER_TAKES = ("map", "grid", "players", "sheets", "turn")
    RECALLS_ALL = True
    TOPICS = (
        *(opening, attested, world, armies, moving, attack, sealed_attacks, cancelling, allies),
        *(standing_answers, defence, orders, plans, settlement, initiative, strike, losses, retreat),
        *(aftermath, conquest, recruiting, doing, effects),
        renaming,  # first, as a nation may be called “Alliance of the North”
        *(*agreements.TOPICS, diplomacy, payments, debts, loans, founding, leaving),
        *(referee, holdings, amending, revising, places, upkeep, end_of_turn),
    )

    def read_setup(self, data: Json, folder: Path) -> tuple[Model, int]:
        from ledger.rules.nations.setup.resolving import read_setup  # needed once in a campaign's life

        return read_setup(data, folder)

    def write_starter(self, options: StarterOptions) -> str:
        from ledger.rules.nations.setup.starter import write_starter

        return write_starter(options)

    def read_revision(
        self, path: Path, because: str, state: World, opened: CampaignOpened
    ) -> tuple[Order | None, list[str]]:
        from ledger.rules.nations.revision.files import read_revision

        return read_revision(path, because, state, opened)

    def new_state(self, setup: opening.Setup) -> World:
        return opening.new_world(setup)

    def begin(self, state: World, setup: opening.Setup, act: Act) -> None:
        opening.begin(state, setup, act)

    def decide(self, order: Order, state: World, act: Act) -> None:
        leaving.check_still_playing(state, order)
        order.decide(state, act)
        if (state.battles or state.waiting_attacks) and not state.ended:
            sealed_attacks.move_attacks_on(state, act)

    def awaited(self, state: World) -> list[Awaited]:
        if state.ended:
            return []
        awaited = [
            *end_of_turn.awaited_in_battles(state),
            *([Awaited(REFEREE, _("open attacks"))] if state.seals.select(SEALED_ATTACK) else []),
            *state.agreements.awaited(),
            *debts.awaited_payments(state),
        ]
        return [owed for owed in awaited if owed.actor not in state.vacant]

    def closing(self, state: World) -> list[Closing]:
        return closing(state)

    def overdue(self, state: World) -> list[Overdue]:
        return list(debts.overdue_payments(state))

    def brief(self, state: World, actor: str) -> list[str]:
        return brief(state, actor)

    def options(self, order: type[Order], seat: Seat[World]) -> Iterable[Offer] | None:
        from ledger.rules.nations.options.menu import options  # needed only on a player's page

        return options(order, seat)

    def cautions(self, order: Order, seat: Seat[World]) -> Iterable[str]:
        from ledger.rules.nations.options.cautions import cautions

        return cautions(order, seat)

    def clause_forms(self, clause: type[Clause], seat: Seat[World], parties: Sequence[str]) -> Iterable[Form]:
        from ledger.rules.nations.options.clauses import forms_of

        return forms_of(clause, seat, parties)

    def recall(self, known: World, whole: World, actor: str) -> None:
        knowledge.recall(known, whole, actor)

    def streams(self, state: World) -> dict[str, str]:
        return {cell: initiative.stream_of(state, battle) for cell, battle in state.battles.items()}

    def difference(self, was: World, should_be: World, now: World, because: str) -> list[Order] | None:
        from ledger.rules.nations.difference import difference

        return difference(was, should_be, now, because)

    def house_rules(self, state: World) -> Json:
        """Those that the ledger records: an older campaign doesn't list the rules that came after it."""
        return state.house_rules.model_dump(exclude_unset=True)


RULES = Nations()
