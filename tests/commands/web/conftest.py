"""A running site, and players who visit it."""

import html
import re
import ssl

import httpx
import pytest

from commands.web import limits
from commands.web.app import application
from commands.web.open_pages import OpenPages
from ledger.campaign import Ledger
from tests.commands.web.phone import SCREEN, Phone
from tests.projections.site.conftest import (  # noqa: F401
    browser,
    new_page,
    page,
    serve_app,
)

TLS = ssl.create_default_context()  # unused on loopback, but slow for each client to make


class Visitor:
    """A browser without scripts, which keeps every answer that it gets."""

    def __init__(self, address):
        self.answers = []
        self.client = httpx.Client(base_url=address, follow_redirects=True, trust_env=False, verify=TLS)

    def request(self, method, path, **options):
        answer = self.client.request(method, path, **options)
        self.answers += [*answer.history, answer]
        answer.words = html.unescape(answer.text)
        return answer

    def get(self, path):
        return self.request("GET", path)

    def sign_in(self, link):
        """Opens an invitation, and presses its button."""
        return self.request("POST", link, data=self.form_on(self.get(link)))

    def form(self):
        """The hidden fields of a page that is loaded now."""
        return self.form_on(self.get("/play"))

    @staticmethod
    def form_on(answer):
        return dict(re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)">', answer.text))

    def send(self, action, order, form=None, **options):
        fields = (self.form() if form is None else form) | {"action": action, "order": order}
        return self.request("POST", "/play", data=fields, **options)

    def give(self, order, form=None, **options):
        return self.send("give", order, form, **options)

    def preview(self, order):
        return self.send("preview", order)


class Host:
    """The referee's machine: his command line, and the site that he serves."""

    def __init__(self, cli, start_server):
        self.cli, self._start_server = cli, start_server
        self.ledgers, self.visitors = [], []
        self.open_pages = OpenPages()

    def start(self, *, players=True):
        self.ledgers.append(Ledger.open(self.cli.folder))
        self.open_pages.stop()
        self.open_pages = OpenPages()
        app = application(self.ledgers[-1], players=players, open_pages=self.open_pages)
        self.address = self._start_server(app)
        return self

    def link(self, actor):
        return self.cli.json("invite", actor, "--url", self.address)["link"]

    def visitor(self):
        self.visitors.append(Visitor(self.address))
        return self.visitors[-1]

    def player(self, actor):
        visitor = self.visitor()
        assert visitor.sign_in(self.link(actor)).url == f"{self.address}/play"
        return visitor

    def orders(self, *orders):
        self.cli("submit", "-", "--again", stdin="\n".join(orders))

    @property
    def entries(self):
        return self.ledgers[-1].head()[0]


@pytest.fixture
def host(cli, ledgers, serve_app):  # noqa: F811
    """Its servers stop before their ledgers are closed, which a waiting page still reads."""
    made = Host(cli, serve_app)
    made.ledgers = ledgers
    yield made
    made.open_pages.stop()
    for visitor in made.visitors:
        visitor.client.close()


@pytest.fixture
def site(war, host):
    """A first-war campaign that has just opened, served with --players."""
    return host.start()


@pytest.fixture
def phone(host, new_page, monkeypatch):  # noqa: F811
    """Gives a player's phone, signed in on a host that has started. It may tap faster than anyone."""
    monkeypatch.setattr(limits.RateLimit, "wait", lambda limit, caller: 0)

    def signed_in(actor, *, scripts=True, **options):
        return Phone(new_page(**SCREEN | options, java_script_enabled=scripts), host.link(actor))

    return signed_in
