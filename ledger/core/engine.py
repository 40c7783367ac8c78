"""Deciding an order, and writing it down as an entry."""

from dataclasses import dataclass

from ledger.core import entry
from ledger.core.act import Act, Command, DryAct
from ledger.core.corrections import WorkedOut
from ledger.core.entry import FORMAT, NO_HASH, Entry, digest, line_of
from ledger.core.model import Json, Model
from ledger.core.ruleset import RuleSet
from ledger.core.state import CampaignOpened, GameState, OrderWritten, PlayerAbsent, RulesRevised
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.names import REFEREE
from ledger.registry import rule_set

OPEN_VERB = "open"


@dataclass
class Game:
    """A state, and the entry up to which it is folded."""

    rules_name: str
    state: GameState
    n: int = 0
    head: str = NO_HASH

    def __post_init__(self) -> None:
        self.rules: RuleSet = rule_set(self.rules_name)

    def take(
        self, command: Command, *, source: str | None = None, dry_run: bool = False
    ) -> tuple[bytes, Act]:
        """Decide an order and return its line. After a refusal this game must not be used again."""
        command = self._standing_in(command)
        turn = self.state.turn
        self.state.entry, self.state.now = self.n + 1, entry.now()
        act = (DryAct if dry_run else Act)(self.state, command)
        decide(self.rules, command, act)
        order = {"verb": command.order.SEALED_AS} if act.order_is_sealed else command.stored_order()
        return self.write(turn, command.actor, order, act, absent=command.absent, source=source), act

    def write(
        self,
        turn: int,
        actor: str,
        order: Json,
        act: Act,
        *,
        absent: str | None = None,
        source: str | None = None,
    ) -> bytes:
        written = Entry(
            format=None if self.n else FORMAT,
            n=self.n + 1,
            prev=self.head,
            at=self.state.now,
            turn=turn,
            actor=actor,
            absent=absent,
            order=order,
            source=source,
            rolls=act.rolls,
            events=act.events,
        )
        line = line_of(written)
        self.n, self.head = self.n + 1, digest(line)
        return line

    def _standing_in(self, command: Command) -> Command:
        if command.actor == REFEREE and command.absent is None and command.order.GIVEN_BY == "player":
            return command._replace(absent=command.order.awaited_from(self.state))
        return command


def decide(rules: RuleSet, command: Command, act: Act) -> None:
    state = act.state
    _check_may_give(command, state)
    if state.revision > rules.REVISION:
        raise Refusal(_("This campaign is played under newer rules than these: upgrade campaign-ledger."))
    if state.revision < rules.REVISION:
        act.emit(RulesRevised(revision=rules.REVISION))
    if command.absent:
        act.emit(PlayerAbsent(player=command.absent))
    if command.written_at:
        act.emit(OrderWritten(at=command.written_at))
    if command.adjusts:
        if not 1 < command.adjusts.entry <= state.void_floor:
            raise Refusal(
                _("Only an entry that can no longer be struck is corrected by an adjustment."), "K9"
            )
        act.emit(command.adjusts)
    try:
        if type(command.order) is WorkedOut:
            for stored in command.order.adjustments:
                rules.decide(rules.order(stored), state, act)
        else:
            rules.decide(command.order, state, act)
    except Refusal as refusal:
        refusal.rule = refusal.rule or command.order.RULE
        raise
    act.check_table_dice_used()
    act.open_originals()


def blank_game(opened: CampaignOpened) -> tuple[Game, Model]:
    """The game just before its first entry, and its setup."""
    rules = rule_set(opened.rules)
    setup = rules.SETUP.model_validate(opened.setup)
    game = Game(opened.rules, rules.new_state(setup))
    game.state.entry = 1
    return game, setup


def decide_opening(rules: RuleSet, opened: CampaignOpened, setup: Model, act: Act) -> None:
    act.emit(opened)
    act.commit_first_seed()
    rules.begin(act.state, setup, act)


def open_game(opened: CampaignOpened) -> tuple[bytes, Act]:
    game, setup = blank_game(opened)
    game.state.now = entry.now()
    act = Act(game.state, None)
    decide_opening(game.rules, opened, setup, act)
    return game.write(opened.turn, REFEREE, {"verb": OPEN_VERB}, act), act


def _check_may_give(command: Command, state: GameState) -> None:
    order = command.order
    if state.ended:
        raise Refusal(_("The campaign is over: it takes no more orders."))
    if command.dice is not None and not state.table_dice:
        raise Refusal(_("This campaign rolls its own dice: its setup doesn't have table_dice = true."))
    if command.absent is not None and command.actor != REFEREE:
        raise Refusal(_("Only the referee answers for an absent player."))
    player = command.absent or command.actor
    if player == REFEREE:
        if order.GIVEN_BY == "player":
            raise Refusal(
                _("This is a player's order. To answer for an absent one, write “referee: for NAME: …”."),
                order.RULE,
            )
    elif order.GIVEN_BY == "referee":
        raise Refusal(_("Only the referee gives this order."), order.RULE)
    elif player not in state.players():
        raise Refusal(_("{name} doesn't play in this campaign.", name=player))
    elif command.actor in state.vacant:
        message = N_("The seat of {player} is vacant: it gives no order until a successor is invited.")
        raise Refusal(_(message, player=player), "K14")
