"""Replay beside eventsourcing's stock Aggregate. Both fold the same entries into the same state."""

from pathlib import Path
from typing import Any
from uuid import UUID

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event

from benchmarks.processes import Built
from benchmarks.timing import print_ratio, seconds_of
from ledger.campaign import Ledger
from ledger.core.engine import Game, blank_game
from ledger.core.entry import read_entry
from ledger.core.history import apply_events, fold, voided_by
from ledger.core.model import Json
from ledger.core.state import CampaignOpened


class StockCampaign(Aggregate):
    def __init__(self, opened: Json) -> None:
        self.game = blank_game(CampaignOpened.read(opened))[0]

    @event("EntryTaken")
    def take(self, entry: Json) -> None:
        self.game.state.entry, self.game.state.now = entry["n"], entry["at"]
        apply_events(self.game, entry["events"], {})
        for roll in entry["rolls"]:
            self.game.state.dice.count(roll)


def replay(built: Built, scratch: Path) -> None:
    ledger = Ledger.open(built.folder)
    settings = {"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": str(scratch / "stock.db")}
    stock: Application[UUID] = Application(env=settings)
    aggregate = StockCampaign(ledger.opened.stored())
    for line in ledger.published(0, built.entries):
        aggregate.take(read_entry(line).fields())
    stock.save(aggregate)

    def ours() -> Game:
        voided = voided_by(ledger.published(0, built.entries))
        return fold(None, ledger.store.records(0, built.entries), voided, private=False)

    def theirs() -> Any:
        return stock.repository.get(aggregate.id)

    assert ours().state == theirs().game.state
    what = f"replay of {built.entries:,} against the stock Aggregate"
    print_ratio(what, seconds_of(ours, rounds=5), seconds_of(theirs, rounds=5), 1)
    ledger.close()
