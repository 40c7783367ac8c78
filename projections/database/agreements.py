"""The tables of agreements, promises and standing, for every game that has them."""

import json
from collections import Counter, defaultdict
from sqlite3 import Connection
from typing import get_args

from ledger.agreements.book import AgreementState, Book
from ledger.agreements.forming import AgreementProposed, ProposalDropped
from ledger.agreements.renaming import AgreementRenamed
from ledger.agreements.standing import StandingMarked
from ledger.agreements.terms import Agreement, Status, numbered
from ledger.agreements.verdicts import PromiseBroken, dated
from ledger.core.entry import Entry
from ledger.core.model import Event
from ledger.i18n import N_
from ledger.i18n.naming import Names, naming
from projections.database.tables import ENTRY, Query, Rows, Table

STATUSES: tuple[str, ...] = get_args(Status)
_AGREEMENT = ("agreements", "name")
_OPENING = 1  # the entry that holds what the referee attests

TABLES = (
    Table(
        "agreements",
        N_("Treaties, alliances and contracts, from their proposal on."),
        {
            "name": str,
            "kind": str,
            "parties": str,
            "signed_turn": int,
            "last_turn": int,
            "status": str,
            "clauses": str,
            "was_secret": int,
            "proposed_in": int,
            "signed_in": int,
            "attested": int,
            "disclosed_in": int,
        },
        key=("name",),
        links={"proposed_in": ENTRY, "signed_in": ENTRY, "disclosed_in": ENTRY},
        indexes=[("status",)],
        shown=("name", "kind", "parties", "signed_turn", "last_turn", "status"),
    ),
    Table(
        "dropped_proposals",
        N_("Each proposal that was declined or withdrawn. Its name may have been used again since."),
        {
            "name": str,
            "kind": str,
            "parties": str,
            "status": str,
            "clauses": str,
            "proposed_in": int,
            "dropped_in": int,
        },
        links={"proposed_in": ENTRY, "dropped_in": ENTRY},
        indexes=[("name",)],
        shown=("name", "kind", "parties", "status"),
    ),
    Table(
        "former_names",
        N_("The names that agreements had before the referee renamed them. Older events still use them."),
        {"name": str, "agreement": str},
        key=("name",),
        links={"agreement": _AGREEMENT},
    ),
    Table(
        "promises",
        N_("Who promised what to whom, the verdict, the entry that decided it, and that of a breach."),
        {
            "agreement": str,
            "clause": int,
            "kind": str,
            "debtor": str,
            "beneficiary": str,
            "status": str,
            "disputed": int,
            "decided_by": int,
            "text": str,
            "paid": int,
            "number": int,
            "attested": int,
            "broken_in": int,
        },
        key=("agreement", "number"),
        links={"agreement": _AGREEMENT, "decided_by": ENTRY, "broken_in": ENTRY},
        indexes=[("status", "broken_in"), ("status",), ("debtor", "beneficiary"), ("debtor",)],
        shown=(
            *("agreement", "clause", "kind", "debtor", "beneficiary"),
            *("status", "disputed", "broken_in", "decided_by"),
        ),
    ),
    Table(
        "promise_counts",
        N_("How many promises each player has made to each other, by verdict."),
        {"debtor": str, "beneficiary": str, **dict.fromkeys(STATUSES, int)},
        key=("debtor", "beneficiary"),
        rests_on=("promises",),
    ),
    Table(
        "agreement_events",
        N_("Each agreement's timeline. The breach of a secret one is dated at the deed, not the disclosure."),
        {"entry": int, "turn": int, "agreement": str, "promise": int, "type": str, "summary": str}
        | {"disclosed_in": int},
        links={"entry": ENTRY, "agreement": _AGREEMENT, "disclosed_in": ENTRY},
        indexes=[("agreement",), ("disclosed_in",)],
    ),
    Table(
        "standing_changes",
        N_("Each change of a standing, with the agreement behind it: kept is K and blame is B in rule N32."),
        {
            "entry": int,
            "turn": int,
            "player": str,
            "role": str,
            "agreement": str,
            "standing": int,
            "kept": int,
            "blame": int,
            "partners": int,
        },
        links={"entry": ENTRY, "agreement": _AGREEMENT},
        indexes=[("player", "role", "turn")],
    ),
)

BROKEN_PROMISES = Query(
    "broken_promises",
    N_("Broken promises"),
    """SELECT debtor, beneficiary, agreement, promises.text AS clause, status, disputed, turn, broken_in,
  entries.text AS breaking_order, source, decided_by
FROM promises JOIN entries ON entries.n = coalesce(broken_in, decided_by)
WHERE status IN ('broken', 'repaired', 'forgiven')
ORDER BY entries.n DESC""",
)


def present_name(db: Connection, name: str) -> str:
    """What the tables call the agreement that an event names."""
    row = db.execute("SELECT agreement FROM former_names WHERE name = ?", [name]).fetchone()
    return str(row[0]) if row else name


