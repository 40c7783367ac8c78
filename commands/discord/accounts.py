"""Which player each account is: by the referee's word, or by a private link for as long as it works."""

from commands.discord import DISCORD, user_place
from commands.discord.connection import Connection
from commands.inbox.authors import Authors
from ledger.campaign import Ledger
from ledger.intake.invitations import Invitation, Invitations
from ledger.store.shelves import Shelf


def players_of(ledger: Ledger) -> dict[str, str]:
    """By account. A referee's word is enough only for one that has shown up in their own channel."""
    known, revoked = Connection(ledger).cursors.all(), _revoked(ledger)
    return {
        each.account: each.actor
        for each in _authors(ledger).all()
        if each.kind == DISCORD and each.actor and user_place(each.account) in known
        if revoked.get(each.account) != each.actor
    }


def note_link(ledger: Ledger, account: str, invitation: Invitation) -> None:
    """Before the account is matched by it."""
    if players_of(ledger).get(account) != invitation.actor:
        _links(ledger).put(account, f"{invitation.id} {invitation.actor}")


def revoke_links(ledger: Ledger, actor: str, given_away_by: str) -> None:
    """That account stays known, so that it can ask for a new link."""
    if players_of(ledger).get(given_away_by) == actor:
        _links(ledger).remove(given_away_by)
    Invitations(ledger).revoke(actor)


def forget_revoked(ledger: Ledger) -> None:
    for account, actor in _revoked(ledger).items():
        if _authors(ledger).actor_of(DISCORD, account) == actor:
            _authors(ledger).set(DISCORD, account, "", None)
        _links(ledger).remove(account)


def _revoked(ledger: Ledger) -> dict[str, str]:
    """By account, the player whose link it came by."""
    links = {account: link.split(" ", 1) for account, link in _links(ledger).all().items()}
    return {account: actor for account, (link, actor) in links.items() if not Invitations(ledger).live(link)}


def _links(ledger: Ledger) -> Shelf:
    return Shelf(ledger.store.private.for_play, "discord links")


def _authors(ledger: Ledger) -> Authors:
    return Authors(ledger.store.private.for_play)
