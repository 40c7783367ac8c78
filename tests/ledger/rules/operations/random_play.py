"""Games played at random, on a map small enough for many battles."""

from contextlib import suppress
from itertools import count
from random import Random

from ledger.errors import Refusal
from ledger.rules.operations.waiting import awaited
from tests.fuzz.playing import repeatable
from tests.ledger.rules.operations.field import Field, troop

ASSETS = ["horses", "horses", "grain", "cattle", "medicine"]
STANCES = ["attack", "attack", "wait", "flee"]
PENALTIES = ["hunger", "wear", "fatigue", "withdrawal"]


def random_step(random, state, side, names):
    own = [troop for troop in state.truth.of(side) if troop.soldiers]
    one, other = random.choice(own), random.choice(own)
    cell = random.choice(state.grid.neighbours(one.cell))
    asset = random.choice(ASSETS)
    rare = [
        f"{one.name} to {cell} then {random.choice(state.grid.neighbours(cell))}",
        f"split {random.randint(1, 40)} from {one.name} as Part{next(names)}x",
        f"merge {other.name} into {one.name}",
        f"{one.name} drops {asset}",
        f"{one.name} to {cell}; {one.name} takes {asset}",
        f"{one.name} gives {asset} to {other.name}",
        f"{one.name} attacks",
        f"{one.name} consolidates",
        f"{one.name} blocks {random.choice(PENALTIES)}",
    ]
    return random.choice([f"{one.name} to {cell}"] * 6 + rare)


def random_order(random, state, names):
    side, what, _turn = random.choice(awaited(state))
    verb, cell = what.replace(",", "").split()[0], what.split()[-1]
    if verb == "move" or (verb == "play" and state.turns < 4 and random.random() < 0.3):
        steps = [
            random_step(random, state, side, names)
            for _step in range(random.randint(0, 2))
            if any(t.soldiers for t in state.truth.of(side))
        ]
        return f"{side}: move {'; '.join(steps) or 'nothing'}"
    if verb in ("go", "play"):
        return f"{side}: " + random.choice(
            ["go first", "go last"]
            if verb == "go"
            else ["play", "play", "pass"]
            if state.turns < 4
            else ["pass"]
        )
    way = random.choice(state.grid.neighbours(cell))
    options = {
        "choose": [f"choose {stance} at {cell}" for stance in ("attack", "attack", "wait", "flee")]
        + [f"peek {cell}"],
        "withdraw": [f"withdraw from {cell} to {way}"],
        "stay": [f"stay {cell}", f"stay {cell}", f"shoot {cell}", f"withdraw from {cell} to {way}"],
        "fight": [f"fight {cell}", f"fight {cell}", f"plan withdraw below 70% to {way} with archers"],
    }[verb]
    return f"referee: resolve {cell}" if random.random() < 0.15 else f"{side}: {random.choice(options)}"


def random_field(random, *, three_sides):
    def army(prefix):
        return {
            f"{prefix}{letter}": troop(
                random.choice(["A1", "B1", "C1", "A2", "B2", "C2"]),
                random.choice([3, 25, 60, 140]),
                commander=commander,
                archers=random.random() < 0.3,
                strategist=random.randint(30, 70),
                assets=random.sample(ASSETS, 3),
            )
            for letter, commander in zip("ab", random.sample(["Ygul", "Fren", "Xargul"], 2), strict=True)
        }

    places = '[places]\nA1 = "granary"\nB2 = "tower"\nC1 = "forge"'
    return Field(
        army("R"),
        army("B") | {"Reserve": None},
        green=army("G") if three_sides else None,
        rows=[".uu", ".u."],
        extra=places,
        started=False,
    )


def rare_order(random, state, names):
    """What can come at any time, and mostly from the referee."""
    side, other = random.sample(state.players(), 2)
    one, cell = random.choice(state.truth.of(side)).name, random.choice(list(state.grid.cells()))
    change = random.choice(
        ["soldiers +5", "combat -3", "wear +1", f"cell {cell}", "gains 2 horses", "loses grain"]
    )
    return random.choice(
        [
            f'referee: adjust {one} {change} because "so"',
            f'referee: reinforce {side} with 30 as New{next(names)}x at {cell} with 2 horses because "so"',
            f"{side}: propose treaty Truce{state.turn} with {other} for 1 day: truce",
            f"{side}: sign Truce{state.turn}",
            f"{side}: plan {cell} withdraw below 90% favouring morale",
            f"{side}: plan {cell} {random.choice(STANCES)} favouring morale",
            *[f"{side}: always {random.choice([*STANCES, 'ask'])}"] * 2,
            f"{side}: split 2 from {one} as Part{next(names)}x",
            f'{side}: luck "{random.random()}"',
            *[f"{side}: block {random.choice(PENALTIES)} for {one}"] * 3,
        ]
    )


def game_in_play(seed, orders):
    random, names = Random(seed), count()
    with repeatable(seed):
        field = random_field(random, three_sides=seed % 2)
        for _order in range(orders):
            with suppress(Refusal):
                luck = random.random()
                if luck < 0.02:
                    field.ledger.void("a slip")
                else:
                    field.ledger.order(
                        (rare_order if luck < 0.14 else random_order)(random, field.state, names)
                    )
    return field