class AgreementRows:
    """Fills the tables of agreements. A game's projector passes its events and flushes on to it."""

    def __init__(self, rows: Rows, state: AgreementState | None = None) -> None:
        """With the state, it also notices a change made by an event that doesn't name its agreement."""
        self.rows, self._book = rows, state.agreements if state else Book()
        self._watched = [(agreement, _progress(agreement)) for agreement in self._book.live()]
        self._changed: dict[str, Agreement] = {}
        self._binding: dict[str, None] = {}  # in the order of their signing, which is the rows' order

    def see(self, state: AgreementState, entry: Entry, event: Event, summary: str) -> None:
        name = event.terms.name if type(event) is AgreementProposed else getattr(event, "agreement", None)
        if name is None:
            return
        if type(event) is StandingMarked:
            for figure in event.figures:
                values = figure.standing, figure.kept, figure.blame, figure.partners
                self.rows.put(
                    "standing_changes", entry.n, entry.turn, event.player, figure.role, name, *values
                )
            return
        if type(event) is AgreementRenamed:
            self._rename(event.old, name, state.agreements[name])
        agreement = self._changed[name] = state.agreements[name]
        if agreement.promises:
            self._binding[name] = None
        if type(event) is ProposalDropped:
            terms = agreement.terms
            with naming(Names()):
                about = terms.kind, ", ".join(terms.parties), event.how, terms.clauses_text()
            self.rows.put("dropped_proposals", name, *about, agreement.proposed_in, entry.n)
        when, disclosed_in = (entry.n, entry.turn), None
        if type(event) is PromiseBroken and (deed := event.earlier_deed(state, entry.n)):
            when, disclosed_in, summary = deed, entry.n, dated(event, entry.n, state)
        row = *when, name, getattr(event, "promise", None), event.TYPE, summary, disclosed_in
        self.rows.waiting["agreement_events"].append(row)

    def _rename(self, old: str, new: str, agreement: Agreement) -> None:
        """Its rows keep their places. A dropped proposal that had the new name gives way."""
        self._watched = [pair for pair in self._watched if pair[0] is agreement or pair[0].name != new]
        self._changed = {new if key == old else key: it for key, it in self._changed.items() if key != new}
        self._binding = {new if key == old else key: None for key in self._binding}
        self.rows.put("former_names", old, new)
        self.rows.write()
        for table in "agreements", "former_names":
            self.rows.db.execute(f"DELETE FROM {table} WHERE name = ?", [new])
        for table, column in (_AGREEMENT, ("dropped_proposals", "name"), *self.rows.linking_to(_AGREEMENT)):
            self.rows.db.execute(f"UPDATE {table} SET {column} = ? WHERE {column} = ?", [new, old])

    def flush(self) -> list[Agreement]:
        """Write the rows. Returns the agreements that have changed, or may have with the turn."""
        live, before = self._book.live(), {agreement.name: seen for agreement, seen in self._watched}
        touched = {agreement.name: agreement for agreement, _seen in self._watched} | self._changed
        touched |= {agreement.name: agreement for agreement in live}
        for name, agreement in touched.items():
            if _progress(agreement) != before.get(name):
                self._changed[name] = agreement
                if agreement.promises:
                    self._binding[name] = None
        with naming(Names()):  # clauses keep the names that they were signed under
            self._write()
        self._watched = [(agreement, _progress(agreement)) for agreement in live]
        return list(touched.values())

    def _write(self) -> None:
        texts = {name: [*map(str, agreement.terms.clauses)] for name, agreement in self._changed.items()}
        for name, agreement in self._changed.items():
            terms = agreement.terms
            life = agreement.signed_turn, agreement.last_turn, agreement.status
            origin = (
                agreement.disclosed_in is not None,
                agreement.proposed_in,
                agreement.signed_in,
                agreement.proposed_in == _OPENING,
                agreement.disclosed_in,
            )
            self.rows.put(
                "agreements",
                name,
                terms.kind,
                ", ".join(terms.parties),
                *life,
                numbered(texts[name]),
                *origin,
            )
        for name in self._binding:
            agreement = self._changed[name]
            for promise in agreement.promises:
                duty = promise.clause, promise.kind, promise.debtor, promise.beneficiary
                verdict = promise.status, promise.disputed, promise.decided_by
                self.rows.put(
                    "promises",
                    name,
                    *duty,
                    *verdict,
                    texts[name][promise.clause - 1],
                    promise.paid,
                    promise.number,
                    promise.decided_by == _OPENING,
                    promise.broken_in,
                )
        if self._binding:
            self._recount()
        self._changed.clear()
        self._binding.clear()

    def _recount(self) -> None:
        """Move the counts by the difference between the changed agreements and their rows so far."""
        db = self.rows.db
        changes: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for name in self._binding:
            for promise in self._changed[name].promises:
                changes[promise.debtor, promise.beneficiary][promise.status] += 1
        for debtor, beneficiary, status in db.execute(
            "SELECT debtor, beneficiary, status FROM promises WHERE agreement IN (SELECT value FROM "
            "json_each(?))",
            [json.dumps(list(self._binding))],
        ):
            changes[debtor, beneficiary][status] -= 1
        for pair, change in changes.items():
            row = db.execute(
                "SELECT * FROM promise_counts WHERE debtor = ? AND beneficiary = ?", pair
            ).fetchone()
            before = dict(zip(STATUSES, row[2:], strict=True)) if row else {}
            self.rows.put("promise_counts", *pair, *(before.get(key, 0) + change[key] for key in STATUSES))


def _progress(agreement: Agreement) -> object:
    verdicts = [(made.status, made.disputed, made.decided_by, made.paid) for made in agreement.promises]
    return agreement.status, agreement.signed_turn, agreement.last_turn, verdicts
