"""What a message would do, as it is shown before anyone confirms it."""

from dataclasses import dataclass, field, replace

from ledger.agreements.verdicts import PromiseBroken
from ledger.campaign import Ledger
from ledger.core.act import Command, DryAct
from ledger.core.entry import digest
from ledger.core.private import Spans
from ledger.core.ruleset import RuleSet
from ledger.errors import NeedsAnyway, Refusal, Repeated, Unavailable
from ledger.i18n import _
from ledger.intake.message import Message, Outcome, Seen
from ledger.intake.staleness import Stale
from ledger.intake.telling import events_told
from ledger.language.plain_words import in_plain_words
from ledger.language.writer import command_text

MOST_TO_CONFIRM = 10  # orders that lack their "anyway": each takes one more dry run of the whole message


@dataclass
class OrderPreview:
    command: Command
    text: str
    events: list[str]
    broken: list[str]  # those of its events that break a promise
    rolled: bool
    sealed: bool

    @property
    def words(self) -> str:
        """For a page, where nothing will parse it."""
        return in_plain_words(self.command.order).text


@dataclass
class Preview:
    orders: list[OrderPreview] = field(default_factory=list)
    waits_for: str | None = None  # the player at whose secret it stops
    warnings: list[str] = field(default_factory=list)
    already: Spans = field(default_factory=list)
    is_resent: bool = False
    refusal: Refusal | None = None
    # What a person must confirm before it is recorded. The orders are shown as if they had.
    needs_anyway: dict[int, str] = field(default_factory=dict)  # by position, what the order would break
    repeat: Repeated | None = None
    stale: str | None = None
    seen: Seen | None = None  # if it is stale, the moment that this preview shows

    @property
    def broken(self) -> list[str]:
        return [text for order in self.orders for text in order.broken]


def preview(ledger: Ledger, message: Message) -> Preview:
    """A dry run. Only a player who sent it is told of their secrets, or shown throwaway dice."""
    shown, message = Preview(), replace(message, terms=replace(message.terms, dry_run=True))
    while True:
        try:
            outcome = ledger.take(message)
            if isinstance(outcome.refusal, NeedsAnyway):
                raise outcome.refusal
        except NeedsAnyway as refusal:
            if len(shown.needs_anyway) == MOST_TO_CONFIRM:
                return Preview(refusal=refusal)
            shown.needs_anyway[refusal.position] = refusal.warning
            message = replace(message, anyway=(*message.anyway, refusal.position))
        except Repeated as repeat:
            shown.repeat = repeat
            message = replace(
                message, terms=replace(message.terms, added=repeat.may_add, again=not repeat.may_add)
            )
        except Stale as stale:
            shown.stale, shown.seen = str(stale), Seen.of(ledger.public_game())
            message = replace(message, needs_same=None)
        except Unavailable:
            raise
        except Refusal as refusal:
            if shown.repeat and not shown.repeat.may_add:  # it is refused only if it is meant again
                shown.warnings = [_("If it were all recorded again: {reason}", reason=refusal)]
            else:
                shown.refusal = refusal
            return shown
        else:
            return _with_outcome(
                shown, outcome, ledger.rules, message.author if message.from_player else None
            )


def _with_outcome(shown: Preview, outcome: Outcome, rules: RuleSet, reader: str | None) -> Preview:
    shown.already, shown.is_resent, shown.waits_for = outcome.already, outcome.is_resent, outcome.waits_for
    shown.warnings = [warning.text for warning in outcome.warnings]
    if outcome.refusal:  # after throwaway dice, so the real ones may not lead to it
        shown.warnings.append(str(outcome.refusal))
    for act in outcome.acts:
        is_cut = outcome.waits_for is not None and act is outcome.acts[-1]
        shown.orders.append(_order_preview(act, rules, reader, shows_dice=bool(reader) and not is_cut))
    return shown


def _order_preview(act: DryAct, rules: RuleSet, reader: str | None, *, shows_dice: bool) -> OrderPreview:
    assert act.command is not None
    events = act.events if shows_dice else act.events[: act.events_before_dice]
    # Whether a battle is lost is for the real dice to say.
    breaches = [
        each
        for each in act.events
        if each["type"] == PromiseBroken.TYPE and not (act.rolls and each.get("reason") == "lost")
    ]
    others = [each for each in events if each["type"] != PromiseBroken.TYPE]
    preimages = {digest(preimage): preimage for preimage in act.preimages}
    told, broken = (list(events_told(reader, some, preimages, rules)) for some in (others, breaches))
    rolled = any(roll["source"] == "seed" for roll in act.rolls)
    return OrderPreview(act.command, command_text(act.command), told, broken, rolled, act.order_is_sealed)
