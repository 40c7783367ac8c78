"""What the bot has yet to send or to edit. It follows from what is stored, so a restart loses none."""

from collections.abc import Callable, Container, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial

from commands.discord import DISCORD, cards, channel_place, posts, user_place
from commands.discord.accounts import forget_revoked, players_of
from commands.discord.arrivals import message_of
from commands.discord.connection import Connection
from commands.discord.notes import MESSAGE_CHARACTERS, Note, mark_of, note
from commands.discord.tracking import Sent, Tracked
from commands.discord.troubles import CLOSED, worded
from commands.inbox.inbox import Inbox
from commands.inbox.posts import Post
from commands.news.gathering import gather
from commands.news.letters import MAP_OF_TURN
from commands.news.outbox import BOT, NEWS, Address, Channel, Outbox
from commands.service import Service
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.i18n.naming import set_names
from ledger.store.hold import Hold
from ledger.store.shelves import Shelf
from projections.database.lookup import turn_end
from projections.database.reader import Reader
from projections.drawing.poster import poster_png, turn_name

_Done = Callable[[Service, int], None]  # given the message's id
_SERVICE = Channel("Discord", "markdown", MESSAGE_CHARACTERS)
_CARDS = "discord cards"  # a shelf: by place, the head and the player for which its cards were worked out


@dataclass
class Letter:
    place: str
    key: str  # the same each time that it is tried
    note: Note | None  # of one message. None takes the buttons off the one that it edits
    done: _Done
    edits: int = 0
    replies_to: int | None = None


def letters_due(service: Service, paused: Container[str]) -> list[Letter]:
    """In their order. None for the places that are `paused`."""
    if not (binding := Connection(service.ledger).binding()) or service.hold() is Hold.RESTORED:
        return []
    set_names(service.ledger.shared_game(private=False).state)
    forget_revoked(service.ledger)
    players = players_of(service.ledger)
    places = {channel_place(binding.channel): None} | {user_place(each): players[each] for each in players}
    _keep_addresses(service, places)
    gather(service)
    due = _Due(service, {place: actor for place, actor in places.items() if place not in paused}, places)
    return [*due.news(), *due.replies(), *due.cards()]


def begin(service: Service, letter: Letter) -> bool:
    """Note that it is on its way. Returns whether it was before, and so may have arrived."""
    shelf = Shelf(service.ledger.store.private.for_play, "discord on its way")
    if not (was_begun := shelf.get(letter.place) == letter.key):
        shelf.put(letter.place, letter.key)
    return was_begun


def note_troubles(service: Service, by_place: dict[str, str | None]) -> None:
    """The referee is told of each once, for as long as it lasts."""
    ledger = service.ledger
    about_players = {
        place: f"{CLOSED} {players_of(ledger).get(place.split()[-1], '?')}"
        for place, trouble in by_place.items()
        if trouble == CLOSED
    }
    for trouble in Connection(ledger).troubles.update(by_place | about_players):
        set_names(ledger.shared_game(private=False).state)
        service.warn(worded(trouble))


def _keep_addresses(service: Service, places: dict[str, str | None]) -> None:
    """One for the channel and one for each player's account. A new one is welcomed."""
    ledger, outbox = service.ledger, Outbox(service.ledger)
    missing = dict(places)
    for address in outbox.addresses(of_the_bot=True):
        if missing.get(place := address.url.removeprefix(BOT), "") == address.actor:
            del missing[place]
        else:
            outbox.remove(address)
    Connection(ledger).troubles.keep_only(places)
    for place, actor in missing.items():
        number = outbox.add(BOT + place, actor, _SERVICE, ledger.head())
        (address,) = (each for each in outbox.addresses(of_the_bot=True) if each.number == number)
        outbox.put(address, NEWS, note(_welcome(ledger.opened.name, actor)).parts)


def _welcome(name: str, actor: str | None) -> str:
    if actor:
        return _(
            "{name}: you play {player}. Write your secret orders here, where nobody else sees them. "
            "What is awaited from you will come here too. Try /status, /map, /promises and /link.",
            name=name,
            player=actor,
        )
    return _(
        "Write your orders for {name} here, in your own words. I say what I understood, and you confirm it. "
        "Secret orders go to me by direct message. The referee says who plays whom, after your first post.",
        name=name,
    )


