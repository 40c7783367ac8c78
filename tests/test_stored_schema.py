"""Every stored order, event and setup keeps its shape, also those that the frozen campaigns lack."""

from typing import Literal

import pytest
from pydantic import Field, create_model

from ledger.core.model import Model
from tools import schema


def test_all_that_was_ever_stored_is_still_read_with_its_meaning():
    assert schema.all_breaks(schema.frozen(), schema.current()) == []


def shape(**fields):
    return schema.schema_of(create_model("Stored", __base__=Model, **fields))


def within(**fields):
    return list[create_model("Part", __base__=Model, **fields)]


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ({"a": int}, {"b": (int, 0)}, "x.a is gone"),
        ({"a": int}, {"a": int, "b": int}, "x.b needs a default"),
        ({"a": int}, {"a": str}, "x.a has another type"),
        ({"a": (int, 0)}, {"a": (int, 1)}, "x.a has another default"),
        ({"a": (int | None, None)}, {"a": (int, None)}, "x.a has another type"),
        ({"a": int}, {"a": (int, Field(ge=0))}, "x.a has narrower bounds"),
        ({"a": Literal["b", "c"]}, {"a": Literal["b"]}, "x.a takes fewer values"),
        ({"a": within(b=int)}, {"a": within(b=int, c=int)}, "x.a[].c needs a default"),
        ({"a": int}, {"a": int, "b": (int, 0)}, None),
        ({"a": bool}, {"a": bool | int}, None),
        ({"a": int}, {"a": (int | None, None)}, None),
        ({"a": Literal["b"]}, {"a": str}, None),
    ],
)
def test_only_growth_is_allowed(old, new, fault):
    assert list(schema.breaks(shape(**old), shape(**new), "x")) == [fault] * bool(fault)
