"""Stored orders back to text, in the current language."""

from collections.abc import Callable, Sequence
from functools import partial

from ledger.core.act import Command
from ledger.core.corrections import CORRECT_VERB, REOPEN_VERB, WorkedOut
from ledger.core.engine import OPEN_VERB
from ledger.core.entry import Entry, table_dice
from ledger.core.history import Preimages, sealed_order_of
from ledger.core.model import Order
from ledger.core.ruleset import RuleSet
from ledger.core.seals import content_of
from ledger.core.void import VOID_VERB
from ledger.i18n import _, language
from ledger.i18n.prose import prose
from ledger.language.parser import parse_orders
from ledger.language.patterns import write_phrase
from ledger.language.slots import PLAYER
from ledger.names import REFEREE

_Write = Callable[[Order], str]


def actor_name(actor: str) -> str:
    return _("referee") if actor == REFEREE else actor


def entry_text(entry: Entry, rules: RuleSet, opened: Preimages | None = None) -> str:
    """An entry's order as a line that could be submitted, unless it is sealed and not among `opened`."""
    text = _entry_order(entry, rules, opened, write_phrase)
    return _line(entry.actor, entry.absent, text, table_dice(entry))


def entry_prose(entry: Entry, rules: RuleSet, opened: Preimages | None = None) -> str:
    """The same line for a report or a page, where nothing will parse it."""
    text = _entry_order(entry, rules, opened, partial(prose, write_phrase))
    if entry.absent:
        text = _("for {player}: {order}", player=entry.absent, order=text)
    actor = _("Referee") if entry.actor == REFEREE else entry.actor
    return _("{actor}: {what}", actor=actor, what=text)


def correction_prose(wrong: Entry, right: Sequence[Entry], rules: RuleSet) -> str:
    """What an entry becomes. Dice from the table are shown, since they may be all that was wrong."""
    write = entry_text if any(map(table_dice, (wrong, *right))) else entry_prose
    if not right:
        return _("Entry {n} is struck out. {order}", n=wrong.n, order=write(wrong, rules))
    orders = _("; ").join(write(entry, rules) for entry in right)
    return _("Entry {n}, “{wrong}”, becomes “{right}”.", n=wrong.n, wrong=write(wrong, rules), right=orders)


def _entry_order(entry: Entry, rules: RuleSet, opened: Preimages | None, write: _Write) -> str:
    stored = entry.order
    if stored["verb"] == OPEN_VERB:
        return _("open the campaign")
    if stored["verb"] == VOID_VERB:
        return _("void from entry {n}", n=stored["first"])
    if stored["verb"] == REOPEN_VERB:
        return _("reopen turn {turn}", turn=entry.turn)
    if stored["verb"] == WorkedOut.VERB and stored["to"]:
        right = _("; ").join(_order_text(rules.order(each), "anyway" in each, write) for each in stored["to"])
        return _("correct entry {n} to: {orders}", n=stored["entry"], orders=right)
    if stored["verb"] in (CORRECT_VERB, WorkedOut.VERB):
        return _("correct entry {n}", n=stored["entry"])
    if len(stored) == 1 and (seal := sealed_order_of(entry)):
        if not opened or seal not in opened:
            return _("(sealed order)")
        stored = content_of(opened[seal])["order"]
    return _order_text(rules.order(stored), "anyway" in stored, write)


def command_text(command: Command) -> str:
    return _line(
        command.actor, command.absent, _order_text(command.order, command.anyway), command.dice or ()
    )


def order_text(command: Command) -> str:
    """Without its actor."""
    return _unsigned(command.absent, _order_text(command.order, command.anyway), command.dice or ())


def example(order: type[Order], rules: RuleSet) -> str:
    return command_text(parse_orders(order.EXAMPLE, rules, None)[0].bind(None))


def _order_text(order: Order, anyway: bool, write: _Write = write_phrase) -> str:
    return with_anyway(write(order)) if anyway else write(order)


def with_anyway(text: str) -> str:
    return f"{text} {'quand même' if language() == 'fr' else 'anyway'}"


def _line(actor: str, absent: str | None, text: str, dice: Sequence[int]) -> str:
    colon = " :" if language() == "fr" else ":"
    return f"{PLAYER.write(actor_name(actor))}{colon} {_unsigned(absent, text, dice)}"


def _unsigned(absent: str | None, text: str, dice: Sequence[int]) -> str:
    colon, stand_in, rolled = (" :", "pour", "dés") if language() == "fr" else (":", "for", "dice")
    if absent:
        text = f"{stand_in} {PLAYER.write(absent)}{colon} {text}"
    if dice:
        text = f"{text} {rolled} {' '.join(map(str, dice))}"
    return text
