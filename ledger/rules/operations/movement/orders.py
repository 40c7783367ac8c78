"""The orders that move and re-form troops: sealed, so the enemy learns what they see (O8, O10, O22)."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any

from ledger.core.act import Act, Ahead
from ledger.core.model import Event, Order
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.rules.operations.battle.encounters import ChoiceShown, EncounterBegan, meet
from ledger.rules.operations.changes import StepFailed
from ledger.rules.operations.day import check_turn, roll_stealth
from ledger.rules.operations.forces import Troop
from ledger.rules.operations.movement import handling, steps
from ledger.rules.operations.movement.march import March, Step, rehearsed
from ledger.rules.operations.movement.steps import STEPS, AnyStep
from ledger.rules.operations.sight import discover, in_plain_sight, look, read_truth
from ledger.rules.operations.state import TROOPS, Theatre
from ledger.rules.operations.truces import check_truce, secretly_at_peace
from ledger.rules.operations.unseen import require
from ledger.rules.operations.waiting import out_of_turn


class MovesGiven(Event):
    TYPE = "moves.given"
    side: str

    def apply(self, state: Theatre) -> None:
        state.note_answer(self.side)
        state.stealthy = None
        state.turns += 1
        if self.side not in state.stirred:
            state.stirred.append(self.side)

    def tell(self) -> str:
        return _("{side} has given its moves.", side=self.side)


class _Marching(Order):
    RULE = "O8"
    SEALED_AS = "move"

    @property
    def takes_turn(self) -> bool:
        return True

    def all_steps(self) -> Sequence[Step]:
        raise NotImplementedError

    def cautions(self, seat: Any) -> Iterator[str]:
        """A preview stops before the moves are made, so it can't tell their cost."""
        state, side = seat.state, seat.actor
        march = rehearsed(state, side, self.all_steps(), takes_turn=self.takes_turn)
        yield from (event.tell() for event in march.events if getattr(event, "cost", None) == "tiring")
        for cell in dict.fromkeys(troop.cell for troop in march.trail):
            if any(view.side != side for view in state.in_view(cell)):
                yield _("The enemy is in view at {cell}: expect an encounter.", cell=cell)
        if any(secretly_at_peace(state, side, target) for target in march.attacks.values()):
            yield _("It breaks your secret truce.")

    def decide(self, state: Theatre, act: Act) -> None:
        side = act.actor
        check_turn(state, side)
        read_truth(state, act)
        march = rehearsed(state, side, self.all_steps(), takes_turn=True)
        for target in march.attacks.values():
            check_truce(state, act, side, target)
        stealthy = roll_stealth(state, act)
        if march.moved:
            discover(state, act)
            march = March(state, side, rehearsal=False)
            for number, step in enumerate(self.all_steps(), start=1):
                try:
                    step.run(march)
                except Refusal:
                    march.events.append(StepFailed(side=side, number=number))
        facing = state.truth.shared_cells()
        act.seal(TROOPS, *march.events, with_order=True)
        act.emit(MovesGiven(side=side))
        look(state, act, _noticed(state, march, stealthy), facing)
        for cell in sorted(set(march.meetings)):
            meet(state, act, side, cell, march.attacks.get(cell))

    def awaited_from(self, state: Theatre) -> str | None:
        return state.chooser or state.active

    @classmethod
    def stand_in(cls, state: Theatre, ahead: Ahead) -> Order:
        return _SealedMove()


class _SealedMove(Order):
    """For the audit: a move order as the public sees it."""

    def decide(self, state: Theatre, act: Act) -> None:
        hearsay, ahead, side = state.hearsay, act.ahead(), act.actor
        assert hearsay and ahead
        takes_turn = bool(ahead.first(MovesGiven))
        read_truth(state, act)
        if takes_turn:
            check_turn(state, side)
            roll_stealth(state, act)
        act.seal(TROOPS, with_order=True)
        hearsay.lose_track_of(side)
        if takes_turn:
            act.emit(MovesGiven(side=side))
        hearsay.look(is_final=False)
        met = {event["cell"] for event in ahead.events if takes_turn and event["type"] == EncounterBegan.TYPE}
        for cell in sorted(met):
            shown = (act.ahead() or ahead).after(1).read(ChoiceShown)
            target = shown.intent.target if shown else None
            if shown and target:
                require(target != side and state.truth.at(cell, target))
                act.anyway = shown.intent.anyway
                check_truce(state, act, side, target)
            meet(state, act, side, cell, target)


