"""Stored orders back to text, in the current language."""

from collections.abc import Sequence

from ledger.core.act import Command
from ledger.core.engine import OPEN_VERB
from ledger.core.entry import Entry
from ledger.core.history import Preimages, sealed_order_of
from ledger.core.model import Json, Order
from ledger.core.ruleset import RuleSet
from ledger.core.seals import content_of
from ledger.core.void import VOID_VERB
from ledger.i18n import _, language
from ledger.language.parser import parse_orders
from ledger.language.patterns import write_phrase
from ledger.language.slots import PLAYER
from ledger.names import REFEREE


def actor_name(actor: str) -> str:
    return _("referee") if actor == REFEREE else actor


def entry_text(entry: Entry, rules: RuleSet, opened: Preimages | None = None) -> str:
    """An entry's order as a line that could be submitted, unless it is sealed and not among `opened`."""
    verb = entry.order["verb"]
    if verb == OPEN_VERB:
        text = _("open the campaign")
    elif verb == VOID_VERB:
        text = _("void from entry {n}", n=entry.order["first"])
    elif len(entry.order) == 1 and (seal := sealed_order_of(entry)):
        text = (
            order_text(content_of(opened[seal])["order"], rules)
            if opened and seal in opened
            else _("(sealed order)")
        )
    else:
        text = order_text(entry.order, rules)
    dice = [roll["value"] for roll in entry.rolls if roll["source"] == "table"]
    return _line(entry.actor, entry.absent, text, dice)


def order_text(stored: Json, rules: RuleSet) -> str:
    return _order_text(rules.order(stored), "anyway" in stored)


def command_text(command: Command) -> str:
    return _line(
        command.actor, command.absent, _order_text(command.order, command.anyway), command.dice or ()
    )


def example(order: type[Order], rules: RuleSet) -> str:
    return command_text(parse_orders(order.EXAMPLE, rules, None)[0].bind(None))


def _order_text(order: Order, anyway: bool) -> str:
    text = write_phrase(order)
    return f"{text} {'quand même' if language() == 'fr' else 'anyway'}" if anyway else text


def _line(actor: str, absent: str | None, text: str, dice: Sequence[int]) -> str:
    colon, stand_in, rolled = (" :", "pour", "dés") if language() == "fr" else (":", "for", "dice")
    if absent:
        text = f"{stand_in} {PLAYER.write(absent)}{colon} {text}"
    if dice:
        text = f"{text} {rolled} {' '.join(map(str, dice))}"
    return f"{PLAYER.write(actor_name(actor))}{colon} {text}"
