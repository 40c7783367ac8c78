import pytest

from ledger.core.model import Event, Model, Value, always_stored
from ledger.i18n import listing


class Banner(Value):
    colour: str
    motto: str | None = None


class Camp(Model):
    cell: str
    banners: list[Banner]


class Parade(Event):
    TYPE = "parade.held"
    cells: list[str]
    drums: int = always_stored(2)
    camp: Camp | None = None


def test_an_event_is_stored_without_what_it_leaves_empty():
    assert Parade(cells=[]).stored() == {"type": "parade.held", "cells": [], "drums": 2}


def test_values_and_models_hold_each_other():
    parade = Parade(cells=["A1"], camp=Camp(cell="B2", banners=[Banner(colour="red")]))
    assert parade.stored()["camp"] == {"cell": "B2", "banners": [{"colour": "red"}]}
    assert Parade.read(parade.stored()) == parade


def test_an_event_shares_no_list_with_the_state():
    cells = ["A1"]
    parade = Parade(cells=cells)
    cells.append("A2")
    assert parade.cells == ["A1"]


def test_an_event_holds_the_plain_text_that_a_replay_will_read():
    (cell,) = Parade(cells=[listing(["A1", "A2"])]).cells
    assert (type(cell), cell) == (str, "A1 and A2")


@pytest.mark.parametrize("wrong", [{"drums": "2"}, {"drums": True}, {"flutes": 1}, {"camp": {"cell": "B2"}}])
def test_what_could_not_be_read_back_is_never_made(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        Parade(cells=[], **wrong)
    with pytest.raises(ValueError, match=next(iter(wrong))):
        Parade.read({"type": "parade.held", "cells": [], **wrong})
