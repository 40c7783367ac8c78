"""One thing that a revision adds, changes or removes."""

from typing import Literal

from pydantic import JsonValue

from ledger.core.model import Model

Table = Literal[
    "resources",  # the value is its income
    "holdings",
    "units",  # by key
    "actions",
    "house_rules",
    "population",  # of a cell
    "sea",
    "deposits",  # a cell, and a resource for its item
    "borders",  # a cell, and another for its item
    "aliases",  # a nation, and a name for its item
    "called",
    "cells",  # only ever new ones
    "clock",  # with no name
    "label",  # of a cell, as the map's file gives it, or with the item BY_KEY as [cells] does
    "landscape",  # likewise
]
LOOKS: tuple[Table, ...] = ("label", "landscape")
BY_KEY = "key"
Place = tuple[Table, str, str | None]
Source = Literal["setup", "map", "units"]  # a whole file, which repeats much that nobody means to change


class Edit(Model):
    table: Table
    name: str
    item: str | None = None
    value: JsonValue = None  # the whole of it, as the ledger stores it; None removes it

    @property
    def place(self) -> Place:
        return self.table, self.name, self.item
