"""Nations that resign or are removed (N46)."""

from collections.abc import Iterator, Sequence

from ledger.agreements.leaving import release
from ledger.agreements.terms import BREACHES
from ledger.agreements.verdicts import PromiseEvent
from ledger.core.act import Act
from ledger.core.amend import french_with_reason
from ledger.core.model import Event, Order, Phrase
from ledger.errors import Refusal
from ledger.i18n import N_, _, listing
from ledger.language.slots import Listed, Name, Player, Text
from ledger.rules.nations.accounts import Accounted, Change
from ledger.rules.nations.conquest import CellChanged, CellReturned, population_of, vacate
from ledger.rules.nations.state import Land, World
from ledger.rules.nations.treaties.money_clauses import money_promises
from ledger.rules.nations.units import Force, Troops, add, people_text, troops_of, troops_text


class NationLeaves(Event):
    TYPE = "nation.leaves"
    nation: str
    because: str | None = None  # the referee's reason; none if it resigns

    def tell(self) -> str:
        if self.because is None:
            return _("{nation} leaves the game.", nation=self.nation)
        return _("The referee removes {nation}: “{because}”", nation=self.nation, because=self.because)


class DebtCancelled(PromiseEvent):
    """What is left of a promise that was broken. Its verdict stays."""

    TYPE = "debt.cancelled"
    debtor: str
    beneficiary: str
    amount: int  # what was due so far

    def apply(self, state: World) -> None:
        self.of(state).cancelled = True

    def tell(self) -> str:
        return _(
            "Under {agreement}, {debtor} no longer owes {beneficiary} anything: {amount} UM are cancelled.",
            agreement=self.agreement,
            debtor=self.debtor,
            beneficiary=self.beneficiary,
            amount=self.amount,
        )


class CellKept(CellChanged):
    TYPE = "cell.kept"

    def apply(self, state: World) -> None:
        state.lost_this_turn.pop(self.cell, None)
        self.give(state, Land(self.nation))

    def tell(self) -> str:
        return self.words(N_("{nation} now owns {cell}, which was a cell of {former}."))


class NationLeft(Accounted):
    """All that it still has leaves play, but for its cells' own people and what is built there."""

    TYPE = "nation.left"
    nation: str
    turn: int
    cells: list[str]
    treasury: int
    people: int
    troops: list[Troops]

    def changes(self) -> Sequence[Change]:
        return [Change(self.nation, "treasury", -self.treasury)]

    def apply(self, state: World) -> None:
        super().apply(state)
        name, nation = self.nation, state.nations[self.nation]
        for cell in self.cells:
            state.hand_over(cell, None, state.figures.get(cell, 0))
            state.lost_this_turn.pop(cell, None)
        nation.population -= self.people
        nation.left_turn, nation.income, nation.resources = self.turn, 0, []
        nation.army, nation.fallen, nation.rebuyable = {}, {}, {}
        state.changed_armies.add(name)
        state.changed_cells[nation.capital] = None
        state.committed = {group: count for group, count in state.committed.items() if group.owner != name}
        for holding in state.holdings_of(name):
            state.set_holding(holding, held=False)
        state.wars = {war for war in state.wars if name not in war}
        state.vacant = [seat for seat in state.vacant if seat != name]
        state.forget_answers(lambda scope: name in (scope.nation, scope.against))
        for battle in state.battles.values():
            battle.called = [ally for ally in battle.called if ally != name]
        state.agreements.witness_departure(name, self.turn)

    def tell(self) -> str:
        return _(
            "With {nation}, {treasury} UM, {people} and {units} leave play. Nobody owns {cells} any more.",
            nation=self.nation,
            treasury=self.treasury,
            people=people_text(self.people),
            units=troops_text(self.troops),
            cells=listing(self.cells),
        )


