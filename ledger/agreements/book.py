"""The state of every agreement."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import TYPE_CHECKING, Literal, NamedTuple

from ledger.agreements.terms import Clause, Status, Terms
from ledger.core.packing import pack, unpack
from ledger.core.state import Awaited, GameState
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.names import REFEREE, fold, near, suggesting

if TYPE_CHECKING:
    from ledger.core.act import Act

Stage = Literal["proposed", "active", "ended", "broken", "declined", "withdrawn"]
OVERALL = "overall"  # the role in which all of a player's agreements count

# As in "signe le traité Concorde".
_KIND = re.compile(r"^(the |le |l')?(treaty|alliance|contract|agreement|traite|contrat|accord) ")


@dataclass(slots=True)
class Promise:
    number: int  # from 1, within its agreement
    clause: int  # from 1
    kind: str
    debtor: str
    beneficiary: str
    status: Status = "open"
    decided_by: int | None = None
    disputed: bool = False
    disputed_by: tuple[str, ...] = ()
    tested: bool = False
    paid: int = 0  # or written off
    debts: tuple[tuple[int, int], ...] = ()  # the turn due and the amount, for debts that arise on the way


class Mark(NamedTuple):
    """What one agreement adds to one party's standing."""

    credited: tuple[str, ...] = ()  # those to whom a costly promise was kept
    wronged: tuple[str, ...] = ()
    blame: int = 0


class Arrears(NamedTuple):
    debtor: str
    beneficiary: str
    proposed_in: int
    agreement: str
    amount: int


@dataclass(slots=True)
class Agreement:
    terms: Terms
    proposed_in: int  # an entry
    status: Stage = "proposed"
    signed_by: list[str] = field(default_factory=list)
    signed_in: int | None = None
    signed_turn: int | None = None
    last_turn: int | None = None
    was_secret: bool = False
    autopay: list[str] = field(default_factory=list)
    promises: list[Promise] = field(default_factory=list)  # these two stay last, for `_shelved`
    marks: dict[str, Mark] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.terms.name

    @property
    def is_over(self) -> bool:
        return self.status in ("ended", "broken")

    @property
    def unsigned(self) -> list[str]:
        return [party for party in self.terms.parties if party not in self.signed_by]

    def clause_of(self, promise: Promise) -> Clause:
        return self.terms.clauses[promise.clause - 1]

    def arrears(self, turn: int) -> list[Arrears]:
        return [
            Arrears(promise.debtor, promise.beneficiary, self.proposed_in, self.name, amount)
            for promise in self.promises
            if promise.status == "broken"
            and (amount := self.clause_of(promise).owed(self, promise, turn - 1))
        ]

    def is_settled(self, turn: int) -> bool:
        """Whether nothing more can happen to it without an order that names it."""
        if self.status in ("proposed", "active"):
            return False
        for promise in self.promises:
            if promise.status == "open" or promise.disputed:
                return False
            if promise.status != "kept" and (owed := self.clause_of(promise).owed(self, promise)):
                overdue = self.clause_of(promise).owed(self, promise, turn - 1)
                if owed > overdue or promise.debtor in self.autopay:
                    return False
        return True


_PROMISE_FIELDS = attrgetter(*(slot.name for slot in fields(Promise)))
_PLAIN_FIELDS = attrgetter(*(slot.name for slot in fields(Agreement)[1:-2]))


def _shelved(agreement: Agreement) -> bytes:
    """As plain tuples, which pack in a fraction of the time and room that objects take."""
    promises = list(map(_PROMISE_FIELDS, agreement.promises))
    marks = {party: tuple(mark) for party, mark in agreement.marks.items()}
    return pack((agreement.terms.fields(), _PLAIN_FIELDS(agreement), promises, marks))


def _unshelved(packed: bytes) -> Agreement:
    terms, plain, promises, marks = unpack(packed)
    agreement = Agreement(Terms.model_validate(terms), *plain)
    agreement.promises = [Promise(*promise) for promise in promises]
    agreement.marks = {party: Mark(*mark) for party, mark in marks.items()}
    return agreement


class Deed(NamedTuple):
    """A public fact that bears on a promise, kept for the day a secret agreement is judged."""

    what: Literal["attacked", "answered", "ignored"]  # the last two, of a call to defend
    by: str
    toward: str
    turn: int


@dataclass
class SecretAgreement:
    agreement: Agreement
    entries: list[int]  # those whose seals hold it
    deeds: list[Deed] = field(default_factory=list)


@dataclass
class Reputation:
    credits: dict[tuple[str, ...], int] = field(default_factory=dict)  # agreements kept, by their partners
    wronged: dict[str, int] = field(default_factory=dict)
    breaches: int = 0
    blame: int = 0


