"""A hosted campaign's addresses are a referee's, whichever program uses them."""

from contextlib import closing
from pathlib import Path

from commands import outbound
from commands.host import OWN_FOLDER


def restrict_if_hosted(folder: Path) -> None:
    """To what the keeper allows now, also when the keeper's own command has started this process."""
    if (folder.parent / OWN_FOLDER).is_dir():
        from commands.host.records import Records

        with closing(Records(folder.parent)) as records:
            outbound.restrict(records.limits().allowed)
    outbound.guard_sockets()
