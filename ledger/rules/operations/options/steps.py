"""A form for each step that may come next in a move order."""

from collections import Counter as Tally
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from typing import Any

from ledger.errors import Refusal
from ledger.i18n import _
from ledger.names import spelled
from ledger.options.offering import field_of
from ledger.options.offers import Chosen, Counter, Counters, Field, Form, Option, Pick, Quantity
from ledger.rules.operations.forces import Asset, Troop, assets_text
from ledger.rules.operations.kinds import kind_name
from ledger.rules.operations.movement.handling import MOST_TROOPS, Block, Drop, Give, Merge, Split, Take
from ledger.rules.operations.movement.march import Step, rehearsed
from ledger.rules.operations.movement.steps import Attack, Consolidate, Go
from ledger.rules.operations.movement.travel import has_free_move
from ledger.rules.operations.options.picks import enemies_seen, pick_cell, pick_troop, troop_note, troop_spot
from ledger.rules.operations.reasons import WORDS
from ledger.rules.operations.scores import PENALTY, mounts
from ledger.rules.operations.slots import MOST_ASSETS, Lot
from ledger.rules.operations.state import Theatre
from ledger.rules.operations.truces import at_peace

_FEW = 3  # up to so many troops, each has its own button to move

Question = Callable[[Troop], Field | None]


