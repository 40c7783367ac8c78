"""Telling a map file's format, and reading it."""

import json
from pathlib import Path

from ledger import limits
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.maps.board import Board
from ledger.maps.hexjson import read_hexjson
from ledger.text import read_text


def read_map(path: Path) -> Board:
    text = read_text(path, limits.MAP_BYTES)
    try:
        data = json.loads(text)
        if not isinstance(data, dict) or "hexes" not in data:
            raise Refusal(_("This is not a map in a known format."))
        return read_hexjson(data)
    except json.JSONDecodeError as error:
        raise Refusal(_("This is not valid JSON ({cause}).", cause=error.msg)).at(
            str(path), error.lineno
        ) from None
    except Refusal as refusal:
        raise refusal.at(str(path)) from None
