"""The audit of a battle that was fought behind a plan that is still sealed (N12)."""

from random import Random
from unittest.mock import patch

import pytest

from tests.ledger.rules.nations.realm import Realm
from tests.support import audit_of, rechained


def fought(rules=""):
    with patch("ledger.core.act.token_bytes", Random(1).randbytes):
        realm = Realm(f"[house_rules]\n{rules}", B="garrisons.B8 = { medium = 3, basic = 4, militia = 3 }")
    realm("B: plan losing medium, militia retreat below 50%", "A: plan B8 losing basic")
    realm("A: attack B8 with 2 elite, 2 medium, 4 basic", "referee: resolve B8")
    return realm


@pytest.mark.parametrize("rules", ["", "combined_arms = true", "initiative_each_round = true"])
def test_n12_an_honest_battle_only_waits_for_its_plans(rules):
    realm = fought(rules)
    assert realm.audit().failed == 0 < realm.audit().pending
    realm("referee: end campaign")
    assert (realm.audit().failed, realm.audit().pending) == (0, 0)


@pytest.mark.parametrize(
    ("kind", "field"),
    [
        ("strike.made", "damage"),
        ("strike.made", "attack"),
        ("units.fell", "hit_points"),
        ("battle.ended", "battle"),
    ],
)
def test_n12_a_forged_figure_fails_while_the_plans_are_sealed(kind, field):
    entries = fought().entries
    [event for event in entries[-1]["events"] if event["type"] == kind][-1][field] += 1
    assert audit_of(rechained(entries)).first_bad == len(entries)
