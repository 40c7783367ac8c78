"""Campaigns stored in format 1, and one in format 2.

They are never regenerated: if one stops opening, the code is wrong.
"""

import json
import shutil
from pathlib import Path

import pytest

FROZEN = Path(__file__).parent / "frozen"
HEADS = {
    "nations": "bc76587d776a1781be6dc18569b5ef1c9fa27948c47dad6e0bf50885fc730113",
    "operations": "da5e46da4dc4f663489176aff986406b6ebfb2a7ab349aacab08df11028a3ac6",
    "civil-war": "4e67d05707df49fbce9fe1d34e57aa73103484972fdbc4d609c775c22c6e44d2",
    "corrected": "a879523fbe46f28c6a9a12c5f07dd274366e1a757aa8f686978ead264ed3ae3c",
}


@pytest.fixture(params=HEADS)
def game(request):
    return request.param


@pytest.fixture(params=["store", "backup"])
def old(request, cli, game):
    """The command line, on a copy of a campaign that stops in mid-turn with secrets still sealed."""
    if request.param == "backup":
        cli("restore", FROZEN / game / "backup", cli.folder)
    else:
        cli.folder.mkdir()
        shutil.copy(FROZEN / game / "ledger.db", cli.folder)
    return cli


def test_its_export_verifies_alone(cli, game):
    audit = cli.json("verify", FROZEN / game / "export.jsonl")
    assert (audit["failed"], audit["head"]) == (0, HEADS[game])
    assert audit["verified"] + audit["other_revision"] > 0


def test_it_opens_with_the_same_bytes_and_tables(old, game):
    assert old("export").stdout_bytes == (FROZEN / game / "export.jsonl").read_bytes()
    # Columns of wording were left out, since wording may improve. Columns may be added.
    for table, expected in json.loads((FROZEN / game / "tables.json").read_bytes()).items():
        columns = expected[0] if expected else ()
        assert [{name: row[name] for name in columns} for row in old.json("show", table)] == expected, table


def test_it_plays_on_and_opens_its_old_secrets(old, game):
    old("submit", FROZEN / game / "next.txt")
    if not old.json("status")["ended"]:
        old("order", "referee: end campaign")
    audit = old.json("verify", "--head", HEADS[game])
    assert (audit["failed"], audit["pending"]) == (0, 0)
