"""Orders for a later turn (K13). These two are never entries: `ledger.intake.left_orders` keeps them."""

from typing import Annotated, Any

from ledger import limits
from ledger.core.act import Act
from ledger.core.model import Json, Order
from ledger.core.state import GameState
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.language.patterns import Parsed, Reader, Slot, match_pattern, write_phrase
from ledger.language.slots import Number

_ENGLISH = ("next turn|day :", "on|in|for|at turn|day {turn} :")
_FRENCH = ("au|le prochain tour|jour :", "au|le tour|jour {turn} :")
_ALSO_READ = (
    "for|on|in (the) next turn|day :",
    "(pour) (le) prochain tour|jour :",
    "(au) (pour) (le) tour|jour prochain|suivant :",
    "pour (le) tour|jour {turn} :",
)
_CANCEL = "cancel|withdraw (all|everything) [order {number}]"
_ANNULE = "annule|annuler|retire|retirer (tout) [l' ordre {number}]"


class _RestOfLine(Slot):
    """It is only written: `parse_line` reads it, since it knows the game's orders."""

    def write(self, value: Order) -> str:
        return write_phrase(value)

    def placeholder(self) -> str:
        return N_("ORDER")


class ForLater(Order):
    RULE = "K13"
    turn: Annotated[int | None, Number()] = None  # None for the next

    def turn_in(self, state: GameState) -> int:
        return self.turn or state.turn + 1

    def decide(self, state: GameState, act: Act) -> None:
        """It only refuses: what the rules say is known when its turn begins."""
        assert act.command is not None
        if act.command.actor not in state.players() or act.command.dice is not None:
            raise Refusal(_("Only a player leaves orders for later, and with no table dice."))
        if self.turn_in(state) <= state.turn:
            raise Refusal(_("Turn {turn} has already begun: name a later one, or none.", turn=self.turn))
        if self.turn_in(state) > state.turn + limits.TURNS_AHEAD:
            raise Refusal(_("An order is left at most {limit} turns ahead.", limit=limits.TURNS_AHEAD))


class Later(ForLater):
    VERB = "later"
    ENGLISH = tuple(f"{when} {{order}}" for when in _ENGLISH)
    FRENCH = tuple(f"{when} {{order}}" for when in _FRENCH)
    HELP = N_("Leave an order for a later turn. Nobody else sees it until it is given, as that turn begins.")
    EXAMPLE = 'Avalon: next turn: declare "The river is ours"'
    order: Annotated[Order, _RestOfLine()]

    def fields(self) -> Json:
        return {**super().fields(), "order": self.order.stored()}

    def decide(self, state: Any, act: Act) -> None:
        super().decide(state, act)
        if self.order.VERB == "pass":
            raise Refusal(_("A pass can't be left for a later turn."))
        if self.order.GIVEN_BY == "referee":
            raise Refusal(_("Only the referee gives this order."))


class CancelLater(ForLater):
    VERB = "cancel later"
    ENGLISH = tuple(f"{when} {_CANCEL}" for when in _ENGLISH)
    FRENCH = tuple(f"{when} {_ANNULE}" for when in _FRENCH)
    HELP = N_("Withdraw an order that you left for a later turn, or all those for that turn.")
    EXAMPLE = "Avalon: next turn: cancel order 2"
    number: Annotated[int | None, Number()] = None


def later_at(reader: Reader, position: int) -> tuple[Parsed, int] | None:
    """A `Later` that still lacks its order, or a whole `CancelLater`, and where its words end."""
    if all(token.key != ":" for token in reader.tokens[position : position + 5]):
        return None
    reader = Reader(reader.line, reader.tokens, reader.state)  # its failures are no part of the diagnosis
    for when in (*_ENGLISH, *_FRENCH, *_ALSO_READ):
        for later, start in match_pattern(Later, when, reader, position):
            for pattern in (_CANCEL, _ANNULE):
                for cancel, end in match_pattern(CancelLater, pattern, reader, start):
                    if end == len(reader.tokens):
                        return Parsed(CancelLater, later.fields | cancel.fields), end
            return later, start
    return None
