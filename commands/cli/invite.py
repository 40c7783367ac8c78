import click

from commands.console.output import print_json, print_link, print_table, say
from commands.console.session import Session, json_option, subcommand
from commands.inviting import new_link, set_public_address
from ledger.core.vacancy import SeatTaken
from ledger.i18n import N_, _, ngettext
from ledger.intake.invitations import Invitations
from ledger.language.order_lines import find_actor
from ledger.names import REFEREE, fold


@subcommand(
    "invite",
    N_("Make the private link to a player's page, or to the referee's desk on a host."),
)
@click.argument("actor", required=False)
@click.option("--url", metavar="URL", help=N_("The site's address as players reach it. It is remembered."))
@click.option("--revoke", is_flag=True, help=N_("End this player's links, and sign them out everywhere."))
@click.option("--list", "as_list", is_flag=True, help=N_("List the invitations."))
@json_option
def command(
    session: Session, actor: str | None, url: str | None, revoke: bool, as_list: bool, as_json: bool
) -> None:
    invitations = Invitations(session.ledger)
    if revoke + as_list + (url is not None) > 1:
        raise click.UsageError(_("Give only one of --url, --revoke and --list."))
    if as_list:
        _list(invitations, actor and _invited(session, invitations, actor), as_json)
    elif actor is None:
        raise click.UsageError(_("Name the player, or give --list."))
    elif revoke:
        _revoke(invitations, _invited(session, invitations, actor), as_json)
    else:
        player, was_vacant = _player(session, actor), session.public_game().state.vacant
        _invite(invitations, player, url, as_json)
        if player in was_vacant and player not in session.public_game().state.vacant and not as_json:
            say(SeatTaken(player=player).tell())


def _player(session: Session, name: str) -> str:
    return find_actor(name, session.public_game().state)


def _invited(session: Session, invitations: Invitations, name: str) -> str:
    """The player of that name, who keeps their links even if the entry that brought them in is voided."""
    known = (invitation.actor for invitation in invitations.all() if fold(invitation.actor) == fold(name))
    return next(known, None) or _player(session, name)


def _invite(invitations: Invitations, actor: str, url: str | None, as_json: bool) -> None:
    if url is not None:
        set_public_address(invitations, url)
    link = new_link(invitations, actor)
    if as_json:
        print_json({"actor": actor, "link": link})
        return
    if actor == REFEREE:
        say(_("Keep this link private. Whoever has it is this campaign's referee."))
        print_link(link)
        say(_("It is shown only now, and leads to the desk while “campaign host” serves this campaign."))
    else:
        say(_("Send this link to {actor} in private. Whoever has it plays as {actor}.", actor=actor))
        print_link(link)
        say(_("It is shown only now, and works while “campaign serve --players” or “campaign host” runs."))
    if not invitations.public_address():
        say(_("If players reach the site at another address, give that one with --url."))


def _revoke(invitations: Invitations, actor: str, as_json: bool) -> None:
    count = invitations.revoke(actor)
    if as_json:
        print_json({"actor": actor, "revoked": count})
    elif count:
        say(
            ngettext(
                "{count} link is revoked, and {actor} is signed out everywhere.",
                "{count} links are revoked, and {actor} is signed out everywhere.",
                count,
                actor=actor,
            )
        )
    else:
        say(_("{actor} has no link to revoke.", actor=actor))


def _list(invitations: Invitations, actor: str | None, as_json: bool) -> None:
    found = [invitation for invitation in invitations.all() if actor in (None, invitation.actor)]
    if as_json:
        print_json([invitation._asdict() for invitation in found])
    elif found:
        headings = (_("player"), _("invited"), _("last opened"), _("revoked"))
        print_table([dict(zip(headings, invitation[1:], strict=True)) for invitation in found])
    else:
        say(_("There is no invitation yet."))
