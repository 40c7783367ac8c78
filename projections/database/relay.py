"""What one core has worked out, left in a folder for the other, which would have to work it out again."""

import marshal
from pathlib import Path
from typing import Any


def leave(folder: Path, name: object, value: Any) -> None:
    draft = folder / "draft"
    draft.write_bytes(marshal.dumps(value))
    draft.replace(folder / str(name))


def pick_up(folder: Path, name: object) -> Any:
    """None if it is not there yet. Nobody waits: whoever is ahead does the work himself."""
    path = folder / str(name)
    if not path.exists():
        return None
    value = marshal.loads(path.read_bytes())
    path.unlink()
    return value
