import random

import pytest

from ledger.rules.nations.battle.reserve import spread
from tests.ledger.rules.nations.realm import Realm

MEDIUMS = "".join(
    f'[units."{name}"]\ntier = "medium"\nattack = 5\ndefence = 4\n'
    for name in ("Archers", "Aigles", "Zélotes")
)
RESERVE = "reserve = { Archers = 8, Aigles = 4 }"


def defenders(extra):
    realm = Realm(extra, B=RESERVE)
    realm("A: attack B8 with 1 basic", "B: defend B8 from all")
    return realm.side("defender")


def test_n35_the_reserve_is_divided_by_tier():
    assert defenders(MEDIUMS) == {"Aigles": 1, "Archers": 2}


def test_n35_turned_off_it_is_divided_by_type():
    assert defenders(MEDIUMS + "[house_rules]\nspread_by_tier = false") == {"improvised": 3}


@pytest.mark.parametrize("seed", range(10))
def test_n35_units_are_dealt_one_at_a_time_and_the_rest_stand_in_the_capital(seed):
    pick, state = random.Random(seed), Realm(MEDIUMS).state
    reserve = {unit: pick.randrange(25) for unit in ("Zélotes", "medium", "Archers", "Aigles")}
    cells = [f"B{number}" for number in range(1, 10)]
    pack = [unit for unit in ("Aigles", "Archers", "medium", "Zélotes") for _ in range(reserve[unit])]
    hands = {cell: dict.fromkeys(reserve, 0) for cell in cells}
    for index, unit in enumerate(pack):
        hands[cells[index % 9] if index < len(pack) // 9 * 9 else "B1"][unit] += 1
    assert spread(state, reserve, state.nations["B"].held, state.nations["B"].capital, cells) == hands
