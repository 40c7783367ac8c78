"""A race along a track: the smallest game that has orders and dice."""

import sys
from dataclasses import dataclass

from ledger.core.model import Event, Model, Order
from ledger.core.ruleset import RuleSet
from ledger.core.state import GameState
from ledger.i18n import _
from ledger.inputs.setup import validated
from ledger.inputs.starters import heading, toml_list


class Setup(Model):
    runners: list[str]


@dataclass(kw_only=True)
class Track(GameState):
    places: dict[str, int]

    def players(self):
        return list(self.places)

    def lexicon(self, kind):
        return self.player_lexicon("There is no runner “{name}”.")


class Ran(Event):
    TYPE = "runner.ran"
    runner: str
    die: int

    def apply(self, state):
        state.places[self.runner] += self.die

    def tell(self):
        return _("{runner} runs {die} paces.", runner=self.runner, die=self.die)


class Run(Order):
    VERB = "run"
    ENGLISH, FRENCH = ("run",), ("court",)
    HELP, EXAMPLE = "Run as far as a die says.", "Hare: run"

    def decide(self, state, act):
        act.emit(Ran(runner=act.actor, die=act.roll(f"run/{state.turn}", 6)))


class EndLap(Order):
    VERB = "end lap"
    ENGLISH, FRENCH = ("end lap",), ("fin du tour",)
    HELP, EXAMPLE = "End the lap.", "referee: end lap"
    GIVEN_BY = "referee"

    def decide(self, state, act):
        act.next_turn()


class Race(RuleSet):
    NAME, REVISION, SETUP = "race", 1, Setup
    TOPICS = (sys.modules[__name__],)
    STARTER_TAKES = ("players",)

    def read_setup(self, data, folder):
        return validated(Setup, data), 1

    def write_starter(self, options):
        return (
            f"{heading(self.NAME, options)}\nrunners = {toml_list(options.players or ['Hare', 'Tortoise'])}\n"
        )

    def new_state(self, setup):
        return Track(places=dict.fromkeys(setup.runners, 0))

    def awaited(self, state):
        return []

    def brief(self, state, actor):
        return []


RULES = Race()
