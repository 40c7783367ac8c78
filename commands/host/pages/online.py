"""A campaign's place on its host: its listing, the links to its desk, and leaving."""

from starlette.responses import RedirectResponse, Response

from commands.desk.visit import Page, Redirect, Visit, done
from commands.host import KEEPER
from commands.host.backups import last_backup
from commands.host.desks import CampaignDesk, HostedDesk, KeepersDesk
from commands.host.state import REMOVED_DAYS
from commands.inviting import new_link
from commands.web.sessions import Cookies
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.intake.invitations import Invitations
from ledger.names import REFEREE
from projections.site.proxies import root_of

PATH = "online"


def show(visit: Visit) -> Response:
    desk = _desk(visit)
    links = [each for each in Invitations(visit.ledger).all() if each.actor == REFEREE and not each.revoked]
    return visit.render(
        "online",
        record=desk.host.records.campaign(desk.campaign.name),
        address=desk.campaign.address(),
        backed_up=last_backup(desk.campaign.folder),
        others=[each for each in links if each.id != visit.request.state.link_id],
        days=REMOVED_DAYS,
    )


def take(visit: Visit) -> Redirect | Response:
    desk, invitations = _desk(visit), Invitations(visit.ledger)
    if visit.text("invite"):
        return done(PATH, link=new_link(invitations, REFEREE))
    if visit.text("revoke"):
        invitations.revoke(REFEREE, but=visit.request.state.link_id)
        return done(PATH, notice=_("The other links no longer work."))
    if visit.text("remove"):
        if not visit.text("sure"):
            raise Refusal(_("Tick the box to confirm. Nothing was changed."))
        desk.host.remove(desk.campaign, by_a_user=True)
        return RedirectResponse(root_of(visit.request.state.at_host.scope), 303)
    desk.campaign.remember(is_listed=bool(visit.text("list")))
    return done(PATH, notice=_("It is saved."))


def to_own_campaigns(visit: Visit) -> Response:
    return RedirectResponse(f"{root_of(visit.request.state.at_host.scope)}-/{REFEREE}/start", 303)


def sign_out(visit: Visit) -> Response:
    desk, at_host = visit.desk, visit.request.state.at_host
    assert isinstance(desk, HostedDesk)
    response = RedirectResponse(root_of(at_host.scope), 303)
    Cookies(at_host, desk.host.records.key).sign_out(
        response, KEEPER if isinstance(desk, KeepersDesk) else REFEREE
    )
    if desk.service:
        Cookies(visit.request, Invitations(visit.ledger).cookie_key()).sign_out(response, REFEREE)
    return response


def _desk(visit: Visit) -> CampaignDesk:
    assert isinstance(visit.desk, CampaignDesk)
    return visit.desk


PAGES = [Page(PATH, show, take), Page("start", to_own_campaigns)]
SIGN_OUT = Page("sign-out", take=sign_out, needs_campaign=False)
