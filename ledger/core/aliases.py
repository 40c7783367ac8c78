"""Other names for a player, such as a nickname or the name of whoever plays them."""

from ledger.core.act import Act
from ledger.core.model import Event, Order
from ledger.core.state import GameState
from ledger.i18n import N_, _
from ledger.language.slots import Player, Text
from ledger.names import check_actor_name


class AliasAdded(Event):
    TYPE = "alias.added"
    player: str
    alias: str

    def apply(self, state: GameState) -> None:
        state.add_alias(self.alias, self.player)

    def tell(self) -> str:
        return _("“{alias}” is another name for {player}.", alias=self.alias, player=self.player)


class Alias(Order):
    VERB = "alias"
    ENGLISH = ("alias {player} (as) {alias}",)
    FRENCH = ("surnomme|surnommer|surnom|alias {player} {alias}",)
    HELP = N_("Give a player another name, which orders and posts may then use.")
    EXAMPLE = 'referee: alias Avalon "the Islanders"'
    GIVEN_BY = "referee"
    player: Player
    alias: Text

    def decide(self, state: GameState, act: Act) -> None:
        alias = " ".join(self.alias.split())
        check_actor_name(alias, [*state.lexicon("player").spellings, *state.aliases])
        act.emit(AliasAdded(player=state.canonical("player", self.player), alias=alias))
