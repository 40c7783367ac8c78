"""Giving an action: its conditions, its price and its roll (N41)."""

from collections.abc import Collection, Sequence
from typing import Annotated

from ledger.core.act import Act
from ledger.core.model import Order
from ledger.core.rolls import Formula
from ledger.errors import Refusal
from ledger.i18n import N_, _, listing, ngettext
from ledger.language.slots import Name
from ledger.rules.nations.accounts import Accounted, Change, check_funds
from ledger.rules.nations.actions.definitions import Action, holding_text
from ledger.rules.nations.actions.effects import take_effect
from ledger.rules.nations.actions.wording import price_text
from ledger.rules.nations.armies import check_holds, check_not_surprised
from ledger.rules.nations.battle.coasts import reached_by_sea
from ledger.rules.nations.founding import check_unowned
from ledger.rules.nations.recruiting import men_from_cells, resources_at_hand, take_men
from ledger.rules.nations.state import World
from ledger.rules.nations.units import CELL


class ActionDone(Accounted):
    TYPE = "action.done"
    nation: str
    action: str
    cell: str | None = None
    cost: int
    men: int
    from_cells: dict[str, int]
    roll: str | None = None
    dice: list[int] | None = None
    total: int | None = None

    def changes(self) -> Sequence[Change]:
        return [Change(self.nation, "treasury", -self.cost)]

    def apply(self, state: World) -> None:
        super().apply(state)
        take_men(state, self.nation, self.men, self.from_cells)
        for uses in (state.nations[self.nation].uses, state.nations[self.nation].uses_this_turn):
            uses[self.action] = uses.get(self.action, 0) + 1

    def tell(self) -> str:
        name, price = holding_text(self.action, self.cell), price_text(self.cost, self.men)
        if price:
            text = _("{nation} does “{name}”, for {price}.", nation=self.nation, name=name, price=price)
        else:
            text = _("{nation} does “{name}”.", nation=self.nation, name=name)
        if self.roll:
            return _("{text} Roll of {dice}: {total}.", text=text, dice=self.roll, total=self.total)
        return text


def cost_for(state: World, nation: str, name: str) -> int:
    action = state.actions[name]
    return action.cost + action.cost_step * state.nations[nation].uses.get(name, 0)


def near_cells(state: World, nation: str, action: Action) -> set[str]:
    held = state.nations[nation].held
    if action.near == "sea":
        return held | reached_by_sea(state.board, held)
    return held.union(*(state.board.cells[cell].neighbours for cell in held))


def cells_in_reach(state: World, nation: str, action: Action) -> Collection[str]:
    if action.target == "own":
        return state.nations[nation].held
    return near_cells(state, nation, action) if action.near else state.board.cells


