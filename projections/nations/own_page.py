"""A nation's figures, its army, land and debts, and what it can do on a cell."""

from collections import Counter
from collections.abc import Iterator, Mapping

from ledger.core.lateness import check_not_shut_out
from ledger.errors import Refusal
from ledger.i18n import _, listing
from ledger.i18n.naming import shown
from ledger.rules.nations.actions.doing import Do
from ledger.rules.nations.armies import Garrison, standing_on, takers_of
from ledger.rules.nations.battle.attack import Attack, attacks_are_sealed
from ledger.rules.nations.battle.obstacles import obstacle_to_target, obstacle_to_units, refuse_for
from ledger.rules.nations.battle.plans import plan_text
from ledger.rules.nations.brief import secrets_of
from ledger.rules.nations.options.attacks import unsent
from ledger.rules.nations.options.land import IMPROVEMENTS, is_in_vain
from ledger.rules.nations.options.pickers import able_on, promised_in, type_label, unit_counters
from ledger.rules.nations.recruiting import resources_at_hand
from ledger.rules.nations.state import World
from ledger.rules.nations.treaties.debts import awaited_payments
from ledger.rules.nations.units import Force, UnitCount, force_text, together, type_name
from ledger.rules.nations.upkeep import income_of
from projections.own_page import Fact, OwnPage, Spot, agreements_of, filled_in


