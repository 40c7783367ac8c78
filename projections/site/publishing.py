"""The site as files, for any static host."""

import json
import re
import shutil
import sqlite3
import tempfile
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

from ledger.errors import Refusal
from ledger.i18n import _
from projections.database import waypoints
from projections.database.catching_up import connect
from projections.database.public import PUBLIC_FILE
from projections.database.reader import Reader
from projections.site.addresses import Address
from projections.site.atlas import atlas_of
from projections.site.templating import STATIC
from projections.site.visit import EXPORT, Site, Visit

MANIFEST = ".campaign-ledger.json"

# What a system, a syncing tool or a static host leaves in a folder that its owner takes for empty.
_IGNORED = re.compile(
    r"\.DS_Store|\._.*|\.localized|Icon\r|\.Spotlight-V100|\.fseventsd|\.Trash.*|__MACOSX|\.directory"
    r"|(eh)?thumbs\.db|desktop\.ini|\$RECYCLE\.BIN|System Volume Information|lost\+found"
    r"|\.dropbox.*|\.stfolder|@eaDir|\.git(keep|ignore|attributes)?|\.nojekyll|CNAME",
    re.IGNORECASE,
)


def publish(
    public: Path, folder: Path, url: str = "", words_at: Callable[[str], str | None] | None = None
) -> int:
    """Write the site, and return how many pages it has. `url` is where it will be, for the feed.

    Of what is in the folder, only the files that an earlier run wrote are replaced or removed.
    """
    folder = folder.resolve()
    earlier = _written_before(folder)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="campaign-site-") as scratch:
        draft = Path(scratch)
        pages = _write(public, draft, url, words_at)
        files = {path.relative_to(draft).as_posix() for path in draft.rglob("*") if path.is_file()}
        for name in sorted(files):
            _check_ours(folder, name, earlier)
        folder.mkdir(exist_ok=True)
        # First, so that a run which is cut short leaves a folder that the next one accepts.
        _note(folder, files | earlier)
        for name in earlier - files:
            if _is_inside(folder, name):
                (folder / name).unlink(missing_ok=True)
        for name in files:
            (folder / name).parent.mkdir(exist_ok=True, parents=True)
            (folder / name).unlink(missing_ok=True)
            shutil.move(draft / name, folder / name)
        _note(folder, files)
    return pages


def _written_before(folder: Path) -> set[str]:
    if folder.exists() and not folder.is_dir():
        raise Refusal(_("{folder} is a file: name a new or empty folder.", folder=folder))
    if not folder.exists() or all(_IGNORED.fullmatch(path.name) for path in folder.iterdir()):
        return set()
    try:
        return {
            name for name in json.loads((folder / MANIFEST).read_bytes())["files"] if isinstance(name, str)
        }
    except (OSError, ValueError, LookupError, TypeError):
        raise Refusal(
            _("{folder} holds files that “publish” didn't write: name a new or empty folder.", folder=folder)
        ) from None


def _is_inside(folder: Path, name: str) -> bool:
    """Whether the name leads to a place in the folder, through no link."""
    path = folder / name
    return path.resolve() == path and path.is_relative_to(folder) and not path.is_dir()


def _check_ours(folder: Path, name: str, earlier: set[str]) -> None:
    path = folder / name
    if not _is_inside(folder, name) or (name not in earlier and path.exists()):
        raise Refusal(_("“publish” didn't write {file}, and won't replace it: move it away.", file=path))


def _note(folder: Path, files: set[str]) -> None:
    (folder / MANIFEST).write_text(json.dumps({"files": sorted(files)}, indent=0), encoding="utf-8")


def _write(public: Path, draft: Path, url: str, words_at: Callable[[str], str | None] | None) -> int:
    # Everything is drawn from one copy, so that an order taken meanwhile can't make two pages disagree.
    with closing(connect(public)) as source:
        source.execute("VACUUM INTO ?", [str(draft / PUBLIC_FILE)])
    with closing(connect(draft / PUBLIC_FILE)) as copy:
        waypoints.drop(copy)
        copy.execute("PRAGMA page_size = 1024")  # most tables are small, and each takes whole pages
        copy.vacuum()
    shutil.copytree(STATIC, draft / "static", copy_function=shutil.copyfile)
    count = 0
    with closing(sqlite3.connect(draft / PUBLIC_FILE, isolation_level=None)) as connection:
        with (draft / EXPORT).open("wb") as export:
            export.writelines(
                f"{line}\n".encode() for (line,) in connection.execute("SELECT line FROM lines ORDER BY n")
            )
        site = Site(Reader(connection).campaign["rules"])
        site.words_at = words_at or site.words_at
        for name, text in _pages(site, connection, url):
            _save(draft / name, text)
            count += 1
        atlas = Reader(connection, site.kept).once(atlas_of)
        _save(draft / atlas.file, atlas.script())
    return count


def _save(path: Path, text: str) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(text.encode())


def _pages(site: Site, connection: sqlite3.Connection, url: str) -> Iterator[tuple[str, str]]:
    """Every page that has no name, and every page that another links to: so no link is dead."""
    waiting = deque(Address(page.path) for page in site.pages if not page.named)
    seen = set(waiting)
    while waiting:
        address, linked = waiting.popleft(), set[Address]()
        visit = Visit(site, connection, address, linked=linked, origin=url.rstrip("/"))
        with visit.reading():
            text = site.page_at(address).view(visit)
        yield address.file, text
        # In a set order, as the atlas numbers its pieces by it. Neighbouring moments share the most.
        waiting += sorted(linked - seen, key=lambda new: (len(new.url), new.url))
        seen |= linked
