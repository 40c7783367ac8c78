"""A table that is given whole is written only where it differs."""

from contextlib import closing
from random import Random

import pytest

from projections.database.catching_up import connect
from projections.database.tables import Rows, Table

KEYS = [(), ("cell",), ("number",), ("cell", "number")]


@pytest.fixture(params=KEYS, ids=str)
def rows(request):
    table = Table("land", "", {"cell": str, "number": int, "owner": str}, key=request.param)
    with closing(connect(None)) as db:
        table.create(db)
        yield Rows(db, [table])


def replaced(rows, wanted):
    rows.replace_all("land", wanted)
    rows.write()
    return rows.db.execute("SELECT rowid, cell, number, owner FROM land ORDER BY rowid").fetchall()


def test_one_changed_row_is_one_write(rows):
    land = [(f"A{n}", n, None) for n in range(100)]
    replaced(rows, land)
    before, land[40] = rows.db.conn.total_changes, ("A40", 40, "Avalon")
    assert [row[1:] for row in replaced(rows, land)] == land
    assert rows.db.conn.total_changes == before + 1


def test_it_ends_as_if_it_had_been_empty(rows):
    random = Random(1)
    for _round in range(200):
        numbers = sorted(random.sample(range(6), random.randint(0, 6)))
        land = [(f"A{n}", n, random.choice([None, "Avalon"])) for n in numbers]
        changed = replaced(rows, land)
        assert [row[1:] for row in changed] == land
        assert (replaced(rows, []), replaced(rows, land)) == ([], changed)
