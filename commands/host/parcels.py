"""What a desk's page carries, packed so that another host can open it, with the files that it names."""

import pickle
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterator
from functools import partial
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from typing import Any

from commands.host import OWN_FOLDER
from commands.host.records import Records
from ledger.store.disk import write_whole

_PIECE_BYTES = 3 * 2**20  # the largest upload fits in the pieces that one owner may keep

_Files = dict[tuple[str, ...], list[str]]  # by place in the host's folder: the digests of their pieces


class Parcels:
    """A serializer, for a signer. The files' pieces wait among the host's records for a day."""

    def __init__(self, root: Path, records: Records, owner: str) -> None:
        self._root, self._records, self._owner = root, records, f"files {owner}"

    def dumps(self, value: object) -> bytes:
        pickler = pickle.Pickler(packed := BytesIO())
        pickler.persistent_id = partial(self._packed, {})  # type: ignore[method-assign]
        pickler.dump(value)
        return packed.getvalue()

    def loads(self, packed: bytes) -> Any:
        unpickler = pickle.Unpickler(BytesIO(packed))
        unpickler.persistent_load = self._unpacked  # type: ignore[method-assign]
        return unpickler.load()

    def _packed(self, sent: _Files, value: object) -> object:
        if isinstance(value, str) and len(parts := value.split(str(self._root))) > 1:
            return parts
        if not (isinstance(value, Path) and value.is_relative_to(self._root)):
            return None
        place, files = value.relative_to(self._root).parts, {}
        if place[:2] == (OWN_FOLDER, "uploads") or value.suffix == ".backup":
            for path in filter(Path.is_file, [value, *value.glob("*")]):
                if (its_place := path.relative_to(self._root).parts) not in sent:
                    files[its_place] = sent[its_place] = self._send(path)
        return place, value.is_dir(), files

    def _unpacked(self, packed: Any) -> object:
        if isinstance(packed, list):
            return str(self._root).join(packed)
        place, is_folder, files = packed
        if is_folder:
            self._root.joinpath(*place).mkdir(parents=True, exist_ok=True)
        for its_place, digests in files.items():
            path = self._root.joinpath(*its_place)
            if not (path.is_file() and [sha256(each).hexdigest() for each in _pieces(path)] == digests):
                path.parent.mkdir(parents=True, exist_ok=True)
                write_whole(path, map(self._fetch, digests), replace=True)
        return self._root.joinpath(*place)

    def _send(self, path: Path) -> list[str]:
        digests = []
        for piece in _pieces(path):
            digests.append(sha256(piece).hexdigest())
            self._records.keep_for_a_day(
                self._owner, digests[-1], b64encode(zlib.compress(piece, 1)).decode()
            )
        return digests

    def _fetch(self, digest: str) -> bytes:
        """It raises if the piece is no longer kept, which the signer reports as bad data."""
        return zlib.decompress(b64decode(self._records.kept(self._owner, digest)))


def _pieces(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from iter(partial(file.read, _PIECE_BYTES), b"")
