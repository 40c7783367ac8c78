"""Whole games of random orders, and what must hold after every one."""

import json
import random
from collections import Counter
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ledger.core.act import Command
from ledger.errors import Refusal
from ledger.names import REFEREE
from tests.ledger.rules.nations.random_orders import RandomOrders
from tests.ledger.rules.nations.realm import ACTIONS, FLEETS, Realm

EXTRA = (
    FLEETS
    + ACTIONS
    + """
[units.basic]
cost = 5
men = 50
[units.elite]
upkeep = 1
[cells]
A8 = { resources = ["iron"] }
B8 = { resources = ["iron"], population = 500 }
C8 = { resources = ["iron"] }
B9 = { sea = true }
Y1 = { population = 40 }
[[units.Archer]]
nation = "A"
tier = "medium"
attack = 4
defence = 1
cost = 3
men = 20
[[units.Archer]]
nation = "B"
tier = "basic"
attack = 2
defence = 2
cost = 2
[actions.survey]
target = "unowned"
holding = "survey"
roll = "2d6"
outcomes = [{ upto = 6, treasury = -9, population = -5 }, { upto = 12, resource = "iron", takes_cell = true }]
"""
)
SWITCHES = """
[house_rules]
combined_arms = true
coasts = true
sealed_attacks = true
happiness_scales_income = true
"""
WILD_PEOPLE = 40  # on unowned cells, at the opening
ARMY = "income = 9\nreserve = { elite = 4, medium = 9, basic = 12, frigate = 2, galley = 1 }"


def play(seed, steps):
    rng = random.Random(seed)
    with (
        patch("ledger.core.act.token_bytes", rng.randbytes),
        patch("ledger.store.snapshots.SNAPSHOT_EVERY", 5),
    ):
        realm = Realm(EXTRA + SWITCHES * (seed % 2), **dict.fromkeys("ABCD", ARMY))
        orders, game = RandomOrders(rng), realm.ledger.game()
        for step in range(steps):
            try:
                if rng.random() < 0.03:
                    realm.ledger.void("a slip", game.n - rng.randint(0, 2))
                elif rng.random() < 0.02:
                    realm.ledger.give(lambda now: Command(REFEREE, orders.revision(now.state)))
                else:
                    realm.ledger.order(orders.next(game.state))
            except Refusal:
                assert realm.ledger.head() == (game.n, game.head)
            else:
                game = realm.ledger.game()
            if step % 7 == 0:
                realm.rows("campaign")  # so that the tables are carried on in small steps
        realm("referee: end campaign")
    return realm


def counted_events(realm):
    voided = {row["n"] for row in realm.rows("entries", voided=1)}
    return [event for entry in realm.entries if entry["n"] not in voided for event in entry["events"]]


def sources_and_sinks(events):
    """Money, men and units that the rules make or destroy."""
    total = Counter(population=WILD_PEOPLE)
    for event in events:
        fields = event["nation"] if event["type"] == "nation.founded" else event
        units = sum(part["count"] for part in fields.get("troops", ()) if not part.get("levy"))
        match event["type"]:
            case "nation.founded":
                total.update(treasury=fields["treasury"], population=fields["population"], units=units)
            case "income.collected":
                total.update(
                    treasury=sum(event.get(part, 0) for part in ("own", "resources", "holdings", "scaled_by"))
                )
            case "population.grew":
                total.update(population=event["people"])
            case "revision.edit" | "revision.took_hold":
                total.update(population=event.get("people", 0))
            case "action.done":
                total.update(treasury=-event["cost"], population=-event["men"])
            case "action.took_effect":
                total.update(treasury=event["treasury"], population=event["population"], units=units)
            case "units.disbanded":
                total.update(population=event["men"], units=-units)
            case "nation.left":
                total.update(treasury=-event["treasury"], population=-event["people"], units=-units)
            case "upkeep.paid":
                total.update(treasury=-event["amount"])
            case "cell.improved":
                total.update(treasury=-event["cost"])
            case "units.rebought" | "units.recruited":
                total.update(treasury=-event["cost"], population=-event["men"], units=units)
            case "units.fell":
                total.update(units=-units)
            case "units.adjusted":
                total.update(units=-units if event["removed"] else units)
            case "figure.adjusted":
                total.update({event["figure"]: event["amount"]})
    return total


def check_the_map_followed(realm):
    """Its past is noted only where the state says that something changed."""
    state = realm.state
    stands = {
        (row["kind"], row["cell"], row["name"], row["nation"]): row["stands"]
        for row in realm.rows("landmark_changes")
    }
    assert {mark for mark in stands if stands[mark]} == {
        *(("capital", state.nations[name].capital, None, name) for name in state.players()),
        *(("resource", cell, name, None) for cell, names in state.resources.items() for name in names),
        *(("holding", cell, name, nation or None) for nation, name, cell in state.holdings if cell),
    }
    armies = {row["nation"]: json.loads(row["units"]) for row in realm.rows("army_changes")}
    for name, nation in state.nations.items():
        listed = [row[:3] for row in armies[name]]
        assert all([group.unit, group.cell, count] in listed for group, count in nation.army.items())
        assert nation.left_turn is None or not armies[name]


def check(realm):
    nations, expected = realm.rows("nations"), sources_and_sinks(counted_events(realm))
    assert sum(row["treasury"] for row in nations) == expected["treasury"]
    wild = sum(row["population"] or 0 for row in realm.rows("territory", owner=None))
    assert sum(row["population"] for row in nations) + wild == expected["population"]
    assert sum(row["count"] for row in realm.rows("armies")) == expected["units"]
    assert all(row["count"] > 0 for row in realm.rows("armies"))
    for row in nations:
        name, founding = row["name"], realm.row("foundings", nation=row["name"])
        assert realm.state.undivided_population(name) >= 0
        for figure in ("treasury", "happiness"):
            assert (
                founding[figure] + sum(change["change"] for change in realm.rows(figure, nation=name))
                == row[figure]
            )
        assert sum(change["change"] for change in realm.rows("upkeep_changes", nation=name)) == row["upkeep"]
    # Each métropole cell is recorded once, at its founding: it never changes hands.
    assert len(realm.rows("territory_changes", metropole=1)) == 7 * len(nations)
    assert len(realm.rows("territory", metropole=1)) == 7 * len(realm.state.players())
    check_the_map_followed(realm)
    assert realm.tables() == realm.tables(rebuilt=True)
    audit = realm.audit()
    assert (audit.problem, audit.pending, audit.verified) == (None, 0, len(realm.lines))


def test_one_random_game_conserves_money_men_and_units_and_verifies():
    check(play(0, 150))


@pytest.mark.slow
@settings(max_examples=8)
@given(st.integers(0, 2**32))
def test_a_random_game_conserves_money_men_and_units_and_verifies(seed):
    check(play(seed, 150))


@pytest.mark.slow
def test_long_random_games_use_every_order():
    used = set()
    for seed in range(12):
        realm = play(seed, 400)
        check(realm)
        used |= {row["verb"] for row in realm.rows("entries")}
        if used >= set(realm.ledger.rules.orders):
            return
    assert set(realm.ledger.rules.orders) - used == set()
