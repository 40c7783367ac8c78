"""Units and plans as they are typed in a question, in the words of orders."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ledger import limits
from ledger.core.state import GameState
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.language.patterns import Reader, Slot
from ledger.language.slots import Listed
from ledger.language.tokens import tokenize
from ledger.names import Lexicon
from ledger.rules.nations.units import UNIT, UNITS, UnitType, type_key, type_name, unit_lexicon


@dataclass(kw_only=True)
class Vocabulary(GameState):
    """Just enough of a game to read units. An owner only tells types of one name apart (N38)."""

    types: Mapping[str, UnitType]
    nations: tuple[str, ...] = ()

    def lexicon(self, kind: str) -> Lexicon:
        if kind == "unit":
            return unit_lexicon(self.types)
        return Lexicon(N_("There is no nation “{name}”."), self.nations)

    def army(self, text: str) -> dict[str, int]:
        army: dict[str, int] = {}
        for part in self._read(
            UNITS, text, _("Write units as in “6 elite, 8 medium”, not “{text}”.", text=text)
        ):
            unit = self._key(part.fields)
            army[unit] = army.get(unit, 0) + part.fields["count"]
        return army

    def _key(self, fields: Mapping[str, Any]) -> str:
        name = self.canonical(*fields["unit"])
        namesakes = [kind for key, kind in self.types.items() if type_name(key) == name]
        if len(namesakes) == 1:
            return type_key(self.types, name, None)
        owner = self.canonical(*fields["owner"]) if "owner" in fields else None
        if all(kind.nation not in (None, owner) for kind in namesakes):
            raise Refusal(
                _(
                    "Several nations have a type “{unit}”. Say whose, as in “{count} {unit} of {nation}”.",
                    unit=name,
                    count=fields["count"],
                    nation=namesakes[0].nation,
                ),
                "N38",
            )
        return type_key(self.types, name, owner)

    def losing(self, text: str) -> list[str]:
        advice = _("Write an order of losses as in “militia, basic”, not “{text}”.", text=text)
        return [self.canonical(*name) for name in self._read(Listed(UNIT, N_("TYPES")), text, advice)]

    def _read(self, slot: Slot, text: str, advice: str) -> Any:
        if len(text) > limits.LINE_CHARACTERS:
            raise Refusal(_("A line has at most {limit} characters.", limit=limits.LINE_CHARACTERS))
        reader = Reader(text, tokenize(text), self)
        for value, end in slot.match(reader, 0):
            if end == len(reader.tokens):
                return value
        raise reader.complaint or Refusal(advice)
