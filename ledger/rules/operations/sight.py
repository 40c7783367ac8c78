"""What is seen, and so becomes public (O7, O10, O11)."""

from collections.abc import Iterable

from ledger.core.act import Act
from ledger.core.model import Event
from ledger.i18n import _, listing, ngettext
from ledger.rules.operations.forces import Asset, Troop, assets_text
from ledger.rules.operations.reasons import Score
from ledger.rules.operations.scores import PENALTY, troop_score
from ledger.rules.operations.state import TROOPS, Sighting, Theatre, View


class TroopSighted(Event):
    TYPE = "troop.sighted"
    troop: View
    absorbed: list[str] | None = None  # troops that were known, and have merged into it
    battle: int | None = None

    def apply(self, state: Theatre) -> None:
        for name in self.absorbed or ():
            del state.seen[self.troop.side, name]
        state.seen[self.troop.side, self.troop.name] = Sighting(self.troop, state.entry)

    def is_news_to(self, player: str) -> bool:
        return player != self.troop.side and self.battle is None

    def tell(self) -> str:
        text = view_text(self.troop)
        return (
            _("{text} It has absorbed {troops}.", text=text, troops=listing(self.absorbed))
            if self.absorbed
            else text
        )


class TroopHidden(Event):
    TYPE = "troop.hidden"
    side: str
    troop: str
    last_seen: str

    def apply(self, state: Theatre) -> None:
        state.seen[self.side, self.troop].hidden = True

    def tell(self) -> str:
        return _(
            "{troop} ({side}) is out of sight, last seen at {cell}.",
            troop=self.troop,
            side=self.side,
            cell=self.last_seen,
        )


class AssetsSighted(Event):
    TYPE = "assets.sighted"
    cell: str
    assets: list[Asset]

    def apply(self, state: Theatre) -> None:
        state.seen_piles[self.cell] = self.assets
        if not self.assets:
            del state.seen_piles[self.cell]

    def tell(self) -> str:
        if not self.assets:
            return _("Nothing lies at {cell} any more.", cell=self.cell)
        return _("On the ground at {cell}: {assets}.", cell=self.cell, assets=assets_text(self.assets))


class TowerHeld(Event):
    TYPE = "tower.held"
    cell: str
    holders: list[str]

    def apply(self, state: Theatre) -> None:
        state.towers[self.cell] = self.holders

    def tell(self) -> str:
        if not self.holders:
            return _("Nobody holds the tower at {cell} any more.", cell=self.cell)
        return _("The tower at {cell} is held by {sides}.", cell=self.cell, sides=listing(self.holders))


def view_of(state: Theatre, troop: Troop) -> View:
    return View(
        side=troop.side,
        name=troop.name,
        cell=troop.cell,
        soldiers=troop.soldiers,
        wounded=troop.wounded,
        dead=troop.dead,
        units=state.units(troop),
        combat=troop_score(state, troop, "combat"),
        morale=troop_score(state, troop, "morale"),
        commander=troop.commander,
        strategist=troop.strategist,
        archers=troop.archers,
        consolidated=troop.consolidated,
        assets=outwardly(troop.assets),
    )


def troop_of(view: View) -> Troop:
    """A troop, as far as a sighting shows it."""
    return Troop(
        side=view.side,
        name=view.name,
        cell=view.cell,
        soldiers=view.soldiers,
        combat=view.combat.base,
        morale=view.morale.base,
        commander=view.commander,
        strategist=view.strategist,
        archers=view.archers,
        assets=tuple(view.assets),
        convalescents=((0, view.wounded),),
        dead=view.dead,
        hunger=_penalties(view.morale, "hunger"),
        worn=bool(_penalties(view.combat, "worn")),
        consolidated=view.consolidated,
        fatigue=_penalties(view.combat, "fatigue"),
        withdrawals=_penalties(view.morale, "withdrawal"),
    )


