"""The Civil war scenario, as the kernel sees it."""

from collections.abc import Iterable
from pathlib import Path

from ledger.core.act import Act
from ledger.core.model import Json, Model, Order
from ledger.core.ruleset import RuleSet
from ledger.core.state import Awaited
from ledger.inputs.starters import StarterOptions
from ledger.options.offers import Offer
from ledger.options.seat import Seat
from ledger.rules.civil_war import (
    command_points,
    consent,
    deploying,
    losses,
    moving,
    referee,
    rescuing,
    revealing,
    scoring,
    shooting,
    stratagems,
    turns,
)
from ledger.rules.civil_war.brief import brief
from ledger.rules.civil_war.play_order import PlayOrder
from ledger.rules.civil_war.scenario import Scenario
from ledger.rules.civil_war.state import Tabletop


class CivilWar(RuleSet):
    NAME = "civil-war"
    REVISION = 1
    SETUP = Scenario
    TOPICS = (
        *(deploying, moving, revealing, shooting, losses, consent, rescuing),
        *(command_points, stratagems, scoring, turns, referee),
    )

    def read_setup(self, data: Json, folder: Path) -> tuple[Model, int]:
        from ledger.rules.civil_war.setup import read_scenario  # needed once in a game's life

        return read_scenario(data), 1

    def write_starter(self, options: StarterOptions) -> str:
        from ledger.rules.civil_war.starter import write_starter

        return write_starter(options)

    def new_state(self, setup: Scenario) -> Tabletop:
        return Tabletop.of(setup)

    def decide(self, order: Order, state: Tabletop, act: Act) -> None:
        if not isinstance(order, PlayOrder):  # luck and table talk leave play where it stands
            order.decide(state, act)
            return
        order.check_may_give(state, act.actor)
        deploying.deploy_unannounced(state, act, order)
        if not order.ANSWERS:
            stratagems.let_the_moment_pass(state, act)
            shot_at = [token for token, rescue in state.delayed.items() if rescue.until == "shot"]
            resolved = order.hurts() if order.hurts() in shot_at else None
            rescuing.land_rescues(state, act, [token for token in state.delayed if token != resolved])
        order.decide(state, act)
        if not state.ended:
            due = [
                token
                for token, rescue in state.delayed.items()
                if (token == order.hurts() if rescue.until == "shot" else token not in state.trappable)
            ]
            rescuing.land_rescues(state, act, due)
            rescuing.rescue_those_in_reach(state, act)

    def awaited(self, state: Tabletop) -> list[Awaited]:
        return turns.awaited(state)

    def awaited_on_page(self, state: Tabletop) -> list[Awaited]:
        return turns.answers_awaited(state) if stratagems.may_answer(state) else turns.awaited(state)

    def brief(self, state: Tabletop, actor: str) -> list[str]:
        return brief(state, actor)

    def options(self, order: type[Order], seat: Seat[Tabletop]) -> Iterable[Offer] | None:
        from ledger.rules.civil_war.options.menu import options_of  # only a page needs them

        return options_of(order, seat)

    def cautions(self, order: Order, seat: Seat[Tabletop]) -> Iterable[str]:
        from ledger.rules.civil_war.options.deployment import crowding

        return crowding(order, seat.state) if isinstance(order, deploying.Place) else order.cautions(seat)

    def house_rules(self, state: Tabletop) -> Json:
        return state.house_rules.fields()


RULES = CivilWar()
