"""Shared projections know a game only by its view, and a ledger only by its public half."""

import re
import subprocess
import sys

import ledger
from ledger.public import PublicLedger
from projections.database.public import current_tables
from projections.reports.reporter import reporter_of
from tests.support import ROOT
from tools import GAMES


def test_nothing_outside_its_two_packages_names_a_game():
    names = "|".join({*GAMES, *(view.folder.name for view in GAMES.values())})
    as_code = re.compile(rf"""["'/.=-]({names})\b|\b({names})[(=]|civil.war""", re.IGNORECASE)
    own = [folder for view in GAMES.values() for folder in (view.folder, view.rules_folder)]
    own.append(ROOT / "commands" / "reader" / "samples")  # setups, which are data as those of `campaigns` are
    shared = [
        path
        for package in ("ledger", "projections", "commands", "tools")
        for path in (ROOT / package).rglob("*")
        if path.suffix in (".py", ".html", ".js", ".css", ".toml") and not any(map(path.is_relative_to, own))
    ]
    assert len(shared) > 50 and list(GAMES) == ["nations", "operations", "civil-war"]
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
