"""Reading the text files that people bring, in whatever encoding they were saved."""

import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from ledger.errors import Refusal
from ledger.i18n import _

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_UNMARKED = ["utf_16_le", "utf_16_be"]
_LOOKALIKES = ["cp1252", "mac-roman", "cp850"]
_NEAR_TIE = 1.06  # within this ratio of chardet's best score, Windows-1252 wins, being far more common
_LINE_ENDS = ("\r\r\n", "\r\n", "\r", "\x85", "\u2028", "\u2029")
_BINARY_STARTS = (
    b"PK\x03\x04",
    b"%PDF-",
    b"{\\rtf",
    b"\xd0\xcf\x11\xe0",
    b"\x1f\x8b",
    b"\x89PNG",
    b"\xff\xd8\xff",
)


_only_in: ContextVar[tuple[Path, ...]] = ContextVar("only in", default=())


@contextmanager
def reading_only_in(*folders: Path) -> Iterator[None]:
    """For a stranger's setup, which may name any path: there is then no file outside these folders."""
    token = _only_in.set(folders)
    try:
        yield
    finally:
        _only_in.reset(token)


def may_read(path: Path) -> bool:
    place = Path(os.path.normpath(path))  # without a look at the disk, where an upload can make no link
    return not _only_in.get() or any(map(place.is_relative_to, _only_in.get()))


def read_bytes(path: Path, limit: int) -> bytes:
    if not may_read(path):
        raise Refusal(_("There is no such file.")).at(path.name)
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except (FileNotFoundError, ValueError):  # the latter, for a name that the system can't spell
        raise Refusal(_("There is no such file.")).at(str(path)) from None
    except OSError as error:
        raise Refusal(_("This file can't be read ({cause}).", cause=error.strerror)).at(str(path)) from None
    check_size(data, limit, str(path))
    return data


def check_size(data: bytes, limit: int, name: str) -> None:
    if len(data) > limit:
        raise Refusal(_("This file is over the limit of {size} MB.", size=limit // 2**20)).at(name)


def decode(data: bytes) -> str:
    """A file's text, as composed Unicode with plain line ends."""
    if data.startswith(_BINARY_STARTS):
        raise _not_text()
    return tidied(_characters(data))


def tidied(text: str) -> str:
    """Composed Unicode with plain line ends, from what is text already, such as a form's field."""
    text = text.lstrip("\ufeff").rstrip("\x1a")
    if "\0" in text:
        raise _not_text()
    for line_end in _LINE_ENDS:
        text = text.replace(line_end, "\n")
    return composed(text)


def read_text(path: Path, limit: int) -> str:
    return decode_file(read_bytes(path, limit), str(path))


def decode_file(data: bytes, name: str) -> str:
    try:
        return decode(data)
    except Refusal as refusal:
        raise refusal.at(name, refusal.line) from None


def composed(text: str) -> str:
    if text.isascii() or unicodedata.is_normalized("NFC", text):
        return text
    # In short runs, because composing a long pile of accents takes quadratic time.
    return re.sub(r".?[^\0-\x7f]{1,200}", lambda run: unicodedata.normalize("NFC", run[0]), text)


def typed(argument: str) -> str:
    """A command-line argument, whose bytes the locale may not have understood."""
    is_garbled = os.name == "posix" and re.search("[\udc80-\udcff]", argument)
    return _characters(os.fsencode(argument)) if is_garbled else argument


def on_line(refusal: Refusal, line: int | None) -> Refusal:
    """Note a line, for the caller who knows the file's name."""
    refusal.line = line
    return refusal


def _characters(data: bytes) -> str:
    from charset_normalizer import from_bytes

    # Any even number of bytes is Chinese in UTF-16, while a real one has a zero in each space and digit.
    encodings = _ENCODINGS + _UNMARKED if b"\0" in data else _ENCODINGS
    # Posts are full of markup, which the usual threshold takes for noise.
    matches = from_bytes(data, cp_isolation=encodings, threshold=1, preemptive_behaviour=False)
    # It takes invisible characters for noise too, but bytes are not valid UTF-8 by chance.
    match = next((one for one in matches if one.encoding == "utf_8" and b"\0" not in data), matches.best())
    if match is None or (match.encoding == "cp1252" and not _reads_well_as_cp1252(data)):
        raise Refusal(
            _(
                "This file is cut short, or its encoding is not UTF-8, UTF-16 or Windows-1252: "
                "it may be an old Mac or DOS one. Save it again, as UTF-8."
            )
        )
    return str(match)


def _reads_well_as_cp1252(data: bytes) -> bool:
    """Most bytes are valid in it, so only chardet's models of languages can tell."""
    from chardet import detect_all

    # The models know no no-break space, and lines without accents would only dilute the scores.
    lines = [line for line in data.splitlines() if not line.isascii()]
    sample = b"\n".join(lines).replace(b"\xa0", b" ")
    guesses = detect_all(sample, ignore_threshold=True, include_encodings=_LOOKALIKES)
    near = (guess for guess in guesses if guess["confidence"] * _NEAR_TIE >= guesses[0]["confidence"])
    return sample.isascii() or any(guess["encoding"] == "Windows-1252" for guess in near)


def _not_text() -> Refusal:
    return Refusal(_("This is not a plain text file. Save its content as text, in UTF-8."))
