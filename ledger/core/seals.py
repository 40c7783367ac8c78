"""Seals: a secret is published as a salted hash, and opened by publishing the salt and the content."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from msgspec.json import decode

from ledger.core.model import Event, Json
from ledger.i18n import _

SALT_BYTES = 32
VOIDED = "voided"  # the topic of a cancelled entry's seals, which wait for the campaign's end


def content_of(preimage: bytes) -> Json:
    """What a seal holds: `events`, and `order` if the order itself is sealed."""
    content: Json = decode(preimage[SALT_BYTES:])
    return content


@dataclass(frozen=True)
class Seal:
    digest: str
    entry: int
    owner: str
    topic: str
    preimage: bytes | None = field(default=None, repr=False)  # salt and content; None if not known
    carries: str | None = None  # the struck seal whose order it holds again, and which opens with it


@dataclass
class Seals:
    """The seals that are still closed."""

    _piles: dict[tuple[str, str], dict[str, Seal]] = field(default_factory=dict)

    def add(self, seal: Seal) -> None:
        self._piles.setdefault((seal.topic, seal.owner), {})[seal.digest] = seal

    def learn(self, digest: str, preimage: bytes | None) -> None:
        self.add(replace(self.get(digest), preimage=preimage))

    def __contains__(self, digest: str) -> bool:
        return any(digest in pile for pile in self._piles.values())

    def get(self, digest: str) -> Seal:
        return next(pile[digest] for pile in self._piles.values() if digest in pile)

    def remove(self, digest: str) -> None:
        seal = self.get(digest)
        pile = self._piles[seal.topic, seal.owner]
        del pile[digest]
        if not pile:
            del self._piles[seal.topic, seal.owner]

    def newest(self, topic: str, owners: Iterable[str]) -> list[Seal]:
        """Each owner's last seal. It stands for their whole pile, when a pile is only ever opened whole."""
        piles = (self._piles.get((topic, owner)) for owner in owners)
        return [next(reversed(pile.values())) for pile in piles if pile]

    def last_entry(self, topic: str) -> int:
        """That of a topic's newest seal, whoever owns it; 0 if there is none."""
        owners = [owner for its_topic, owner in self._piles if its_topic == topic]
        return max((seal.entry for seal in self.newest(topic, owners)), default=0)

    def select(self, topic: str | None = None, owner: str | None = None) -> list[Seal]:
        """Oldest first."""
        found: Iterable[Seal]
        if topic and owner:
            found = self._piles.get((topic, owner), {}).values()
        else:
            found = (
                seal
                for (its_topic, its_owner), pile in self._piles.items()
                if topic in (None, its_topic) and owner in (None, its_owner)
                for seal in pile.values()
            )
        return sorted(found, key=lambda seal: (seal.entry, seal.digest))


class SecretSealed(Event):
    TYPE = "secret.sealed"
    seal: str
    owner: str
    topic: str
    holds_order: bool
    carries: str | None = None

    def apply(self, state: Any) -> None:
        state.seals.add(Seal(self.seal, state.entry, self.owner, self.topic, carries=self.carries))

    def tell(self) -> str:
        if self.holds_order:
            return _("{owner} gives a sealed order (seal {seal}).", owner=self.owner, seal=self.seal)
        return _("What only {owner} may know is sealed (seal {seal}).", owner=self.owner, seal=self.seal)


class SealOpened(Event):
    TYPE = "seal.opened"
    seal: str
    entry: int
    owner: str
    salt: str
    content: str
    carried_by: str | None = None  # the seal that it opens with. That one tells what both hold

    @property
    def preimage(self) -> bytes:
        return bytes.fromhex(self.salt) + self.content.encode()

    def apply(self, state: Any) -> None:
        state.seals.remove(self.seal)
        state.void_floor = state.entry
        state.read_opened_seal(self.entry, self.content)

    def tell(self) -> str:
        return _("The seal of {owner} in entry {entry} is opened.", owner=self.owner, entry=self.entry)
