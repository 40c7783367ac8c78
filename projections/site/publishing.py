"""The site as files, for any static host."""

import json
import re
import shutil
import sqlite3
import tempfile
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from io import BytesIO
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from ledger.errors import Refusal
from ledger.i18n import _
from projections.database import waypoints
from projections.database.catching_up import connect
from projections.database.public import PUBLIC_FILE
from projections.database.reader import Reader
from projections.site.addresses import Address, web_address
from projections.site.atlas import atlas_of
from projections.site.page import File
from projections.site.templating import STATIC
from projections.site.visit import EXPORT, Site, Visit

MANIFEST = ".campaign-ledger.json"
_NEXT_MANIFEST = f"{MANIFEST}.new"

# What a system, a syncing tool or a static host leaves in a folder that its owner takes for empty.
_IGNORED = re.compile(
    r"\.DS_Store|\._.*|\.localized|Icon\r|\.Spotlight-V100|\.fseventsd|\.Trash.*|__MACOSX|\.directory"
    r"|(eh)?thumbs\.db|desktop\.ini|\$RECYCLE\.BIN|System Volume Information|lost\+found"
    r"|\.dropbox.*|\.stfolder|@eaDir|\.git(keep|ignore|attributes)?|\.nojekyll|CNAME"
    rf"|{re.escape(_NEXT_MANIFEST)}",
    re.IGNORECASE,
)


_WordsAt = Callable[[str], str | None]


class Published(NamedTuple):
    pages: int
    written: int  # the files that are new or changed


def publish(public: Path, folder: Path, url: str = "", words_at: _WordsAt | None = None) -> Published:
    """Write the site. `url` is where it will be, for the feed and for links' previews.

    Of what is in the folder, only the files that an earlier run wrote are replaced or removed,
    and those that would come out the same are left as they are.
    """
    if url and not web_address(url):
        raise Refusal(_("“{url}” is not an http or https address.", url=url))
    # It may have been copied from a browser that showed the overview.
    url, folder = re.sub(r"/*(/index\.html)?([?#].*)?$", "", url.strip()), folder.resolve()
    earlier = _written_before(folder)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="campaign-site-") as scratch:
        names, changed, draft = set(), list[str](), Path(scratch)
        for name, content in _files(public, draft / PUBLIC_FILE, url, words_at):
            _check_ours(folder, name, earlier)
            names.add(name)
            if not _holds(folder / name, content):
                (draft / str(len(changed))).write_bytes(content)
                changed.append(name)
        folder.mkdir(exist_ok=True)
        # First, so that a run which is cut short leaves a folder that the next one accepts.
        _note(folder, names | earlier)
        _remove(folder, earlier - names)
        for number, name in enumerate(changed):
            (folder / name).parent.mkdir(exist_ok=True, parents=True)
            (folder / name).unlink(missing_ok=True)
            shutil.move(draft / str(number), folder / name)
        _note(folder, names)
    return Published(sum(name.endswith(".html") for name in names), len(changed))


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


def _holds(path: Path, content: bytes) -> bool:
    return path.is_file() and path.read_bytes() == content


def _note(folder: Path, files: set[str]) -> None:
    listed = json.dumps({"files": sorted(files)}, indent=0).encode()
    if not _holds(folder / MANIFEST, listed):
        (folder / _NEXT_MANIFEST).unlink(missing_ok=True)
        (folder / _NEXT_MANIFEST).write_bytes(listed)
        (folder / _NEXT_MANIFEST).replace(folder / MANIFEST)


def _remove(folder: Path, names: set[str]) -> None:
    for path in (folder / name for name in names if _is_inside(folder, name)):
        path.unlink(missing_ok=True)
        with suppress(OSError):  # it goes with its last file
            path.parent.rmdir()


def _files(public: Path, copy: Path, url: str, words_at: _WordsAt | None) -> Iterator[tuple[str, bytes]]:
    # Everything is drawn from one copy, so that an order taken meanwhile can't make two pages disagree.
    with closing(connect(public)) as source:
        source.execute("VACUUM INTO ?", [str(copy)])
    with closing(connect(copy)) as db:
        waypoints.drop(db)
        site = Site(Reader(db.conn).campaign["rules"])
        reader = Visit(site, db.conn, Address(""), linked=set())
        site.words_at = words_at or site.words_at
        for path in STATIC.iterdir():
            yield f"static/{path.name}", path.read_bytes()
        export = "".join(reader.column("SELECT line || char(10) FROM lines ORDER BY n"))
        yield _download(reader, EXPORT, export.encode())
        for name, made in _pages(site, db.conn, url):
            yield name, made.data if isinstance(made, File) else made.encode()
        for name, script in reader.once(atlas_of).scripts():
            yield name, script.encode()
        # Indexes hold no fact, and take a quarter of the download.
        for index in reader.column("SELECT name FROM sqlite_master WHERE type = 'index' AND sql NOTNULL"):
            db.execute(f'DROP INDEX "{index}"')
        # Each table takes whole pages, and most are small. But long rows zip better in large pages.
        db.execute(f"PRAGMA page_size = {65536 if reader.is_abridged else 1024}")
        db.vacuum()
        yield _download(reader, PUBLIC_FILE, copy.read_bytes())


def _download(visit: Visit, name: str, content: bytes) -> tuple[str, bytes]:
    if visit.download(name) == name:
        return name, content
    with ZipFile(packed := BytesIO(), "w") as archive:
        # Undated, so that the same content gives the same bytes.
        (member := ZipInfo(name)).external_attr = 0o644 << 16
        archive.writestr(member, content, ZIP_DEFLATED)
    return visit.download(name), packed.getvalue()


def _pages(site: Site, connection: sqlite3.Connection, url: str) -> Iterator[tuple[str, str | File]]:
    """Every page that has no name, and every page that another links to: so no link is dead."""
    waiting = deque(Address(page.path) for page in site.pages if not page.named)
    seen = set(waiting)
    while waiting:
        address, linked = waiting.popleft(), set[Address]()
        visit = Visit(site, connection, address, linked=linked, origin=url)
        with visit.reading():
            text = site.page_at(address).view(visit)
        yield address.file, text
        # In order, since neighbouring moments share the most work.
        waiting += sorted(linked - seen, key=lambda new: (len(new.url), new.url))
        seen |= linked
