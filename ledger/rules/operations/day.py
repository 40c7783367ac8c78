"""Days, half-days and turns (O7, O8, O10)."""

from typing import Annotated, ClassVar, Literal

from ledger.agreements.verdicts import expire_terms
from ledger.core.act import Act
from ledger.core.model import Event, Order
from ledger.core.state import GameState, TurnStarted
from ledger.errors import Refusal
from ledger.i18n import N_, _, ngettext
from ledger.language.slots import PLAYER, Choice
from ledger.rules.operations import ending
from ledger.rules.operations.sight import cells_of_note, discover, hide_in_towns, look, look_over_open_ground
from ledger.rules.operations.state import AFTERNOON, MORNING, Theatre
from ledger.rules.operations.supply import pass_the_night
from ledger.rules.operations.waiting import out_of_turn

STEALTH_DIE = 4

_RANKS = Choice(
    {
        "first": ("first", "en premier|premier|d'abord"),
        "second": ("second", "en second|second|en deuxième|deuxième"),
        "last": ("last", "en dernier|dernier"),
    }
)


class DayDawned(TurnStarted):
    TYPE = "day.dawned"

    def apply(self, state: GameState) -> None:
        deadline = state.deadline if state.turn == self.turn else None  # the setup's, on the first day
        super().apply(state)
        state.set_deadline(deadline, state.deadline_zone)

    def tell(self) -> str:
        return _("Day {day} dawns.", day=self.turn)


class AfternoonBegan(Event):
    TYPE = "afternoon.began"
    day: int

    def apply(self, state: Theatre) -> None:
        state.begin_half(AFTERNOON)

    def tell(self) -> str:
        return _("The morning of day {day} is over, and the afternoon begins.", day=self.day)


class DuskFell(Event):
    TYPE = "dusk.fell"
    day: int

    def tell(self) -> str:
        return _("Dusk falls on day {day}.", day=self.day)


class InitiativeGiven(Event):
    TYPE = "initiative.given"
    side: str
    sides: list[str]  # those that have a fit soldier, and so play today
    by_lot: bool

    def apply(self, state: Theatre) -> None:
        state.chooser, state.order = self.side, self.sides

    def tell(self) -> str:
        if self.by_lot:
            return _(
                "There is a tie for the fewest units: by lot, {side} chooses who plays first.", side=self.side
            )
        return _("{side} has the fewest units, and chooses who plays first.", side=self.side)


class OrderOfPlaySet(Event):
    TYPE = "order_of_play.set"
    order: list[str]

    def apply(self, state: Theatre) -> None:
        state.note_answer(state.chooser or "")
        state.chooser, state.order = None, self.order

    def tell(self) -> str:
        return _("The morning begins. Order of play: {sides}.", sides=", ".join(self.order))


class _TurnBegun(Event):
    side: str

    def apply(self, state: Theatre) -> None:
        if state.turns % len(state.order) == 0:
            state.passes = 0
        state.note_answer(self.side)
        state.truth.enlist_captures(self.side)


class SidePassed(_TurnBegun):
    TYPE = "side.passed"

    def apply(self, state: Theatre) -> None:
        super().apply(state)
        state.turns += 1
        state.passes += 1

    def tell(self) -> str:
        return _("{side} passes.", side=self.side)


class StealthRolled(_TurnBegun):
    TYPE = "stealth.rolled"
    die: int
    towers: int
    hidden: bool

    def apply(self, state: Theatre) -> None:
        super().apply(state)
        state.stealthy = self.hidden
        state.today[self.side] = state.today.get(self.side, 0) + 1

    def tell(self) -> str:
        return ngettext(
            "{side} plays. Stealth {die} against {count} enemy tower: {outcome}.",
            "{side} plays. Stealth {die} against {count} enemy towers: {outcome}.",
            self.towers,
            side=self.side,
            die=self.die,
            outcome=_("its urban moves stay hidden") if self.hidden else _("its urban moves will be seen"),
        )


