"""What a game gives the projections."""

from collections.abc import Sequence
from typing import Any, ClassVar

from ledger.core.entry import Entry
from ledger.core.model import Event, Json
from projections.database.tables import Query, Rows, Table
from projections.view import view_of


class Projector:
    """Fills a game's tables from its public state. It may start at any entry, with only that state.

    So that running tables equal rebuilt ones, whatever order is added to the game: `flush` writes the present
    whole, from the state, and history comes from an event's own fields or from what it changed in the state.
    """

    TABLES: ClassVar[Sequence[Table]]
    QUERIES: ClassVar[Sequence[Query]] = ()

    def __init__(self, rows: Rows, state: Any) -> None:
        self.rows = rows

    def see(self, state: Any, entry: Entry, event: Event, summary: str) -> None:
        """Called after each event that counts is applied."""

    def after(self, state: Any, entry: Entry) -> None:
        """Called after each entry that counts."""

    def flush(self, state: Any) -> None:
        """Write the tables that show the present. Called after the last entry, and now and then before."""

    @staticmethod
    def standings(state: Any) -> list[Json]:
        """The table that `status` and `replay` print. Its first column tells the rows apart."""
        raise NotImplementedError


def projector_of(rules_name: str) -> type[Projector]:
    projector: type[Projector] = view_of(rules_name).tables
    return projector
