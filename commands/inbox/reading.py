"""Reading a post into its draft."""

from dataclasses import replace
from typing import Any

from commands.drafts import Draft
from commands.inbox.posts import Post, Status
from commands.reader.choice import choice_of
from commands.service import Service
from ledger.core.entry import digest
from ledger.core.history import MALFORMED
from ledger.core.trial import try_orders
from ledger.errors import Refusal, Unavailable
from ledger.i18n import _
from ledger.intake.reading.reader import read_post
from ledger.intake.reading.result import Reading
from ledger.intake.seats import seat_after, seat_of
from ledger.language.parser import command_in
from ledger.options.seat import Seat


class PostReader:
    """An edit is read as the game stood for its first version, a new post after its author's others."""

    def __init__(self, service: Service, post: Post, earlier: list[Post]) -> None:
        assert post.actor
        self._service, self._ledger, self._post, self._actor = service, service.ledger, post, post.actor
        self._at = post.entries[0] - 1 if post.entries else None
        own = [each for each in earlier if each.actor == post.actor and each.turn == post.turn]
        self._after = (
            [] if self._at else [line for each in own if not each.entries for line in each.draft.orders]
        )

    def seat(self) -> Seat[Any]:
        """The game as its author knows it, just before its first order."""
        return seat_after(seat_of(self._ledger, self._actor, self._at or None), self._after)[0]

    def read(self, words: str) -> None:
        """What was answered or changed stays with the same words."""
        post, draft = self._post, Draft()
        try:
            post.reading = self._service.read(
                words, self._actor, source=post.link, at=self._at, after=self._after
            )
        except Unavailable:
            raise
        except Refusal as refusal:
            post.reading, post.fault = None, str(refusal)
        except MALFORMED:  # or one odd post would stop every tick
            post.reading, post.fault = None, _("Add its orders by hand, or dismiss it.")
        else:
            draft.take_reading(post.reading, forcing=True)
            draft.keep_corrections(post.draft)
            post.fault = None
            post.by_grammar = _digest(self._by_grammar() if choice_of(self._ledger) else post.reading)
        post.draft = draft
        post.has_secret = self.finds_secret()
        self._sort()

    def reads_otherwise(self) -> bool:
        """Whether what has happened since bears on it. The grammar says, which costs no call to a model."""
        return bool(self._post.reading) and _digest(self._by_grammar()) != self._post.by_grammar

    def finds_secret(self) -> bool:
        seat, rows = self._full_seat(), self._post.draft.rows
        for line in (
            line for row in rows for text in (row.text, *row.readings) for line in text.splitlines()
        ):
            if (command := command_in(line, seat.rules, seat.state, seat.actor)) is None:
                continue
            order = getattr(command.order, "order", command.order)  # the one that is left for later
            if getattr(order, "secret", False):
                return True
            if order.may_be_sealed(seat.state):
                trial = try_orders(seat.rules, seat.state, [command._replace(order=order, anyway=True)])
                if trial.acts[0].order_is_sealed or (
                    (trial.refusal or trial.waits_for) and "secret" not in type(order).model_fields
                ):
                    return True
        return False

    def _sort(self) -> None:
        """An edit that changes no order needs nobody."""
        post, draft = self._post, self._post.draft
        is_asking = post.fault or post.has_new_notes or any(row.is_open for row in draft.rows)
        if is_asking or draft.orders != (post.settled_orders or []):
            post.status = Status.WAITING
        elif post.entries or draft.orders:
            post.status = Status.RECORDED if post.entries else Status.DISMISSED
        else:
            post.status = Status.STORY

    def _full_seat(self) -> Seat[Any]:
        game = self._ledger.game(self._at)
        return seat_after(Seat(game.rules, game.state, self._actor), self._after)[0]

    def _by_grammar(self) -> Reading:
        game = replace(self._ledger.shared_game(self._at, private=True), state=self._full_seat().state)
        return read_post(game, self._post.words, self._actor)


def _digest(reading: Reading) -> str:
    """Without the questions' reasons, whose figures change with every payment."""
    questions = [(question.text, question.readings) for question in reading.questions]
    return digest(ascii((reading.text, questions)).encode())
