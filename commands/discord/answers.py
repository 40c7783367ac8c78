"""What the bot answers to a slash command or a button. Only whoever asked sees it."""

from contextlib import closing
from dataclasses import replace

from commands.discord import DISCORD, cards, posts, user_place
from commands.discord.accounts import forget_revoked, note_link, players_of
from commands.discord.connection import Binding, Connection
from commands.discord.notes import Button, Note, Press, note
from commands.discord.tracking import Tracked
from commands.inbox.inbox import Inbox
from commands.inbox.posts import Arrival
from commands.inviting import new_link
from commands.service import Service
from commands.web import PRIVATE_LINK, SERVED_AT
from ledger.agreements.book import AgreementState
from ledger.core import entry
from ledger.errors import Refusal
from ledger.i18n import N_, _, listing
from ledger.i18n.naming import set_names
from ledger.intake.invitations import Invitations
from ledger.intake.left_orders import LeftOrders
from ledger.intake.seats import seat_of
from ledger.names import REFEREE
from projections.database.reader import Reader
from projections.drawing.poster import poster_png
from projections.own_map import own_map_of
from projections.reports.document import Item

STRANGER = N_(
    "I don't know which player you are. Write in the orders channel, and the referee will say so. "
    "Or send me your private link, by direct message or with /join."
)
WRONG_LINK = N_("This is no player's private link, or it no longer works. Ask the referee for one.")
_ON_A_POST = ("confirm", "look", "pick", "reword", "story", "show", "hide")


def answer(service: Service, press: Press, verb: str, *arguments: str) -> list[Note]:
    set_names(service.ledger.shared_game(private=False).state)
    actor = players_of(service.ledger).get(press.account)
    if verb in _ON_A_POST:
        post = posts.own_post(service, press, actor, arguments[0])
        return [posts.pressed(service, press, post, verb, *arguments[1:])]
    if verb in ("map", "promises"):
        return [(_map if verb == "map" else _promises)(service, actor)]
    if not actor:
        raise Refusal(_(STRANGER))
    if verb == "give":
        return cards.pressed(service, press, actor, *arguments)
    if verb == "words":
        return _take_words(service, press)
    return [_link(service, actor)] if verb == "link" else _status(service, actor)


def words_in_box(service: Service, press: Press, number: str) -> str:
    actor = players_of(service.ledger).get(press.account)
    return posts.words_to_change(posts.own_post(service, press, actor, number))


def bind(service: Service, code: str, binding: Binding) -> list[Note]:
    Connection(service.ledger).bind(code, binding)
    return [note(_("This is now the orders channel of {name}.", name=service.ledger.opened.name))]


def join(service: Service, press: Press) -> list[Note]:
    """Whoever holds a player's private link is that player."""
    link = PRIVATE_LINK.search(press.words)
    invitation = Invitations(service.ledger).of_token(link[1]) if link else None
    if not invitation or invitation.actor == REFEREE:
        raise Refusal(_(WRONG_LINK))
    set_names(service.ledger.shared_game(private=False).state)
    forget_revoked(service.ledger)
    note_link(service.ledger, press.account, invitation)
    Connection(service.ledger).advance(user_place(press.account), press.id)
    Inbox(service).match(DISCORD, press.account, press.name, invitation.actor, read=False)
    return [note(_("I now know that you play {player}.", player=invitation.actor))]


def _status(service: Service, actor: str) -> list[Note]:
    view = cards.view_of_player(service.ledger, actor, wants_menu=False)
    situation, waiting = view.situation, Inbox(service).waiting(actor)
    lines = [line for is_drawing, run in situation.brief if not is_drawing for line in run]
    lines += map(str, LeftOrders(service.ledger.store).told_to(actor, view.known))
    awaited = [
        _("{actor}: {duty}", actor=each.actor, duty=each.what)
        for each in situation.awaited + situation.others
    ]
    title = _(
        "{name}: {player}, turn {turn}", name=view.seat.state.name, player=actor, turn=situation.seen.turn
    )
    status = note(
        [*map(Item, lines), *[Item(_("Awaited"), awaited)] * bool(awaited)],
        *([_("The campaign is over.")] if situation.ended else situation.timetable.in_words(actor)),
        heading=title,
        buttons=[] if situation.ended else [Button(_("Write an order"), "write")],
    )
    own = [posts.in_private(service, post) for post in waiting if post.kind == DISCORD and post.draft.rows]
    return [status, *(cards.card_note(view, card) for card in view.cards), *own[-3:]]


def _map(service: Service, actor: str | None) -> Note:
    """A player's own has their secrets."""
    with closing(service.tables()) as db:
        reader = Reader(db.conn, service.drawn)
        own = own_map_of(reader, seat_of(service.ledger, actor)).picture if actor else None
        picture = poster_png(reader, reader.campaign["entries"], drawn=own)
        return Note(note(_("Your map") if actor else _("The map")).parts, picture=picture)


def _promises(service: Service, actor: str | None) -> Note:
    """Those of all the agreements in force, with the player's secret ones."""
    ledger = service.ledger
    state = seat_of(ledger, actor).state if actor else ledger.public_game().state
    if not isinstance(state, AgreementState):
        return note(_("This game has no promises."))
    secret = [each.agreement for each in state.agreements.secret.values()]
    items = []
    for agreement in [*state.agreements.live(), *secret]:
        if agreement.status in ("proposed", "active"):
            facts = [
                listing(agreement.terms.parties),
                *[_("for your eyes only")] * state.agreements.is_secret(agreement),
            ]
            if agreement.unsigned:
                facts.append(_("awaiting the signature of {names}", names=listing(agreement.unsigned)))
            elif agreement.last_turn:
                facts.append(_("signed, to the end of turn {turn}", turn=agreement.last_turn))
            items.append(
                Item(f"({_('; ').join(facts)})", [agreement.terms.clauses_text()], lead=agreement.name)
            )
    return note(items or _("No agreement is in force, or waits to be signed."))


def _link(service: Service, actor: str) -> Note:
    invitations = Invitations(service.ledger)
    if not (invitations.public_address() or invitations.setting(SERVED_AT)):
        raise Refusal(_("This campaign has no site yet. You can give all your orders here."))
    (words,) = note(_("Whoever opens this link plays {player}. Keep it to yourself.", player=actor)).parts
    return Note([f"{words}\n<{new_link(invitations, actor)}>"])


def _take_words(service: Service, press: Press) -> list[Note]:
    """What is typed in a box is as private as a direct message, and is answered like one."""
    key = f"{DISCORD} box {press.id}"
    post = Inbox(service).receive(
        Arrival(
            key=key,
            kind=DISCORD,
            account=press.account,
            name=press.name,
            words=press.words,
            written_at=entry.now(),
            is_private=True,
        )
    )
    if press.is_direct:
        Tracked(service.ledger).owe(key, user_place(press.account))
        return []
    return [replace(posts.in_private(service, post), replaces=False)]
