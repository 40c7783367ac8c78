"""Messages on their way to the inbox."""

import re
from collections.abc import Container
from dataclasses import replace

from commands.discord import DISCORD, user_place
from commands.discord.accounts import players_of, revoke_links
from commands.discord.connection import Connection
from commands.discord.tracking import Tracked
from commands.inbox.inbox import Inbox
from commands.inbox.posts import Arrival, Post
from commands.service import Service
from commands.web import PRIVATE_LINK
from ledger.intake.invitations import Invitations

_MENTION = re.compile(r"<@!?([0-9]+)>")


def key_of(message: int) -> str:
    return f"{DISCORD} {message}"


def message_of(post: Post) -> int | None:
    """None for words that were typed in a box."""
    last = post.key.removeprefix(f"{DISCORD} ")
    return int(last) if last.isdigit() else None


def take_in(service: Service, arrival: Arrival, mentioned: dict[str, str], only_known: bool = False) -> bool:
    """Store a message or its edit, unread. Returns whether it gave away a private link, now revoked."""
    ledger, inbox = service.ledger, Inbox(service)
    known, players = inbox.find(arrival.key), players_of(ledger)
    is_news = arrival.edited_at if known else arrival.words.strip() and not only_known
    if not is_news or (arrival.is_private and arrival.account not in players):
        return False
    tokens = [] if arrival.is_private else PRIVATE_LINK.findall(arrival.words)
    given_away = list(filter(None, map(Invitations(ledger).of_token, tokens)))
    for link in given_away:
        revoke_links(ledger, link.actor, arrival.account)
    names = {account: f"@{name}" for account, name in mentioned.items()} | players
    words = _MENTION.sub(lambda mention: names.get(mention[1], mention[0]), arrival.words)
    arrival = replace(arrival, words=words)
    if not (cursors := Connection(ledger).cursors).get(place := user_place(arrival.account)):
        cursors.put(place, arrival.key.split()[-1])
    if arrival.is_private and not known:  # it gets an answer, even if no order is found in it
        Tracked(ledger).owe(arrival.key, place)
    inbox.receive(arrival, read=False)
    return bool(given_away)


def in_play(service: Service, place: str) -> list[int]:
    """The messages of a place whose edit or deletion would matter: those that wait, and this turn's."""
    inbox, (kind, which) = Inbox(service), place.split()
    if kind == "user":
        actor = players_of(service.ledger).get(which)
        posts = (
            [each for each in inbox.waiting(actor) if each.is_private and each.account == which]
            if actor
            else []
        )
    else:
        turn = service.ledger.shared_game(private=False).state.turn
        posts = [*inbox.waiting(), *(each for each in inbox.settled() if each.turn >= turn)]
        posts = [each for each in posts if f"/{which}/" in (each.link or "")]
    return [n for each in posts if each.kind == DISCORD and not each.is_deleted and (n := message_of(each))]


def mark_deleted(service: Service, messages: list[int], but: Container[int] = ()) -> None:
    inbox = Inbox(service)
    for message in messages:
        if message not in but:
            inbox.mark_deleted(key_of(message))
