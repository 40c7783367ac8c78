from contextlib import closing

import pytest

from commands.inbox.inbox import Inbox
from commands.inbox.posts import Arrival
from commands.service import Service
from ledger.campaign import Ledger
from tests.commands.inbox.board import Board

AUTHORS = {"Aliénor": "Valbrune", "xX_Givre_Xx": "Givre", "Doge Orso": "Sélune", "Barbe-Rousse": "Ambrelle"}


class Table:
    """A campaign whose four players are known by their forum names."""

    def __init__(self, ledger, calendar):
        self.ledger, self.calendar, self.service = ledger, calendar, Service(ledger)
        self.inbox = Inbox(self.service)
        for name, actor in AUTHORS.items():
            self.inbox.match("forum", name, name, actor)

    def post(self, key, name, words, **more):
        fields = {
            "written_at": self.calendar.now,
            "link": f"https://forum.example/{key}",
            "is_open_to_guests": True,
        }
        return self.inbox.receive(
            Arrival(key=str(key), kind="forum", account=name, name=name, words=words, **fields | more)
        )

    def doubts(self, post):
        return [doubt.kind for doubt in self.inbox.review(self.inbox.find(post.key)).doubts]

    def rows(self, sql):
        with closing(self.service.tables()) as db:
            return db.execute(sql).fetchall()

    @property
    def verbs(self):
        return [verb for (verb,) in self.rows("SELECT verb FROM entries WHERE n > 1 AND NOT voided")]

    def tick(self, moment):
        self.calendar.at(moment)
        self.service.tick()
        return self.ledger.game().state.turn


@pytest.fixture
def amber(cli, calendar):
    cli("new", cli.folder, "--example", "mer-d-ambre")
    return cli


@pytest.fixture
def table(amber, calendar):
    with closing(Ledger.open(amber.folder)) as ledger:
        yield Table(ledger, calendar)


@pytest.fixture
def board(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with closing(Board()) as board:
        yield board
