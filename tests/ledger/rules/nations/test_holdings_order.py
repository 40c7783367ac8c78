"""N43: holdings keep their order through every change, since upkeep lists them in it."""

from random import Random

from ledger.rules.nations.actions.definitions import Holding
from ledger.rules.nations.holdings import Holdings


def test_they_behave_as_a_plain_list_would():
    random, holdings, plain = Random(1), Holdings(), []
    for _step in range(500):
        one = Holding(random.choice("ABC"), random.choice(["fort", "mine"]), random.choice(["", "1", "2"]))
        step, heir = random.random(), random.choice(["", "A", "B"])
        if step < 0.5:
            holdings.add(one)
            plain = [*(other for other in plain if other != one), one]
        elif step < 0.7:
            holdings.discard(one)
            plain = [other for other in plain if other != one]
        else:
            for there in holdings.on(one.cell):
                holdings.pass_on(there, heir)
            passed = (each._replace(nation=heir) if each.cell == one.cell else each for each in plain)
            plain = list(dict.fromkeys(passed))
        assert list(holdings) == plain
        assert (one in holdings) == (one in plain)
        assert holdings.of("A") == [each for each in plain if each.nation == "A"]
        assert sum(count for *_kind, count in holdings.counts({"fort", "mine"})) == len(plain)
