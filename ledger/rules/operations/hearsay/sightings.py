"""Troops as the public knows them, and what a new sighting can honestly show."""

from ledger.core.act import Act, Ahead
from ledger.rules.operations.forces import Asset, Forces, Key, Troop, in_units
from ledger.rules.operations.reasons import Scored, Term
from ledger.rules.operations.scores import PENALTY
from ledger.rules.operations.sight import (
    AssetsSighted,
    TowerHeld,
    TroopHidden,
    TroopSighted,
    outwardly,
    troop_of,
)
from ledger.rules.operations.state import TROOPS, Theatre, View
from ledger.rules.operations.unseen import require

_PENALTIES = ("hunger", "worn", "fatigue", "withdrawals")
_SHOWN = ("cell", "soldiers", "wounded", "dead", "combat", "morale", "commander", "strategist", "archers")
TERM_ORDER = {
    "combat": ("commander", "place", "asset", "worn", "fatigue"),
    "morale": ("commander", "hunger", "withdrawal"),
}


class Sightings:
    """Keeps `state.truth` as the sightings give it. `exact` are the troops that can't have changed unseen."""

    def __init__(self, state: Theatre, act: Act) -> None:
        self.state, self.act = state, act
        self.exact: set[Key] = set()
        self.is_dawn = False
        self.contested = list(state.encounters)
        last_sealed = {seal.owner: seal.entry for seal in state.seals.newest(TROOPS, state.players())}
        state.truth = Forces(piles={cell: tuple(pile) for cell, pile in state.seen_piles.items()})
        for key, sighting in state.seen.items():
            in_encounter = sighting.view.cell in state.encounters and not sighting.hidden
            if in_encounter or sighting.entry > last_sealed.get(key[0], 0):
                self.exact.add(key)
            if key in self.exact or not sighting.hidden:
                state.truth.troops[key] = troop_of(sighting.view)

    def ahead(self) -> Ahead:
        return self.act.ahead() or Ahead([])

    def lose_track_of(self, side: str) -> None:
        troops, encounters = self.state.truth.troops, self.state.encounters
        self.exact = {key for key in self.exact if key[0] != side or troops[key].cell in encounters}

    def exact_troops(self) -> list[Troop]:
        return [self.state.truth.troops[key] for key in self.exact]

    def look(self, *, is_final: bool = True) -> None:
        """Take the sightings that come next. They aren't final if a rider may have gone on unseen."""
        while True:
            ahead = self.ahead()
            if sighted := ahead.read(TroopSighted):
                self._sight(sighted, is_final)
            elif hidden := ahead.read(TroopHidden):
                self._hide(hidden)
            elif pile := ahead.read(AssetsSighted):
                self._check_assets(pile.assets)
                self.state.grid.check_passable(pile.cell)
                require(pile.assets != self.state.seen_piles.get(pile.cell, []))
                self.act.emit(pile)
                if pile.cell not in self.contested:
                    self.state.truth.piles[pile.cell] = tuple(pile.assets)
            elif tower := ahead.read(TowerHeld):
                require(self.state.place(tower.cell).watches)
                require(tower.holders == sorted(set(tower.holders) & set(self.state.players())))
                require(tower.holders != self.state.towers.get(tower.cell, []))
                self.act.emit(tower)
            else:
                return

    def check_all_was_shown(self) -> None:
        state = self.state
        for troop in self.exact_troops():
            self._check_same(troop_of(state.seen[troop.key].view), troop)
            if troop.soldiers and state.place(troop.cell).watches:
                require(troop.side in state.towers.get(troop.cell, ()))
        for cell in self.contested:
            require(outwardly(state.truth.piles.get(cell, ())) == state.seen_piles.get(cell, []))

    def check_terms(self, troop: Troop, scored: Scored, terms: list[Term]) -> None:
        """Each term is one that the rules can give to this troop, with their amount, and in their order."""
        ranks = [TERM_ORDER[scored].index(term.why) for term in terms]
        require(ranks == sorted(ranks) and len({(term.why, term.name) for term in terms}) == len(terms))
        given = self._bonuses(troop, scored)
        require(not given[0].amount or given[0] in terms)
        for term in terms:
            if term.why in ("commander", "place", "asset"):
                require(term.amount and term in given)
            else:
                require(term.amount < 0 and term.amount % PENALTY == 0 and term.name is None)
                require(term.why != "worn" or term.amount == -PENALTY)

    def _bonuses(self, troop: Troop, scored: Scored) -> list[Term]:
        setup, commander = self.state.setup, self.state.commander(troop)
        helping = troop.assets if self.state.grid.is_open(troop.cell) else ()
        return [
            Term(amount=getattr(commander, scored), why="commander", name=troop.commander),
            *(
                Term(amount=kind.passing_combat, why="place", name=name)
                for name, kind in setup.places.items()
            ),
            *(Term(amount=setup.assets[a.kind].open_combat, why="asset", name=a.kind) for a in helping),
        ]

    def _sight(self, sighted: TroopSighted, is_final: bool) -> None:
        state, view = self.state, sighted.troop
        troop, last = troop_of(view), state.seen.get((view.side, view.name))
        require(sighted.absorbed or last is None or last.hidden or last.view != view)
        encounter = state.encounters.get(view.cell)
        require(sighted.battle == (encounter.battle.id if encounter and encounter.battle else None))
        self._check_possible(view, troop)
        if troop.key in self.exact:
            self._check_same(troop, state.truth.troops[troop.key])
        for name in sighted.absorbed or ():
            require((view.side, name) not in self.exact)
            state.truth.troops.pop((view.side, name), None)
        self.act.emit(sighted)
        state.truth.troops[troop.key] = troop
        if is_final:
            self.exact.add(troop.key)

    def _hide(self, hidden: TroopHidden) -> None:
        key = hidden.side, hidden.troop
        last = self.state.seen[key]
        if self._falls_dark(hidden):
            self.act.emit(hidden)
            return
        require(not last.hidden and last.view.cell == hidden.last_seen and key not in self.exact)
        self.act.emit(hidden)
        del self.state.truth.troops[key]

    def _falls_dark(self, hidden: TroopHidden) -> bool:
        """At dawn troops are hidden where they stand, and that follows the sightings without a break."""
        last = self.state.seen[hidden.side, hidden.troop]
        in_town = last.view.cell == hidden.last_seen and not self.state.grid.is_open(hidden.last_seen)
        return self.is_dawn and in_town and not last.hidden

    def _check_possible(self, view: View, troop: Troop) -> None:
        state, musters = self.state, self.state.musters[view.side]
        state.grid.check_passable(view.cell)
        require(min(view.soldiers, view.wounded, view.dead) >= 0)
        require(view.units == in_units(view.soldiers, state.setup.unit_size))
        require(view.combat.averaged is None and view.morale.averaged is None)
        require(not view.consolidated or state.commander(troop).consolidates)
        self._check_assets(view.assets)
        self.check_terms(troop, "combat", view.combat.terms)
        self.check_terms(troop, "morale", view.morale.terms)
        for trait in "commander", "strategist", "archers":
            require(getattr(troop, trait) in (None, *(getattr(muster, trait) for muster in musters)))
        if view.side in state.living:  # or else the referee has adjusted one of its troops
            for scored in "combat", "morale":
                require(any(getattr(troop, scored) == getattr(muster, scored) for muster in musters))
            others = [t for t in self.exact_troops() if t.side == troop.side and t.name != troop.name]
            require(sum(t.soldiers + t.wounded for t in (troop, *others)) <= state.living[view.side])
            all_dead = sum(muster.soldiers for muster in musters) - state.living[view.side]
            require(sum(t.dead for t in (troop, *others)) <= all_dead)

    def _check_assets(self, assets: list[Asset]) -> None:
        require(assets == outwardly(assets))
        for asset in assets:
            whole = self.state.setup.new_asset(asset.kind).left
            require(asset.left is None if whole is None else 0 < (asset.left or 0) <= whole)

    def _check_same(self, shown: Troop, troop: Troop) -> None:
        # A blocked penalty doesn't show.
        facts = (*_SHOWN, "consolidated", *(() if self.state.commander(troop).blocks_penalty else _PENALTIES))
        require(all(getattr(shown, fact) == getattr(troop, fact) for fact in facts))
        require(list(shown.assets) == outwardly(troop.assets))
