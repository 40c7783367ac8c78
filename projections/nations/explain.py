"""The entries that add up to a nation's figure, from the public tables alone."""

import json
import sqlite3
from collections.abc import Iterator
from itertools import accumulate
from typing import Literal, NamedTuple, get_args

from ledger.agreements.book import OVERALL
from ledger.agreements.standing import StandingMarked
from ledger.agreements.verdicts import breach_dates
from ledger.core.model import Json
from ledger.errors import Refusal
from ledger.i18n import N_, _, listing, ngettext
from ledger.names import Lexicon
from ledger.rules.nations.units import unit_name
from projections.database.agreements import present_name

Figure = Literal["standing", "happiness", "upkeep", "treasury"]
FIGURES: tuple[Figure, ...] = get_args(Figure)
NEWCOMER = 50
_DEED = """SELECT entry, turn FROM agreement_events AS told
JOIN promises ON promises.agreement = told.agreement AND number = promise
WHERE disclosed_in = ? AND told.agreement = ? AND debtor = ? ORDER BY entry"""

_FRENCH = {
    "standing": ("réputation", "fiabilité", "cote"),
    "happiness": ("bonheur",),
    "upkeep": ("entretien",),
    "treasury": ("trésor", "trésorerie"),
}


class Change(NamedTuple):
    entry: int
    turn: int
    change: int
    total: int
    reason: str


class StandingChange(NamedTuple):
    entry: int
    turn: int
    change: int
    total: int
    reason: str
    agreement: str | None
    kept: int  # K, from then on
    blame: int  # B
    partners: int


class NationAtEntry(NamedTuple):
    """A nation, up to an entry."""

    db: sqlite3.Connection
    nation: str
    upto: int
    founded_in: int
    founding_turn: int
    turn: int | None = None  # the one asked for: the entry that ends it also brings the next turn's prices


def find_figure(text: str) -> Figure:
    aliases = [(word, figure) for figure, words in _FRENCH.items() for word in words]
    unknown = N_("There is no figure “{name}”: ask for standing, happiness, upkeep or treasury.")
    name = Lexicon(unknown, FIGURES, aliases).find(text)
    return next(figure for figure in FIGURES if figure == name)


def find_subject(
    db: sqlite3.Connection, name: str, upto: int | None = None, turn: int | None = None
) -> NationAtEntry:
    foundings = {nation: rest for nation, *rest in db.execute("SELECT nation, entry, turn FROM foundings")}
    aliases = db.execute("SELECT alias, player FROM aliases UNION SELECT shown_as, name FROM nations")
    nation = Lexicon(N_("There is no nation “{name}”."), foundings, aliases).find(name)
    entry, first_turn = foundings[nation]
    if upto is None:
        (upto,) = db.execute("SELECT entries FROM campaign").fetchone()
    if entry > upto:
        raise Refusal(_("{nation} was founded later, in turn {turn}.", nation=nation, turn=first_turn))
    return NationAtEntry(db, nation, upto, entry, first_turn, turn)


def changes(subject: NationAtEntry, figure: Literal["happiness", "upkeep", "treasury"]) -> list[Change]:
    """Each change of a figure, from the founding on. The last total is the figure."""
    db, nation = subject.db, subject.nation
    start = 0
    if figure != "upkeep":  # whose changes include the first
        (start,) = db.execute(f"SELECT {figure} FROM foundings WHERE nation = ?", [nation]).fetchone()
    table = "upkeep_changes" if figure == "upkeep" else figure
    found = db.execute(
        f"SELECT entry, turn, change, reason FROM {table} WHERE nation = ? AND entry <= ? ORDER BY rowid",
        [nation, subject.upto],
    ).fetchall()
    found = [row for row in found if subject.turn is None or row[1] <= subject.turn]
    if figure != "upkeep" or not found or found[0][0] != subject.founded_in:
        found.insert(0, (subject.founded_in, subject.founding_turn, start, _("At the start.")))
    totals = accumulate(change for _entry, _turn, change, _reason in found)
    return [
        Change(entry, turn, change, total, reason)
        for (entry, turn, change, reason), total in zip(found, totals, strict=True)
    ]


def charge_name(item: Json) -> str:
    """What a row of `upkeep_items` pays for, with its number."""
    count = item["count"]
    if item["kind"] == "occupation":
        return ngettext("{count} occupied cell", "{count} occupied cells", count)
    return f"{count} {unit_name(item['name'], count) if item['kind'] == 'unit' else item['name']}"


