"""The players' site, and each player's link to it."""

from starlette.responses import Response

from commands.desk.hosting import EVERY_ADDRESS
from commands.desk.visit import Page, Redirect, Visit, done
from commands.inviting import new_link, set_public_address
from commands.web.listening import LOOPBACK
from ledger.errors import Refusal, Unavailable
from ledger.i18n import _
from ledger.intake.invitations import PUBLIC_ADDRESS, Invitations
from ledger.names import REFEREE

_HIGHEST_PORT = 65_535


def show(visit: Visit) -> Response:
    invitations, site = Invitations(visit.ledger), visit.desk.site
    live = [each for each in invitations.all() if not each.revoked and each.actor != REFEREE]
    return visit.render(
        "players",
        players=list(dict.fromkeys([*visit.game.state.players(), *(each.actor for each in live)])),
        invited={each.actor for each in live},
        came={each.actor for each in live if each.used},
        site=site,
        is_shared=site and site.host == EVERY_ADDRESS,
        public=invitations.public_address() or "",
    )


def invite(visit: Visit) -> Redirect:
    invitations = Invitations(visit.ledger)
    if player := visit.text("revoke"):
        invitations.revoke(player)
        return done("players", notice=_("The links of {player} no longer work.", player=player))
    player = visit.player("invite")
    return done("players", link=new_link(invitations, player), invitee=player)


def host(visit: Visit) -> Redirect:
    site, invitations = visit.desk.site, Invitations(visit.ledger)
    assert site
    if visit.text("stop"):
        site.stop()
        return done("players", notice=_("The players' site is stopped."))
    if (port := visit.number("port") or 0) > _HIGHEST_PORT:
        raise Refusal(_("Here a number must be from {least} to {most}.", least=0, most=_HIGHEST_PORT))
    if address := visit.text("public"):
        try:
            set_public_address(invitations, address)
        except Unavailable:
            raise
        except Refusal:  # which names an option of the command line
            raise Refusal(_("Give the site's address, as in https://example.org")) from None
    else:
        invitations.remember(PUBLIC_ADDRESS, "")
    site.start(EVERY_ADDRESS if visit.text("shared") else LOOPBACK, port)
    return done("players")


PAGES = [Page("players", show, invite), Page("host", take=host, is_local=True)]
