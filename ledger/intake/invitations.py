"""Players' invitations, and the key that signs their cookies. Private, and no part of the history."""

from functools import partial
from secrets import token_hex, token_urlsafe
from typing import NamedTuple

from ledger.campaign import Ledger
from ledger.core.act import Command
from ledger.core.engine import Game
from ledger.core.entry import digest, now
from ledger.core.vacancy import Successor
from ledger.names import REFEREE
from ledger.store import Store
from ledger.store.migration import INVITATIONS_FILE
from ledger.store.tables import Tables

PUBLIC_ADDRESS = "public address"  # a setting

_COOKIE_KEY = "cookie key"


class Invitation(NamedTuple):
    id: str
    actor: str
    made: str
    used: str | None  # when its link last signed a browser in
    revoked: str | None


class Links:
    """Private links. Read afresh at each call, so that a running site sees a revocation at once."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def invite(self, actor: str) -> str:
        """A new token. Only its hash is kept."""
        token = token_urlsafe(32)
        with self._tables().transaction() as db:
            row = {"id": token_hex(8), "actor": actor, "token_hash": _hashed(token), "made": now()}
            db.add("campaign_invitations", row)
        return token

    def revoke(self, actor: str, but: str = "") -> int:
        """End someone's links, `but` that of one id, and the sessions opened with them. Returns how many."""
        sql = (
            "UPDATE campaign_invitations SET revoked = :now "
            "WHERE campaign = :campaign AND actor = :actor AND id != :but AND revoked IS NULL RETURNING 1"
        )
        return len(self._tables().write(sql, now=now(), actor=actor, but=but))

    def of_token(self, token: str) -> Invitation | None:
        return next(iter(self._select("token_hash = :hash AND revoked IS NULL", hash=_hashed(token))), None)

    def mark_used(self, invitation: Invitation) -> None:
        sql = "UPDATE campaign_invitations SET used = :now WHERE campaign = :campaign AND id = :id"
        self._tables().write(sql, now=now(), id=invitation.id)

    def live(self, invitation_id: str) -> Invitation | None:
        return next(iter(self._select("id = :id AND revoked IS NULL", id=invitation_id)), None)

    def all(self) -> list[Invitation]:
        return self._select("TRUE")

    def cookie_key(self) -> str:
        """Kept, so that players stay signed in across a restart."""
        self._tables().setting_or(_COOKIE_KEY, token_hex(32))
        return str(self.setting(_COOKIE_KEY))

    def setting(self, name: str) -> str | None:
        return self._store.private.setting(name)

    def public_address(self) -> str | None:
        """Where the referee said that the site is."""
        return self.setting(PUBLIC_ADDRESS)

    def remember(self, name: str, value: str) -> None:
        """The public address is the whole campaign's. Any other setting is this host's own."""
        self._store.private.set(name, value)

    def _select(self, condition: str, **values: str) -> list[Invitation]:
        sql = (
            f"SELECT {', '.join(Invitation._fields)} FROM campaign_invitations "
            f"WHERE campaign = :campaign AND {condition} ORDER BY number"
        )
        return [Invitation(*row) for row in self._tables().read(sql, **values)]

    def _tables(self) -> Tables:
        self._store.move_in(INVITATIONS_FILE)
        return self._store.private.shared


class Invitations(Links):
    """A campaign's links: its players', and its referee's to the desk on a host."""

    def __init__(self, ledger: Ledger) -> None:
        super().__init__(ledger.store)
        self._ledger = ledger

    def invite(self, actor: str) -> str:
        """K14: a vacant seat gets its successor."""
        if _succession(actor, self._ledger.public_game()):
            self._ledger.give(partial(_succession, actor))
        return super().invite(actor)


def _succession(actor: str, game: Game) -> Command | None:
    is_vacant = actor in game.state.vacant and not game.state.ended
    return Command(REFEREE, Successor(player=actor)) if is_vacant else None


def _hashed(token: str) -> str:
    # 256 random bits need neither a salt nor a slow hash.
    return digest(token.encode(errors="replace"))
