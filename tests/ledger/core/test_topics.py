from types import ModuleType

import pytest

from ledger.core import common_orders
from ledger.core.model import Event, Order
from ledger.core.ruleset import RuleSet
from ledger.core.topics import Misdeclared


@pytest.fixture
def package(request):
    return f"games.{request.node.name}"


def topic(name, **classes):
    """`classes` are (base, attributes)."""
    module = ModuleType(name)
    for title, (base, attributes) in classes.items():
        setattr(module, title, type(title, (base,), {"__module__": name, **attributes}))
    return module


def rules(package, *topics):
    return type("Rules", (RuleSet,), {"__module__": f"{package}.game", "TOPICS": topics})()


@pytest.mark.parametrize("taken", ["mine", "luck.added"])
def test_a_type_that_is_taken_raises(package, taken):
    first = topic(f"{package}.a", First=(Event, {"TYPE": "mine"}))
    second = topic(f"{package}.b", Second=(Event, {"TYPE": taken}))
    with pytest.raises(Misdeclared, match=f"Second takes the TYPE '{taken}'"):
        rules(package, first, second).event({"type": taken})


def test_a_subclass_that_forgets_its_own_verb_raises(package):
    first = topic(f"{package}.a", First=(Order, {"VERB": "mine"}))
    with pytest.raises(Misdeclared, match="Second takes the VERB 'mine'"):
        rules(package, first, topic(f"{package}.b", Second=(first.First, {}))).order({"verb": "mine"})


def test_a_game_may_refine_a_shared_order(package):
    ending = topic(f"{package}.ending", End=(common_orders.EndCampaign, {}))
    assert rules(package, ending).orders["end campaign"] is ending.End


def test_an_order_that_moves_out_of_its_topic_raises(package):
    listed = topic(f"{package}.a", Kept=(Order, {"VERB": "kept"}))
    listed.Moved = topic(f"{package}.b", Moved=(Order, {"VERB": "moved"})).Moved
    with pytest.raises(Misdeclared, match="Moved is in none of the TOPICS"):
        rules(package, listed).order({"verb": "kept"})


def test_a_topic_that_brings_nothing_raises(package):
    with pytest.raises(Misdeclared, match="declares no order and no event"):
        rules(package, topic(f"{package}.battle")).order({"verb": "luck"})