class NextSteps:
    """The forms for the steps that may follow those already given."""

    def __init__(
        self, state: Theatre, side: str, given: Sequence[Step] = (), *, takes_turn: bool = True
    ) -> None:
        self.state, self.side, self.given, self.takes_turn = state, side, given, takes_turn
        self.march = rehearsed(state, side, given, takes_turn=takes_turn)
        self.troops = [troop for troop in self.march.forces.of(side) if troop.soldiers]

    def all(self) -> list[Form]:
        kinds = (
            self.go,
            self.attack,
            self.consolidate,
            self.take,
            self.drop,
            self.give,
            self.split,
            self.merge,
        )
        return [form for kind in kinds for form in kind() if form.has_choices]

    def fault(self, step: Step) -> str | None:
        try:
            rehearsed(self.state, self.side, [*self.given, step], takes_turn=self.takes_turn)
        except Refusal as refusal:
            return str(refusal)
        return None

    def go(self) -> Iterator[Form]:
        grid = self.state.grid

        def way(troop: Troop) -> Field:
            pick = pick_cell(self.state, self.side, _("Where to?"), grid.neighbours(troop.cell))
            return replace(pick, hint=self._cost_of_moving(troop))

        able = [
            troop
            for troop in self.troops
            if (ways := grid.neighbours(troop.cell)) and not self.fault(Go(troop=troop.name, cell=ways[0]))
        ]
        if len(able) > _FEW:
            yield self._form(Go, _("Move a troop"), "", able, cell=way)
            return
        for troop in able:
            label = (
                _("Ride on with {troop}", troop=troop.name)
                if troop.name in self.march.acted
                else _("Move {troop}", troop=troop.name)
            )
            yield self._form(Go, label, troop_note(troop), [troop], cell=way)

    def attack(self) -> Iterator[Form]:
        ready = {troop.cell: troop for troop in self.troops if troop.name not in self.march.acted}
        for cell, troop in ready.items():
            for target in () if cell in self.march.attacks else self.march.enemies_at(cell):
                hint = _("Facing you: {troops}.", troops=enemies_seen(self.state, self.side, cell))
                yield Form(
                    Attack,
                    _("Attack {side} at {cell}", side=target, cell=cell),
                    fixed={"troop": troop.name, "target": target, "cell": cell},
                    hint=_("It breaks your truce.") if at_peace(self.state, self.side, target) else hint,
                    spot=cell,
                )

    def consolidate(self) -> Iterator[Form]:
        able = [
            troop
            for troop in self.troops
            if self.state.commander(troop).consolidates and not self.fault(Consolidate(troop=troop.name))
        ]
        hint = _("In place of a move. Defenders there will reroll a failure.")
        yield self._form(Consolidate, _("Consolidate a position"), hint, able)

    def take(self) -> Iterator[Form]:
        able = [troop for troop in self.troops if self._lying(troop.cell)]
        found = (asset for cell in dict.fromkeys(troop.cell for troop in able) for asset in self._lying(cell))
        yield self._form(
            Take,
            _("Pick up assets"),
            assets_text(found),
            able,
            assets=lambda troop: _lots(_("Which assets?"), self._lying(troop.cell), filled=True),
        )

    def drop(self) -> Iterator[Form]:
        laden = [troop for troop in self.troops if troop.assets]
        yield self._form(Drop, _("Drop assets"), _("They stay on the cell."), laden, assets=_carried)

    def give(self) -> Iterator[Form]:
        def others(troop: Troop) -> list[Troop]:
            return [other for other in self.march.forces.at(troop.cell, self.side) if other is not troop]

        yield self._form(
            Give,
            _("Hand assets over"),
            _("To another of your troops on the same cell."),
            [troop for troop in self.troops if troop.assets and others(troop)],
            other=lambda troop: pick_troop(_("To which troop?"), others(troop)),
            assets=_carried,
        )

    def split(self) -> Iterator[Form]:
        own = {troop.name: troop for troop in self.march.forces.of(self.side)}

        free = next(new for n in count(1) if not spelled(new := f"{_('Detachment')}-{n}", own))
        name: Any = field_of(Split, "name", self.state)

        def soldiers(troop: Troop) -> Field:
            hint = _("Soldiers to a unit: {size}.", size=self.state.setup.unit_size)
            return Quantity(_("How many soldiers?"), 1, troop.soldiers - 1, troop.soldiers // 2, hint=hint)

        def assets(troop: Troop) -> Field | None:
            return (
                replace(_lots(_("What does it take along?"), troop.assets), optional=True)
                if troop.assets
                else None
            )

        def commander(troop: Troop) -> Field | None:
            leaders = [Option(troop.commander, troop.commander)] if troop.commander else []
            return Pick(_("Its commander"), leaders, optional=True) if leaders else None

        yield self._form(
            Split,
            _("Split a troop"),
            _("The new troop inherits every penalty and spent action."),
            [troop for troop in self.troops if troop.soldiers > 1 and len(own) < MOST_TROOPS],
            soldiers=soldiers,
            name=replace(name, label=_("The new troop's name"), default=free),
            assets=assets,
            commander=commander,
        )

    def merge(self) -> Iterator[Form]:
        def fellows(troop: Troop) -> list[Troop]:
            return [
                other
                for other in self.march.forces.of(self.side)
                if other is not troop and (other.cell, other.archers) == (troop.cell, troop.archers)
                if not (troop.commander and other.commander)
            ]

        yield self._form(
            Merge,
            _("Merge troops"),
            _("The whole has the worse of each score and penalty."),
            [troop for troop in self.troops if fellows(troop)],
            others=lambda troop: pick_troop(_("Who joins it?"), fellows(troop), many=True),
        )

    def block(self) -> Iterator[Form]:
        def penalty(troop: Troop) -> Field:
            piled = {
                "hunger": troop.hunger,
                "worn": troop.worn,
                "fatigue": troop.fatigue,
                "withdrawal": troop.withdrawals,
            }
            options = [
                Option(
                    kind,
                    _(WORDS[kind]).capitalize(),
                    _("now −{amount}", amount=PENALTY * times) if times else "",
                )
                for kind, times in piled.items()
            ]
            return Pick(_("Which penalty?"), options, max(piled, key=piled.__getitem__))

        able = [t for t in self.troops if self.state.commander(t).blocks_penalty and not t.blocked]
        yield self._form(Block, _("Block a penalty"), _("Once a day, until dawn."), able, penalty=penalty)

    def _form(
        self, step: type[Step], label: str, hint: str, troops: list[Troop], /, **asked: Question | Field
    ) -> Form:
        """The troop is asked for first, unless there is only one."""
        by_name = {troop.name: troop for troop in troops}

        def about_troop(question: Question, chosen: Chosen) -> Field | None:
            return question(by_name[chosen["troop"]])

        if len(troops) == 1:
            fixed = {"troop": troops[0].name}
            found = {name: each(troops[0]) if callable(each) else each for name, each in asked.items()}
            fields: dict[str, Any] = {name: field for name, field in found.items() if field}
        else:
            fixed, fields = {}, {"troop": pick_troop(_("Which troop?"), troops)}
            fields |= {
                name: partial(about_troop, each) if callable(each) else each for name, each in asked.items()
            }
        spot = troop_spot(troops[0].name) if fixed else None
        return Form(step, label, fields, fixed=fixed, hint=hint, check=self.fault, spot=spot)

    def _cost_of_moving(self, troop: Troop) -> str:
        has_mounts = bool(mounts(self.state, troop, fresh=True))
        is_free = has_free_move(self.state, troop) and troop.name not in self.march.acted
        if is_free and has_mounts:
            return _("This move is free, and it can then ride a second cell.")
        if is_free or has_mounts:
            return _("This move is free.")
        return _("It has no free move left: −5 combat until dawn.")

    def _lying(self, cell: str) -> list[Asset]:
        forces, kind = self.march.forces, self.state.place(cell).yields
        crop = [self.state.setup.new_asset(kind)] if kind and cell not in forces.harvested else []
        is_asked_for = not self.march.is_known(cell) and any(  # what they will find only shows on arrival
            isinstance(step, Take) and forces.troops.get((self.side, step.troop)) in forces.at(cell)
            for step in self.given
        )
        return [] if is_asked_for else [*forces.piles.get(cell, ()), *crop]


def _carried(troop: Troop) -> Field:
    return _lots(_("Which assets?"), troop.assets)


def _lots(label: str, assets: Iterable[Asset], *, filled: bool = False) -> Counters:
    def counter(kind: str, most: int) -> Counter:
        return Counter(lambda n: Lot(count=n, kind=kind), kind_name(kind).capitalize(), most, most * filled)

    kinds = Tally(asset.kind for asset in assets)
    return Counters(label, [counter(kind, min(number, MOST_ASSETS)) for kind, number in kinds.items()])
