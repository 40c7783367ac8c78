"""What the private store and the public tables both need to know of SQLite's files."""

import re
from pathlib import Path, PurePath


def sqlite_address(path: PurePath, options: str) -> str:
    """For an absolute path. SQLite takes no host, so a network share's goes in the path."""
    return re.sub("^file://(?!/)", "file:////", path.as_uri()) + f"?{options}"


def has_log(path: Path) -> bool:
    """Whether commits may be waiting beside the file, as they do while it is open or after a crash."""
    try:
        return Path(f"{path.resolve()}-wal").stat().st_size > 0
    except OSError:
        return False
