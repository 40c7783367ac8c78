import pytest

from ledger.audit.comparing import is_record_of
from ledger.core.model import Event, Model
from tests.ledger.rules.nations.realm import Realm
from tests.support import audit_of, rechained


class Cargo(Model):
    count: int
    fragile: bool = False


class Shipped(Event):
    TYPE = "shipped"
    cargo: list[Cargo]
    toll: int = 0


OLD = {"type": "shipped", "cargo": [{"count": 1}]}


def test_an_old_event_may_lack_a_field_only_where_it_has_its_default():
    assert is_record_of(OLD, Shipped(cargo=[Cargo(count=1)]))
    assert not is_record_of(OLD, Shipped(cargo=[Cargo(count=1)], toll=2))
    assert not is_record_of(OLD, Shipped(cargo=[Cargo(count=1, fragile=True)]))


@pytest.mark.parametrize("cargo", [{"count": True}, {"count": 1.0}, {"count": "1"}, {"count": 1, "x": 0}, {}])
def test_a_wrong_type_an_unknown_field_or_a_missing_one_is_another_event(cargo):
    assert not is_record_of(OLD | {"cargo": [cargo]}, Shipped(cargo=[Cargo(count=1)]))


def test_an_old_order_and_setup_may_lack_fields_but_not_change_their_types():
    realm = Realm()
    realm("A: propose treaty T with B: peace", "A: pay B 1")
    entries = realm.entries
    del entries[1]["order"]["secret"]
    assert audit_of(rechained(entries)).failed == 0
    entries[2]["order"]["amount"] = "1"
    assert audit_of(rechained(entries)).first_bad == 3
    rules = entries[0]["events"][0]["setup"]["house_rules"]
    del rules["initiative_each_round"]
    assert audit_of(rechained(entries)).first_bad == 3
    rules["initiative_each_round"] = 0
    assert audit_of(rechained(entries)).first_bad == 1
