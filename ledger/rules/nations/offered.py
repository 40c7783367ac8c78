"""How orders and clauses reach `options/`, which imports them all and is only loaded for a player's page."""

from collections.abc import Iterator, Sequence

from ledger.agreements.terms import Clause
from ledger.core.model import Order
from ledger.options.offers import Blank
from ledger.options.seat import Seat
from ledger.rules.nations.state import World


class Cautioned(Order):
    def cautions(self, seat: Seat[World]) -> Iterator[str]:
        from ledger.rules.nations.options.cautions import cautions

        return cautions(self, seat)


class OfferedClause(Clause):
    @classmethod
    def blanks(cls, seat: Seat[World], parties: Sequence[str]) -> Iterator[Blank]:
        from ledger.rules.nations.options.clauses import blanks_of

        return blanks_of(cls, seat.state, parties)
