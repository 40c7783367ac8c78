"""Units that serve away from home: leased (N25) or stationed with an ally (N24)."""

from ledger.core.act import Act
from ledger.core.model import Event
from ledger.i18n import _
from ledger.rules.nations.state import Loan, World
from ledger.rules.nations.units import Force, Group, Troops, add, troops_of, troops_text


def at_home(group: Group) -> Group:
    return Group(group.owner, group.owner, group.unit)


class _UnitsLent(Event):
    loan: int
    agreement: str
    promise: int
    owner: str
    host: str
    cell: str | None = None
    troops: list[Troops]  # where they were drawn from

    def apply(self, state: World) -> None:
        state.loans[self.loan] = Loan(self.agreement, self.promise, self.owner, self.host, self.cell)
        state.loans_made = self.loan
        commander = self.owner if self.cell else self.host
        for part in self.troops:
            state.station(part.group, -part.count)
            state.station(Group(commander, self.owner, part.unit, self.cell or "", self.loan), part.count)


class UnitsLeased(_UnitsLent):
    TYPE = "units.leased"

    def tell(self) -> str:
        return _(
            "{owner} leases {units} to {host}.",
            owner=self.owner,
            units=troops_text(self.troops),
            host=self.host,
        )


class UnitsStationed(_UnitsLent):
    TYPE = "units.stationed"

    def tell(self) -> str:
        units = troops_text(self.troops)
        return _(
            "{owner} stations {units} on {cell}, with {host}.",
            owner=self.owner,
            units=units,
            cell=self.cell,
            host=self.host,
        )


class LoanEnded(Event):
    """Its units go home, but for those in an engaged battle, which follow when it ends."""

    TYPE = "loan.ended"
    loan: int
    agreement: str
    owner: str
    troops: list[Troops]

    def apply(self, state: World) -> None:
        loan = state.loans.pop(self.loan)
        for group, count in _serving(
            state.nations[loan.owner if loan.cell else loan.host].army, self.loan
        ).items():
            state.station(group, -count)
            state.station(at_home(group), count)
        for group, count in _serving(state.committed, self.loan).items():
            add(state.committed, group, -count)
            add(state.committed, at_home(group), count)
        for force in _waiting_forces(state):
            for group, count in _serving(force, self.loan).items():
                add(force, group, -count)
                state.station(at_home(group), count)

    def tell(self) -> str:
        if not self.troops:  # they have all fallen, or are in a battle
            return _(
                "No unit of {owner} serves under {agreement} any more.",
                owner=self.owner,
                agreement=self.agreement,
            )
        units = troops_text(self.troops)
        return _(
            "{owner} gets back {units} that served under {agreement}.",
            owner=self.owner,
            units=units,
            agreement=self.agreement,
        )


def loan_under(state: World, agreement: str, promise: int) -> int | None:
    return next((number for number, loan in state.loans.items() if loan[:2] == (agreement, promise)), None)


def end_loan(state: World, act: Act, number: int) -> None:
    loan = state.loans[number]
    going: Force = {}
    for force in (
        state.nations[loan.owner if loan.cell else loan.host].army,
        state.committed,
        *_waiting_forces(state),
    ):
        for group, count in _serving(force, number).items():
            add(going, at_home(group), count)
    act.emit(LoanEnded(loan=number, agreement=loan.agreement, owner=loan.owner, troops=troops_of(going)))


def still_serving(state: World, force: Force) -> Force:
    """Without the units whose loan has just ended."""
    return {group: count for group, count in force.items() if not group.loan or group.loan in state.loans}


def _serving(force: Force, loan: int) -> Force:
    return {group: count for group, count in force.items() if group.loan == loan}


def _waiting_forces(state: World) -> list[Force]:
    return [
        side.force
        for battle in state.battles.values()
        if not battle.engaged
        for side in battle.sides.values()
    ]
