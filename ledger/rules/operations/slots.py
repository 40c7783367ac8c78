"""The fields that this game's orders are made of."""

import re
from typing import Annotated, Any

from pydantic import Field

from ledger.core.model import Phrase
from ledger.i18n import N_
from ledger.language.patterns import Matches, Reader
from ledger.language.slots import Choice, Listed, Name, NewName, Number, OneOf
from ledger.language.tokens import quoted
from ledger.options.offers import Option, Pick
from ledger.rules.operations.kinds import kind_name

MOST_ASSETS = 1_000

_MOST_WORDS = 6
_ORDER_ENDING = re.compile(r"\b(anyway|quand meme|malgre tout|(dice|die|des?) \d+)$")
_JOINING_WORDS = frozenset(
    {
        "to",
        "and",
        "with",
        "into",
        "from",
        "at",
        "of",
        "as",
        "for",
        "dice",
        "anyway",
        "move",
        "moves",
        "->",
        "→",
    }
    | {"vers", "en", "a", "et", "avec", "dans", "depuis", "pour", "deplace", "va", "quand", "&", "+"}
)


class _TroopName(Name):
    """A hidden troop's name is in no lexicon, so one of several words runs up to the next joining word."""

    only_known = False

    def form_field(self, state: Any) -> Pick:
        return Pick(self.label(), [Option(troop.name, troop.name) for troop in state.truth.troops.values()])

    def _spellings(self, reader: Reader, position: int) -> Matches:
        yield from super()._spellings(reader, position)
        for end, token in enumerate(reader.tokens[position : position + _MOST_WORDS], start=position + 1):
            if token.quoted or token.is_punctuation or token.key in _JOINING_WORDS or token.key.isdigit():
                break
            if end > position + 1:
                yield reader.span(position, end), end

    def write(self, value: str) -> str:
        return quoted(value) if value.lower() in _JOINING_WORDS else super().write(value)


class _NewTroopName(NewName):
    """The last step's name doesn't run on into the order's dice, or its "anyway"."""

    def _spellings(self, reader: Reader, position: int) -> Matches:
        for text, end in super()._spellings(reader, position):
            if not _ORDER_ENDING.search(" ".join(token.key for token in reader.tokens[position + 1 : end])):
                yield text, end


class _CellName(Name):
    """Only what looks like a cell, so that a cell can be left out of an order."""

    def form_field(self, state: Any) -> Pick:
        return Pick(self.label(), [Option(cell, cell, spot=cell) for cell in state.grid.cells()])

    def _spellings(self, reader: Reader, position: int) -> Matches:
        token = reader.tokens[position] if position < len(reader.tokens) else None
        if token and (token.quoted or (token.text[0].isalpha() and token.text[-1].isdigit())):
            yield token.text, position + 1
        else:
            reader.expect(position, self.placeholder())


class _AssetName(Name):
    def write(self, value: str) -> str:
        return super().write(kind_name(value))


class Steps(Listed):
    """Written with semicolons; commas and "and" are read too."""

    def _after_separator(self, reader: Reader, position: int) -> int:
        position += reader.key(position) in (";", ",")
        return position + (reader.key(position) in ("and", "then", "et", "puis"))


CELL = _CellName("cell", N_("CELL"))
TROOP = _TroopName("troop", N_("TROOP"))
NEW_TROOP = _NewTroopName(N_("NAME"))
TROOPS = Listed(TROOP, N_("TROOPS"))
SCORED = Choice({"combat": ("combat", "le combat|combat"), "morale": ("morale", "le moral|moral")})
STANCES = Choice(
    {
        "attack": ("attack|to attack", "d'attaquer|attaquer|l'attaque|attaque"),
        "wait": ("wait|to wait", "d'attendre|attendre|l'attente|attente|attend"),
        "flee": ("flee|to flee", "de fuir|fuir|la fuite|fuite|fuit"),
    }
)
SHOOTING = Choice(
    {True: ("with archers|shooting|and shoot|shoot", "avec les archers|avec archers|en tirant|et tire|tire")}
)

Cell = Annotated[str, CELL]
MaybeCell = Annotated[str | None, CELL]
TroopName = Annotated[str, TROOP]


class Lot(Phrase):
    """So many assets of one kind."""

    ENGLISH = ("[{count}] (the|its) {kind}",)
    FRENCH = ("[{count}] (le|la|les|du|des|son|ses) {kind}",)
    count: Annotated[int, Field(ge=1, le=MOST_ASSETS), Number(1, MOST_ASSETS)] = 1
    kind: Annotated[str, _AssetName("asset", N_("ASSET"))]


LOTS = Listed(OneOf(N_("ASSET"), Lot), N_("ASSETS"))
Lots = Annotated[list[Lot], Field(min_length=1), LOTS]