def leave(state: World, act: Act, name: str, because: str | None = None) -> None:
    check_out_of_battle(state, name)
    act.emit(NationLeaves(nation=name, because=because))
    _cancel_debts(state, act, name)
    release(state, act, name)
    nation = state.nations[name]
    for cell, land in sorted(state.land.items()):
        if land.occupier and name in (land.owner, land.occupier):
            other = land.owner if land.occupier == name else land.occupier
            change = CellReturned if land.occupier == name else CellKept
            act.emit(change(cell=cell, nation=other, former=name, population=population_of(state, cell)))
            vacate(state, act, cell, name)
    units: Force = {}
    for group, count in state.all_units():
        add(units, group, count * (group.owner == name))
    act.emit(
        NationLeft(
            nation=name,
            turn=state.turn,
            cells=sorted(nation.held),
            treasury=nation.treasury,
            people=state.undivided_population(name),
            troops=troops_of(units),
        )
    )


def check_out_of_battle(state: World, name: str) -> None:
    fights = [
        (battle.cell, side.nation, side.force)
        for battle in state.battles.values()
        for side in battle.sides.values()
    ]
    fights += [(attack.cell, attack.nation, attack.force) for attack in state.waiting_attacks]
    for cell, nation, force in fights:
        if nation == name or any(name in (group.owner, group.commander) for group in force):
            message = N_("{nation} is in the battle at {cell}, and can leave once it is over.")
            raise Refusal(_(message, nation=name, cell=cell))


def _cancel_debts(state: World, act: Act, name: str) -> None:
    """Cancel what is still owed on the nation's broken promises, and on those broken toward it."""
    book = state.agreements
    in_arrears = [book[owed.agreement] for owed in book.arrears(state.turn) if name in owed[:2]]
    for agreement in {agreement.name: agreement for agreement in (*in_arrears, *book.live())}.values():
        for promise, clause in money_promises(agreement):
            concerned = name in (promise.debtor, promise.beneficiary) and not promise.cancelled
            if concerned and promise.status in BREACHES:
                amount = clause.owed(agreement, promise, state.turn)
                if amount or agreement.status == "active" or clause.owed(agreement, promise):
                    act.emit(
                        DebtCancelled(
                            agreement=agreement.name,
                            promise=promise.number,
                            debtor=promise.debtor,
                            beneficiary=promise.beneficiary,
                            amount=amount,
                        )
                    )


def check_still_playing(state: World, order: Order) -> None:
    """A nation that has left keeps its name for its record, but no order concerns it any more."""
    if gone := {name for name, nation in state.nations.items() if nation.left_turn is not None}:
        for name in gone.intersection(_nations_named(order)):
            turn = state.nations[name].left_turn
            raise Refusal(_("{nation} left the game in turn {turn}.", nation=name, turn=turn), "N46")


def _nations_named(phrase: Phrase) -> Iterator[str]:
    for field, info in type(phrase).model_fields.items():
        value = getattr(phrase, field)
        slots = [slot.item if isinstance(slot, Listed) else slot for slot in info.metadata]
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, Phrase):
                yield from _nations_named(item)
            elif any(isinstance(slot, Name) and slot.kind == "player" for slot in slots):
                yield item


class Resign(Order):
    VERB = "resign"
    ENGLISH = ("resign (from the game|campaign)", "quit|leave the game|campaign")
    FRENCH = ("quitte|quitter le|la jeu|partie|campagne", "démissionne|démissionner")
    WORDS = (
        "quit game, leave game, quit campaign, leave campaign",
        "quitter jeu, quitter partie, quitter campagne, abandonner partie, arrêter jeu",
    )
    HELP = N_("Leave the game for good. Your land becomes unowned, and your record stays.")
    EXAMPLE = "Brume: resign"
    RULE = "N46"

    def decide(self, state: World, act: Act) -> None:
        leave(state, act, act.actor)


class Remove(Order):
    VERB = "remove"
    ENGLISH = ("remove {nation} because {because}",)
    FRENCH = french_with_reason("retire|retirer|exclut|exclus|exclure {nation} (du jeu) (de la partie)")
    HELP = N_("Take a nation out of the game, as if it had resigned.")
    EXAMPLE = 'referee: remove Brume because "no news for five turns"'
    RULE = "N46"
    GIVEN_BY = "referee"
    nation: Player
    because: Text

    def decide(self, state: World, act: Act) -> None:
        leave(state, act, self.nation, self.because)
