"""K9: the difference between an older entry and the right orders, for a correction and its audit."""

from collections.abc import Sequence

from ledger.core.act import Command
from ledger.core.copying import copied
from ledger.core.corrections import WorkedOut
from ledger.core.engine import Game
from ledger.core.entry import Entry
from ledger.core.history import apply_events
from ledger.core.model import Json
from ledger.core.state import GameState
from ledger.core.trial import Trial, try_orders


def worked_out(
    now: Game, before: GameState, wrong: Entry, adjusted: Entry | None, right: Sequence[Command], because: str
) -> WorkedOut | None:
    """None if the game can't tell. `before` is the state that the wrong entry met.

    `adjusted` is the last entry that corrected it in this way, whose difference is made up already.
    """
    rules = now.rules

    def outcome(commands: Sequence[Command]) -> GameState | None:
        trial: Trial = try_orders(rules, before, commands)
        if trial.refusal and not trial.by_chance:
            raise trial.refusal
        state: GameState = trial.state
        return None if trial.by_chance or any(act.preimages for act in trial.acts) else state

    if adjusted is None:
        apply_events(past := Game(now.rules_name, copied(before)), wrong.events, {})
        was: GameState | None = past.state
    elif adjusted.order["verb"] == WorkedOut.VERB:
        was = outcome(commands_in(adjusted.order["to"], wrong, now))
    else:
        return None
    if not (was and (should_be := outcome(right))):
        return None
    if (orders := rules.difference(was, should_be, now.state, because)) is None:
        return None
    to = [command.stored_order() for command in right]
    return WorkedOut(entry=wrong.n, to=to, adjustments=[order.stored() for order in orders])


def commands_in(stored: Sequence[Json], wrong: Entry, game: Game) -> list[Command]:
    return [
        Command(wrong.actor, game.rules.order(each), "anyway" in each, absent=wrong.absent) for each in stored
    ]
