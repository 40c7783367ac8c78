"""States as bytes, for snapshots and for records that are rarely needed again."""

import io
import os
import pickle
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

_CONTAINERS = {
    ("collections", "Counter"),
    ("collections", "defaultdict"),
    ("builtins", "int"),
    ("builtins", "list"),
}


class _StateUnpickler(pickle.Unpickler):
    """Builds only the ledger's own data classes, since a campaign folder may come from someone else."""

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) in _CONTAINERS:
            return super().find_class(module, name)
        if module.startswith("ledger.") and "." not in name:
            found = super().find_class(module, name)
            if isinstance(found, type) and found.__module__ == module and _holds_data(found):
                return found
        raise pickle.UnpicklingError(f"{module}.{name} has no place in a state")


def _holds_data(cls: type) -> bool:
    marks = ("__dataclass_fields__", "__pydantic_validator__", "_fields", "__members__")
    return cls.__name__ == "Lexicon" or any(hasattr(cls, mark) for mark in marks)


def pack(value: object) -> bytes:
    return pickle.dumps(value, pickle.HIGHEST_PROTOCOL)


def unpack(packed: bytes) -> Any:
    return _StateUnpickler(io.BytesIO(packed)).load()


@cache
def code_stamp(package: Path = Path(__file__).parents[1]) -> str:
    """Changes whenever a package's code or wording does, and with it whatever was derived by it."""
    stamp = sha256()
    for folder, subfolders, files in os.walk(package):
        subfolders[:] = sorted(name for name in subfolders if name != "__pycache__")
        for name in sorted(files):
            status = Path(folder, name).stat()
            stamp.update(f"{name} {status.st_size} {status.st_mtime_ns}".encode())
    return stamp.hexdigest()
