"""Working out the scores of troops and armies (O3–O6, O9, O13, O14, O18)."""

from collections.abc import Sequence

from ledger.rules.operations.forces import Asset, Penalty, Troop, in_units, nearest
from ledger.rules.operations.reasons import Score, Scored, Term
from ledger.rules.operations.state import Battle, Theatre

PENALTY = 5
STRATEGIST_BONUS = 5
LEAD_BONUS = 5
MOST_LEAD_BONUS = 20


def troop_score(state: Theatre, troop: Troop, scored: Scored) -> Score:
    """What it is wherever it fights: bonuses to defenders count only in a battle."""
    if state.hearsay:
        return state.hearsay.score(troop, scored)
    terms = [Term(amount=getattr(state.commander(troop), scored), why="commander", name=troop.commander)]
    penalties: dict[Penalty, int]
    if scored == "combat":
        terms += _equipment(state, troop)
        penalties = {"worn": troop.worn, "fatigue": troop.fatigue}
    else:
        penalties = {"hunger": troop.hunger, "withdrawal": troop.withdrawals}
    terms += [
        Term(amount=-PENALTY * count, why=why) for why, count in penalties.items() if why != troop.blocked
    ]
    return Score(base=getattr(troop, scored), terms=[term for term in terms if term.amount])


def mounts(state: Theatre, troop: Troop, *, fresh: bool = False) -> list[Asset]:
    """Enough assets to mount the whole troop, or none."""
    on_foot, ridden = state.units(troop), []
    for asset in troop.serving:
        if on_foot > 0 and (seats := state.setup.assets[asset.kind].mounts) and not (fresh and asset.spent):
            on_foot -= seats
            ridden.append(asset)
    return ridden if on_foot <= 0 else []


def battle_score(state: Theatre, battle: Battle, troops: Sequence[Troop], scored: Scored) -> Score:
    """Some troops of one side, with what the place and the strategists give them."""
    side, scores = troops[0].side, {troop.name: troop_score(state, troop, scored) for troop in troops}
    score = scores[troops[0].name]
    if any(other != score for other in scores.values()):
        total = sum(scores[troop.name].value * troop.soldiers for troop in troops)
        score = Score(base=nearest(total, strength(troops)), terms=[], averaged=scores)
    if side == battle.defender:
        bonus = getattr(state.place(battle.cell), f"defence_{scored}")
        score = score.plus(Term(amount=bonus, why="place", name=state.setup.sites.get(battle.cell)))
    if battle.edge == (side, scored):
        score = score.plus(Term(amount=STRATEGIST_BONUS, why="strategist"))
    return score


def army_combat(state: Theatre, battle: Battle, side: str) -> Score:
    lead = hit_points(state, battle, side) - hit_points(state, battle, battle.enemy_of(side))
    numbers = Term(amount=lead_bonus(lead), why="numbers")
    return battle_score(state, battle, state.truth.at(battle.cell, side), "combat").plus(numbers)


def lead_bonus(lead: int) -> int:
    return min(LEAD_BONUS * max(lead, 0), MOST_LEAD_BONUS)


def hit_points(state: Theatre, battle: Battle, side: str) -> int:
    return in_units(strength(state.truth.at(battle.cell, side)), battle.hit_point)


def strength(troops: Sequence[Troop]) -> int:
    return sum(troop.soldiers for troop in troops)


def _equipment(state: Theatre, troop: Troop) -> list[Term]:
    setup = state.setup
    places = [place for place, until in troop.boosts if state.clock < until]
    if troop.cell in setup.sites:
        places.append(setup.sites[troop.cell])
    terms = [
        Term(amount=setup.places[place].passing_combat, why="place", name=place)
        for place in dict.fromkeys(places)
    ]
    if state.grid.is_open(troop.cell):
        kinds = [asset.kind for asset in troop.serving if not setup.assets[asset.kind].mounts]
        if ridden := [asset.kind for asset in mounts(state, troop)]:
            kinds.append(min(ridden, key=lambda kind: setup.assets[kind].open_combat))
        terms += [
            Term(amount=setup.assets[kind].open_combat, why="asset", name=kind)
            for kind in dict.fromkeys(kinds)
        ]
    return terms
