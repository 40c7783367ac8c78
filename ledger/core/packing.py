"""States as bytes, for snapshots and for records that are rarely needed again."""

import copyreg
import io
import os
import pickle
from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from itertools import chain
from pathlib import Path
from typing import Any

from ledger.registry import installed_games

_CONTAINERS = {
    ("collections", "Counter"),
    ("collections", "defaultdict"),
    ("builtins", "int"),
    ("builtins", "list"),
}


class Shelf(dict[str, bytes]):
    """Packed records, which pile up as a campaign goes on and seldom change."""


class _StateUnpickler(pickle.Unpickler):
    """Builds only the ledger's and the games' data classes, since a folder may come from someone else."""

    def __init__(self, packed: bytes, shelves: Iterable[Shelf] | None) -> None:
        super().__init__(io.BytesIO(packed))
        self._next_shelf = Shelf if shelves is None else iter(shelves).__next__

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == (__name__, Shelf.__name__):
            return self._next_shelf
        if (module, name) in _CONTAINERS:
            return super().find_class(module, name)
        if f"{module}.".startswith(_state_packages()) and "." not in name:
            found = super().find_class(module, name)
            if isinstance(found, type) and found.__module__ == module and _holds_data(found):
                return found
        raise pickle.UnpicklingError(f"{module}.{name} has no place in a state")


@cache
def _state_packages() -> tuple[str, ...]:
    return "ledger.", *(f"{game.rules_package}." for game in installed_games().values())


def _holds_data(cls: type) -> bool:
    marks = ("__dataclass_fields__", "__pydantic_validator__", "_fields", "__members__")
    return cls.__name__ == "Lexicon" or any(hasattr(cls, mark) for mark in marks)


def pack(value: object) -> bytes:
    return pickle.dumps(value, pickle.HIGHEST_PROTOCOL)


def pack_without_shelves(value: object) -> tuple[bytes, list[Shelf]]:
    """`unpack` must be given the shelves back."""
    shelves: list[Shelf] = []

    def set_aside(shelf: Shelf) -> tuple[type[Shelf], tuple[()]]:
        shelves.append(shelf)
        return Shelf, ()

    pickler = pickle.Pickler(packed := io.BytesIO(), pickle.HIGHEST_PROTOCOL)
    pickler.dispatch_table = copyreg.dispatch_table | {Shelf: set_aside}
    pickler.dump(value)
    return packed.getvalue(), shelves


def unpack(packed: bytes, shelves: Iterable[Shelf] | None = None) -> Any:
    return _StateUnpickler(packed, shelves).load()


@cache
def code_stamp(package: Path = Path(__file__).parents[1]) -> str:
    """Changes with the code or wording of a package or of any game, and so does what was derived by them."""
    stamp = sha256()
    games = (folder for game in installed_games().values() for folder in (game.rules_folder, game.folder))
    roots = [package, *(folder for folder in games if not folder.is_relative_to(package))]
    for folder, subfolders, files in chain.from_iterable(map(os.walk, roots)):
        subfolders[:] = sorted(name for name in subfolders if name != "__pycache__")
        for name in sorted(files):
            status = os.stat(f"{folder}/{name}")  # noqa: PTH116 - a Path each doubles the cost
            stamp.update(f"{name} {status.st_size} {status.st_mtime_ns}".encode())
    return stamp.hexdigest()