class Move(_Marching):
    VERB = "move"
    ENGLISH = ("move nothing|none|nobody", "move {steps}")
    FRENCH = ("déplace|bouge rien|personne", "ne déplace|bouge rien|personne|pas", "déplace|bouge {steps}")
    ASKED_AS = (
        "ne rien déplacer|bouger",
        "rien déplacer|bouger",
        "déplace|bouge ses|mes|nos troupes (:) {steps}",
    )
    HELP = N_(
        "Take your turn: give all its steps in one sealed order, joined by “;”. A step is a move, "
        "or what take, drop, give, split, merge, block, consolidate and attack say."
    )
    EXAMPLE = "Horde: move Loups to C1; Guet to E2"
    steps: Annotated[list[AnyStep] | None, STEPS] = None

    def all_steps(self) -> Sequence[Step]:
        return self.steps or ()


class _Led(_Marching):
    """A move order that starts with another step than a move."""

    then: Annotated[list[AnyStep] | None, STEPS] = None

    def __init_subclass__(cls, **kwargs: Any) -> None:
        """It takes those of its step's patterns that start with a verb."""
        super().__init_subclass__(**kwargs)
        for language in ("ENGLISH", "FRENCH") if issubclass(cls, Step) else ():
            patterns = [pattern for pattern in getattr(cls, language) if pattern[0].isalpha()]
            setattr(cls, language, tuple(f"{pattern} [; {{then}}]" for pattern in patterns))

    def all_steps(self) -> Sequence[Step]:
        assert isinstance(self, Step)
        return [self, *(self.then or ())]


class _Reforming(_Led):
    """Alone, it takes no turn. With other steps after it, it is the turn's move order."""

    @property
    def takes_turn(self) -> bool:
        free = handling.Split | handling.Merge | handling.Block
        return not all(isinstance(step, free) for step in self.all_steps())

    def awaited_from(self, state: Theatre) -> str | None:
        return super().awaited_from(state) if self.takes_turn or state.stealthy is not None else None

    def decide(self, state: Theatre, act: Act) -> None:
        if self.takes_turn:
            super().decide(state, act)
            return
        if state.encounters and not all(isinstance(step, handling.Block) for step in self.all_steps()):
            raise out_of_turn(state, _("Troops re-form once every encounter is over."))
        read_truth(state, act)
        march = rehearsed(state, act.actor, self.all_steps(), takes_turn=False)
        act.seal(TROOPS, *march.events, with_order=True)
        look(state, act, _noticed(state, march, stealthy=True))


class Attack(steps.Attack, _Led):
    VERB = "attack"
    HELP = N_("In place of a move, attack an enemy who shares the troop's cell.")
    EXAMPLE = "Horde: attack with Loups"
    RULE = "O9"


class Consolidate(steps.Consolidate, _Led):
    VERB = "consolidate"
    HELP = N_("In place of a move, have Xargul consolidate the cell: its defenders reroll a failure.")
    EXAMPLE = "Horde: consolidate with Loups"
    RULE = "O6"


class Take(handling.Take, _Led):
    VERB = "take"
    HELP = N_("In a move order, pick up assets, or a granary's grain of the day.")
    EXAMPLE = "Garde: take grain with Piques; Piques to B1"
    RULE = "O5"


class Drop(handling.Drop, _Led):
    VERB = "drop"
    HELP = N_("In a move order, leave assets on the troop's cell.")
    EXAMPLE = "Horde: drop cattle from Loups; Loups to C1"
    RULE = "O5"


class Give(handling.Give, _Led):
    VERB = "give"
    HELP = N_("In a move order, hand assets to another of your troops on the same cell.")
    EXAMPLE = "Horde: give 2 horses from Loups to Guet"
    RULE = "O5"


class Split(handling.Split, _Reforming):
    VERB = "split"
    HELP = N_("Form a new troop on the same cell. It inherits every penalty and spent action.")
    EXAMPLE = "Horde: split 40 from Loups as Meute with cattle"
    RULE = "O2"


class Merge(handling.Merge, _Reforming):
    VERB = "merge"
    HELP = N_("Join troops that share a cell. The whole has the worse of each score, penalty and action.")
    EXAMPLE = "Horde: merge Meute into Loups"
    RULE = "O2"


class Block(handling.Block, _Reforming):
    VERB = "block"
    HELP = N_("Once a day, have Fren block one kind of penalty on her troop until dawn.")
    EXAMPLE = "Garde: block hunger for Piques"
    RULE = "O6"


def _noticed(state: Theatre, march: March, stealthy: bool) -> list[Troop]:
    """The troops that the enemy sees, sorted by name: the order of the steps is a secret."""
    watched = state.enemy_towers(march.side) > 0

    def is_seen_arriving(troop: Troop) -> bool:
        return watched if state.grid.is_open(troop.cell) else not stealthy

    own = {troop.name: troop for troop in state.truth.of(march.side)}
    # A rider can be seen on the way, and end the move unseen.
    noticed = {troop.name: troop for troop in march.trail if troop.name in own and is_seen_arriving(troop)}
    for name in march.touched & own.keys():
        if in_plain_sight(state, own[name]) or (name in march.moved and is_seen_arriving(own[name])):
            noticed[name] = own[name]
    return [noticed[name] for name in sorted(noticed)]
