"""What is awaited from a player, as the cards of their page: the facts, and a button for each answer."""

from dataclasses import replace

from commands.discord.notes import MOST_BUTTONS, Button, Note, Press, mark_of, note, receipt_told
from commands.discord.tracking import Tracked
from commands.service import Service
from commands.web.player_view import Card, PlayerView
from ledger.campaign import Ledger
from ledger.i18n import _, listing
from ledger.i18n.naming import set_names
from ledger.intake.message import Message, Seen, Tap
from ledger.language.plain_words import in_plain_words
from ledger.options.offers import Answer
from projections.reports.document import Item


def view_of_player(ledger: Ledger, actor: str, *, wants_menu: bool = True) -> PlayerView:
    view = PlayerView(ledger, actor, wants_menu=wants_menu)
    set_names(view.seat.state)
    return view


def card_note(view: PlayerView, card: Card) -> Note:
    """What takes a form on the page is written in words here."""
    answers = {each.key: each.offer for each in card.buttons if isinstance(each.offer, Answer)}
    shown = list(answers.items())[: MOST_BUTTONS - 1]
    others = [each.offer.label for each in card.buttons if each.key not in dict(shown)]
    buttons = [_button(each.label, view.situation.seen, key) for key, each in shown]
    return note(
        *card.decision.facts,
        [
            Item(each.consequence, lead=_("{label}:", label=each.label))
            for _key, each in shown
            if each.consequence
        ],
        _("In your own words, you can also: {choices}.", choices=listing(others)) if others else "",
        heading=f"{view.seat.state.name} · {card.decision.title}",
        buttons=[*buttons, *[Button(_("Write an order"), "write")] * bool(others)],
    )


def pressed(
    service: Service, press: Press, actor: str, n: str, head: str, key: str, yes: str = ""
) -> list[Note]:
    """`n` and `head` are the moment that the card showed, and `yes` a mark of what was asked since."""
    ledger, view = service.ledger, view_of_player(service.ledger, actor)
    text = next((text for text in view.answers if mark_of(text) == key), None)
    if text is None or not ledger.head(int(n))[1].startswith(head):
        return _stale(view, _("The campaign has moved on, and that order is no longer offered."))
    answer, seen = view.answers[text], Seen.of(ledger.shared_game(int(n), private=False))
    message = Message(
        Tap(answer.order.stored()),
        actor,
        token=f"discord {actor} {n} {head} {key}",
        seen=seen,
        needs_same="meaning",
        from_player=True,
    )
    preview = service.preview(message)
    if preview.refusal or preview.stale:
        return _stale(view, str(preview.refusal or preview.stale))
    doubts = [*preview.needs_anyway.values(), *map(str, filter(None, [preview.repeat]))]
    if (answer.confirm or doubts) and yes != mark_of(doubts) and not preview.is_resent:
        told, label = in_plain_words(answer.order), _("Confirm all the same") if doubts else _("Confirm")
        remarks = [answer.consequence, *doubts, *view.seat.rules.cautions(answer.order, view.seat)]
        buttons = [_button(label, seen, text, mark_of(doubts))._replace(is_main=True)]
        return [note([Item(told.text, told.choices)], *remarks, buttons=buttons)]
    receipt = service.record(
        replace(
            message,
            terms=replace(message.terms, again=bool(preview.repeat)),
            anyway=tuple(preview.needs_anyway),
            luck=press.luck if view.leads_to_dice(answer.order) else "",
        )
    )
    Tracked(ledger).set_aside(press.message)
    done = replace(note(*receipt_told(service, receipt, actor)), replaces=bool(yes))
    return [done] if press.is_direct else [done, *_urgent(view_of_player(ledger, actor))]


def _stale(view: PlayerView, why: str) -> list[Note]:
    return [note(why), *_urgent(view)]


def _urgent(view: PlayerView) -> list[Note]:
    return [card_note(view, card) for card in view.cards if card.decision.urgent]


def _button(label: str, seen: Seen, text: str, yes: str = "") -> Button:
    return Button(label, f"give {seen.n} {seen.head[:8]} {mark_of(text)} {yes}".strip())
