"""HexJSON maps."""

from typing import Any, get_args

from ledger.core.model import Json
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.inputs.documents import choice_in, whole
from ledger.inputs.maps.board import Board, Cell, HexLayout, check_cells, label_of
from ledger.inputs.maps.grids import Position, grid_neighbours
from ledger.inputs.maps.grounds import marks_of_properties


def read_hexjson(data: Json) -> Board:
    layout, hexes = choice_in(data, "layout", get_args(HexLayout)), data.get("hexes")
    if not isinstance(hexes, dict):
        raise Refusal(_("“{key}” must be a table of keys and values.", key="hexes"))
    check_cells(hexes, len(hexes))
    positions = {name: _position(name, fields) for name, fields in hexes.items()}
    neighbours = grid_neighbours(layout, positions)
    cells = {
        name: Cell(
            neighbours=neighbours[name],
            label=label_of(fields.get("n"), fields.get("name"), fields.get("nom")),
            at=positions[name],
            **marks_of_properties(fields),
        )
        for name, fields in hexes.items()
    }
    return Board.model_validate({"layout": layout, "cells": cells})


def _position(name: str, fields: Any) -> Position:
    q, r = (fields.get("q"), fields.get("r")) if isinstance(fields, dict) else (None, None)
    q, r = whole(q), whole(r)
    if q is None or r is None:
        raise Refusal(_("The cell {cell} needs whole numbers for q and r.", cell=name))
    return q, r
