import gc
import json
import os
import random
from datetime import datetime
from unittest.mock import patch

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from commands.main import campaign
from ledger.i18n import speaking
from ledger.i18n.naming import Names, naming
from ledger.intake.clock import tick

pytest.register_assert_rewrite("tests.support")

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=25,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Marks as slow what needs Chromium or PostgreSQL, and every case of a sample but the first."""
    for item in items:
        case = item.callspec.params if hasattr(item, "callspec") else {}
        needs_a_program = {"browser", "postgres"} & {*item.fixturenames} or case.get("store") == "postgresql"
        is_sample = "seed" in case or item.get_closest_marker("long_sample")
        if needs_a_program or (case and is_sample and any(item.callspec.indices.values())):
            item.add_marker("slow")


def pytest_collection_finish():
    gc.freeze()  # or each full collection searches every module and test again


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Under .ci/run, a test that skips has failed."""
    report = yield
    if report.skipped and os.environ.get("CI") == "true":
        report.outcome, report.longrepr = "failed", f"No test may skip in CI: {report.longrepr}"
    return report


@pytest.fixture(autouse=True, scope="module")
def seeded_module(request):
    with patch("ledger.core.act.token_bytes", random.Random(request.node.nodeid).randbytes):
        yield


@pytest.fixture(autouse=True)
def seeded(request, monkeypatch):
    """A test rolls the same dice on every run, and so do its module's fixtures."""
    monkeypatch.setattr("ledger.core.act.token_bytes", random.Random(request.node.nodeid).randbytes)


@pytest.fixture(autouse=True)
def english(monkeypatch):
    """Each test starts in English, whatever the one before chose and whatever the machine speaks."""
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG", "CAMPAIGN_DIR"):
        monkeypatch.delenv(name, raising=False)
    with speaking("en"), naming(Names()):
        yield


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    """Every game that a test plays also checks the projections."""
    from tests.support import Play

    try:
        result = yield
        for play in Play.made:
            play.check_tables()
        return result
    finally:
        Play.made.clear()


class Calendar:
    """The time in UTC, for entries and ticks alike."""

    now = "2027-03-15T10:00:00Z"  # a Monday, 13 days before summer time

    def at(self, moment):
        self.now = f"2027-{moment}:00Z"

    def tick(self, play, moment):
        """The verbs that the clock gave."""
        self.at(moment)
        before = len(play.lines)
        assert tick(play.ledger, datetime.fromisoformat(self.now)).outcome.refusal is None
        return [entry["order"]["verb"] for entry in play.entries[before:]]


@pytest.fixture
def calendar(monkeypatch):
    calendar = Calendar()
    monkeypatch.setattr("ledger.core.entry.now", lambda: calendar.now)
    return calendar


class Cli:
    """The command line, on one campaign folder."""

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *arguments, status=0, stdin=None):
        with speaking("en"):
            result = CliRunner().invoke(
                campaign, ["-C", str(self.folder), *map(str, arguments)], input=stdin, catch_exceptions=False
            )
        assert result.exit_code == status, result.output
        return result

    def json(self, *arguments, status=0):
        return json.loads(self(*arguments, "--json", status=status).stdout)


@pytest.fixture
def cli(tmp_path):
    return Cli(tmp_path / "campaign")


@pytest.fixture
def war(cli):
    """The command line, on a first-war campaign that has just opened."""
    cli("new", cli.folder, "--example", "first-war")
    return cli


@pytest.fixture
def ledgers():
    """Those that are added to it are closed when the test ends."""
    opened = []
    yield opened
    for ledger in opened:
        ledger.close()
