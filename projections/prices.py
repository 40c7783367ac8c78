"""What a game's module `prices` gives the desk."""

from collections.abc import Mapping
from typing import NamedTuple

from ledger.options.offers import Quantity


class PriceRow(NamedTuple):
    """One thing whose figures can be revised, such as a type of unit."""

    group: str
    label: str
    heading: str  # the lines that open its table in a revision's file
    fields: Mapping[str, Quantity]  # by their keys in that table, each with its figure as the default
