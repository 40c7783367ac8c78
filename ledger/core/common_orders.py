"""Orders that every game has."""

from typing import Any

from ledger.core.act import Act
from ledger.core.dice import mixed_luck
from ledger.core.model import Event, Order
from ledger.core.state import GameState
from ledger.i18n import N_, _
from ledger.language.slots import Text
from ledger.names import REFEREE
from ledger.options.offers import Form, Words


class LuckAdded(Event):
    TYPE = "luck.added"
    actor: str
    phrase: str
    luck: str

    def apply(self, state: GameState) -> None:
        state.dice.luck = self.luck

    def tell(self) -> str:
        if self.actor == REFEREE:
            return _("The referee stirs the dice: “{phrase}”", phrase=self.phrase)
        return _("{actor} stirs the dice: “{phrase}”", actor=self.actor, phrase=self.phrase)


class Luck(Order):
    VERB = "luck"
    ENGLISH = ("luck {phrase}",)
    FRENCH = ("chance|hasard {phrase}",)
    HELP = N_("Mix a phrase into this turn's dice, so that the referee can't know them ahead.")
    EXAMPLE = 'Avalon: luck "fortune favours the bold"'
    MAY_COME_AGAIN = True
    GIVEN_BY = "anyone"
    phrase: Text

    def decide(self, state: GameState, act: Act) -> None:
        act.emit(
            LuckAdded(actor=act.actor, phrase=self.phrase, luck=mixed_luck(state.dice.luck, self.phrase))
        )

    @classmethod
    def options(cls, seat: Any) -> list[Form]:
        return [Form(cls, _("Stir the dice"), {"phrase": Words(_("Any phrase"))}, hint=_(cls.HELP))]


class DeclarationMade(Event):
    TYPE = "declaration.made"
    actor: str
    text: str

    def tell(self) -> str:
        if self.actor == REFEREE:
            return _("The referee announces: “{text}”", text=self.text)
        return _("{actor} declares: “{text}”", actor=self.actor, text=self.text)


class Declare(Order):
    VERB = "declare"
    ENGLISH = ("declare {text}",)
    FRENCH = ("déclare|déclarer|proclame|annonce (:) {text}",)
    WORDS = ("proclaim, ~announce", "proclamer, ~annoncer")
    HELP = N_("Make a public declaration.")
    EXAMPLE = 'Avalon: declare "The river is ours"'
    GIVEN_BY = "anyone"
    text: Text

    def decide(self, state: GameState, act: Act) -> None:
        act.emit(DeclarationMade(actor=act.actor, text=self.text))

    @classmethod
    def options(cls, seat: Any) -> list[Form]:
        return [Form(cls, _("Make a declaration"), {"text": Words(_("What everyone will read"), long=True)})]


class EndCampaign(Order):
    """Each game subclasses this, to settle its own affairs first."""

    VERB = "end campaign"
    ENGLISH = ("end (the) campaign|game",)
    FRENCH = ("fin de [la] campagne|partie", "termine|terminer|clôt|clore [la] campagne|partie")
    HELP = N_("End the campaign, and open every seal and the last seed.")
    EXAMPLE = "referee: end campaign"
    GIVEN_BY = "referee"

    def decide(self, state: Any, act: Act) -> None:
        act.end_campaign()
