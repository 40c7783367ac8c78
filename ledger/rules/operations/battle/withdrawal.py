"""Withdrawing, at an encounter or after a round (O19, O20)."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any, ClassVar

from ledger.core.act import Act
from ledger.core.model import Order
from ledger.i18n import N_, _, listing
from ledger.rules.operations.battle.battles import settle, wear
from ledger.rules.operations.battle.encounters import meet
from ledger.rules.operations.battle.losses import as_dropped, fell
from ledger.rules.operations.battle.rounds import is_dug_in, roll_test
from ledger.rules.operations.changes import AssetsDropped, TroopEvent
from ledger.rules.operations.forces import Asset, Forces, Troop, assets_text, tenth
from ledger.rules.operations.movement.travel import has_free_move, journey
from ledger.rules.operations.reasons import Trial
from ledger.rules.operations.scores import battle_score, mounts, troop_score
from ledger.rules.operations.sight import discover, look, read_truth
from ledger.rules.operations.slots import TROOPS, Cell, MaybeCell
from ledger.rules.operations.state import Encounter, Theatre
from ledger.rules.operations.waiting import encounter_for, must_leave, out_of_turn, sole_awaited


class WithdrawalBegun(TroopEvent):
    TYPE = "withdrawal.begun"
    cell: str
    battle: int | None = None

    def change(self, troop: Troop, forces: Forces) -> None:
        troop.withdrawals += 1
        troop.consolidated = False

    def tell(self) -> str:
        return _("{troop} withdraws from {cell}: −5 morale until dawn.", troop=self.troop, cell=self.cell)


class WithdrawalTested(TroopEvent):
    TYPE = "withdrawal.tested"
    cell: str
    battle: int | None = None
    test: Trial
    doubled: bool

    def apply(self, state: Theatre) -> None:
        if self.battle and self.test.fumble:
            state.battle_at(self.cell).fumbled.append(self.side)

    def tell(self) -> str:
        if self.test.passed:
            sentence = N_("{troop} tests morale, and leaves in good order: {roll}.")
        elif self.doubled:
            sentence = N_("{troop} tests morale, and its men desert their commander twice as fast: {roll}.")
        else:
            sentence = N_("{troop} tests morale, and leaves in disorder: {roll}.")
        return _(sentence, troop=self.troop, roll=self.test)


class Withdraw(Order):
    VERB = "withdraw"
    ENGLISH = (
        "withdraw|retreat|flee (all) [from {origin}] to {cell}",
        "withdraw|retreat|flee (with) {troops} [from {origin}] to {cell}",
    )
    FRENCH = (
        "replie|retire|fuit (tout) [de|depuis {origin}] vers|en|à|sur ((la) case) {cell}",
        "replie|retire|fuit (avec) {troops} [de|depuis {origin}] vers|en|à|sur ((la) case) {cell}",
        "se replie|retire [de|depuis {origin}] vers|en|à|sur ((la) case) {cell}",
    )
    WORDS = ("fall back, pull back", "repli, retraite, battre retraite, reculer")
    ASKED_AS = (
        "withdraw at {origin} to {cell}",
        "se|me replier|retirer [de|depuis {origin}] vers|en|à|sur ((la) case) {cell}",
        "se|me replier|retirer en {origin} vers {cell}",
        "fuir [de|depuis {origin}] vers {cell}",
    )
    HELP = N_(
        "Leave an encounter that you chose to flee, or a battle after a round. With no troop named, "
        "all leave."
    )
    EXAMPLE = "Horde: withdraw Loups to D2"
    RULE = "O20"
    SPELT_OUT: ClassVar = {
        "troops": (N_("All the troops there withdraw."), N_("Only these withdraw: {value}.")),
    }
    troops: Annotated[list[str] | None, TROOPS] = None
    origin: MaybeCell = None
    cell: Cell

    def decide(self, state: Theatre, act: Act) -> None:
        side = act.actor
        read_truth(state, act)
        withdraw(state, act, *self._leaving(state, side), self.cell)

    def cautions(self, seat: Any) -> Iterator[str]:
        yield " ".join(costs_of_leaving(seat.state, *self._leaving(seat.state, seat.actor)))

    def _leaving(self, state: Theatre, side: str) -> tuple[Encounter, Sequence[Troop]]:
        named = list(
            {
                troop.name: troop for troop in (state.truth.fit(side, text) for text in self.troops or ())
            }.values()
        )
        origin = self.origin or (named[0].cell if named else None)
        encounter = encounter_for(state, origin, lambda encounter: may_leave(state, encounter, side))
        if not may_leave(state, encounter, side):
            fault = _(
                "{side} can't withdraw from {cell} now: one leaves by choosing to flee, or after a round, "
                "the loser first.",
                side=side,
                cell=encounter.cell,
            )
            raise out_of_turn(state, fault)
        troops = named or state.lined_up(state.truth.at(encounter.cell, side), WithdrawalBegun)
        for troop in troops:
            troop.check_at(encounter.cell)
            state.grid.check_step(troop.name, troop.cell, self.cell)
        return encounter, troops

    def awaited_from(self, state: Theatre) -> str | None:
        return sole_awaited(state, self.origin)


def may_leave(state: Theatre, encounter: Encounter, side: str) -> bool:
    battle = encounter.battle
    if battle is None or battle.routed:
        return side in must_leave(state, encounter)
    after_a_tie = battle.rounds > 0 and battle.loser is None and side == battle.defender
    return after_a_tie or battle.deciding[:1] == [side]


def costs_of_leaving(state: Theatre, encounter: Encounter, troops: Sequence[Troop]) -> Iterator[str]:
    yield _("−5 morale until dawn, and a troop that fails a morale test loses a tenth.")
    if tired := [t.name for t in troops if not (has_free_move(state, t) or mounts(state, t, fresh=True))]:
        yield _("No free move left (−5 combat until dawn): {troops}.", troops=listing(tired))
    routed = encounter.battle.routed if encounter.battle else None
    if left := [asset for t in troops for asset in _abandoned(state, t, routed=t.side == routed)]:
        yield _("Left behind: {assets}.", assets=assets_text(left))


def withdraw(state: Theatre, act: Act, encounter: Encounter, troops: Sequence[Troop], cell: str) -> None:
    discover(state, act)
    side, battle = troops[0].side, encounter.battle
    number = battle.id if battle else None
    for troop in troops:
        act.emit(WithdrawalBegun(side=side, troop=troop.name, cell=troop.cell, battle=number))
        _keep_order(state, act, encounter, troop)
        if assets := _abandoned(state, troop, routed=battle is not None and battle.routed == side):
            assets = as_dropped(state, troop, assets)
            act.emit(
                AssetsDropped(side=side, troop=troop.name, cell=troop.cell, assets=assets, battle=number)
            )
        if troop.soldiers:
            if battle:
                wear(act, battle, troop)
            act.emit(*journey(state, troop, cell))
    # The new encounter comes first, so that the campaign can't be found over while one is still due.
    arrives = any(troop.soldiers for troop in troops)
    if arrives and state.hearsay:
        state.hearsay.arrive(side, cell)
    elif arrives and len(state.truth.sides_at(cell)) > 1:
        look(state, act, troops)
        meet(state, act, side, cell)
    settle(state, act, encounter, troops)


def _keep_order(state: Theatre, act: Act, encounter: Encounter, troop: Troop) -> None:
    side, cell = troop.side, encounter.cell
    if battle := encounter.battle:
        score = battle_score(state, battle, [troop], "morale")
        test = roll_test(act, battle.stream, score, reroll=is_dug_in(state, battle, side))
    else:
        stream = f"flight/{state.turn}/{side}/{troop.name}/{troop.withdrawals}"
        test = roll_test(act, stream, troop_score(state, troop, "morale"), reroll=False)
    has_fumbled = test.fumble or (battle is not None and side in battle.fumbled)
    doubled = has_fumbled and state.commander(troop).deserted and not test.passed
    number = battle.id if battle else None
    act.emit(
        WithdrawalTested(side=side, troop=troop.name, cell=cell, battle=number, test=test, doubled=doubled)
    )
    if not test.passed:
        fell(state, act, [troop], tenth(troop.soldiers) * (2 if doubled else 1), "withdrawal", number)


def _abandoned(state: Theatre, troop: Troop, *, routed: bool) -> list[Asset]:
    if routed:
        return list(troop.assets)
    food = [asset for asset in troop.assets if state.setup.assets[asset.kind].feeds]
    others = [asset for asset in reversed(troop.assets) if asset not in food]
    return food + others[: max(len(troop.assets) // 2 - len(food), 0)]
