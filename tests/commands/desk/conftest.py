"""A running desk, and a referee at it."""

import html
import re
from contextlib import ExitStack, closing

import httpx
import pytest

from commands.desk.app import application
from commands.desk.guard import Guard
from commands.desk.state import DeskState
from tests.commands.web.conftest import TLS
from tests.projections.site.conftest import browser, new_page, page, serve_app  # noqa: F401


class Referee:
    """His browser, without scripts. It sends the hidden fields of the form that it is told to send."""

    def __init__(self, client, state):
        self.client, self.state = client, state

    def get(self, address):
        return self._arrive(self.client.get(address))

    def form(self, action):
        forms = re.findall(r'<form[^>]* action="([^"]*)"(.*?)</form>', self.html, re.DOTALL)
        address, body = next(form for form in forms if form[0].partition("?")[0] == action)
        hidden = re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)">', body)
        return html.unescape(address), {name: html.unescape(value) for name, value in hidden}

    def send(self, action, files=None, form=None, **fields):
        address, hidden = form or self.form(action)
        named = {name.rstrip("_").replace("__", "-"): value for name, value in fields.items()}
        answer = self.client.post(address, data=hidden | named, files=files)
        assert [step.status_code for step in answer.history][:1] == [303], answer.text
        return self._arrive(answer)

    def paste(self, post, author, **more):
        self.get("./")
        self.post = {"post": post, "author": author, **more}
        return self.send("post", **self.post)

    def record(self, how="once", form=None, **changes):
        """The post that was pasted last, with the orders that are shown."""
        shown = re.findall(r'<textarea name="order-(\d+)"[^>]*>(.*?)</textarea>', self.html, re.DOTALL)
        orders = {f"order__{n}": html.unescape(text) for n, text in shown}
        return self.send("post", form=form, record=how, **self.post, **orders | changes)

    def rule(self, verb, **fields):
        self.get(f"ruling?verb={verb}")
        return self.fill(**fields)

    def held(self):
        """What the open ruling's fields hold, by name. A choice is given by its label."""
        found = dict(re.findall(r'<input [^>]*id="f\.(\w+)"[^>]* value="([^"]*)"', self.html))
        found |= re.findall(r'<textarea id="f\.(\w+)"[^>]*>(.*?)</textarea>', self.html, re.DOTALL)
        found |= {name: label for name, _key, label, is_chosen in self._choices() if is_chosen}
        return {name: html.unescape(text) for name, text in found.items()}

    def fill(self, action="ruling", /, **fields):
        keys = {(name, html.unescape(label)): key for name, key, label, _is_chosen in self._choices()}
        sent = {f"f.{name}": keys.get((name, text), text) for name, text in (self.held() | fields).items()}
        return self.send(action, ok=re.search(r'name="ok" value="([^"]*)"', self.html)[1], **sent)

    def _choices(self):
        radio = r'type="radio" name="f\.(\w+)" value="(\w+)"( checked)?.*?class="label">([^<]*)'
        for name, key, is_chosen, label in re.findall(radio, self.html, re.DOTALL):
            yield name, key, label, is_chosen
        for name, menu in re.findall(r'<select id="f\.(\w+)"(.*?)</select>', self.html, re.DOTALL):
            for key, is_chosen, label in re.findall(r'value="(\w+)"( selected)?>([^<]*)', menu):
                yield name, key, label, is_chosen

    def order(self, text):
        self.get("rulings")
        self.send("order", order=text)
        return self.send("confirm")

    @property
    def entries(self):
        return self.state.service.ledger.head()[0]

    def _arrive(self, answer):
        """Returns the words on the page."""
        assert answer.status_code < 500
        self.html, self.url = answer.text, answer.url
        main = self.html.partition("<main")[2].partition("</main>")[0]
        return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", main)).split())


@pytest.fixture
def open_desk(cli, serve_app):  # noqa: F811
    with ExitStack() as stack:

        def start(folder=cli.folder):
            state = stack.enter_context(closing(DeskState(folder)))
            app = Guard(application(state))
            link = f"{serve_app(app)}/{app.secret}/"
            client = httpx.Client(
                base_url=link, follow_redirects=True, trust_env=False, verify=TLS, timeout=60
            )
            referee = Referee(stack.enter_context(client), state)
            referee.get("./")
            return referee

        yield start


@pytest.fixture
def desk(war, open_desk):
    """On a first-war campaign that has just opened."""
    return open_desk()
