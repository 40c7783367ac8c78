"""A browser's cookies for one campaign or one host: whose links it has opened, and how far it has read."""

import time
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from datasette.utils import baseconv
from itsdangerous import BadData, URLSafeSerializer
from starlette.requests import Request
from starlette.responses import Response

from ledger.intake.invitations import Invitation
from projections.site.proxies import root_of

SEAT = "seat"  # a player's role. A browser holds one link for each role

_SESSION_SECONDS = 180 * 24 * 3600
_EARLIER_SEAT = "ds_actor"  # the cookie's name when a host name had only one. Browsers still hold it


@dataclass
class Bookmark:
    """How far a player has read. The last news stays on their page until there is more."""

    actor: str
    since: int = 0
    upto: int = 0

    def look(self, newest: int, since: int) -> int:
        """The entry before the news, or 0 for a newcomer. A page that updates itself gives its `since`."""
        if newest != self.upto:
            self.since, self.upto = since or (self.upto if self.upto < newest else 0), newest
        return since or self.since


class Cookies:
    """Their names are the campaign's own, since a browser sends a host's cookies to all its ports."""

    def __init__(self, request: Request, key: str) -> None:
        self._request, self._signer, self._root = request, URLSafeSerializer(key), root_of(request.scope)
        self._suffix = sha256(f"cookie name {self._root} {key}".encode()).hexdigest()[:12]
        self._bookmark = f"seen_{self._suffix}"

    def invitation_id(self, role: str = SEAT) -> str | None:
        seat = self._read(f"{role}_{self._suffix}", _purpose(role)) or self._read(
            _EARLIER_SEAT, _purpose(role)
        )
        return seat["a"]["id"] if seat and time.time() < int(baseconv.base62.decode(seat["e"])) else None

    def sign_in(self, response: Response, invitation: Invitation, role: str = SEAT) -> None:
        expiry = baseconv.base62.encode(int(time.time()) + _SESSION_SECONDS)
        self._write(
            response, f"{role}_{self._suffix}", _purpose(role), {"a": {"id": invitation.id}, "e": expiry}
        )

    def sign_out(self, response: Response, role: str = SEAT) -> None:
        response.delete_cookie(f"{role}_{self._suffix}", self._root)
        if self._read(_EARLIER_SEAT, _purpose(role)):
            response.delete_cookie(_EARLIER_SEAT)

    def bookmark(self, actor: str) -> Bookmark:
        kept = self._read(self._bookmark, "seen")
        return Bookmark(*kept) if kept and kept[0] == actor else Bookmark(actor)

    def keep(self, response: Response, bookmark: Bookmark) -> None:
        self._write(response, self._bookmark, "seen", [bookmark.actor, bookmark.since, bookmark.upto])

    def _read(self, name: str, purpose: str) -> Any:
        try:
            return self._signer.loads(self._request.cookies.get(name, ""), purpose)
        except BadData:
            return None

    def _write(self, response: Response, name: str, purpose: str, value: object) -> None:
        signed, is_https = self._signer.dumps(value, purpose), self._request.scope["scheme"] == "https"
        response.set_cookie(name, signed, _SESSION_SECONDS, path=self._root, secure=is_https, httponly=True)


def _purpose(role: str) -> str:
    """What it is signed for, so that one role's cookie can't be renamed as another's."""
    return "actor" if role == SEAT else role
