"""The state of an operations campaign.

`truth` is right only in a state that has applied every seal, and `seen` changes only by sightings. Tables,
receipts and what is awaited never read `truth`, so the fog of war (O11) has one exit: `sight.look`.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from pydantic import StrictBool

from ledger.agreements.book import AgreementState
from ledger.core.model import Event, Model
from ledger.i18n import N_
from ledger.names import Lexicon, shared_lexicon, spelled
from ledger.rules.operations.forces import Asset, Forces, Key, Troop, in_units
from ledger.rules.operations.grid import Grid
from ledger.rules.operations.kinds import ALIASES, AssetKind, Commander, PlaceKind
from ledger.rules.operations.reasons import Score, Scored
from ledger.rules.operations.unseen import Hearsay

TROOPS = "troops"  # the topic of the seals that hide what troops do. They open when the campaign ends.
# A plan names cells, and so hints at where troops are: it stays sealed until the campaign ends.
PLANS = "battle plan"
MORNING, AFTERNOON = 0, 1
HALVES = (N_("morning"), N_("afternoon"))

Stance = Literal["attack", "wait", "flee"]

_NOWHERE, _NOBODY = PlaceKind(), Commander()


class HouseRules(Model):
    literal_stealth: StrictBool = False


class Victory(Model):
    last_side_standing: bool
    hold: list[str]
    day: int | None = None
    side: str | None = None  # the only side that wins by holding
    otherwise: str | None = None  # who wins if the cells are not held


class Muster(Model):
    """A troop as the campaign opens."""

    name: str
    cell: str
    soldiers: int
    combat: int
    morale: int
    commander: str | None = None
    strategist: int | None = None
    archers: bool
    assets: list[str]

    def troop(self, side: str, assets: Iterable[Asset]) -> Troop:
        return Troop(side=side, assets=tuple(assets), **self.model_dump(exclude={"assets"}))


class Setup(Model):
    rows: list[str]
    unit_size: int
    house_rules: HouseRules
    places: dict[str, PlaceKind]
    assets: dict[str, AssetKind]
    commanders: dict[str, Commander]
    sites: dict[str, str]  # the place on each cell that has one
    piles: dict[str, list[str]]
    sides: dict[str, list[Muster]]
    victory: Victory | None = None

    def new_asset(self, kind: str) -> Asset:
        return Asset(kind=kind, left=self.assets[kind].feeds or self.assets[kind].treats or None)


class View(Model):
    """All that is learnt by seeing a troop: not where it came from, nor the actions it has left."""

    side: str
    name: str
    cell: str
    soldiers: int
    wounded: int
    dead: int
    units: int
    combat: Score
    morale: Score
    commander: str | None = None
    strategist: int | None = None
    archers: bool
    consolidated: bool
    assets: list[Asset]


@dataclass(slots=True)
class Sighting:
    view: View
    entry: int
    hidden: bool = False


class Intent(Model):
    stance: Stance
    target: str | None = None
    favour: Scored | None = None
    anyway: bool = False


class Plan(Model):
    cell: str | None = None
    withdraw_below: int | None = None  # per cent of the soldiers who began the battle
    toward: str | None = None
    shoot: bool = False
    favour: Scored | None = None
    stance: Stance | None = None  # its choice at encounters


@dataclass(kw_only=True)
class Battle:
    id: int
    cell: str
    attacker: str
    defender: str
    hit_point: int
    engaged: dict[str, int]
    began_in: int
    stream: str
    favour: dict[str, Scored]
    rounds: int = 0
    fought: bool = False  # from the first die or arrow on
    edge: tuple[str, Scored] | None = None  # what the better strategist gives, and to whom
    loser: str | None = None  # of the last round
    run: int = 0  # how many rounds in a row the loser has lost
    deciding: list[str] = field(default_factory=list)  # who must still stay or withdraw, in order
    routed: str | None = None
    shooting: list[str] = field(default_factory=list)
    fumbled: list[str] = field(default_factory=list)

    @property
    def sides(self) -> tuple[str, str]:
        return self.attacker, self.defender

    def enemy_of(self, side: str) -> str:
        return self.defender if side == self.attacker else self.attacker


@dataclass
class Encounter:
    cell: str
    sides: list[str]  # the one that came first
    chosen: list[str] = field(default_factory=list)
    sealed: dict[str, Intent] = field(default_factory=dict)
    intents: dict[str, Intent] = field(default_factory=dict)  # those that are public
    planned: dict[str, Plan] = field(default_factory=dict)  # the plans that chose; blank while sealed
    peeker: str | None = None
    is_open: bool = False  # all the choices are known
    fleeing: list[str] = field(default_factory=list)
    fights: list[tuple[str, str]] = field(default_factory=list)  # attacker and defender, still to begin
    battle: Battle | None = None

    @property
    def choosing(self) -> list[str]:
        owing = [side for side in self.sides if side not in self.chosen]
        return [side for side in owing if side != self.peeker] or owing


@dataclass(kw_only=True)
class Theatre(AgreementState):
    turn_word = "jour"

    setup: Setup
    grid: Grid
    house_rules: HouseRules
    next_house_rules: HouseRules
    truth: Forces
    seen: dict[Key, Sighting] = field(default_factory=dict)
    seen_piles: dict[str, list[Asset]] = field(default_factory=dict)
    towers: dict[str, list[str]] = field(default_factory=dict)  # who holds each
    half: int = MORNING
    chooser: str | None = None  # the side that has yet to choose the order of play
    order: list[str] = field(default_factory=list)
    turns: int = 0  # taken this half-day, by all sides
    passes: int = 0  # in this round
    stealthy: bool | None = None  # between a side's stealth roll and its moves
    stirred: list[str] = field(default_factory=list)  # the sides that have played this half-day
    peeked: list[str] = field(default_factory=list)  # the towers used today
    today: dict[str, int] = field(default_factory=dict)  # stealth rolls and battles, to name dice streams
    encounters: dict[str, Encounter] = field(default_factory=dict)
    battles: int = 0
    plans: dict[tuple[str, str | None], Plan] = field(default_factory=dict)  # by side and cell
    winner: str | None = None
    musters: dict[str, list[Muster]] = field(default_factory=dict)  # every troop as it came onto the map
    living: dict[str, int] = field(default_factory=dict)  # each side's, until the referee adjusts one
    hearsay: Hearsay | None = None
    asked_in: int = 1  # the entry since which the awaited sides have been awaited
    absent: dict[str, int] = field(default_factory=dict)  # today, with the entry that last answered for each

    @property
    def clock_may_end_turns(self) -> bool:
        return True

    def mark_absent(self, player: str) -> None:
        self.absent[player] = self.entry

    def note_answer(self, side: str) -> None:
        """Another answer is awaited from here on. A side that gave this one itself is back."""
        self.asked_in = self.entry
        if self.absent.get(side) != self.entry:
            self.absent.pop(side, None)
            if side not in self.late_since and self.is_closing(self.now):
                self.late_since[side] = self.entry

    def players(self) -> list[str]:
        return list(self.setup.sides)

    def lexicon(self, kind: str) -> Lexicon:
        if kind == "player":
            return self.player_lexicon(N_("There is no side “{name}”."))
        if kind == "asset":
            return lexicon_of(N_("There is no asset “{name}”."), list(self.setup.assets))
        if kind == "commander":
            return lexicon_of(N_("There is no commander “{name}”."), list(self.setup.commanders))
        return shared_lexicon("", tuple(name for _side, name in self.seen) if kind == "troop" else ())

    def canonical(self, kind: str, text: str) -> str:
        if kind == "cell":
            return self.grid.find(text)
        if kind == "troop":  # it may be a hidden one, so an unknown name is for the order to refuse
            return spelled(text, {name: side for side, name in self.seen}) or text
        return super().canonical(kind, text)

    def begin_turn(self) -> None:
        super().begin_turn()
        self.house_rules, self.peeked, self.today, self.absent = self.next_house_rules, [], {}, {}
        self.begin_half(MORNING)
        self.truth.rest()

    def begin_half(self, half: int) -> None:
        self.half, self.turns, self.passes, self.stirred = half, 0, 0, []

    @property
    def knows_truth(self) -> bool:
        return all(seal.preimage for seal in self.seals.newest(TROOPS, self.setup.sides))

    @property
    def clock(self) -> int:
        return 2 * self.turn + self.half

    @property
    def active(self) -> str:
        return self.order[self.turns % len(self.order)]

    def units(self, troop: Troop) -> int:
        return in_units(troop.soldiers, self.setup.unit_size)

    def place(self, cell: str) -> PlaceKind:
        return self.setup.places.get(self.setup.sites.get(cell, ""), _NOWHERE)

    def commander(self, troop: Troop) -> Commander:
        return self.setup.commanders.get(troop.commander or "", _NOBODY)

    def enemy_towers(self, side: str) -> int:
        return sum(any(holder != side for holder in holders) for holders in self.towers.values())

    def in_view(self, cell: str) -> list[View]:
        return [
            sighting.view
            for sighting in self.seen.values()
            if sighting.view.cell == cell and sighting.view.soldiers and not sighting.hidden
        ]

    def known_piles(self, held: set[str]) -> dict[str, tuple[Asset, ...]]:
        """What lies on the ground: as it is on the cells `held`, and elsewhere as last seen."""
        seen = {cell: tuple(assets) for cell, assets in self.seen_piles.items() if cell not in held}
        return seen | {cell: assets for cell, assets in self.truth.piles.items() if cell in held}

    def has_strategist(self, side: str, cell: str) -> bool:
        return any(view.side == side and view.strategist is not None for view in self.in_view(cell))

    def lined_up(self, troops: Sequence[Troop], *kinds: type[Event]) -> Sequence[Troop]:
        return self.hearsay.lined_up(troops, *kinds) if self.hearsay else troops

    def plan_at(self, side: str, cell: str) -> Plan:
        """The cell's plan, or else the standing one, whose choice serves where the cell's has none."""
        standing = self.plans.get((side, None), Plan())
        plan = self.plans.get((side, cell), standing)
        return plan if plan.stance else plan.model_copy(update={"stance": standing.stance})

    def battle_at(self, cell: str) -> Battle:
        battle = self.encounters[cell].battle
        assert battle is not None
        return battle


def lexicon_of(unknown: str, names: list[str]) -> Lexicon:
    taken = dict.fromkeys(names)
    aliases = [
        (alias, name) for alias, name in ALIASES.items() if name in taken and not spelled(alias, taken)
    ]
    return Lexicon(unknown, names, aliases)


def new_theatre(setup: Setup) -> Theatre:
    troops = [
        muster.troop(side, map(setup.new_asset, muster.assets))
        for side, musters in setup.sides.items()
        for muster in musters
    ]
    piles = {cell: tuple(map(setup.new_asset, kinds)) for cell, kinds in setup.piles.items() if kinds}
    return Theatre(
        setup=setup,
        grid=Grid(tuple(setup.rows)),
        house_rules=setup.house_rules,
        next_house_rules=setup.house_rules,
        truth=Forces({troop.key: troop for troop in troops}, piles),
        musters={side: list(musters) for side, musters in setup.sides.items()},
        living={side: sum(muster.soldiers for muster in musters) for side, musters in setup.sides.items()},
    )
