"""Parsing one line: who gives the order, for whom, and what it is."""

import unicodedata

from ledger import limits
from ledger.core.later import CancelLater, Later, later_at
from ledger.core.ruleset import RuleSet
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.i18n.terminal import terminal_or_page
from ledger.language.answers import awaited_answer
from ledger.language.diagnosis import Prose, not_an_order, syntax_error
from ledger.language.matching import readings
from ledger.language.order_lines import OrderLine, find_actor
from ledger.language.patterns import Parsed, Reader
from ledger.language.slots import PLAYER
from ledger.language.verbs import forms_at, verb_at, without_subject
from ledger.names import REFEREE_NAMES, fold


def parse_line(
    number: int, reader: Reader, rules: RuleSet, signed_in: str | None, *, is_first: bool
) -> OrderLine:
    """The order on a line. Only the first of a text may be a bare answer to what is awaited now."""
    actor, position = _actor(reader, rules, signed_in)
    absent = None
    if reader.key(position) in ("for", "pour"):
        for name, end in PLAYER.match(reader, position + 1):
            if reader.key(end) == ":":
                absent, position = name.text, end + 1
                break
    later, position = later_at(reader, position) or (None, position)
    if later and later.phrase is CancelLater:
        return OrderLine(number, actor, absent, later, False, None)
    if later and position == len(reader.tokens):  # as a heading, it would leave doubt on the lines below
        raise Refusal(_("Write this at the start of each order that is for a later turn, on the same line."))
    first_word = reader.key(position)
    position = without_subject(reader, rules, position)
    reading = next(readings(reader, rules, position), None)
    if later and reading:
        order, anyway, dice = reading
        reading = Parsed(Later, later.fields | {"order": order}), anyway, dice
    elif (
        is_first
        and not later
        and reader.state
        and (not reading or reading != next(readings(reader, rules, position, asked_first=True)))
    ):
        reading = awaited_answer(reader, rules, position, absent or actor) or reading
    if reading:
        return OrderLine(number, actor, absent, *reading)
    raise syntax_error(reader, rules, position, has_subject=reader.key(position) != first_word)


def reads_as_order(reader: Reader, rules: RuleSet) -> bool:
    """Whether a line looks like anyone's order. A verb and a figure are enough: it may hold a slip."""
    colons = [index + 1 for index, token in enumerate(reader.tokens) if token.key == ":"]
    for start in (0, *colons[:2]):
        position = without_subject(reader, rules, start)
        has_figure = any(token.key[:1].isdigit() for token in reader.tokens[position:])
        if any(forms_at(reader, rules, position) if has_figure else readings(reader, rules, position)):
            return True
    return False


def checked(line: str) -> str:
    if len(line) > limits.LINE_CHARACTERS:
        raise Refusal(_("A line has at most {limit} characters.", limit=limits.LINE_CHARACTERS))
    return line if line.isascii() else unicodedata.normalize("NFC", line.encode(errors="replace").decode())


def _actor(reader: Reader, rules: RuleSet, signed_in: str | None) -> tuple[str, int]:
    """Who gives the order, and where it starts. A prefix is an actor only if it names one."""
    colon = next((index for index, token in enumerate(reader.tokens) if token.key == ":"), 0)
    prefix = (reader.tokens[0].text if colon == 1 else reader.span(0, colon)) if colon else ""
    state = reader.state
    is_actor = fold(prefix) in REFEREE_NAMES or bool(state and state.lexicon("player").knows(prefix))
    if not is_actor and signed_in and later_at(reader, 0):
        return signed_in, 0
    starts_with_verb = reader.key(0) in ("for", "pour") or verb_at(reader, rules, 0) is not None
    if not is_actor and (
        not colon or (starts_with_verb and colon > 1 and fold(prefix) not in reader.new_names)
    ):
        if signed_in:
            return signed_in, 0
        raise Refusal(
            terminal_or_page(
                _("An order starts with who gives it, as in “NAME: …”. For a player's post, use --as NAME."),
                _("An order starts with who gives it, as in “NAME: …”."),
            )
        )
    try:
        named = signed_in and find_actor(prefix, state)
    except Refusal as unknown:  # as in "My orders:"
        raise (not_an_order() if colon == len(reader.tokens) - 1 else Prose(unknown.message)) from None
    if named != signed_in:
        raise Refusal(
            _(
                "These are the orders of {actor}, but this one is given by {other}.",
                actor=signed_in,
                other=named,
            )
        )
    return prefix, colon + 1
