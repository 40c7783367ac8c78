"""An agreement's clauses, as a referee sums them up in a cell."""

import re
from contextlib import suppress

from ledger.agreements.terms import Clause
from ledger.core.state import GameState
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.language.parser import read_phrase
from ledger.language.tokens import tokenize
from ledger.names import Lexicon, fold
from ledger.rules.nations.nation_names import nation_lexicon
from ledger.rules.nations.state import World
from ledger.rules.nations.treaties.diplomacy import CLAUSES

_BY_NAME = {
    "peace": r"((pacte|traite) de )?(paix|non[- ]ag+ression( mutuelle| reciproque| pact)?)"
    r"|pna|nap|treve|truce|cessez[- ]le[- ]feu|armistice|ceasefire|peace( treaty)?",
    "mutual defence": r"(assistance|aide|protection|defense) mutuelle|alliance defensive|pacte defensif"
    r"|mutual assistance|defensive alliance",
}
_JOINS = (",", "et", "and", "+")
_MOST_JOINS = 8


class SheetNames(GameState):
    """The opening's names, with the short ones that sheets may use for nations."""

    def __init__(self, world: World) -> None:
        self._world = world
        self.nations = nation_lexicon(
            {name: [alias for alias, of in world.aliases.items() if of == name] for name in world.nations}
        )

    def lexicon(self, kind: str) -> Lexicon:
        return self.nations if kind == "player" else self._world.lexicon(kind)


def named_clause(text: str) -> str | None:
    """The clause that a word such as “non-agression” stands for."""
    return next((clause for clause, form in _BY_NAME.items() if re.fullmatch(form, fold(text))), None)


def read_clauses(text: str, names: SheetNames) -> list[Clause]:
    clauses = []
    for line in text.splitlines():
        cuts = [token.start for token in tokenize(line) if token.key == ";"]
        for start, end in zip([-1, *cuts], [*cuts, len(line)], strict=True):
            if part := re.sub(r"^\s*(\(?\d+[.)]|[-•])\s", "", line[start + 1 : end]).strip():
                clauses += _joined(part, names)
    if not clauses:
        raise Refusal(_("A value is missing here."))
    return clauses


def _joined(text: str, names: SheetNames) -> list[Clause]:
    """Commas and “and” also stand inside a clause, so they part two only where each side reads."""
    try:
        return [_clause(text, names)]
    except Refusal as refusal:
        joins = [token for token in tokenize(text) if token.key in _JOINS and not token.quoted]
        for join in joins[:_MOST_JOINS][::-1]:
            with suppress(Refusal):
                first = _clause(text[: join.start], names)
                break
        else:
            hint = _('Clauses read like “peace”, “A pays B 5 per turn” or “A swears to B "anything else"”.')
            raise Refusal(f"{refusal.message} {hint}", refusal.rule) from None
    return [first, *_joined(text[join.start + len(join.text) :], names)]


def _clause(text: str, names: SheetNames) -> Clause:
    text = text.strip().removesuffix(".")
    if not re.search('["«“]', text):
        text = re.sub(
            r"\s?/\s?(tour|turn)\b", lambda per: " par tour" if per[1] == "tour" else " per turn", text
        )
    clause: Clause = read_phrase(CLAUSES, named_clause(text) or text, names)
    return clause
