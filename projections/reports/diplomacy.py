"""Agreements and promises in the gazette: one paragraph for each agreement, and one for its breaches."""

from collections import defaultdict
from collections.abc import Iterator

from ledger.agreements.book import AgreementState
from ledger.agreements.forming import AgreementProposed
from ledger.agreements.terms import BREACHES, Agreement, Clause
from ledger.core.model import Json
from ledger.i18n import _, listing, ngettext
from projections.reports.gazette import Fact, Rubric
from projections.reports.period import Period
from projections.reports.places import Places

_SIGNED = ("treaty.signed", "alliance.signed", "contract.signed")
_KEPT = ("promise.kept", "promise.honoured")
# These are told with a breach of the same period, if there is one.
_AROUND_A_BREACH = (
    *("promise.broken", "promise.repaired", "promise.forgiven"),
    *("verdict.disputed", "ruling.given", "agreement.disclosed"),
)
_STEPS = ("agreement.proposed", "signature.given")
_AS_TOLD = ("proposal.dropped", "agreement.denounced", "agreement.ended", "promise.waived")
TYPES = frozenset({*_SIGNED, *_KEPT, *_AROUND_A_BREACH, *_STEPS, *_AS_TOLD})

_Story = list[tuple[Json, str]]  # an agreement's events, as stored and as told


def facts(period: Period, places: Places) -> Iterator[Fact]:
    stories: defaultdict[str, _Story] = defaultdict(list)
    for event, told in period.events():
        if event["type"] in TYPES:
            stories[period.agreement_of(event)].append((event, told))
    state = period.game.state
    for story in stories.values():
        assert isinstance(state, AgreementState)
        last = story[-1][0]
        yield from _story(
            period, places, state.agreements[last.get("agreement") or last["terms"]["name"]], story
        )


def _story(period: Period, places: Places, agreement: Agreement, story: _Story) -> Iterator[Fact]:
    events = [event for event, _told in story]
    is_broken = any(event["type"] == "promise.broken" for event in events)
    last_signing = max((k for k, event in enumerate(events) if event["type"] in _SIGNED), default=-1)
    news = []
    for position, (event, told) in enumerate(story):
        kind = event["type"]
        is_superseded = kind in _STEPS and position < last_signing
        if kind in _KEPT or is_superseded or _only_upholds(period, agreement, event):
            continue
        if is_broken and (kind in _AROUND_A_BREACH or event.get("by_breach")):
            yield Fact(Rubric.BREACHES, told, agreement.name)
        elif kind in _SIGNED:
            # A cell that is handed over at once is news of its own.
            ceded = {each["clause"] for each in events if each.get("reason") == "handed over"}
            clauses = [each for n, each in enumerate(agreement.terms.clauses, 1) if n not in ceded]
            news.append(_with_clauses(told, clauses, places))
        else:
            news.append(_proposal(period, event, places) if kind == "agreement.proposed" else told)
    news += _kept(agreement, events, is_new=last_signing >= 0, is_named=bool(news))
    yield from (Fact(Rubric.DIPLOMACY, text, agreement.name) for text in news)


def _only_upholds(period: Period, agreement: Agreement, event: Json) -> bool:
    """Whether it is an earlier breach, judged again by a ruling that says as much."""
    if (event["type"], event.get("reason")) != ("promise.broken", "ruling"):
        return False
    return agreement.promises[event["promise"] - 1].broken_in not in (None, period.entry_of(event).n)


def _proposal(period: Period, stored: Json, places: Places) -> str:
    event = period.ledger.rules.event(stored)
    assert isinstance(event, AgreementProposed)
    terms, (proposer, *others) = event.terms, event.terms.parties
    told = _(
        "{proposer} proposes {name} to {others}.", proposer=proposer, name=terms.name, others=listing(others)
    )
    return _with_clauses(f"{told.removesuffix('.')} ({terms.term_text()}).", terms.clauses, places)


def _with_clauses(told: str, clauses: list[Clause], places: Places) -> str:
    texts = [str(each.model_copy(update=places.put_in(_cells_of(each)))) for each in clauses]
    return (
        _("{actor}: {what}", actor=told.removesuffix("."), what=_("; ").join(texts) + ".") if texts else told
    )


def _cells_of(clause: Clause) -> Json:
    return {key: value for key, value in clause if key in ("cell", "cells") and value}


def has_paid(agreement: Agreement, party: str) -> bool:
    """Whether it promised money, and has paid it all."""
    return {each.status for each in agreement.promises if (each.kind, each.debtor) == ("pay", party)} == {
        "kept"
    }


def _kept(agreement: Agreement, events: list[Json], *, is_new: bool, is_named: bool) -> Iterator[str]:
    """Nobody is praised who broke another of its promises, or who has only just signed it."""
    faithless = {promise.debtor for promise in agreement.promises if promise.status in BREACHES}
    verdicts = [each for each in events if each["type"] in _KEPT and each.get("reason") != "ruling"]
    if is_new and agreement.status == "active":
        if payers := [party for party in agreement.terms.parties if has_paid(agreement, party)]:
            yield ngettext(
                "{players} has paid.", "{players} have paid.", len(payers), players=listing(payers)
            )
        verdicts = [each for each in verdicts if each.get("reason") not in ("paid", "handed over")]
    faithful = dict.fromkeys(each["debtor"] for each in verdicts if each["debtor"] not in faithless)
    count, players = len(faithful), listing(faithful)
    if faithful and is_named:
        yield ngettext("{players} keeps faith.", "{players} keep faith.", count, players=players)
    elif faithful:
        yield ngettext(
            "{players} keeps faith under {agreement}.",
            "{players} keep faith under {agreement}.",
            count,
            players=players,
            agreement=agreement.name,
        )
