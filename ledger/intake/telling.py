"""Events in words, as one reader may hear them."""

from collections.abc import Container, Iterable, Iterator

from ledger.core.entry import Record, read_entry
from ledger.core.history import Preimages
from ledger.core.model import Json
from ledger.core.private import read_private
from ledger.core.ruleset import RuleSet
from ledger.core.seals import SealOpened, SecretSealed
from ledger.core.void import as_voided


class Salient(str):
    """A sentence that a page must not fold away."""

    is_salient = True


def told_to(
    actor: str | None,
    record: Record,
    rules: RuleSet,
    without: Container[str] = (),
    shared: Container[str] = (),
    voided: Container[int] = (),
) -> list[str]:
    """An entry's events. The actor's own seals, and those `shared` with them, are told by what they hold."""
    events = [
        event
        for event in read_entry(record.line).events
        if event["type"] not in without or (actor and rules.event(event).is_news_to(actor))
    ]
    return list(events_told(actor, events, read_private(record.private).preimages, rules, shared, voided))


def events_told(
    actor: str | None,
    events: Iterable[Json],
    preimages: Preimages,
    rules: RuleSet,
    shared: Container[str] = (),
    voided: Container[int] = (),
) -> Iterator[str]:
    for event in map(rules.event, events):
        if type(event) is SecretSealed:
            if event.owner == actor or event.seal in shared:
                yield from rules.tell_sealed(preimages[event.seal])
        elif type(event) is SealOpened:
            held = [] if event.carried_by else rules.tell_sealed(event.preimage)
            yield from (event.tell(), *(map(as_voided, held) if event.entry in voided else held))
        else:
            yield (
                Salient(event.tell())
                if event.DECISIVE or (actor and event.is_news_to(actor))
                else event.tell()
            )
