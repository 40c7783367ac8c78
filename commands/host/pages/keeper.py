"""The keeper's page: each campaign's health, the referees and their links, and the host's limits."""

import re
import shutil
from contextlib import suppress
from ipaddress import ip_network

from starlette.responses import Response

from commands.desk.visit import HOME, Page, Redirect, Visit, done
from commands.host import KEEPER
from commands.host.backups import backups_of, last_backup
from commands.host.campaigns import Campaign
from commands.host.desks import KeepersDesk
from commands.host.records import Limits
from commands.host.state import REMOVED_DAYS, Host
from ledger import limits
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.intake.invitations import Invitations
from ledger.names import REFEREE

_LEAST_PAGES = 30


def show(visit: Visit) -> Response:
    host = _host(visit)
    live = [link for link in host.records.links.all() if not link.revoked]
    campaigns = sorted(host.campaigns.values(), key=lambda each: (not each.fault, each.name))
    return visit.render(
        "keeper",
        host=host,
        campaigns=[(each, last_backup(each.folder)) for each in campaigns],
        referees=host.records.referees(),
        invited=[link.actor for link in live],
        came={link.actor for link in live if link.used},
        free=shutil.disk_usage(host.root).free,
        backups=backups_of(host.root),
        days=REMOVED_DAYS,
    )


def invite(visit: Visit) -> Redirect:
    host, name = _host(visit), " ".join(visit.text("name").split())
    referees = host.records.referees()
    if not 0 < len(name) <= limits.NAME_CHARACTERS:
        raise Refusal(
            _("Give the referee's name, in at most {limit} characters.", limit=limits.NAME_CHARACTERS)
        )
    if name.casefold() in map(str.casefold, referees.values()):
        raise Refusal(
            _("{name} is already a referee here. Make them a new link, or give another name.", name=name)
        )
    return done(HOME, link=host.records.new_link(host.records.add_referee(name)), invitee=name)


def change_referee(visit: Visit) -> Redirect:
    host, referee = _host(visit), visit.text("referee")
    if not (name := host.records.referees().get(referee)):
        raise _too_old()
    if visit.text("link"):
        return done(HOME, link=host.records.new_link(referee), invitee=name)
    for campaign in host.campaigns_of(referee):
        _revoke_desk_links(campaign)
    if visit.text("remove") and not host.campaigns_of(referee):
        host.records.remove_referee(referee)
    host.records.links.revoke(referee)
    return done(HOME, notice=_("The links of {player} no longer work.", player=name))


def change_campaign(visit: Visit) -> Redirect:
    host = _host(visit)
    if not (campaign := host.find(visit.text("folder"))):
        raise _too_old()
    if visit.text("mend") and campaign.fault:
        host.mend(campaign)
        return done(
            HOME, notice=_("It is restored. Its clock and its news wait for its referee to start them.")
        )
    if visit.text("remove"):
        if not visit.text("sure"):
            raise Refusal(_("Tick the box to confirm. Nothing was changed."))
        host.remove(campaign)
        return done(HOME, notice=_("The campaign is removed from this host."))
    if (referee := visit.text("referee")) and referee not in host.records.referees():
        raise _too_old()
    if campaign.record.referee not in ("", referee):
        _revoke_desk_links(campaign)
    with suppress(Refusal):  # once it is opened, its record is its own
        campaign.glance()
    campaign.remember(referee=referee, is_listed=campaign.record.is_listed and not visit.text("unlist"))
    return done(HOME, notice=_("It is saved."))


def set_limits(visit: Visit) -> Redirect:
    allowed = re.findall(r"[^\s,;]+", visit.text("allowed"))
    for word in allowed:
        if not re.fullmatch(r"[a-z][\w.-]*", word, re.ASCII) or re.search(r"^localhost$|\.[a-z]+$", word):
            try:
                ip_network(word, strict=False)
            except ValueError:
                message = _("“{text}” is no numeric address, network or kind of service.", text=word[:80])
                raise Refusal(message) from None
    campaigns, megabytes, pages = (visit.number(name) or 0 for name in ("campaigns", "megabytes", "pages"))
    host = _host(visit)
    host.records.set_limits(Limits(campaigns, max(megabytes, 1), max(pages, _LEAST_PAGES), allowed))
    host.read_settings()
    return done(HOME, notice=_("It is saved."))


def change_own_links(visit: Visit) -> Redirect:
    host = _host(visit)
    if visit.text("revoke"):
        host.records.links.revoke(KEEPER, but=visit.request.state.link_id)
        return done(HOME, notice=_("The other links no longer work."))
    return done(HOME, link=host.records.new_link(KEEPER), invitee="")


def _revoke_desk_links(campaign: Campaign) -> None:
    """Those that its referee may have made to its desk."""
    with suppress(Refusal), campaign.in_use() as service:
        Invitations(service.ledger).revoke(REFEREE)


def _host(visit: Visit) -> Host:
    assert isinstance(visit.desk, KeepersDesk)
    return visit.desk.host


def _too_old() -> Refusal:
    return Refusal(_("This page is too old. Nothing was changed: please start again."))


PAGES = [
    Page("", show, needs_campaign=False),
    Page("invite", take=invite, needs_campaign=False),
    Page("referee", take=change_referee, needs_campaign=False),
    Page("campaign", take=change_campaign, needs_campaign=False),
    Page("limits", take=set_limits, needs_campaign=False),
    Page("links", take=change_own_links, needs_campaign=False),
]
