"""The state of a nation game."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from ledger.agreements.book import AgreementState
from ledger.core.model import Event
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.inputs.maps.board import Board
from ledger.names import Lexicon
from ledger.rules.nations.actions.definitions import Action, Holding, HoldingType
from ledger.rules.nations.battle.combat import Combat
from ledger.rules.nations.battle.state import (
    OTHER,
    AnswerScope,
    Battle,
    Plan,
    Role,
    SealedAttack,
    Stance,
    WaitingAttack,
)
from ledger.rules.nations.holdings import Holdings
from ledger.rules.nations.house_rules import HouseRules as HouseRules  # docs/reference/odds.md shows it here
from ledger.rules.nations.nation_names import nation_lexicon
from ledger.rules.nations.revision.edit import Edit, Place, Source
from ledger.rules.nations.units import (
    Domain,
    Force,
    Group,
    UnitType,
    add,
    type_name,
    unit_lexicon,
)

if TYPE_CHECKING:
    from ledger.core.act import Act


@dataclass
class Nation:
    name: str
    capital: str
    treasury: int
    population: int  # the undivided part and the figures of its cells together
    happiness: int
    income: int
    held: set[str] = field(default_factory=set)
    occupied: set[str] = field(default_factory=set)  # the held cells that it doesn't own
    army: Force = field(default_factory=dict)  # under its command, neither committed nor in a battle
    fallen: dict[str, int] = field(default_factory=dict)  # this turn
    rebuyable: dict[str, int] = field(default_factory=dict)
    resources: list[str] = field(default_factory=list)  # those that stand on no cell
    uses: dict[str, int] = field(default_factory=dict)  # of each action, ever
    uses_this_turn: dict[str, int] = field(default_factory=dict)
    left_turn: int | None = None


@dataclass(frozen=True)
class Land:
    owner: str
    occupier: str | None = None
    metropole: bool = False
    improvements: list[str] | None = None  # None unless a peace treaty brought the cell (N20)

    @property
    def holder(self) -> str:
        return self.occupier or self.owner


class Loan(NamedTuple):
    """Units that are leased, or stationed on an ally's cell."""

    agreement: str
    promise: int
    owner: str
    host: str
    cell: str | None = None  # None for a lease


class WarEnded(Event):
    TYPE = "war.ended"
    nations: list[str]

    def apply(self, state: "World") -> None:
        state.wars.discard(frozenset(self.nations))

    def tell(self) -> str:
        return _("The war between {one} and {other} is over.", one=self.nations[0], other=self.nations[1])