def roles(subject: NationAtEntry) -> list[str]:
    """The mercenary roles that the nation has held."""
    held = subject.db.execute(
        "SELECT max(debtor = :nation), max(beneficiary = :nation) FROM promises"
        " JOIN agreements ON agreements.name = agreement WHERE promises.kind = 'lease' AND signed_in <= "
        ":upto",
        {"nation": subject.nation, "upto": subject.upto},
    ).fetchone()
    return [role for role, was_held in zip(("supplier", "employer"), held, strict=True) if was_held]


def standing_changes(subject: NationAtEntry, role: str = OVERALL) -> list[StandingChange]:
    """Each time an agreement was weighed (N32), even to no effect. The last row is the standing."""
    start = subject.founded_in, subject.founding_turn
    found = [StandingChange(*start, NEWCOMER, NEWCOMER, _("A newcomer."), None, 0, 0, 0)]
    blames: dict[str, int] = {}
    for entry, turn, mark in _marks(subject):
        for figure in mark["figures"]:
            if figure["role"] == role:
                last, agreement, standing = found[-1], mark["agreement"], figure["standing"]
                reason = _reason(
                    mark,
                    blames.get(agreement, 0),
                    figure["kept"] - last.kept,
                    is_broken=_is_broken(subject, agreement, entry),
                )
                if mark["blame"] and (
                    deed := subject.db.execute(_DEED, [entry, agreement, subject.nation]).fetchone()
                ):
                    reason = f"{reason} {breach_dates(deed[0], deed[1], entry)}"
                terms = figure["kept"], figure["blame"], figure["partners"]
                found.append(
                    StandingChange(entry, turn, standing - last.total, standing, reason, agreement, *terms)
                )
                blames[agreement] = mark["blame"]
    return found


def formula(standing: StandingChange) -> str:
    kept, blame = standing.kept, standing.blame
    return f"⌊100 × (K + 2) ÷ (K + B + 4)⌋ = ⌊100 × {kept + 2} ÷ {kept + blame + 4}⌋ = {standing.total}"


def _marks(subject: NationAtEntry) -> Iterator[tuple[int, int, Json]]:
    """The events behind `standing_changes`, which also name the partners credited or wronged."""
    for entry, turn, data in subject.db.execute(
        "SELECT entry, turn, data FROM events WHERE type = ? AND entry IN"
        " (SELECT entry FROM standing_changes WHERE player = ? AND entry <= ?) ORDER BY rowid",
        [StandingMarked.TYPE, subject.nation, subject.upto],
    ):
        if (mark := json.loads(data))["player"] == subject.nation:
            yield entry, turn, mark | {"agreement": present_name(subject.db, mark["agreement"])}


def _is_broken(subject: NationAtEntry, agreement: str, entry: int) -> bool:
    """Whether one of the nation's promises under it stood broken just after an entry."""
    verdicts = subject.db.execute(
        """SELECT promise, type FROM agreement_events AS told
        JOIN promises ON promises.agreement = told.agreement AND number = promise
        WHERE told.agreement = ? AND debtor = ? AND entry <= ? AND type GLOB 'promise.*'
          AND type != 'promise.honoured' ORDER BY id""",
        [agreement, subject.nation, entry],
    )
    return "promise.broken" in dict(verdicts).values()


def _reason(mark: Json, blame_before: int, kept_gained: int, *, is_broken: bool) -> str:
    blame, partners = mark["blame"], listing(mark["wronged"] or mark["credited"])
    if blame and not is_broken:
        sentence = N_("Repaired or forgiven, toward {partners}: it counts {blame} in B.")
    elif blame:
        sentence = N_("Broken toward {partners}: its worst breach counts {blame} in B.")
    elif not partners:
        sentence = N_("After a ruling, it counts neither way.")
    elif kept_gained > 0:
        sentence = N_("Kept toward {partners}: it counts 1 in K.")
    else:
        sentence = N_("Kept toward {partners}, but capped: no more agreements count for that partner.")
    text = _(sentence, partners=partners, blame=blame)
    if blame and blame_before not in (0, blame):
        return _("{text} It counted {before} until then.", text=text, before=blame_before)
    return text
