"""What an order would do, shown before it is recorded. It tells no secret and no throwaway die."""

from typing import NamedTuple

from commands.service import Service
from ledger.agreements.verdicts import PromiseBroken
from ledger.core.act import Command
from ledger.core.deadlines import Deadline, at_the_deadline
from ledger.core.dice import DiceCommitted, DiceRevealed
from ledger.core.entry import read_entry
from ledger.core.seals import SealOpened, SecretSealed
from ledger.errors import NeedsAnyway
from ledger.language.writer import command_text
from ledger.names import REFEREE
from ledger.options.seat import Seat

_THROWAWAY = {event.TYPE for event in (DiceCommitted, DiceRevealed, SealOpened, SecretSealed)}


class Preview(NamedTuple):
    command: Command
    text: str
    head: str  # what it was worked out on
    broken: list[str]  # the promises that it breaks
    events: list[str]
    is_certain: bool  # neither dice nor a secret have a say
    warnings: list[str]


def preview(service: Service, command: Command) -> Preview:
    """Refuses what the rules would, except that a broken promise is only warned of."""
    try:
        return _preview(service, command)
    except NeedsAnyway as refusal:
        shown = _preview(service, command._replace(anyway=True))
        if isinstance(command.order, Deadline):
            return shown._replace(warnings=[refusal.warning, *shown.warnings])
        return shown._replace(broken=shown.broken or [refusal.warning])


def _preview(service: Service, command: Command) -> Preview:
    game, text = service.public_game(), command_text(command)
    outcome = service.order(text, dry_run=True).outcome
    entries = list(map(read_entry, outcome.lines))
    events = [event for entry in entries for event in entry.events]
    rolls = any(roll["source"] == "seed" for entry in entries for roll in entry.rolls)
    steps = game.rules.closing(game.state) if game.state.referee_ends_turns else []
    if outcome.stopped and any(step.order == command.order for step in steps):
        # A dry run that meets a seal tells nothing, but debts are judged before any is opened.
        trial = Seat(game.rules, game.state, REFEREE).trial(command.order)
        events, rolls = trial.events, trial.rolled
    if rolls:  # whether these break is for the real dice to say
        events = [event for event in events if event.get("reason") != "lost"]
    told = [(event["type"], game.rules.event(event).tell()) for event in events]
    broken = [words for kind, words in told if kind == PromiseBroken.TYPE]
    others = [words for kind, words in told if kind not in (*_THROWAWAY, PromiseBroken.TYPE)]
    if isinstance(command.order, Deadline):
        others.append(at_the_deadline(game.state))
    is_certain, warnings = not (rolls or outcome.stopped), [warning.text for warning in outcome.warnings]
    return Preview(command, text, game.head, broken, [] if rolls else others, is_certain, warnings)
