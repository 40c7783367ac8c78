"""Free rolls (N44), and the dice formulas that they and a setup's actions are written with."""

import re
from math import comb
from typing import Annotated, Any, NamedTuple, Self

from ledger import limits
from ledger.core.act import Act
from ledger.core.model import Event, Order
from ledger.core.state import GameState
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.language.patterns import Matches, Reader, Slot
from ledger.language.slots import Quoted, match_text
from ledger.names import REFEREE
from ledger.options.offers import Form, Words

_FORMULA = re.compile(
    r"(?P<dice>[0-9]{1,9})?\s?[dD](?P<sides>[0-9]{1,9})(?:\s*(?P<sign>[-+−–])\s*(?P<bonus>[0-9]{1,9}))?"
)


class Formula(NamedTuple):
    """As in 2d6+1."""

    dice: int
    sides: int
    bonus: int = 0

    @classmethod
    def read(cls, text: str) -> Self:
        if not (found := _FORMULA.fullmatch(text.strip())):
            raise Refusal(_("Write dice as in “1d100” or “2d6+1”, not “{text}”.", text=text))
        bonus = int(found["bonus"] or 0) * (1 if found["sign"] == "+" else -1)
        formula = cls(int(found["dice"] or 1), int(found["sides"]), bonus)
        if not (1 <= formula.dice <= limits.DICE and 2 <= formula.sides <= limits.DIE_SIDES):
            message = _(
                "A roll has from 1 to {dice} dice, of 2 to {sides} sides.",
                dice=limits.DICE,
                sides=limits.DIE_SIDES,
            )
            raise Refusal(message)
        return formula

    def __str__(self) -> str:
        return f"{self.dice}d{self.sides}" + (f"{self.bonus:+}" if self.bonus else "")

    @property
    def least(self) -> int:
        return self.dice + self.bonus

    @property
    def most(self) -> int:
        return self.dice * self.sides + self.bonus

    def ways_upto(self, total: int) -> int:
        """How many of the `sides ** dice` rolls give at most this total, by inclusion and exclusion."""
        spare = min(total, self.most) - self.least
        return sum(
            (-1) ** over * comb(self.dice, over) * comb(spare - over * self.sides + self.dice, self.dice)
            for over in range(spare // self.sides + 1)
        )

    def roll(self, act: Act, topic: str) -> list[int]:
        """Each roll has a stream of its own, so that a phrase of luck given since the last one counts."""
        start = f"{topic}/{act.state.turn}/{act.actor}/"
        earlier = sum(stream.startswith(start) for stream in act.state.dice.rolled)
        return [act.roll(f"{start}{earlier + 1}", self.sides) for _die in range(self.dice)]


class Dice(Slot):
    def match(self, reader: Reader, position: int) -> Matches:
        if not (matched := match_text(_FORMULA, reader, position)):
            reader.expect(position, N_("dice such as 2d6+1"))
            return
        found, end = matched
        try:
            yield str(Formula.read(found[0])), end
        except Refusal as refusal:
            refusal.rule = FreeRoll.RULE
            reader.complain(end, refusal)

    def placeholder(self) -> str:
        return N_("DICE")


class DiceRolled(Event):
    TYPE = "dice.rolled"
    actor: str
    formula: str
    label: str | None = None
    dice: list[int]
    total: int

    def tell(self) -> str:
        result = str(self.total)
        if self.dice != [self.total]:
            bonus = self.total - sum(self.dice)
            terms = " + ".join(map(str, self.dice)) + (f" {'+−'[bonus < 0]} {abs(bonus)}" if bonus else "")
            result = f"{terms} = {self.total}"
        roll = (
            _("{formula} for “{label}”", formula=self.formula, label=self.label)
            if self.label
            else self.formula
        )
        if self.actor == REFEREE:
            return _("The referee rolls {roll}: {result}.", roll=roll, result=result)
        return _("{actor} rolls {roll}: {result}.", actor=self.actor, roll=roll, result=result)


class FreeRoll(Order):
    VERB = "roll"
    ENGLISH = ("roll (a) {formula} [for {label}]",)
    FRENCH = (
        "lance|lancer|jette|jeter (un) {formula} [pour {label}]",
        "jet (de) (d') {formula} [pour {label}]",
    )
    WORDS = ("throw, ~roll", "~lancer, ~jeter, tirer dé")
    HELP = N_("Roll the ledger's dice in public. It changes nothing.")
    EXAMPLE = 'Avalon: roll 2d6+1 for "a hero"'
    RULE = "N44"
    GIVEN_BY = "anyone"
    formula: Annotated[str, Dice()]
    label: Annotated[str | None, Quoted()] = None

    def decide(self, state: GameState, act: Act) -> None:
        formula = Formula.read(self.formula)
        dice = formula.roll(act, "free")
        total = sum(dice) + formula.bonus
        act.emit(DiceRolled(actor=act.actor, formula=str(formula), label=self.label, dice=dice, total=total))

    @classmethod
    def options(cls, seat: Any) -> list[Form]:
        fields = {
            "formula": Words(_("Which dice?"), "1d6", read=lambda text: str(Formula.read(text))),
            "label": Words(_("What for?"), optional=True),
        }
        return [Form(cls, _("Roll dice"), fields, hint=_(cls.HELP))]
