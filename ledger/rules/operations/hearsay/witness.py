"""What the rules ask when they can't read the troops: each answer is the published one, if it is possible.

Troops that meet are in plain view, so a battle is decided again by the very rules that played it.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ledger.core.act import Act
from ledger.core.model import Event, Json
from ledger.core.seals import SecretSealed
from ledger.rules.operations.arrivals import TroopArrived
from ledger.rules.operations.battle.battles import EquipmentWorn
from ledger.rules.operations.battle.encounters import EncounterBegan, meet
from ledger.rules.operations.battle.losses import SoldiersFell
from ledger.rules.operations.battle.rounds import RoundFought
from ledger.rules.operations.battle.withdrawal import WithdrawalBegun, WithdrawalTested
from ledger.rules.operations.changes import AssetsDropped, AttackSpent, PlaceServed, TroopEvent, TroopMoved
from ledger.rules.operations.forces import Asset, Troop
from ledger.rules.operations.hearsay import night
from ledger.rules.operations.hearsay.sightings import TERM_ORDER, Sightings
from ledger.rules.operations.movement.travel import HALVES_A_DAY
from ledger.rules.operations.reasons import Score, Scored, Term
from ledger.rules.operations.scores import PENALTY
from ledger.rules.operations.sight import outwardly
from ledger.rules.operations.state import TROOPS, Theatre
from ledger.rules.operations.unseen import require


@contextmanager
def hearsay_if_sealed(state: Theatre, act: Act) -> Iterator[None]:
    ahead = act.ahead()
    if ahead is None or (state.knows_truth and not any(_is_closed(act, event) for event in ahead.events)):
        yield
        return
    truth = state.truth
    witness = state.hearsay = Witness(state, act)
    try:
        yield
        witness.check_all_was_shown()
    finally:
        state.truth, state.hearsay = truth, None


def _is_closed(act: Act, event: Json) -> bool:
    return event["type"] == SecretSealed.TYPE and event["topic"] == TROOPS and not act.can_read(event["seal"])


class Witness(Sightings):
    """`unseen.Hearsay` says what each method is for."""

    def follow(self, event: TroopEvent) -> None:
        truth, key = self.state.truth, (event.side, event.troop)
        if isinstance(event, TroopArrived):
            self.exact.add(key)
        elif key not in self.exact:
            return
        # Whether an asset is spent or captured doesn't show, so the troops here carry plain ones.
        plain: Json = {"mounts": None, "assets": outwardly(getattr(event, "assets", ()))}
        if isinstance(event, SoldiersFell) and event.remedy:
            plain["remedy"] = outwardly([event.remedy])[0]
        event.but(**{name: plain[name] for name in plain if hasattr(event, name)}).apply_to(truth)
        troop = truth.troops[key]
        if isinstance(event, AssetsDropped):
            truth.lay(event.cell, tuple(outwardly(truth.piles[event.cell])))
        elif isinstance(event, SoldiersFell):
            self.recall_wear(troop)
        elif isinstance(event, WithdrawalBegun) and not event.battle and self._may_block(troop):
            troop.withdrawals = int(self.ahead().rolls[0]["stream"].rpartition("/")[2])

    def lined_up(self, troops: Sequence[Troop], *kinds: type[Event]) -> list[Troop]:
        left, names = {troop.key: troop for troop in troops}, {kind.TYPE for kind in kinds}
        named = []
        for event in self.ahead().events:
            if event["type"] in names and (troop := left.pop((event["side"], event["troop"]), None)):
                named.append(troop)
                if event["type"] == AttackSpent.TYPE:
                    troop.has_attacked = event["cost"] == "tiring"
        return [*named, *left.values()]

    def recall_wear(self, troop: Troop) -> None:
        if self._may_block(troop):
            worn = self.ahead().next(EquipmentWorn)
            troop.worn = (worn.get("side"), worn.get("troop")) != troop.key

    def score(self, troop: Troop, scored: Scored) -> Score:
        view = self.state.seen[troop.key].view
        seen: Score = getattr(view, scored)
        if scored == "combat" and troop.soldiers != view.soldiers:  # its mounts may now be enough for all
            why, told = "asset", self.ahead().first(RoundFought)["tests"][troop.side]["score"]
            terms = terms_of(Score.model_validate(told.get("averaged", {}).get(troop.name, told)), why)
        elif scored == "morale" and troop.withdrawals:
            why, terms = "withdrawal", [Term(amount=-PENALTY * troop.withdrawals, why="withdrawal")]
            if self._may_block(troop) and not terms_of(seen, why):
                told = self.ahead().first(WithdrawalTested)["test"]["score"]
                terms = terms if terms_of(Score.model_validate(told), why) else []
        else:
            return seen
        terms += [term for term in seen.terms if term.why != why]
        terms.sort(key=lambda term: TERM_ORDER[scored].index(term.why))
        self.check_terms(troop, scored, terms)
        return Score(base=seen.base, terms=terms)

    def remedies(self, troop: Troop) -> list[Asset]:
        fell = self.ahead().read(SoldiersFell)
        return [fell.remedy] if fell and fell.remedy else []

    def dropped(self, troop: Troop, due: list[Asset]) -> list[Asset]:
        if not due or not (told := self.ahead().read(AssetsDropped)):
            return due
        food = [asset for asset in due if self.state.setup.assets[asset.kind].feeds]
        require(len(told.assets) == len(due) and Counter(food) <= Counter(outwardly(told.assets)))
        return told.assets

    def service(self, troop: Troop, cell: str, skipped: int = 0) -> list[TroopEvent]:
        state, place = self.state, self.state.place(cell)
        told = self.ahead().after(skipped).read(PlaceServed)
        if told is None or (told.side, told.troop) != troop.key:
            require(self._may_block(troop) or not (place.repairs and troop.worn))
            return []
        require(
            told.place == state.setup.sites.get(cell) and (told.repairs or told.feeds or told.bonus_until)
        )
        require(told.repairs == (place.repairs and (told.repairs if self._may_block(troop) else troop.worn)))
        require(place.feeds or not told.feeds)
        require(told.bonus_until in (None, state.clock + HALVES_A_DAY if place.passing_combat else None))
        return [told]

    def journey(self, troop: Troop, cell: str) -> list[TroopEvent]:
        state, before = self.state, self.service(troop, troop.cell)
        told = self.ahead().after(len(before)).read(TroopMoved)
        assert told is not None
        require((told.side, told.troop, told.origin, told.cell) == (*troop.key, troop.cell, cell))
        require((told.day, told.half, told.cost == "mounted") == (state.turn, state.half, bool(told.mounts)))
        if told.mounts:
            seats = sum(state.setup.assets[asset.kind].mounts for asset in told.mounts)
            require(seats >= state.units(troop) and Counter(outwardly(told.mounts)) <= Counter(troop.assets))
        return [*before, told, *self.service(troop, cell, len(before) + 1)]

    def arrive(self, side: str, cell: str) -> None:
        self.look()
        has_enemy = any(t.cell == cell and t.soldiers and t.side != side for t in self.exact_troops())
        if has_enemy or self.ahead().next(EncounterBegan):
            meet(self.state, self.act, side, cell)

    def pass_the_night(self) -> None:
        night.pass_the_night(self)

    def dawn(self) -> None:
        night.dawn(self)

    def _may_block(self, troop: Troop) -> bool:
        return self.state.commander(troop).blocks_penalty


def terms_of(score: Score, why: str) -> list[Term]:
    return [term for term in score.terms if term.why == why]
