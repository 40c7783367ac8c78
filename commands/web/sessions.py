"""Who is signed in: Datasette's actor cookie, honoured while its invitation stands."""

import time
from typing import Any

from datasette.utils import baseconv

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
