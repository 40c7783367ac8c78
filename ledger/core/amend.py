"""Changing a house rule. A game subclasses `Amend` with its own rules' names, and emits its own event."""

from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

from pydantic import ValidationError

from ledger.core.model import Model, Order
from ledger.errors import Refusal
from ledger.i18n import N_, _, listing
from ledger.language.patterns import Matches, Reader, Slot
from ledger.language.slots import Choice, Percent, Text

_HouseRules = TypeVar("_HouseRules", bound=Model)


def french_with_reason(*starts: str) -> tuple[str, ...]:
    return tuple(f"{start} {because} {{because}}" for because in ("car", "parce que") for start in starts)


class HouseRuleName(Choice):
    def __init__(self, french: Mapping[str, str]) -> None:
        """`french` gives each key's French words. The key is read too, with or without its underscores."""
        super().__init__({key: (f"{key}|{key.replace('_', ' ')}", words) for key, words in french.items()})

    def placeholder(self) -> str:
        return N_("RULE")


class _Setting(Slot):
    _SWITCH = Choice({True: ("true|on|yes", "oui|vrai"), False: ("false|off|no", "non|faux")})
    _FIGURE = Percent(0)

    def match(self, reader: Reader, position: int) -> Matches:
        yield from self._SWITCH.match(reader, position)
        for figure, end in self._FIGURE.match(reader, position):
            yield figure, end + (reader.key(end) == "um")

    def write(self, value: bool | int) -> str:
        return self._SWITCH.write(value) if isinstance(value, bool) else str(value)

    def usage(self) -> str:
        return f"{self._SWITCH.placeholder()}|N"

    placeholder = usage


class Amend(Order):
    VERB = "amend"
    ENGLISH = ("amend {house_rule} to {value} because {because}",)
    FRENCH = french_with_reason("modifie|modifier|amende|amender (la) (règle) {house_rule} à|en {value}")
    GIVEN_BY = "referee"
    house_rule: str
    value: Annotated[bool | int, _Setting()]
    because: Text

    def amended(self, rules: _HouseRules) -> _HouseRules:
        """The house rules with this change, or a refusal if the rule can't take the value."""
        values: dict[str, Any] = dict(rules)
        if self.house_rule not in values:
            raise Refusal(_("The house rules are {names}.", names=listing(values)))
        is_switch = isinstance(values[self.house_rule], bool)
        if is_switch and not isinstance(self.value, bool):
            raise Refusal(_("This house rule is on or off: write “true” or “false”."))
        if not is_switch and isinstance(self.value, bool):
            raise Refusal(_("This house rule is a figure: write a whole number."))
        try:
            return type(rules).model_validate(values | {self.house_rule: self.value})
        except ValidationError:
            raise Refusal(_("This house rule can't be {value}.", value=self.value)) from None
