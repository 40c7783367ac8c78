"""Reading the text files that people bring, in whatever encoding they were saved."""

import codecs
import unicodedata
from pathlib import Path

from ledger.errors import Refusal
from ledger.i18n import _


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except FileNotFoundError:
        raise Refusal(_("There is no such file.")).at(str(path)) from None
    except OSError as error:
        raise Refusal(_("This file can't be read ({cause}).", cause=error.strerror)).at(str(path)) from None
    check_size(data, limit, str(path))
    return data


def check_size(data: bytes, limit: int, name: str) -> None:
    if len(data) > limit:
        raise Refusal(_("This file is over the limit of {size} MB.", size=limit // 2**20)).at(name)


def decode(data: bytes) -> str:
    """Composed Unicode, with plain line ends."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", errors="replace")
    else:
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = data.decode("cp1252", errors="replace")
    return unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, limit: int) -> str:
    return decode(read_bytes(path, limit))