class Do(Order):
    VERB = "do"
    ENGLISH = (
        "do {action} [on|at|in (the) (cell) {cell}] ({cell})",
        "{action} (on|at|in|to) (the) (cell) [{cell}]",
    )
    FRENCH = (
        "fait|faire|fais {action} [en|sur|à|dans (la) (case) {cell}] ({cell})",
        "{action} (en|sur|à|dans|vers) (la) (case) [{cell}]",
    )
    HELP = N_("Do one of the actions that this campaign's setup defines.")
    EXAMPLE = "Avalon: do explore on X1"
    RULE = "N41"
    action: Annotated[str, Name("action", N_("ACTION"))]
    cell: Annotated[str | None, CELL] = None

    def decide(self, state: World, act: Act) -> None:
        nation, action = act.actor, state.actions[state.canonical("action", self.action)]
        self.check_target(state, nation, action)
        self._check_distance(state, nation, action)
        self.check_means(state, nation, action)
        cost = cost_for(state, nation, self.action)
        from_cells = men_from_cells(state, nation, action.men)
        formula = Formula.read(action.roll) if action.roll else None
        dice = formula.roll(act, "action") if formula else []
        total = sum(dice) + formula.bonus if formula else None
        act.emit(
            ActionDone(
                nation=nation,
                action=self.action,
                cell=self.cell,
                cost=cost,
                men=action.men,
                from_cells=from_cells,
                roll=action.roll,
                dice=dice or None,
                total=total,
            )
        )
        if action.has_effects:
            take_effect(state, act, self.action, self.cell, action)
        if total is not None and action.outcomes:
            outcome = next(outcome for outcome in action.outcomes if outcome.upto >= total)
            take_effect(state, act, self.action, self.cell, outcome)

    def check_target(self, state: World, nation: str, action: Action) -> None:
        cell = self.cell
        if cell is None:
            if action.target:
                raise Refusal(_("The action “{name}” needs a cell: say which.", name=self.action))
            return
        if not action.target:
            raise Refusal(_("The action “{name}” is done on no cell.", name=self.action))
        if action.target == "own":
            check_holds(state, nation, cell)
        if action.target == "unowned" or action.takes_cell:
            check_unowned(state, [cell], self.RULE)
        if action.terrain and (action.terrain == "sea") != bool(state.board.cells[cell].sea):
            message = (
                N_("The action “{name}” is done at sea, and {cell} is land.")
                if action.terrain == "sea"
                else N_("The action “{name}” is done on land, and {cell} is sea.")
            )
            raise Refusal(_(message, name=self.action, cell=cell))

    def _check_distance(self, state: World, nation: str, action: Action) -> None:
        cell = self.cell
        if cell is None or not action.near:
            return
        if action.near == "sea":
            if cell not in near_cells(state, nation, action):
                raise Refusal(_("No sea joins {cell} to the land of {nation}.", cell=cell, nation=nation))
        elif state.nations[nation].held.isdisjoint((cell, *state.board.cells[cell].neighbours)):
            raise Refusal(_("Cell {cell} doesn't border the land of {nation}.", cell=cell, nation=nation))

    def check_means(self, state: World, nation: str, action: Action) -> None:
        self._check_requirements(state, nation, action.requires)
        self._check_uses(state, nation, action)
        self._check_no_reinforcement(state, nation, action)
        self._check_price(state, nation, action)

    def check_means_anywhere(self, state: World, nation: str, action: Action) -> None:
        """The part of `check_means` that is the same on every cell."""
        self._check_requirements(state, nation, set(action.requires).difference(state.holding_types))
        self._check_uses(state, nation, action)
        self._check_price(state, nation, action)

    def _check_price(self, state: World, nation: str, action: Action) -> None:
        if outlay := cost_for(state, nation, self.action) + max(-action.treasury, 0):
            check_funds(state, nation, outlay)
        men_from_cells(state, nation, action.men)

    def _check_requirements(self, state: World, nation: str, required: Collection[str]) -> None:
        if not required:
            return
        places = "", self.cell or ""
        here = (name for name in required for cell in places if (nation, name, cell) in state.holdings)
        at_hand = resources_at_hand(state, nation).union(here)
        if missing := [name for name in required if name not in at_hand]:
            lacks = (
                holding_text(name, self.cell if name in state.holding_types else None) for name in missing
            )
            message = N_("The action “{name}” requires {missing}, which {nation} lacks.")
            raise Refusal(_(message, name=self.action, missing=listing(lacks), nation=nation))

    def _check_uses(self, state: World, nation: str, action: Action) -> None:
        if action.per_turn and state.nations[nation].uses_this_turn.get(self.action, 0) >= action.per_turn:
            raise Refusal(
                ngettext(
                    "The action “{name}” can be done {count} time a turn, and {nation} has done so.",
                    "The action “{name}” can be done {count} times a turn, and {nation} has done so.",
                    action.per_turn,
                    name=self.action,
                    nation=nation,
                )
            )

    def _check_no_reinforcement(self, state: World, nation: str, action: Action) -> None:
        """Whatever the dice might give counts, since a refusal comes before them (N45)."""
        for effects in (action, *action.outcomes):
            if effects.units:
                check_not_surprised(state, nation, None)
            fortifies = effects.holding and state.holding_types[effects.holding].defence
            if self.cell and (fortifies or effects.takes_cell):
                check_not_surprised(state, nation, self.cell)
