"""An action says what it costs, what it brings and the chance of each outcome."""

from itertools import product

import pytest

from ledger.core.rolls import Formula
from ledger.intake.seats import seat_of
from ledger.options.offering import offers
from tests.ledger.rules.nations.realm import ACTIONS, Realm


@pytest.mark.parametrize("text", ["1d6", "2d6", "3d4-5", "4d3+2"])
def test_the_ways_to_a_total_are_those_that_can_be_counted(text):
    formula = Formula.read(text)
    totals = [sum(dice) + formula.bonus for dice in product(range(1, formula.sides + 1), repeat=formula.dice)]
    for most in range(formula.least - 9, formula.most + 9):
        assert formula.ways_upto(most) == sum(total <= most for total in totals)


def test_the_largest_roll_is_counted_too():
    assert Formula.read("100d1000").ways_upto(10**9) == 1000**100


def test_each_form_says_what_its_action_brings():
    realm = Realm(ACTIONS.replace('target = "unowned"\nnear = true', 'target = "unowned"'))
    hints = {each.label: getattr(each, "hint", "") for each in offers(seat_of(realm.ledger, "A"))}
    assert hints["Fortify"] == "Costs 8 UM; gives: holding fort (defence +5, upkeep 1)."
    assert hints["Explore"].splitlines() == [
        "Costs 2 UM; gives: holding survey (needed for “colonise”); rolls 1d100.",
        "• 10%: “Ambushed.”, treasury −500, population −100",
        "• 50%: “Empty hills.”",
        "• 40%: resource iron (income +2 for whoever holds the cell, needed for “dig”)",
    ]
