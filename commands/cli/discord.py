from contextlib import closing
from typing import TYPE_CHECKING

import click

from commands.console.output import print_json, say, warn
from commands.console.session import Session, json_option, language_option, subcommand
from commands.host import OWN_FOLDER
from ledger.i18n import N_, _

if TYPE_CHECKING:
    from commands.discord.connection import Connection
    from ledger.store.tables import Tables


@subcommand("connect", N_("Ask for the bot's token, and print the link that adds it to a server."))
@click.option("--same-bot", is_flag=True, help=N_("Keep the token, and only give a code for a channel."))
@json_option
def _connect(session: Session, same_bot: bool, as_json: bool) -> None:
    from commands.discord.connection import CODE_MINUTES, check_installed, invitation_link, token_in
    from commands.discord.setting_up import take_token
    from commands.discord.troubles import worded

    check_installed()
    (settings, own), found = _bot(session), []
    is_the_keepers = own is not None and settings is not session.ledger.store.private.own
    if not (token_in(settings) and (same_bot or is_the_keepers)):
        warn(_("Make the bot at {url}.", url="https://discord.com/developers/applications"))
        warn(_("Under “Bot”, switch on “Message Content Intent”, and save."))
        warn(_("On the same page, press “Reset Token”, and copy the token here."))
        checked = take_token(settings, click.prompt(_("The bot's token"), hide_input=True, err=True))
        found = list(map(worded, checked.troubles))
    link, code = invitation_link(token_in(settings)), own and own.new_code()
    if as_json:
        print_json({"link": link, "code": code, "troubles": found})
        return
    for trouble in found:
        warn(_("Warning: {text}", text=trouble))
    say(_("Add the bot to your server."))
    say(f"    {link}")
    if code:
        say(_("While “campaign desk” or the host runs, type this in the orders channel:"))
        say(f"    /connect code:{code}")
        say(_("It works once, for {minutes} minutes.", minutes=CODE_MINUTES))


@subcommand(
    "status", N_("Check the bot's token, intent and permissions, and list the players that it knows.")
)
@json_option
def _status(session: Session, as_json: bool) -> None:
    from commands.discord.accounts import players_of
    from commands.discord.connection import invitation_link, token_in
    from commands.discord.setting_up import check_bot
    from commands.discord.troubles import Checked, worded

    settings, own = _bot(session)
    token, binding = token_in(settings), own.binding() if own else None
    checked = check_bot(token, binding) if token else Checked(None, [])
    lasting = own.troubles.in_words(of_players=True) if own and token else []
    found, players = [*map(worded, checked.troubles), *lasting], players_of(session.ledger) if own else {}
    if as_json:
        link, channel = invitation_link(token) if token else None, binding and binding.name
        facts = {"token": bool(token), "bot": checked.name, "link": link, "channel": channel}
        print_json(facts | {"players": players, "troubles": found})
    elif not token:
        say(_("There is no bot yet: run “campaign discord connect”."))
    else:
        say(_("Its token is kept.") if checked.troubles else checked.in_words())
        if own:
            say(_("The orders channel: {name}", name=binding.name if binding else _("not known yet")))
        for account, player in players.items():
            say(f"    {player}: {account}")
        for trouble in found:
            warn(trouble)
    if checked.troubles:
        raise click.exceptions.Exit(1)


@subcommand("disconnect", N_("Free the campaign's channel, and forget the token unless it is a host's."))
def _disconnect(session: Session) -> None:
    from commands.discord.connection import keep_token

    settings, own = _bot(session)
    if own:
        own.unbind()
        say(_("The bot no longer reads that channel, or writes to the players."))
    if not own or settings is session.ledger.store.private.own:
        keep_token(settings, None)
        say(_("The bot is stopped, and its token is forgotten."))


command = language_option(
    click.Group("discord", [_connect, _status, _disconnect], help=N_("Set up the Discord bot."))
)


def _bot(session: Session) -> tuple["Tables", "Connection | None"]:
    """Where its token is kept, and the campaign's channel. A host's folder has no campaign of its own."""
    from commands.discord.connection import Connection
    from commands.host.records import Records

    folder = session.folder.resolve()
    root = folder.parent if session.has_campaign else folder
    if not (root / OWN_FOLDER).is_dir():
        return session.ledger.store.private.own, Connection(session.ledger)
    records = click.get_current_context().with_resource(closing(Records(root)))
    return records.tables, Connection(session.ledger) if session.has_campaign else None