class GoFirst(Order):
    VERB = "go"
    ENGLISH = ("go|play {rank}", "let {first} go|play first")
    FRENCH = ("joue|passe {rank}", "laisse {first} commencer", "laisse {first} jouer en premier", "commence")
    HELP = N_("At dawn, if you have the fewest units, choose who plays first.")
    EXAMPLE = "Horde: go first"
    RULE = "O7"
    SPELT_OUT: ClassVar = {
        "rank": (N_("Plays before the others."), ""),
    }
    rank: Annotated[Literal["first", "second", "last"], _RANKS] = "first"
    first: Annotated[str | None, PLAYER] = None

    def decide(self, state: Theatre, act: Act) -> None:
        if state.chooser != act.actor:
            raise out_of_turn(
                state, _("It is not for {side} to choose the order of play now.", side=act.actor)
            )
        mover = self.first or act.actor
        if mover not in state.order:
            raise Refusal(_("{side} has no fit soldier, and doesn't play today.", side=mover))
        order = [side for side in state.order if side != mover]
        order.insert({"second": 1, "last": len(order)}.get(self.rank, 0), mover)
        act.emit(OrderOfPlaySet(order=order))

    def awaited_from(self, state: Theatre) -> str | None:
        return state.chooser


class _Declaration(Order):
    RULE = "O8"

    def check(self, state: Theatre, side: str) -> None:
        check_turn(state, side)
        if state.stealthy is not None:
            raise Refusal(_("{side} has said “play”, and must now move, or “move nothing”.", side=side))

    def awaited_from(self, state: Theatre) -> str | None:
        return state.chooser or state.active


class Play(_Declaration):
    VERB = "play"
    ENGLISH = ("play",)
    FRENCH = ("joue",)
    HELP = N_("Roll the D4 of stealth before you decide on your moves. A move order alone rolls it too.")
    EXAMPLE = "Horde: play"

    def decide(self, state: Theatre, act: Act) -> None:
        self.check(state, act.actor)
        roll_stealth(state, act)


class Pass(_Declaration):
    VERB = "pass"
    ENGLISH = ("pass",)
    FRENCH = ("passe (son|mon) (tour)",)
    HELP = N_("Pass your turn. The half-day ends when all pass in one round, from the first to the last.")
    EXAMPLE = "Garde: pass"

    def decide(self, state: Theatre, act: Act) -> None:
        self.check(state, act.actor)
        act.emit(SidePassed(side=act.actor))
        if state.passes < len(state.order):
            return
        discover(state, act)
        if state.half == MORNING:
            act.emit(AfternoonBegan(day=state.turn))
            look_over_open_ground(state, act)
        else:
            _dusk(state, act)


def check_turn(state: Theatre, side: str) -> None:
    if state.encounters or state.chooser or state.active != side:
        refusal = out_of_turn(state, _("It is not the turn of {side}.", side=side))
        refusal.rule = "O7" if state.chooser else "O8"
        raise refusal


def stays_hidden(state: Theatre, side: str, die: int) -> bool:
    towers = state.enemy_towers(side)
    return die < towers if state.house_rules.literal_stealth else die <= STEALTH_DIE - towers


def roll_stealth(state: Theatre, act: Act) -> bool:
    """Whether the side's urban moves stay hidden. The die is rolled once a turn."""
    side = act.actor
    if state.stealthy is None:
        die = act.roll(f"stealth/{state.turn}/{side}/{state.today.get(side, 0) + 1}", STEALTH_DIE)
        hidden = stays_hidden(state, side, die)
        act.emit(StealthRolled(side=side, die=die, towers=state.enemy_towers(side), hidden=hidden))
    return bool(state.stealthy)


def open_campaign(state: Theatre, act: Act) -> None:
    """The setup is public, so every troop starts as seen."""
    look(state, act, cells=cells_of_note(state))
    act.emit(DayDawned(turn=state.turn))
    _dawn(state, act)


def _dusk(state: Theatre, act: Act) -> None:
    act.emit(DuskFell(day=state.turn))
    is_last = ending.is_last_day(state)
    pass_the_night(state, act, until_dawn=not is_last)
    expire_terms(state, act)
    if is_last:
        ending.judge_holding(state, act)
        return
    act.next_turn(DayDawned(turn=state.turn + 1))
    look_over_open_ground(state, act)
    _dawn(state, act)


def _dawn(state: Theatre, act: Act) -> None:
    if state.hearsay:
        state.hearsay.dawn()
        return
    hide_in_towns(state, act)
    sides = ending.standing(state) or state.players()
    units = {side: sum(map(state.units, state.truth.of(side))) for side in sides}
    fewest = [side for side in sides if units[side] == min(units.values())]
    lot = act.roll(f"initiative/{state.turn}", len(fewest)) if len(fewest) > 1 else 1
    act.emit(InitiativeGiven(side=fewest[lot - 1], sides=sides, by_lot=len(fewest) > 1))
