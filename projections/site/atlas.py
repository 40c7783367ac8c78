"""The maps of a published replay, packed turn by turn: the moments of a turn are much alike."""

import json
import zlib
from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterator, Mapping

from ledger.core.model import Json
from projections.database.reader import Reader


def packed(content: object) -> str:
    """As a script that `static/packed.js` reads, since a page on a disk can load nothing else."""
    text = json.dumps(content, separators=(",", ":"), ensure_ascii=False)
    return f'document.currentScript.packed = "{b64encode(zlib.compress(text.encode())).decode()}";\n'


class Atlas:
    def __init__(self) -> None:
        self._turns = defaultdict[str, dict[str, Mapping[str, str]]](dict)

    def keep(self, turn: int, page: str, parts: Mapping[str, str]) -> str:
        """Takes a page's markup, by the id of the element that holds it, and says which file will have it."""
        self._turns[file := f"atlas/{turn}.js"][page] = parts
        return file

    def scripts(self) -> Iterator[tuple[str, str]]:
        for file, pages in self._turns.items():
            names = sorted(pages, key=lambda name: (len(name), name))
            # The versions of one part stand together, where they pack best.
            parts = defaultdict[str, Json](dict)
            for name in names:
                for part, markup in pages[name].items():
                    parts[part].setdefault(markup, []).append(name)
            yield file, packed({part: list(versions.items()) for part, versions in parts.items()})


def atlas_of(_reader: Reader) -> Atlas:
    """For `once`, so that all the pages of one publication fill the same atlas."""
    return Atlas()
