"""A running host whose rounds the test makes, and browsers that visit it."""

import re
from concurrent.futures import wait
from contextlib import ExitStack, closing

import httpx
import pytest

from commands.host import KEEPER
from commands.host.app import HostApp
from commands.host.records import Records
from commands.host.rounds import Rounds
from commands.host.state import Host
from commands.web import SERVED_AT
from tests.commands.desk.conftest import Referee
from tests.commands.web.conftest import TLS
from tests.projections.site.conftest import serve_app  # noqa: F401


class Browser(Referee):
    """Its addresses are relative to the page that it is on."""

    def __init__(self, client):
        super().__init__(client, None)

    def sign_in(self, link):
        assert self.client.get(link).text.count("<form") == 1
        self._arrive(self.client.post(link))
        return self

    def status(self, address):
        return self.client.get(self.url.join(address)).status_code

    def get(self, address):
        return self._arrive(self.client.get(self.url.join(address)))

    def form(self, action):
        address, hidden = super().form(action)
        return self.url.join(address), hidden

    def link(self):
        assert 'src="data:image/svg+xml' in self.html
        return re.search(r'id="link"[^>]*>([^<]+)', self.html)[1]


class Club:
    def __init__(self, root, start_server, stack, store=None):
        self.root, self._stack = root, stack
        self.records = stack.enter_context(closing(Records(root, store)))
        self.host = stack.enter_context(closing(Host(root, self.records)))
        self.app = HostApp(self.host)
        self.rounds = stack.enter_context(closing(Rounds(self.host, self.app.tell_pages)))
        self.address = start_server(self.app)
        self.records.links.remember(SERVED_AT, self.address)
        self.host.read_settings()

    def go_round(self):
        """Until nothing is left to do. Returns how many campaigns were attended to at first."""
        counts = []
        while started := self.rounds.go_round():
            counts.append(len([each.result() for each in wait(started).done]))
            assert len(counts) < 6
        return sum(counts[:1])

    def browser(self, **headers):
        client = httpx.Client(follow_redirects=True, trust_env=False, verify=TLS, timeout=60, headers=headers)
        browser = Browser(self._stack.enter_context(client))
        browser.url = httpx.URL(f"{self.address}/")
        return browser

    def keeper(self):
        return self.browser().sign_in(self.records.new_link(KEEPER))

    def referee(self, name="Anne", example=None):
        """At the desk of their example, if they open one."""
        browser = self.browser().sign_in(self.records.new_link(self.records.add_referee(name)))
        if example:
            browser.send("example", example=example)
            self.go_round()
        return browser

    def player(self, referee, name):
        referee.get("players")
        referee.send("players", invite=name)
        return self.browser().sign_in(referee.link())


@pytest.fixture
def open_club(tmp_path, serve_app, monkeypatch):  # noqa: F811
    """Long jobs are done in this process, which is quicker."""
    for module in ("apart", "desks", "state"):
        monkeypatch.setattr(f"commands.host.{module}.apart", lambda job: job())
    with ExitStack() as stack:
        yield lambda name="club", store=None: Club(tmp_path / name, serve_app, stack, store)


@pytest.fixture
def club(open_club):
    return open_club()
