"""What a correction changes and for whom, in words, before it is made or after. It holds no secret."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec import structs

from ledger.agreements.forming import Sign
from ledger.core.corrections import CORRECT_VERB, EntriesCorrected
from ledger.core.engine import Game
from ledger.core.entry import Entry, read_entry
from ledger.core.history import apply_entry, sealed_order_of, void_in
from ledger.core.model import Json
from ledger.i18n import _, column_heading, ngettext
from ledger.i18n.naming import set_names, shown
from ledger.intake.message import Fallen, Outcome
from ledger.intake.replaying import same_outcome
from ledger.language.writer import correction_prose, entry_prose
from ledger.names import fold
from ledger.public import PublicLedger
from projections.database.projector import projector_of
from projections.site.story import ROUTINE

_JUDGED = ("promise.", "agreement.", "proposal.", "battle.", "cell.")


class Change(NamedTuple):
    heading: str
    gone: list[str]  # what no longer happens
    new: list[str]


class Dropped(NamedTuple):
    entry: int
    actor: str
    text: str
    reason: str

    def __str__(self) -> str:
        return _("Entry {n}, {order}. {reason}", n=self.entry, order=self.text, reason=self.reason)


@dataclass
class Forecast:
    exposed: str | None
    dropped: list[Dropped]
    changes: list[Change] = field(default_factory=list)
    figures: list[str] = field(default_factory=list)  # a line for each player, troop or side
    notes: list[str] = field(default_factory=list)
    is_partial: bool = False  # so that more orders may fall


def dropped(ledger: PublicLedger, fallen: Iterable[Fallen]) -> list[Dropped]:
    return [
        Dropped(entry.n, entry.absent or entry.actor, entry_prose(entry, ledger.rules), reason)
        for entry, reason in fallen
    ]


def tried_in(n: int) -> str:
    return _("This only showed after new dice or a secret, so entry {n} records that it was tried.", n=n)


def forecast(ledger: PublicLedger, outcome: Outcome) -> Forecast:
    entries, void = list(map(read_entry, outcome.lines)), next(map(void_in, outcome.lines), None)
    is_partial = bool(void and outcome.stopped)
    told = Forecast(outcome.exposed, dropped(ledger, outcome.fallen), is_partial=is_partial)
    originals = [entry.repeats or entry.corrects or 0 for entry in entries]
    if any(originals) or (entries and not outcome.stopped):
        old = ledger.public_game(max(originals) if outcome.stopped else entries[0].n - 1)
        new = ledger.public_game(void.first - 1 if void else entries[0].n - 1)
        for entry in entries[bool(void) :]:
            apply_entry(new, entry, {})
        told.figures = list(_figures(old, new))
        set_names(new.state)
    for n in void.entries if isinstance(void, EntriesCorrected) else ():
        right = [entry for entry in entries if entry.corrects == n]
        told.changes += [] if outcome.stopped and not right else [_replaced(ledger, ledger.entry(n), right)]
    told.notes += _signed_anew(entries)
    unchanged = untried = 0
    for entry in entries:
        if not (entry.repeats or entry.corrects or entry.order["verb"] == CORRECT_VERB):
            undone = _judged(ledger, ledger.entry(void.first)) if void and entry is entries[0] else []
            told.changes.append(Change(entry_prose(entry, ledger.rules), undone, _told(ledger, entry)))
        elif (
            entry.repeats
            and sealed_order_of(entry) == sealed_order_of(ledger.entry(entry.repeats)) is not None
        ):
            untried += 1  # only a preview leaves it its seal
        elif entry.repeats and same_outcome(
            ledger.rules, entry.events, (original := ledger.entry(entry.repeats)).events
        ):
            unchanged += 1
        elif entry.repeats:
            heading = _(
                "Entry {n} has another outcome. {order}", n=original.n, order=entry_prose(entry, ledger.rules)
            )
            change = _change(heading, _told(ledger, original), _told(ledger, entry))
            told.changes += [change] if change.gone or change.new else []
            unchanged += not (change.gone or change.new)
    if unchanged:
        told.notes.append(
            ngettext(
                "{count} later order stays as it is.", "{count} later orders stay as they are.", unchanged
            )
        )
    if untried:
        told.is_partial = True
        told.notes.append(
            ngettext(
                "{count} sealed order isn't tried beforehand, and may fall.",
                "{count} sealed orders aren't tried beforehand, and may fall.",
                untried,
            )
        )
    if outcome.stopped:
        told.notes.append(outcome.stopped)
    if is_partial:
        told.notes.append(_("What follows can't be shown beforehand, and later orders may fall."))
    return told


def _replaced(ledger: PublicLedger, wrong: Entry, right: list[Entry]) -> Change:
    heading = correction_prose(wrong, right, ledger.rules)
    return _change(heading, _told(ledger, wrong), [told for entry in right for told in _told(ledger, entry)])


def _signed_anew(entries: list[Entry]) -> Iterator[str]:
    """A signature is given again like any order, whatever the corrected proposal now says."""
    changed = {fold(entry.order["name"]) for entry in entries if entry.corrects and "clauses" in entry.order}
    for entry in entries:
        if (
            entry.repeats
            and entry.order["verb"] == Sign.VERB
            and fold(entry.order.get("name", "")) in changed
        ):
            yield _(
                "Careful: {player} had signed the first text of {agreement}, and is now bound by the new "
                "one. If they don't agree, strike their signature out.",
                player=entry.absent or entry.actor,
                agreement=entry.order["name"],
            )


def _change(heading: str, old: list[str], new: list[str]) -> Change:
    return Change(
        heading, [each for each in old if each not in new], [each for each in new if each not in old]
    )


def _told(ledger: PublicLedger, entry: Entry) -> list[str]:
    return [ledger.rules.event(event).tell() for event in entry.events if event["type"] not in ROUTINE]


def _judged(ledger: PublicLedger, ending: Entry) -> list[str]:
    """What a turn's end did that no figure shows."""
    events = [event for event in ending.events if event["type"].startswith(_JUDGED)]
    return _told(ledger, structs.replace(ending, events=events))


def _figures(old: Game, new: Game) -> Iterator[str]:
    def rows(game: Game) -> dict[str, Json]:
        return {
            str(next(iter(row.values()))): row for row in projector_of(game.rules_name).standings(game.state)
        }

    before, after = rows(old), rows(new)
    for name in before | after:
        was, now = before.get(name, {}), after.get(name, {})
        changes = [
            _(
                "{figure} {old} → {new}",
                figure=column_heading(key),
                old=_value(was.get(key)),
                new=_value(now.get(key)),
            )
            for key in list(was | now)[1:]
            if was.get(key) != now.get(key)
        ]
        if changes:
            yield _("{actor}: {what}", actor=shown(name), what=", ".join(changes))


def _value(figure: object) -> str:
    return "–" if figure is None else str(figure)
