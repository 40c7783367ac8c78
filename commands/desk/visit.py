"""One request to the desk, as a page sees it."""

import shutil
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

import segno
from starlette.datastructures import FormData, QueryParams
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from commands.desk.state import Desk
from commands.reader.choice import ModelChoice, choice_of
from commands.service import Service
from commands.web import section
from ledger import limits
from ledger.campaign import Ledger
from ledger.core.engine import Game
from ledger.core.model import Json
from ledger.errors import Refusal
from ledger.i18n import _, language
from ledger.i18n.naming import set_names
from ledger.inputs.text import tidied
from ledger.store.hold import Hold
from projections.site.templating import environment
from projections.view import view_of

HOME = "./"
CARRIED = "r"  # in an address: the key of what a form left for this page

TEMPLATES = environment(Path(__file__).parent / "templates", Path(__file__).parents[1] / "web/templates")
TEMPLATES.globals["limits"] = limits
TEMPLATES.filters["qr_code"] = lambda link: segno.make_qr(link).svg_data_uri(light="white", scale=4)


class Redirect(NamedTuple):
    """Where a form leads. Every form is answered by a redirection, so that no reload sends it again."""

    address: str
    carried: Json
    done: bool = False  # it changed something: the same form, sent again, leads here and does nothing


def go(address: str, **carried: Any) -> Redirect:
    return Redirect(address, carried)


def done(address: str, **carried: Any) -> Redirect:
    return Redirect(address, carried, done=True)


@dataclass
class Visit:
    desk: Desk
    page: str
    request: Request
    csrftoken: str  # for this page's forms
    form: FormData = field(default_factory=FormData)
    back: str = HOME  # the page that the form was on

    @property
    def query(self) -> QueryParams:
        return self.request.query_params

    @property
    def service(self) -> Service:
        assert self.desk.service is not None
        return self.desk.service

    @property
    def ledger(self) -> Ledger:
        return self.service.ledger

    @cached_property
    def game(self) -> Game:
        """As the public knows it."""
        game = self.service.public_game()
        set_names(game.state)
        return game

    @cached_property
    def model(self) -> ModelChoice | None:
        return choice_of(self.ledger)

    @property
    def hold(self) -> Hold | None:
        with suppress(Refusal, OSError):  # the page that tells of a trouble must still open
            return self.desk.service.hold() if self.desk.service else None
        return None

    @property
    def carried(self) -> Json:
        return self.desk.carried.get(self.query.get(CARRIED, ""), {})

    def text(self, name: str) -> str:
        value = self.form.get(name)
        return tidied(value.replace("\0", "")).strip() if isinstance(value, str) else ""

    def number(self, name: str) -> int | None:
        """Of the form, or else of the address. None if it is empty."""
        text = self.text(name) or self.query.get(name, "")
        if text and not (text.isascii() and text.isdigit() and len(text) < 10):
            raise Refusal(_("“{text}” is not a whole number.", text=text[:80]))
        return int(text) if text else None

    def player(self, name: str) -> str:
        state = self.ledger.shared_game(private=False).state
        return state.canonical("player", self.text(name) or self.query.get(name, ""))

    def kept(self, name: str) -> Any:
        """What the form's page was given under this name."""
        value = self.desk.carried.get(self.text(CARRIED), {}).get(name)
        if value is None:
            raise Refusal(_("This page is too old. Nothing was changed: please start again."))
        return value

    def game_has(self, part: str) -> bool:
        return view_of(self.ledger.opened.rules).has(part)

    def game_part(self, part: str) -> Any:
        """An optional module of the game's view, without which there is no such page."""
        if not self.game_has(part):
            raise Refusal(_("The desk has no such page."))
        return view_of(self.ledger.opened.rules).part(part)

    def turn_name(self, turn: int) -> str:
        return _(view_of(self.game.rules_name).turn_name, turn=turn)

    def render(self, template: str, status: int = 200, **values: Any) -> Response:
        shared = dict.fromkeys(("refusal", "notice", "receipt")) | {"typed": {}, "language": language()}
        html = TEMPLATES.get_template(f"desk/{template}.html").render(
            {**shared, **self.carried, **values}, visit=self
        )
        return HTMLResponse(self.desk.shown(html).encode(errors="replace"), status)


@dataclass(frozen=True)
class Page(section.Page):
    """All are side by side, so that links are relative and never spell the secret."""

    most_bytes: int = limits.DESK_FORM_BYTES
    needs_campaign: bool = True
    is_local: bool = False  # it acts on the referee's own computer, so a host has no such page


def download(data: bytes, name: str) -> Response:
    disposition = f"attachment; filename*=utf-8''{quote(name)}"
    return Response(data, media_type="application/octet-stream", headers={"content-disposition": disposition})


def download_once(path: Path, name: str) -> Response:
    """A file that was made for this request, in a scratch folder that goes with it."""
    data = path.read_bytes()
    shutil.rmtree(path.parent)
    return download(data, name)
