"""What the moments of a published replay have in common, written once for them all."""

import json
from hashlib import sha256

from ledger.core.model import Json
from projections.database.reader import Reader


class Atlas:
    """The pieces of map that a published replay shares, as a script: a page on a disk loads nothing else."""

    def __init__(self, campaign: Json) -> None:
        # A browser must not put the pieces that it kept from an earlier publication into a new page.
        edition = sha256(f"{campaign['head']} {campaign['built_by']}".encode()).hexdigest()[:10]
        self.file = f"atlas-{edition}.js"
        self.stops: list[tuple[int, str]] = []  # each moment's entry and file
        self._numbers: dict[str, int] = {}

    def number(self, piece: str) -> int:
        """Keeps a piece of markup."""
        return self._numbers.setdefault(piece, len(self._numbers))

    def script(self) -> str:
        content = {"stops": self.stops, "pieces": list(self._numbers)}
        return f"window.atlas = {json.dumps(content, separators=(',', ':'))};\n"


def atlas_of(reader: Reader) -> Atlas:
    """For `once`, so that all the pages of one publication fill the same atlas."""
    return Atlas(reader.campaign)
