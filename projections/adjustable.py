"""What a game's module `treasuries` gives the desk."""

from typing import NamedTuple

from ledger.options.offers import Form


class Adjustable(NamedTuple):
    """One of a player's figures."""

    player: str
    key: str  # tells it from the player's others, in any language
    column: str  # several may share one
    value: int
    unit: str
    form: Form  # asks for the right value, and makes the referee's order that leads to it
