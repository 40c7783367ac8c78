from typing import TYPE_CHECKING

import click

from commands.console.output import print_json, print_table, say, warn
from commands.console.session import Session, json_option, language_option, subcommand
from ledger.core.model import Json
from ledger.i18n import N_, _
from ledger.language.writer import actor_name

if TYPE_CHECKING:
    from commands.news.book import AddressBook
    from commands.news.outbox import Address

_for_option = click.option("--for", "actor", metavar="ACTOR", help=N_("The player, or the referee."))


@subcommand("add", N_("Send news to a URL: a player's own, or else each turn's short report."))
@click.argument("url")
@_for_option
@json_option
def _add(session: Session, url: str, actor: str | None, as_json: bool) -> None:
    first, *others = _book(session).add(url, actor)
    if as_json:
        print_json(_public(first) | {"others": [_public(address) for address in others]})
    else:
        for address in (first, *others):
            say(_("Address {number}: {service}, for {whom}.", **_words(address)))
        say(_("Try it with “campaign notify test”."))


@subcommand("list", N_("List the addresses, and the messages that wait for each."))
@json_option
def _list(session: Session, as_json: bool) -> None:
    addresses = _book(session).all()
    if as_json:
        print_json([_public(address) for address in addresses])
    elif addresses:
        headings = (_("number"), _("service"), _("recipient"), _("waiting"), _("last failure"))
        rows = ([*_words(each).values(), each.waiting, each.trouble or ""] for each in addresses)
        print_table([dict(zip(headings, row, strict=True)) for row in rows])
    else:
        say(_("No address gets the news yet."))


@subcommand("remove", N_("Remove an address, by its number or its URL, or all those of a player."))
@click.argument("which", metavar="[N|URL]", required=False)
@_for_option
@json_option
def _remove(session: Session, which: str | None, actor: str | None, as_json: bool) -> None:
    book = _book(session)
    addresses = book.chosen(which, actor)
    if which is None and actor is None and len(addresses) > 1:
        raise click.UsageError(_("Say which address: “campaign notify list” gives their numbers."))
    for address in addresses:
        book.remove(address)
        if not as_json:
            say(_("Address {number} is removed: {service}, for {whom}.", **_words(address)))
    if as_json:
        print_json([_public(address) for address in addresses])


@subcommand("test", N_("Send a test message to every address, or to one."))
@click.argument("which", metavar="[N|URL]", required=False)
@_for_option
@json_option
def _test(session: Session, which: str | None, actor: str | None, as_json: bool) -> None:
    book = _book(session)
    results = book.test(book.chosen(which, actor))
    if as_json:
        print_json([_public(address) | {"sent": not why, "trouble": why} for address, why in results])
    for address, why in () if as_json else results:
        if why:
            warn(_("Address {number} failed: {service}, for {whom}. ({why})", why=why, **_words(address)))
        else:
            say(_("Address {number} works: {service}, for {whom}.", **_words(address)))
    if any(why for _address, why in results):
        raise click.exceptions.Exit(1)


command = language_option(
    click.Group(
        "notify", [_add, _list, _remove, _test], help=N_("Say where news goes: Discord, mail or a webhook.")
    )
)


def _book(session: Session) -> "AddressBook":
    from commands.news.book import AddressBook

    return AddressBook(session.service)


def _words(address: "Address") -> dict[str, object]:
    whom = actor_name(address.actor) if address.actor else _("everyone")
    return {"number": address.number, "service": address.service, "whom": whom}


def _public(address: "Address") -> Json:
    return {key: getattr(address, key) for key in ("number", "service", "actor", "waiting", "trouble")}