class _Due:
    def __init__(self, service: Service, places: dict[str, str | None], known: Container[str]) -> None:
        """`places` are those to write to now, each with its player."""
        self._service, self._ledger, self._places = service, service.ledger, places
        self._tables, tracked = service.ledger.store.private.for_play, Tracked(service.ledger)
        self._sent = tracked.all()
        for name in [name for name, sent in self._sent.items() if sent.place not in known]:
            tracked.keep(name, None)

    def news(self) -> Iterator[Letter]:
        outbox = Outbox(self._ledger)
        for address in outbox.addresses(of_the_bot=True):
            place, number = address.url.removeprefix(BOT), 0
            while place in self._places and address.waiting and (found := outbox.oldest(address, number)):
                number, text = found
                turn = MAP_OF_TURN.fullmatch(text)
                said = self._map(int(turn[1])) if turn else Note([text])
                yield Letter(place, f"news {number}", said, partial(_news_went, address, number))

    def replies(self) -> Iterator[Letter]:
        """Chat gets none: only a post with an order or a question about one, and any direct message."""
        inbox = Inbox(self._service)
        waiting = [each for each in inbox.posts.waiting() if each.draft.rows and not posts.is_settled(each)]
        answered = [inbox.find(name) for name in self._sent if name.startswith(DISCORD)]
        found = {each.key: each for each in (*waiting, *answered) if each and each.kind == DISCORD}
        for post in sorted(found.values(), key=lambda post: post.place):
            sent = self._sent.get(post.key) or Sent(self._place_of(post))
            is_theirs = post.actor and self._places.get(sent.place, "") in (None, post.actor)
            if (
                is_theirs
                and (post.is_read or posts.is_settled(post))
                and (sent.message or not post.is_deleted)
            ):
                yield from self._reply(post, sent)

    def cards(self) -> Iterator[Letter]:
        """They are worked out once for each entry."""
        heads, head, current = Shelf(self._tables, _CARDS).all(), self._ledger.head()[1], {}
        for place, actor in self._places.items():
            if actor and heads.get(place) != (mark := f"{head} {actor}"):
                if letters := list(self._cards_of(place, actor, head)):
                    letters[-1].done = partial(_last_card_went, letters[-1].done, place, mark)
                else:
                    current[place] = mark
                yield from letters
        if current:
            with self._tables.transaction() as db:
                for place, mark in current.items():
                    Shelf(db, _CARDS).put(place, mark)

    def _place_of(self, post: Post) -> str:
        return user_place(post.account) if post.is_private else f"channel {(post.link or '/').split('/')[-2]}"

    def _reply(self, post: Post, sent: Sent) -> Iterator[Letter]:
        is_final, moment = posts.is_settled(post), self._ledger.head() if post.is_private else None
        basis = mark_of(post.stamp, post.at, post.draft.rows, post.has_secret, is_final, moment)
        if basis != sent.basis:
            said = (posts.in_private if post.is_private else posts.in_the_channel)(self._service, post)
            done = partial(_keep, post.key, None if is_final else sent._replace(basis=basis))
            whole = f"look {post.number} {post.stamp}"
            key = f"{post.key} {basis}"
            yield Letter(sent.place, key, said.in_one_message(whole), done, sent.message, message_of(post))

    def _cards_of(self, place: str, actor: str, head: str) -> Iterator[Letter]:
        view = cards.view_of_player(self._ledger, actor, wants_menu=False)
        wanted = {f"card {place} {mark_of(each.decision.title)}": each for each in view.cards}
        for name, sent in self._sent.items():
            if sent.place == place and not name.startswith(DISCORD) and name not in wanted:
                yield Letter(place, name, None, partial(_keep, name, None), sent.message)
        for name, card in wanted.items():
            sent = self._sent.get(name, Sent(place))
            if not (card.decision.urgent or sent.message):
                continue
            said = cards.card_note(view, card)
            basis = mark_of(said.parts, [each.key for each in card.buttons], view.seat.state.turn)
            if basis != sent.basis:
                done = partial(_keep, name, sent._replace(basis=basis))
                yield Letter(place, f"{name} {head}", said.in_one_message("status"), done, sent.message)

    def _map(self, turn: int) -> Note:
        with closing(self._service.tables()) as db:
            reader = Reader(db.conn, self._service.drawn)
            try:
                picture = poster_png(reader, turn_end(db, turn), turn)
            except Refusal as refusal:  # the turn was reopened meanwhile
                return note(str(refusal))
            return Note(note(_("The map: {turn}", turn=turn_name(reader, turn))).parts, picture=picture)


def _last_card_went(done: _Done, place: str, mark: str, service: Service, message: int) -> None:
    done(service, message)
    Shelf(service.ledger.store.private.for_play, _CARDS).put(place, mark)


def _news_went(address: Address, number: int, service: Service, _message: int) -> None:
    Outbox(service.ledger).sent(address, number)


def _keep(name: str, sent: Sent | None, service: Service, message: int) -> None:
    Tracked(service.ledger).keep(name, sent and sent._replace(message=message))
