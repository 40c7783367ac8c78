"""Turns in which everybody seals attacks on the same few cells, behind plans that stay sealed."""

import random
from contextlib import suppress
from unittest.mock import patch

import pytest

from ledger.errors import Refusal
from tests.ledger.rules.nations.battle.test_coasts import Shore

TYPES = ["elite", "medium", "basic", "militia", "frigate", "galley"]
ARMY = "reserve = { elite = 6, medium = 10, basic = 14, militia = 12, frigate = 5, galley = 5 }"
RULES = "coasts = true\ncombined_arms = true\nsealed_attacks = true"
CELLS = ["B8", "B8", "B9", "D8", "S2"]


def attempt(shore, order):
    with suppress(Refusal):
        shore.ledger.order(order)


def play_turn(shore, pick):
    for nation in "ABCD" * 3:
        units = [f"{pick.randint(1, 2)} {unit}" for unit in pick.sample(TYPES, 3)]
        units += ["2 elite of B"] * (nation == "A" and pick.random() < 0.5)
        attempt(
            shore,
            f"{nation}: attack {pick.choice(CELLS)} with {', '.join(units)} {pick.choice(['', 'anyway'])}",
        )
    for nation in "ABCD":
        plan = f"losing {', '.join(pick.sample(TYPES, 2))} retreat below {pick.randrange(90)}%"
        attempt(shore, f"{nation}: plan {pick.choice(['', *CELLS])} {plan}")
        attempt(shore, f"{nation}: always {pick.choice(['defend', 'abandon', *['defend from all'] * 3])}")
    shore("referee: open attacks")
    while battles := list(shore.state.battles):
        actor = pick.choice("ABCD")
        verbs = ["referee: resolve"] * 4 + ["referee: cancel attack", f"{actor}: cancel attack"]
        attempt(shore, f"{pick.choice(verbs)} {pick.choice(battles)}")


@pytest.mark.parametrize("seed", range(3))
def test_n50_no_unit_is_made_or_mislaid_and_the_audit_agrees_throughout(seed):
    pick = random.Random(seed)
    with patch("ledger.core.act.token_bytes", pick.randbytes):
        shore = Shore(RULES, **dict.fromkeys("ABCD", ARMY))
        shore.agree("B leases A 4 elite; A spares B", kind="contract")
        shore.agree("peace", name="Truce", parties="C, D")
        for _turn in range(2):
            play_turn(shore, pick)
            assert shore.audit().problem is None
            shore.end_turns()
    fallen = [
        part for event in shore.events("units.fell") for part in event["troops"] if not part.get("levy")
    ]
    assert shore.events("attack.resumed")
    assert sum(row["free"] for row in shore.rows("armies")) + sum(part["count"] for part in fallen) == 4 * 52
    shore("referee: end campaign")
    assert (shore.audit().problem, shore.audit().pending) == (None, 0)
