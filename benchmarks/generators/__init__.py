"""Seeded campaigns of several shapes. Each module's `write(folder, scale)` plays one.

The ledger rolls its own dice, so no order counts on their outcome.
"""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ledger import Ledger, Terms, read_setup
from ledger.core.model import Json
from projections.database.public import current_tables


@contextmanager
def opened(folder: Path, setup: Json, files: dict[str, str] | None = None) -> Iterator[Ledger]:
    """A new campaign, whose public tables are made once it has been played."""
    folder.mkdir()
    toml = "".join(f"{key} = {_toml(value)}\n" for key, value in setup.items())
    for name, text in {"campaign.toml": toml, **(files or {})}.items():
        (folder / name).write_text(text, encoding="utf-8")
    with closing(Ledger.create(folder, read_setup(folder / "campaign.toml"))) as ledger:
        yield ledger
        current_tables(ledger).close()


def give(ledger: Ledger, *orders: str) -> None:
    if refusal := ledger.submit("\n".join(orders), Terms(again=True)).refusal:
        raise refusal


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_toml(key)} = {_toml(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False)
