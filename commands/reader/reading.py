"""Reading a post with a model. The grammar reads it too, and stands in when the model fails."""

import json
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from commands.reader import models
from commands.reader.answers import Suggestion, suggestions_in
from commands.reader.checking import Checker
from commands.reader.choice import ModelChoice
from commands.reader.models import NoAnswer
from commands.reader.prompt import SCHEMA, prompts, second_prompt
from ledger import limits
from ledger.campaign import Ledger
from ledger.core.engine import Game
from ledger.core.entry import digest
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.intake.reading.reader import read_in, read_post
from ledger.intake.reading.result import Passage, Reading
from ledger.intake.seats import seat_after, seat_of
from ledger.language.parser import parse_orders
from ledger.language.pastes import PostLine, Voice, post_lines
from ledger.store.drafts import Drafts

_DAY = 24 * 3600


def read_or_fall_back(
    ledger: Ledger, game: Game, post: str, actor: str, choice: ModelChoice, after: Sequence[str] = ()
) -> Reading:
    try:
        return read_by_model(ledger, game, post, actor, choice, after)
    except NoAnswer as trouble:
        reading = read_post(game, post, actor)
        reading.warnings.insert(0, Passage(None, f"{trouble} {_('The grammar read this post instead.')}"))
        return reading


def read_by_model(
    ledger: Ledger, game: Game, post: str, actor: str, choice: ModelChoice, after: Sequence[str] = ()
) -> Reading:
    """`game` is the ledger's full one, as it stood for this post. Raises `NoAnswer`."""
    by_grammar = read_post(game, post, actor)
    actor, lines = by_grammar.actor, list(post_lines(post, game.state.lexicon("player").knows))
    if _needs_no_model(game, post, lines, by_grammar):
        return by_grammar
    if len(post) > limits.MODEL_POST_CHARACTERS:
        raise NoAnswer(_("A model is given at most {limit} characters.", limit=limits.MODEL_POST_CHARACTERS))
    seat, _is_sure = seat_after(seat_of(ledger, actor, game.n), after)
    fixed, prompt = prompts(ledger, ledger.public_game(game.n), seat, post)
    checker = partial(Checker, seat, post, lines, by_grammar)
    kept, name = Drafts(ledger.store), digest(ascii((choice.model, choice.url, fixed, prompt)).encode())
    if answer := kept.get(_owner(actor), name):
        return checker().reading(_suggestions(answer, choice), choice.model)
    ask = partial(_ask, ledger, actor, choice, fixed, time.monotonic() + choice.seconds)
    answer, first = ask(prompt), checker()
    reading = first.reading(_suggestions(answer, choice), choice.model)
    if first.refusals:
        with suppress(NoAnswer):  # the first answer stands, with its refusals as questions
            mended = ask(second_prompt(prompt, answer, first.refusals))
            second = checker().reading(_suggestions(mended, choice), choice.model)
            if _count(second) >= _count(reading):  # or it dropped what was refused, which nobody would see
                answer, reading = mended, second
    kept.keep(_owner(actor), name, answer)
    return reading


def needs_a_look(ledger: Ledger, post: str, reading: Reading) -> bool:
    """For a door with no page on which to confirm, and which now shows this reading by a model.

    It needs none if it was shown before, or if the grammar is sure of the very same orders.
    """
    kept, name = Drafts(ledger.store), digest(ascii((post, reading.orders, reading.questions)).encode())
    if kept.get(_owner(reading.actor), name) is not None:
        return False
    kept.keep(_owner(reading.actor), name, "")
    by_grammar = read_in(ledger, post, reading.actor)
    return bool(reading.questions or by_grammar.questions) or by_grammar.text != reading.text


def _needs_no_model(game: Game, post: str, lines: list[PostLine], by_grammar: Reading) -> bool:
    """Whether the author wrote nothing of their own, or nothing but the order language."""
    own = [line for line in lines if line.voice is Voice.OWN or line.standing]
    if len({line.code for line in own}) != 1:
        return not any(line.voice is Voice.COMMENT for line in lines) and not own
    try:
        orders = parse_orders(post, game.rules, game.state, actor=by_grammar.actor)
        for order in orders if len(orders) != len(by_grammar.orders) else ():
            order.bind(game.state)  # prose can have the shape of an order, but not its names
    except Refusal:
        return False
    return True


def _ask(ledger: Ledger, actor: str, choice: ModelChoice, fixed: str, deadline: float, prompt: str) -> str:
    setting, now = f"calls to the model for {actor}", int(time.time())
    with ledger.store.private.for_play.transaction() as db:
        calls = [call for call in json.loads(db.setting(setting) or "[]") if call > now - _DAY]
        if len(calls) >= limits.MODEL_CALLS_A_DAY:
            message = _("The model is asked at most {limit} times a day for each player.", limit=len(calls))
            raise NoAnswer(message)
        db.set(setting, json.dumps([*calls, now]))
    answer = models.ask(choice, fixed, prompt, SCHEMA, deadline)
    return answer.encode(errors="replace").decode()


def _suggestions(answer: str, choice: ModelChoice) -> list[Suggestion]:
    if (suggestions := suggestions_in(answer)) is None:
        raise NoAnswer(_(models.NONSENSE, name=choice.model))
    return suggestions


def _count(reading: Reading) -> int:
    return len(reading.orders) + len(reading.questions)


def _owner(actor: str) -> str:
    """Of the answers that are kept. No player's name holds quotes."""
    return f'"model" {actor}'
