"""The page on which the referee changes or adds an order of a draft."""

from typing import Any

from starlette.responses import Response

from commands.desk.pages.maps import desk_map
from commands.desk.visit import Visit
from commands.draft_editing import Editor
from commands.drafts import Draft
from ledger.options.seat import Seat


def show_editor(visit: Visit, draft: Draft, name: str, seat: Seat[Any], *, action: str) -> Response:
    """Its form goes to the page `action`, which gives it to `edit_draft`."""
    chart = desk_map(visit, seat) if seat.state.entry == visit.game.state.entry else None  # not of the past
    return visit.render("editor", editor=Editor(draft, seat), chart=chart, draft_name=name, action=action)