def view_text(view: View) -> str:
    facts = [
        ngettext("{count} soldier", "{count} soldiers", view.soldiers),
        *([ngettext("{count} unit", "{count} units", view.units)] if view.units else []),
        *([ngettext("{count} wounded", "{count} wounded", view.wounded)] if view.wounded else []),
        *([_("archers")] if view.archers else []),
        *([_("led by {commander}", commander=view.commander)] if view.commander else []),
        *([_("strategist {mind}", mind=view.strategist)] if view.strategist is not None else []),
        *([_("consolidated")] if view.consolidated else []),
    ]
    parts = [", ".join(facts)]
    if view.soldiers:
        parts.append(_("combat {combat}, morale {morale}", combat=view.combat, morale=view.morale))
    if view.assets:
        parts.append(_("carries {assets}", assets=assets_text(view.assets)))
    return _(
        "{troop} ({side}) at {cell}: {facts}.",
        troop=view.name,
        side=view.side,
        cell=view.cell,
        facts=_("; ").join(parts),
    )


def read_truth(state: Theatre, act: Act) -> None:
    """Declare that a decision reads `state.truth`, for facts that the actor knows."""
    (act.stand_in if state.hearsay else act.rely_on)(state.seals.newest(TROOPS, state.players()))


def discover(state: Theatre, act: Act) -> None:
    """Declare that a decision reads `state.truth`, for an outcome that may tell the actor something."""
    act.stand_in(state.seals.newest(TROOPS, state.players()))


def look(state: Theatre, act: Act, troops: Iterable[Troop] = (), cells: Iterable[str] = ()) -> None:
    """Publish what has changed in these troops, on these cells, and wherever enemies face each other."""
    if state.hearsay:
        state.hearsay.look()
        return
    watched = {*cells, *state.truth.shared_cells()}
    shown = {troop.key: troop for troop in troops}
    # Sorted, since the order in which hidden troops were formed is a secret too.
    for key, troop in sorted(state.truth.troops.items()):
        if troop.cell in watched:
            shown.setdefault(key, troop)
    for troop in shown.values():
        _sight(state, act, troop)
    for (side, name), sighting in state.seen.items():
        if sighting.view.cell in watched and not sighting.hidden and (side, name) not in shown:
            act.emit(TroopHidden(side=side, troop=name, last_seen=sighting.view.cell))
    for cell in sorted(watched | {troop.cell for troop in shown.values()}):
        if (lying := outwardly(state.truth.piles.get(cell, ()))) != state.seen_piles.get(cell, []):
            act.emit(AssetsSighted(cell=cell, assets=lying))
    for cell in state.setup.sites:
        if state.place(cell).watches and (holders := sorted(state.truth.sides_at(cell))) != state.towers.get(
            cell, []
        ):
            act.emit(TowerHeld(cell=cell, holders=holders))


def cells_of_note(state: Theatre) -> set[str]:
    """Where there is something, or was when last seen."""
    return {
        *(troop.cell for troop in state.truth.troops.values()),
        *(sighting.view.cell for sighting in state.seen.values()),
        *state.truth.piles,
        *state.seen_piles,
    }


def look_over_open_ground(state: Theatre, act: Act) -> None:
    look(state, act, cells=filter(state.grid.is_open, cells_of_note(state)))


def hide_in_towns(state: Theatre, act: Act) -> None:
    facing = state.truth.shared_cells()
    for (side, name), sighting in state.seen.items():
        cell = sighting.view.cell
        if not (sighting.hidden or state.grid.is_open(cell) or cell in facing):
            act.emit(TroopHidden(side=side, troop=name, last_seen=cell))


def in_plain_sight(state: Theatre, troop: Troop) -> bool:
    """Whether what it does where it stands is seen at once."""
    if len(state.truth.sides_at(troop.cell)) > 1:
        return True
    is_watched = state.enemy_towers(troop.side) > 0 or troop.side not in state.stirred
    return is_watched and state.grid.is_open(troop.cell)


def _sight(state: Theatre, act: Act, troop: Troop) -> None:
    view, last = view_of(state, troop), state.seen.get(troop.key)
    absorbed = [name for name in sorted(troop.absorbed) if (troop.side, name) in state.seen]
    if absorbed or last is None or last.hidden or last.view != view:
        encounter = state.encounters.get(troop.cell)
        battle = encounter.battle.id if encounter and encounter.battle else None
        act.emit(TroopSighted(troop=view, absorbed=absorbed or None, battle=battle))


def outwardly(assets: Iterable[Asset]) -> list[Asset]:
    plain = (Asset(kind=asset.kind, left=asset.left) for asset in assets)
    return sorted(plain, key=lambda asset: (asset.kind, asset.left or 0))


def _penalties(score: Score, why: str) -> int:
    return -sum(term.amount for term in score.terms if term.why == why) // PENALTY