@dataclass(kw_only=True)
class World(AgreementState):
    referee_ends_turns = True

    board: Board
    types: dict[str, UnitType]
    resource_income: dict[str, int]
    resources: dict[str, list[str]]  # by cell
    figures: dict[str, int]  # the population of the cells that have their own figure
    house_rules: HouseRules
    units_have_upkeep: bool = field(init=False)
    holding_types: dict[str, HoldingType] = field(default_factory=dict)
    holdings: Holdings = field(default_factory=Holdings)
    actions: dict[str, Action] = field(default_factory=dict)
    edited: dict[Place, Edit] = field(default_factory=dict)  # the last word of revisions on each thing
    files_said: dict[Source, dict[Place, object]] = field(default_factory=dict)  # since the opening
    pending_edits: dict[Place, Edit] = field(default_factory=dict)  # in force from the next turn
    former_labels: dict[str, tuple[str | None, ...]] = field(default_factory=dict)  # of renamed cells
    amendments: dict[str, bool | int] = field(default_factory=dict)  # in force from the next turn
    nations: dict[str, Nation] = field(default_factory=dict)
    land: dict[str, Land] = field(default_factory=dict)
    # Whose holder or landmarks have changed, until the public tables have seen it or the turn ends.
    changed_cells: dict[str, None] = field(default_factory=dict, compare=False)
    changed_armies: set[str] = field(default_factory=set, compare=False)  # until those tables have seen it
    committed: Force = field(default_factory=dict)
    loans: dict[int, Loan] = field(default_factory=dict)
    loans_made: int = 0
    battles: dict[str, Battle] = field(default_factory=dict)  # the open ones, by cell
    battles_declared: int = 0
    assaults: dict[tuple[str, str], int] = field(default_factory=dict)  # this turn, by attacker and defender
    lost_this_turn: dict[str, list[str]] = field(default_factory=dict)  # by cell, who lost it
    wars: set[frozenset[str]] = field(default_factory=set)
    plans: dict[str, list[Plan]] = field(default_factory=dict)  # secret; oldest first
    standing_answers: dict[AnswerScope, Stance] = field(default_factory=dict)
    sealed_answers: dict[AnswerScope, Stance] = field(default_factory=dict)  # secret
    sealed_attacks: list[SealedAttack] = field(default_factory=list)  # secret
    waiting_attacks: list[WaitingAttack] = field(default_factory=list)
    attacks_opened: bool = False  # this turn
    _lexicons: dict[str, Lexicon] = field(default_factory=dict, compare=False, repr=False)

    def __post_init__(self) -> None:
        self.note_types()

    def note_types(self) -> None:
        self.units_have_upkeep = any(kind.upkeep for kind in self.types.values())
        self.plurals = {type_name(key): kind.plural for key, kind in self.types.items() if kind.plural}

    def players(self) -> list[str]:
        return [name for name, nation in self.nations.items() if nation.left_turn is None]

    def lexicon(self, kind: str) -> Lexicon:
        if kind not in self._lexicons:
            self._lexicons[kind] = self._new_lexicon(kind)
        return self._lexicons[kind]

    def _new_lexicon(self, kind: str) -> Lexicon:
        if kind == "cell":
            former = self.former_labels.items()
            return self.board.lexicon((label, cell) for cell, labels in former for label in labels if label)
        if kind == "unit":
            return unit_lexicon(self.types)
        if kind == "resource":
            return Lexicon(N_("There is no resource “{name}”."), self.resource_income)
        if kind == "holding":
            return Lexicon(N_("There is no holding “{name}”."), self.holding_types)
        if kind == "action":
            verbs = [(verb, name) for name, action in self.actions.items() for verb in action.verbs]
            return Lexicon(N_("There is no action “{name}”."), self.actions, verbs)
        return self._nation_lexicon()

    def _nation_lexicon(self) -> Lexicon:
        """Those who have left keep their names, for their record."""
        aliases: dict[str, list[str]] = {name: [] for name in self.nations}
        for alias, name in (*self.aliases.items(), *((called, name) for name, called in self.called.items())):
            aliases.setdefault(name, []).append(alias)
        return nation_lexicon(aliases, self.shown_as)

    def forget_names(self) -> None:
        """To be called when a name of any kind comes or goes."""
        self._lexicons.clear()

    def add_nation(self, nation: Nation) -> None:
        self.nations[nation.name] = nation
        self.changed_armies.add(nation.name)
        self._lexicons.pop("player", None)

    def begin_turn(self) -> None:
        super().begin_turn()
        if self.amendments:
            self.house_rules, self.amendments = self.house_rules.model_copy(update=self.amendments), {}
        self.attacks_opened = False
        self.assaults.clear()
        self.changed_cells.clear()
        self.lost_this_turn.clear()
        self.plans = {
            name: kept for name, plans in self.plans.items() if (kept := [p for p in plans if p.cell is None])
        }
        for nation in self.nations.values():
            nation.rebuyable, nation.fallen = nation.fallen, {}
            nation.uses_this_turn.clear()

    def forget_answers(self, is_gone: Callable[[AnswerScope], bool]) -> None:
        for answers in (self.standing_answers, self.sealed_answers):
            for scope in list(filter(is_gone, answers)):
                del answers[scope]

    def rename_agreement(self, old: str, new: str) -> None:
        super().rename_agreement(old, new)
        for number, loan in self.loans.items():
            if loan.agreement == old:
                self.loans[number] = loan._replace(agreement=new)

    def make_peace(self, act: "Act", one: str, other: str) -> None:
        if frozenset((one, other)) in self.wars:
            act.emit(WarEnded(nations=[one, other]))

    @property
    def combat(self) -> Combat:
        return Combat(self.types, self.house_rules.scaled_die, self.house_rules.combined_arms)

    def targets(self, battle: Battle, role: Role) -> dict[Domain, tuple[int, int]]:
        """The attack and the defence in each domain where a side can strike its enemy."""
        return self.combat.targets(battle.sides[role].army, battle.sides[OTHER[role]].army)

    def holder(self, cell: str) -> str | None:
        return self.land[cell].holder if cell in self.land else None

    def battle_at(self, cell: str) -> Battle:
        if cell not in self.battles:
            raise Refusal(_("There is no open battle at {cell}.", cell=cell))
        return self.battles[cell]

    def station(self, group: Group, count: int) -> None:
        """Add units to their commander's army, or with a negative count take them from it."""
        add(self.nations[group.commander].army, group, count)
        self.changed_armies.add(group.commander)

    def is_stationed(self, group: Group) -> bool:
        return bool(group.loan) and group.commander == group.owner

    def free_units(self, nation: str, cell: str | None = None) -> Force:
        """The units that a nation may give orders to: all, those of one garrison, or with "" the reserve."""
        return {
            group: count
            for group, count in self.nations[nation].army.items()
            if not self.is_stationed(group) and (cell is None or group.cell == cell)
        }

    def all_units(self) -> Iterator[tuple[Group, int]]:
        """Every living unit, wherever it is, but for levies."""
        for nation in self.nations.values():
            yield from nation.army.items()
        yield from self.committed.items()
        for battle in self.battles.values():
            for side in battle.sides.values():
                yield from ((group, count) for group, count in side.force.items() if not group.levy)

    def undivided_population(self, nation: str) -> int:
        counted = self.figures.keys() & self.nations[nation].held
        return self.nations[nation].population - sum(self.figures[cell] for cell in counted)

    def resources_held(self, nation: str) -> list[str]:
        """A resource comes once for each held cell that has it."""
        cells = sorted(self.resources.keys() & self.nations[nation].held)
        on_cells = (name for cell in cells for name in self.resources[cell])
        return [*on_cells, *self.nations[nation].resources]

    def set_resources(self, cell: str, names: list[str]) -> None:
        self.resources[cell] = names
        self.changed_cells[cell] = None

    def move_capital(self, nation: str, cell: str) -> None:
        self.changed_cells |= dict.fromkeys((self.nations[nation].capital, cell))
        self.nations[nation].capital = cell

    def holdings_of(self, nation: str) -> list[Holding]:
        return self.holdings.of(nation)

    def set_holding(self, holding: Holding, *, held: bool = True) -> None:
        (self.holdings.add if held else self.holdings.discard)(holding)
        self.changed_cells[holding.cell] = None

    def cell_defence(self, cell: str) -> int:
        """What its holder's holdings there add to the defence of a cell (N43)."""
        holder, kinds = self.holder(cell) or "", self.holding_types.items()
        return sum(kind.defence for name, kind in kinds if holder and (holder, name, cell) in self.holdings)

    def unit_upkeep(self, nation: str) -> int:
        if not self.units_have_upkeep:
            return 0
        return sum(
            self.types[group.unit].upkeep * count
            for group, count in self.all_units()
            if group.owner == nation
        )

    def upkeep(self, nation: str) -> int:
        occupation = self.house_rules.occupation_cost * len(self.nations[nation].occupied)
        holdings = sum(self.holding_types[holding.name].upkeep for holding in self.holdings_of(nation))
        return occupation + self.unit_upkeep(nation) + holdings

    def hand_over(self, cell: str, land: Land | None, population: int) -> None:
        """Give a cell its new owner and occupier. Its people and buildings follow whoever holds it."""
        self.changed_cells[cell] = None
        for holding in self.holdings.on(cell):
            if self.holding_types[holding.name].built:
                self.holdings.pass_on(holding, land.holder if land else "")
        if cell in self.land:
            old = self.nations[self.land.pop(cell).holder]
            old.held.discard(cell)
            old.occupied.discard(cell)
            old.population -= population
        if land:
            self.land[cell] = land
            new = self.nations[land.holder]
            new.held.add(cell)
            new.population += population
            if land.occupier:
                new.occupied.add(cell)
