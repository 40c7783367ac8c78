"""Who is signed in: Datasette's actor cookie, honoured while its invitation stands."""

import time
from dataclasses import dataclass
from typing import Any, Self

from datasette.utils import baseconv
from itsdangerous import BadData

from ledger.intake.invitations import Invitation, Invitations

_SESSION_SECONDS = 180 * 24 * 3600


def sign_in(datasette: Any, request: Any, response: Any, invitation: Invitation) -> None:
    # The id is never the player's name: Datasette grants powers to an actor whose id is "root".
    actor = {"id": invitation.id, "name": invitation.actor}
    expiry = baseconv.base62.encode(int(time.time()) + _SESSION_SECONDS)
    response.set_cookie(
        "ds_actor",
        datasette.sign({"a": actor, "e": expiry}, "actor"),
        max_age=_SESSION_SECONDS,
        httponly=True,
        secure=request.scheme == "https",
    )


def sign_out(response: Any) -> None:
    response.set_cookie("ds_actor", "", max_age=0)


def player_of(request: Any, invitations: Invitations) -> str | None:
    invitation = invitations.live(str(request.actor.get("id"))) if request.actor else None
    return invitation.actor if invitation else None


@dataclass
class Seen:
    """How far he has read, in a cookie. The last news stays on his page until there is more."""

    actor: str
    since: int = 0
    upto: int = 0

    @classmethod
    def of(cls, datasette: Any, request: Any, actor: str) -> Self:
        try:
            seen = cls(*datasette.unsign(request.cookies.get("seen", ""), "seen"))
        except BadData:
            return cls(actor)
        return seen if seen.actor == actor else cls(actor)

    def look(self, newest: int, since: int) -> int:
        """The entry before the news, or 0 if he is new. A page that updates itself gives its `since`."""
        if newest != self.upto:
            self.since, self.upto = since or (self.upto if self.upto < newest else 0), newest
        return since or self.since

    def keep(self, datasette: Any, request: Any, response: Any) -> None:
        value = datasette.sign([self.actor, self.since, self.upto], "seen")
        response.set_cookie(
            "seen", value, max_age=_SESSION_SECONDS, httponly=True, secure=request.scheme == "https"
        )
