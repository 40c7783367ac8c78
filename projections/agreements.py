"""The tables of agreements, promises and standing, for every game that has them."""

from ledger.agreements.book import Agreement, AgreementState
from ledger.agreements.forming import AgreementProposed
from ledger.agreements.standing import StandingMarked
from ledger.entry import Entry
from ledger.i18n import N_
from ledger.model import Event
from projections.tables import ENTRY, Query, Rows, Table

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
        },
        key=("name",),
        links={"proposed_in": ENTRY, "signed_in": ENTRY},
        indexes=[("status",)],
        shown=("name", "kind", "parties", "signed_turn", "last_turn", "status"),
    ),
    Table(
        "promises",
        N_("Who promised what to whom, the verdict, and the entry that decided it."),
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
        },
        key=("agreement", "number"),
        links={"agreement": _AGREEMENT, "decided_by": ENTRY},
        indexes=[("status", "decided_by"), ("debtor", "beneficiary", "status"), ("decided_by",)],
        shown=("agreement", "clause", "kind", "debtor", "beneficiary", "status", "disputed", "decided_by"),
    ),
    Table(
        "agreement_events",
        N_("Each agreement's timeline."),
        {"entry": int, "turn": int, "agreement": str, "promise": int, "type": str, "summary": str},
        links={"entry": ENTRY, "agreement": _AGREEMENT},
        indexes=[("agreement",)],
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
        indexes=[("player", "role")],
    ),
)

BROKEN_PROMISES = Query(
    "broken_promises",
    N_("Broken promises"),
    """SELECT debtor, beneficiary, agreement, promises.text AS clause, status, disputed, turn, decided_by,
  entries.text AS deciding_order, source
FROM promises JOIN entries ON entries.n = decided_by
WHERE status IN ('broken', 'repaired', 'forgiven')
ORDER BY decided_by DESC""",
)


class AgreementRows:
    """A game's projector passes its events and flushes on to this."""

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        self._changed: dict[str, Agreement] = {}
        self._binding: dict[str, None] = {}  # in the order of their signing, which is the rows' order

    def see(self, state: AgreementState, entry: Entry, event: Event, summary: str) -> None:
        name = event.terms.name if type(event) is AgreementProposed else event.__dict__.get("agreement")
        if name is None:
            return
        if type(event) is StandingMarked:
            for figure in event.figures:
                values = figure.standing, figure.kept, figure.blame, figure.partners
                self.rows.put(
                    "standing_changes", entry.n, entry.turn, event.player, figure.role, name, *values
                )
            return
        agreement = self._changed[name] = state.agreements[name]
        if agreement.promises:
            self._binding[name] = None
        self.rows.put(
            "agreement_events", entry.n, entry.turn, name, event.__dict__.get("promise"), event.TYPE, summary
        )

    def flush(self) -> None:
        for name, agreement in self._changed.items():
            terms = agreement.terms
            life = agreement.signed_turn, agreement.last_turn, agreement.status
            origin = (
                agreement.was_secret,
                agreement.proposed_in,
                agreement.signed_in,
                agreement.proposed_in == _OPENING,
            )
            self.rows.put(
                "agreements", name, terms.kind, ", ".join(terms.parties), *life, terms.clauses_text(), *origin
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
                    str(agreement.clause_of(promise)),
                    promise.paid,
                    promise.number,
                    promise.decided_by == _OPENING,
                )
        self._changed.clear()
        self._binding.clear()
