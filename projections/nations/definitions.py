"""The setup as it stood at an entry, from the table `definitions`."""

import json
from functools import lru_cache

from ledger.core.model import Json
from ledger.inputs.maps.board import Board
from projections.database.reader import Reader


def defined(reader: Reader, kind: str, entry: int) -> Json:
    versions = reader.connection.execute(
        "SELECT name, data FROM definitions WHERE kind = ? AND entry <= ? ORDER BY id", [kind, entry]
    )
    return {name: json.loads(data) for name, data in dict(versions).items() if data is not None}


def board_at(reader: Reader, entry: int) -> Board:
    revised = reader.value(
        "SELECT data FROM definitions WHERE kind = 'board' AND entry <= ? ORDER BY entry DESC LIMIT 1", entry
    )
    return _revised_board(revised) if revised else reader.once(_opening_board)


def _opening_board(reader: Reader) -> Board:
    return Board.model_validate(reader.setup["board"])


@lru_cache(maxsize=4)
def _revised_board(data: str) -> Board:
    return Board.model_validate_json(data)
