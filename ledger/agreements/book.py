"""The state of every agreement."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from functools import lru_cache
from operator import attrgetter
from typing import TYPE_CHECKING, Literal, NamedTuple

from ledger.agreements.terms import Agreement, Arrears, Mark, Promise, Terms
from ledger.core.copying import copied
from ledger.core.packing import Shelf, pack, unpack
from ledger.core.state import Awaited, GameState
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.names import REFEREE, fold, near, suggesting

if TYPE_CHECKING:
    from ledger.core.act import Act

OVERALL = "overall"  # the role in which all of a player's agreements count
SECRET = "secret"  # the topic of a secret agreement's seals, and the only verb that the public sees
BOUND_IN_SECRET = "agreement.bound_in_secret"

# As in "signe le traité Concorde".
KIND_WORDS = re.compile(r"^(the |le |l')?(treaty|alliance|contract|agreement|traite|contrat|accord) ")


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


DeedKind = Literal["attacked", "left", "answered", "ignored"]  # the last two, of a call to defend


class Deed(NamedTuple):
    """A public fact that bears on a promise, kept for the day a secret agreement is judged."""

    what: DeedKind
    by: str
    toward: str
    turn: int


@dataclass
class SecretAgreement:
    agreement: Agreement
    entries: list[int]  # those whose seals hold it
    deeds: list[Deed] = field(default_factory=list)

    def binds_in(self, turn: int) -> bool:
        return self.agreement.status == "active" and turn <= (self.agreement.last_turn or turn)


@lru_cache(4096)
def _ended_secret(packed: bytes) -> SecretAgreement:
    """Nothing changes it any more, so all states can share it."""
    agreement, entries, deeds = unpack(packed)
    return SecretAgreement(_unshelved(agreement), entries, deeds)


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
    _shelved: Shelf = field(default_factory=Shelf)
    _shelved_arrears: Shelf = field(default_factory=Shelf)
    renamed: dict[str, str] = field(default_factory=dict)  # from a former name to the present one, folded
    secret: dict[int, SecretAgreement] = field(default_factory=dict)  # by the entry that proposed it
    _shelved_secret: Shelf = field(default_factory=Shelf)  # those that have ended. See `all_secret`
    # The public can't tell which deeds a seal bears on, so it keeps the first of each kind after each seal.
    # By what was done, by whom and toward whom: their entries and turns.
    first_deeds: dict[tuple[str, str, str], list[tuple[int, int]]] = field(default_factory=dict)
    opened_signature: int = 0  # the entry of the last signature, of the secret agreement being disclosed
    reputations: dict[tuple[str, str], Reputation] = field(default_factory=dict)  # by player and role
    figures: dict[tuple[str, str], Figure] = field(default_factory=dict)

    def get(self, name: str) -> Agreement | None:
        key = self.renamed.get(key := fold(name), key)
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

    def rename(self, old: str, new: str) -> None:
        agreement, namesake = self[old], self.get(new)
        if namesake and namesake is not agreement:  # a dropped proposal, which a signer may have read
            agreement.earlier += namesake.versions()
        del self._live[fold(old)]
        agreement.terms = agreement.terms.model_copy(update={"name": new})
        self.add(agreement)
        for former in [fold(old), *(former for former, now in self.renamed.items() if now == fold(old))]:
            self.renamed[former] = fold(new)
        self.renamed.pop(fold(new), None)

    def is_taken(self, name: str) -> bool:
        if fold(name) in self.renamed:
            return True
        agreement = self.get(name)
        return agreement is not None and agreement.status not in ("declined", "withdrawn")

    def live(self) -> list[Agreement]:
        """Every agreement that isn't settled, and perhaps some that are. Oldest first."""
        return sorted(self._live.values(), key=lambda agreement: (agreement.proposed_in, agreement.name))

    def all_secret(self) -> dict[int, SecretAgreement]:
        """Only to be read: with those that have ended, which may yet be disclosed. Oldest first."""
        ended = [(int(entry), _ended_secret(packed)) for entry, packed in self._shelved_secret.items()]
        return dict(sorted([*ended, *self.secret.items()]))

    def secret_agreements(self) -> list[Agreement]:
        return [secret.agreement for secret in self.all_secret().values()]

    def is_secret(self, agreement: Agreement) -> bool:
        return agreement.proposed_in in self.secret or str(agreement.proposed_in) in self._shelved_secret

    def drop_secret(self, entry: int) -> None:
        self.secret.pop(entry, None)
        self._shelved_secret.pop(str(entry), None)

    def recall(self, whole: "Book", player: str) -> set[int]:
        """Take the player's secret agreements from the whole book. Returns the entries that hold them."""
        own = {n: each for n, each in whole.all_secret().items() if player in each.agreement.terms.parties}
        self.secret = {n: copied(each) for n, each in whole.secret.items() if n in own}
        self._shelved_secret = Shelf({n: each for n, each in whole._shelved_secret.items() if int(n) in own})
        return {entry for secret in own.values() for entry in secret.entries}

    def open_promises(
        self, kind: str, debtor: str | None, beneficiary: str | None = None
    ) -> list[tuple[Agreement, Promise]]:
        found = [
            (agreement, promise)
            for agreement in self._live.values()
            if agreement.status == "active"
            for promise in agreement.promises
            if promise.kind == kind and promise.status == "open"
            if debtor in (None, promise.debtor) and beneficiary in (None, promise.beneficiary)
        ]
        return sorted(found, key=lambda pair: (pair[0].proposed_in, pair[0].name))

    def shelve(self, turn: int) -> None:
        for key in [key for key, agreement in self._live.items() if agreement.is_settled(turn)]:
            agreement = self._live.pop(key)
            self._shelved[key] = _shelved(agreement)
            if arrears := agreement.arrears(turn):
                self._shelved_arrears[key] = pack(list(map(tuple, arrears)))
        for entry, secret in list(self.secret.items()):
            if secret.agreement.status != "proposed" and not secret.binds_in(turn):
                del self.secret[entry]
                self._shelved_secret[str(entry)] = pack(
                    (_shelved(secret.agreement), secret.entries, secret.deeds)
                )

    def arrears(self, turn: int) -> list[Arrears]:
        """By debtor and beneficiary, the oldest agreement first."""
        old = [Arrears(*owed) for packed in self._shelved_arrears.values() for owed in unpack(packed)]
        return sorted(
            [*old, *(owed for agreement in self._live.values() for owed in agreement.arrears(turn))]
        )

    def unshelve_arrears(self, player: str) -> None:
        """Make live the agreements under which the player owes or is owed. A packed name is its UTF-8."""
        for key in [key for key, packed in self._shelved_arrears.items() if player.encode() in packed]:
            self.get(key)

    def witness(self, deed: Deed) -> None:
        for secret in self.secret.values():
            if secret.binds_in(deed.turn) and {deed.by, deed.toward} <= set(secret.agreement.terms.parties):
                secret.deeds.append(deed)

    def witness_departure(self, player: str, turn: int) -> None:
        """The player's secret proposals lapse. What they signed in secret is judged once it is disclosed."""
        self.witness(Deed("left", player, player, turn))
        for secret in self.secret.values():
            if secret.agreement.status == "proposed" and player in secret.agreement.terms.parties:
                secret.agreement.status = "withdrawn"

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
        for name in text, KIND_WORDS.sub("", fold(text)):
            if agreement := self.agreements.get(name):
                # A former name stays as it is, since a secret agreement may bear it too.
                return name if fold(name) in self.agreements.renamed else agreement.name
        return text

    def rename_agreement(self, old: str, new: str) -> None:
        """A game that holds the name elsewhere follows it there."""
        self.agreements.rename(old, new)

    def begin_turn(self) -> None:
        self.agreements.shelve(self.turn)

    def witness(self, what: DeedKind, by: str, toward: str) -> None:
        self.agreements.witness(Deed(what, by, toward, self.turn))
        if sealed_in := self.seals.last_entry(SECRET):
            deeds = self.agreements.first_deeds.setdefault((what, by, toward), [])
            if not deeds or deeds[-1][0] < sealed_in:
                deeds.append((self.entry, self.turn))

    def read_opened_seal(self, entry: int, content: str) -> None:
        if f'"{BOUND_IN_SECRET}"' in content:
            self.agreements.opened_signature = entry

    def make_peace(self, act: "Act", one: str, other: str) -> None:
        """Emit what else a peace clause does in this game."""
