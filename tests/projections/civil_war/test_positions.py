from contextlib import closing

import pytest

from projections.civil_war import projector
from projections.database.catching_up import tables_at
from tests.support import Play


@pytest.mark.parametrize("example", ["the-chapel", "market-town"])
def test_the_pieces_that_an_event_names_are_all_that_it_changes(monkeypatch, example):
    play = Play.example(example, played=True)
    named, every_piece = positions(play), projector._pieces
    monkeypatch.setattr(projector, "_pieces", lambda state, after=None: every_piece(state))
    assert named == positions(play) and len(named) > 10


def positions(play):
    with closing(tables_at(play.ledger, play.ledger.head()[0])) as db:
        return db.execute("SELECT * FROM positions ORDER BY rowid").fetchall()
