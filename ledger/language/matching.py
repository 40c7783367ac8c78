"""The ways in which a line's words fit a game's orders."""

from collections.abc import Iterator

from ledger.core.ruleset import RuleSet
from ledger.i18n import N_
from ledger.language.patterns import Parsed, Reader, match_pattern
from ledger.language.verbs import forms_at, is_asked

Reading = tuple[Parsed, bool, tuple[int, ...] | None]  # the order, "anyway" and the table dice

END = N_("the end of the line")

_FRENCH_ANYWAY = (["quand", "meme"], ["malgre", "tout"])


def readings(
    reader: Reader, rules: RuleSet, position: int, *, asked_first: bool = False
) -> Iterator[Reading]:
    forms = forms_at(reader, rules, position)
    for order, pattern in sorted(forms, key=lambda form: not is_asked(form)) if asked_first else forms:
        for parsed, end in match_pattern(order, pattern, reader, position):
            keys = [token.key for token in reader.tokens[end:]]
            anyway = 1 if keys[:1] == ["anyway"] else 2 if keys[:2] in _FRENCH_ANYWAY else 0
            rest = keys[anyway:]
            if not rest:
                yield parsed, bool(anyway), None
            elif rest[0] in ("dice", "die", "des", "de") and len(rest) > 1:
                values = [key for key in rest[1:] if key != ","]
                if values and all(key.isascii() and key.isdigit() and len(key) < 5 for key in values):
                    yield parsed, bool(anyway), tuple(map(int, values))
                if rest[0] == "de" and not rest[1][:1].isdigit():  # the word "de", not a die
                    reader.expect(end + anyway, END)
                else:
                    reader.expect(end + anyway + 1, N_("the dice, as numbers"))
            else:
                reader.expect(end + anyway, END)