class NationsPage(OwnPage[World]):
    def figures(self) -> list[Fact]:
        state, nation = self.state, self.state.nations[self.actor]
        return [
            Fact(_("Treasury"), nation.treasury, is_alarming=nation.treasury < 0),
            Fact(_("Income"), income_of(state, self.actor).amount),
            Fact(_("Upkeep"), state.upkeep(self.actor)),
            Fact(_("Happiness"), nation.happiness),
        ]

    def panels(self) -> dict[str, list[Fact]]:
        return {
            _("Army"): list(self._army()),
            _("Land"): filled_in(self._land()),
            _("Promises"): [*self._debts(), *agreements_of(self.state, self.actor)],
            _("Your secrets"): list(map(Fact, secrets_of(self.state, self.actor))),
        }

    def spots(self) -> Mapping[str, str]:
        return {name: cell.label or name for name, cell in self.state.board.cells.items()}

    def named(self, text: str) -> str:
        return text if text in self.state.board.cells else self.state.canonical("cell", text)

    def at(self, spot: str) -> Spot:
        return Spot(_("Cell {cell}", cell=spot), filled_in(self._facts(spot)), list(self._obstacles(spot)))

    def _army(self) -> Iterator[Fact]:
        state, actor, free = self.state, self.actor, self.state.free_units(self.actor)
        totals = Counter[str]()
        for group, count in free.items():
            totals[type_name(group.unit)] += count
        yield from (Fact(type_label(unit), count) for unit, count in totals.items())
        if away := {group: count for group, count in state.committed.items() if group.commander == actor}:
            yield Fact(_("Away this turn"), force_text(away, actor))
        for cell in sorted({group.cell for group in free} - {""}):
            units = force_text(state.free_units(actor, cell), actor)
            yield Fact(_("Garrison of {cell}", cell=state.board.title(cell)), units, cell)

    def _land(self) -> Iterator[Fact]:
        state, actor, nation = self.state, self.actor, self.state.nations[self.actor]
        enemies = sorted(name for war in state.wars if actor in war for name in war - {actor})
        yield Fact(_("At war with"), listing(map(shown, enemies)), is_alarming=True)
        yield Fact(_("Capital"), state.board.cells[nation.capital].label or nation.capital, nation.capital)
        yield Fact(_("Cells"), len(nation.held))
        yield Fact(_("Population"), nation.population)
        yield Fact(_("Resources"), ", ".join(sorted(resources_at_hand(state, actor))))
        holdings = Counter(holding.name for holding in state.holdings_of(actor))
        counted = (name + f"\xa0×\xa0{count}" * (count > 1) for name, count in holdings.items())
        yield Fact(_("Holdings"), ", ".join(counted))

    def _debts(self) -> Iterator[Fact]:
        state, actor = self.state, self.actor
        for owed in awaited_payments(state):
            if owed.actor == actor:
                yield Fact(_("Turn {turn}", turn=owed.turn or state.turn), owed.what)
        arrears = state.agreements.arrears(state.turn)
        if owing := sum(debt.amount for debt in arrears if debt.debtor == actor):
            yield Fact(_("Your arrears"), f"{owing}\xa0UM", is_alarming=True)
        if owed_to := sum(debt.amount for debt in arrears if debt.beneficiary == actor):
            yield Fact(_("Arrears owed to you"), f"{owed_to}\xa0UM")

    def _facts(self, cell: str) -> Iterator[Fact]:
        state, land = self.state, self.state.land.get(cell)
        if not land:
            yield Fact(_("Owner"), _("Nobody"))
        else:
            holder, is_capital = land.holder, state.nations[land.holder].capital == cell
            kind = _("Capital") if is_capital else _("Métropole") if land.metropole else _("Owner")
            yield Fact(kind, shown(land.owner))
            yield Fact(_("Occupier"), shown(land.occupier) if land.occupier else "")
            units = together(standing_on(state, holder, [cell])[cell], takers_of(state, cell))
            yield Fact(_("Units"), force_text(units, holder) if units else _("none"))
            if frozenset((holder, self.actor)) in state.wars:
                yield Fact(_("Relations"), _("At war with you"), is_alarming=True)
            yield Fact(_("You promised peace"), listing(promised_in(state, "peace", self.actor, holder)))
        if battle := state.battles.get(cell):
            for side in battle.sides.values():
                fighting = force_text(side.force, side.nation) if side.force else ""
                yield Fact(_("In battle: {nation}", nation=side.nation), fighting, is_alarming=True)
        for plan in state.plans.get(self.actor, ()):
            yield Fact(_("Your sealed plan"), plan_text(self.actor, plan) if plan.cell == cell else "")
        yield Fact(_("Resources"), ", ".join(state.resources.get(cell, ())))
        here = (each for each in sorted(state.holdings.on(cell)) if each.nation)
        names = (
            each.name if each.nation == state.holder(cell) else f"{each.name} ({shown(each.nation)})"
            for each in here
        )
        yield Fact(_("Holdings"), ", ".join(names))

    def _obstacles(self, cell: str) -> Iterator[tuple[str, str | None]]:
        state, refusal = self.state, self.seat.refusal
        if state.holder(cell) != self.actor:
            yield (
                _("Seal an attack") if attacks_are_sealed(state) else _("Attack a cell"),
                self._why_no_attack(cell),
            )
        elif reserve := self._all_of(able_on(state, cell, state.free_units(self.actor, ""))):
            yield _("Garrison a cell"), refusal(Garrison(cell=cell, units=reserve))
        else:
            yield _("Garrison a cell"), _("No unit of your reserve can stand there.")
        if cell in state.land and state.land[cell].improvements is not None:
            for order, label in IMPROVEMENTS.items():
                yield _(label), refusal(order(cell=cell))
        for name, action in state.actions.items():
            if action.target:
                yield name[0].upper() + name[1:], self._why_not(Do(action=name, cell=cell))

    def _why_not(self, doing: Do) -> str | None:
        if is_in_vain(self.seat, doing):
            return _("You have done that there already.")
        try:  # most actions don't suit a cell, which is far cheaper to learn than by a trial
            doing.check_target(self.state, self.actor, self.state.actions[doing.action])
        except Refusal as refusal:
            return str(refusal)
        return self.seat.refusal(doing)

    def _why_no_attack(self, cell: str) -> str | None:
        state, actor, free = self.state, self.actor, unsent(self.state, self.actor)
        force = able_on(state, cell, free) or free
        try:
            refuse_for(obstacle_to_target(state, actor, cell), cell)
            refuse_for(obstacle_to_units(state, actor, cell, force), cell)
            check_not_shut_out(Attack, state)
        except Refusal as refusal:
            return str(refusal)
        return self.seat.refusal(Attack(cell=cell, units=self._all_of(force)))

    def _all_of(self, force: Force) -> list[UnitCount]:
        return [counter.make(counter.most) for counter in unit_counters(self.state, self.actor, force)]


PAGE = NationsPage