class Figure(NamedTuple):
    standing: int = 50
    kept: int = 0
    broken: int = 0
    blame: int = 0
    partners: int = 0


@dataclass
class Book:
    _live: dict[str, Agreement] = field(default_factory=dict)
    # Settled agreements are packed, so that a long campaign loads as quickly as a short one.
    _shelved: dict[str, bytes] = field(default_factory=dict)
    _shelved_arrears: dict[str, bytes] = field(default_factory=dict)
    secret: dict[int, SecretAgreement] = field(default_factory=dict)  # by the entry that proposed it
    reputations: dict[tuple[str, str], Reputation] = field(default_factory=dict)  # by player and role
    figures: dict[tuple[str, str], Figure] = field(default_factory=dict)

    def get(self, name: str) -> Agreement | None:
        key = fold(name)
        if key in self._live or key not in self._shelved:
            return self._live.get(key)
        self._shelved_arrears.pop(key, None)
        return self._live.setdefault(key, _unshelved(self._shelved.pop(key)))

    def __getitem__(self, name: str) -> Agreement:
        if agreement := self._live.get(fold(name)) or self.get(name):
            return agreement
        names = [self[key].name] if (key := near(name, [*self._shelved, *self._live])) else []
        raise Refusal(suggesting(_("There is no agreement “{name}”.", name=name), name, names))

    def add(self, agreement: Agreement) -> None:
        self._shelved.pop(fold(agreement.name), None)
        self._live[fold(agreement.name)] = agreement

    def is_taken(self, name: str) -> bool:
        agreement = self.get(name)
        return agreement is not None and agreement.status not in ("declined", "withdrawn")

    def live(self) -> list[Agreement]:
        """Every agreement that isn't settled, and perhaps some that are. Oldest first."""
        return sorted(self._live.values(), key=lambda agreement: (agreement.proposed_in, agreement.name))

    def open_promises(
        self, kind: str, debtor: str, beneficiary: str | None = None
    ) -> list[tuple[Agreement, Promise]]:
        found = [
            (agreement, promise)
            for agreement in self._live.values()
            if agreement.status == "active"
            for promise in agreement.promises
            if promise.kind == kind and promise.debtor == debtor and promise.status == "open"
            if beneficiary in (None, promise.beneficiary)
        ]
        return sorted(found, key=lambda pair: (pair[0].proposed_in, pair[0].name))

    def shelve(self, turn: int) -> None:
        for key in [key for key, agreement in self._live.items() if agreement.is_settled(turn)]:
            agreement = self._live.pop(key)
            self._shelved[key] = _shelved(agreement)
            if arrears := agreement.arrears(turn):
                self._shelved_arrears[key] = pack(list(map(tuple, arrears)))

    def arrears(self, turn: int) -> list[Arrears]:
        """By debtor and beneficiary, the oldest agreement first."""
        old = [Arrears(*owed) for packed in self._shelved_arrears.values() for owed in unpack(packed)]
        return sorted(
            [*old, *(owed for agreement in self._live.values() for owed in agreement.arrears(turn))]
        )

    def witness(self, deed: Deed) -> None:
        for secret in self.secret.values():
            agreement = secret.agreement
            binds = agreement.status == "active" and deed.turn <= (agreement.last_turn or deed.turn)
            if binds and {deed.by, deed.toward} <= set(agreement.terms.parties):
                secret.deeds.append(deed)

    def figure(self, player: str, role: str = OVERALL) -> Figure:
        return self.figures.get((player, role), Figure())

    def awaited(self) -> Iterator[Awaited]:
        for agreement in self.live():
            if agreement.status == "proposed":
                for party in agreement.unsigned:
                    yield Awaited(party, _("sign or decline {name}", name=agreement.name))
            for promise in agreement.promises:
                if promise.disputed:
                    what = _("rule on clause {clause} of {name}", clause=promise.clause, name=agreement.name)
                    yield Awaited(REFEREE, what)


@dataclass(kw_only=True)
class AgreementState(GameState):
    agreements: Book = field(default_factory=Book)

    def canonical(self, kind: str, text: str) -> str:
        if kind != "agreement":
            return super().canonical(kind, text)
        # It may be a secret one, so an unknown name is for the order to refuse.
        agreement = self.agreements.get(text) or self.agreements.get(_KIND.sub("", fold(text)))
        return agreement.name if agreement else text

    def begin_turn(self) -> None:
        self.agreements.shelve(self.turn)

    def make_peace(self, act: "Act", one: str, other: str) -> None:
        """Emit what else a peace clause does in this game."""
