"""Showing a nation under a new name (N46)."""

from typing import Annotated

from ledger.core.act import Act
from ledger.core.model import Event, Order
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.language.slots import NewName, Player
from ledger.names import check_actor_name
from ledger.rules.nations.state import World


class NationRenamed(Event):
    TYPE = "nation.renamed"
    nation: str  # its first name, which stays its key
    old: str
    new: str

    def apply(self, state: World) -> None:
        state.called.pop(self.nation, None)
        state.shown_as.pop(self.nation, None)
        if self.new != self.nation:
            state.shown_as[self.nation] = self.new
            state.aliases[self.new] = self.nation
        state.forget_names()

    def tell(self) -> str:
        return _("“{old}” is now called “{new}”.", old=self.old, new=self.new)


class Rename(Order):
    VERB = "rename"
    ENGLISH = ("rename {nation} to|as {name}",)
    FRENCH = ("renomme|renommer|rebaptise|rebaptiser {nation} [en] {name}",)
    HELP = N_("Show a nation under a new name. Its former names still work in orders.")
    EXAMPLE = "referee: rename Brume to Mistral"
    RULE = "N46"
    GIVEN_BY = "referee"
    nation: Player
    name: Annotated[str, NewName(N_("NAME"), is_player=True)]

    def decide(self, state: World, act: Act) -> None:
        old, spellings = state.shown_as.get(self.nation, self.nation), state.lexicon("player").spellings
        check_actor_name(self.name, [name for name, whose in spellings.items() if whose != self.nation])
        if self.name == old:
            raise Refusal(_("The name “{name}” is already taken.", name=old))
        act.emit(NationRenamed(nation=self.nation, old=old, new=self.name))
