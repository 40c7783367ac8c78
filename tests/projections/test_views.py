"""Shared projections know a game only by its view, and a ledger only by its public half."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import ledger.rules
import projections
from ledger.public import PublicLedger
from ledger.registry import PACKAGES
from projections.database.public import current_tables
from projections.reports.reporter import reporter_of
from tests.support import ROOT

FOURTH = Path(__file__).parent / "fourth_game"


@pytest.fixture
def race(cli, tmp_path, monkeypatch):
    """Two packages and a line of the registry."""
    monkeypatch.setattr(ledger.rules, "__path__", [*ledger.rules.__path__, str(FOURTH / "rules")])
    monkeypatch.setattr(projections, "__path__", [*projections.__path__, str(FOURTH / "projections")])
    monkeypatch.setitem(PACKAGES, "race", "race")
    (tmp_path / "race.toml").write_text('name = "Fable"\nrules = "race"\nrunners = ["Hare", "Tortoise"]')
    cli("new", cli.folder, "--setup", tmp_path / "race.toml")
    for order in ("Hare: run", "Tortoise: court", "Hare: run", "referee: end lap"):
        cli("order", order)
    return cli


def test_a_fourth_game_needs_only_its_two_packages_and_a_registry_line(race, tmp_path):
    dice = [roll["value"] for roll in race.json("show", "rolls")]
    hare = dice[0] + dice[2]
    assert race.json("show", "runners") == [
        {"name": "Hare", "place": hare},
        {"name": "Tortoise", "place": dice[1]},
    ]
    assert "Run as far as a die says." in race("orders").stdout
    assert "Tortoise" in race("status").stdout
    assert f"Hare at {dice[0]}" in race("map", "--svg", "--at", 2).stdout
    assert f"Tortoise runs {dice[1]} paces." in race("report", "--turn", 1).stdout
    audit = race.json("verify")
    assert (audit["failed"], audit["pending"]) == (0, 0) and audit["verified"] > 0

    race("publish", site := tmp_path / "site")
    for page, words in {
        "index.html": f"Hare: {hare}",
        "map.html": "Lap 2",
        "runner/Hare.html": f"Hare has run {hare} paces.",
        "rules.html": "Nobody runs backwards.",
        "promises.html": "no agreements",
        "luck.js": "runner.ran",
    }.items():
        assert words in (site / page).read_text(encoding="utf-8"), page


def test_shared_code_templates_and_scripts_name_no_game():
    names = "|".join({*PACKAGES, *PACKAGES.values()})
    as_code = re.compile(rf"""["'/]({names})["'/]|\b({names})\(""")
    shared = [
        path for path in (ROOT / "projections").rglob("*") if path.suffix in (".py", ".html", ".js", ".css")
    ]
    shared = [path for path in shared if path.relative_to(ROOT).parts[1] not in PACKAGES.values()]
    assert len(shared) > 50
    assert [path.name for path in shared if as_code.search(path.read_text(encoding="utf-8"))] == []


def test_an_order_loads_neither_the_site_nor_the_map(war):
    code = (
        "import sys, atexit, commands.main as cli; atexit.register(lambda: print(*sys.modules)); cli.main()"
    )
    command = [sys.executable, "-c", code, "-C", war.folder, "order", "Bahamut: pass"]
    loaded = subprocess.run(
        command, cwd=ROOT, capture_output=True, encoding="utf-8", check=True
    ).stdout.split()
    assert "projections.nations.projector" in loaded
    assert not {"projections.site", "projections.drawing", "projections.reports", "jinja2"} & set(loaded)


def test_the_public_half_builds_everything_and_offers_no_secret(war):
    war("order", "Bahamut: pass")
    (war.folder / "public.db").unlink()
    whole = ledger.Ledger.open(war.folder)
    half = whole.public
    assert type(half) is PublicLedger
    assert not {"store", "game", "order", "submit", "void"} & set(dir(half))
    assert half.public_game().state.dice.seed is None is not whole.game().state.dice.seed
    db = current_tables(half)
    assert db.execute("SELECT entries FROM campaign").fetchone() == (2,)
    assert type(reporter_of(whole, db).ledger) is PublicLedger
    db.close()
    whole.close()
