"""Reading the text files that people bring, in whatever encoding they were saved."""

import codecs
import os
import re
import unicodedata
from pathlib import Path

from ledger.errors import Refusal
from ledger.i18n import _

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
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


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except FileNotFoundError:
        raise Refusal(_("There is no such file.")).at(str(path)) from None
    except OSError as error:
        raise Refusal(_("This file can't be read ({cause}).", cause=error.strerror)).at(str(path)) from None
    except ValueError:  # a name that the system can't spell
        raise Refusal(_("There is no such file.")).at(str(path)) from None
    check_size(data, limit, str(path))
    return data


def check_size(data: bytes, limit: int, name: str) -> None:
    if len(data) > limit:
        raise Refusal(_("This file is over the limit of {size} MB.", size=limit // 2**20)).at(name)


def decode(data: bytes) -> str:
    """Composed Unicode, with plain line ends."""
    text = _characters(data).lstrip("\ufeff").rstrip("\x1a")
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
    if argument.isascii() or os.name != "posix":
        return argument
    data = os.fsencode(argument)
    try:
        return data.decode()
    except UnicodeDecodeError:
        return argument if argument.isprintable() else data.decode("cp1252", errors="replace")


def on_line(refusal: Refusal, line: int | None) -> Refusal:
    """Note a line, for the caller who knows the file's name."""
    refusal.line = line
    return refusal


def _characters(data: bytes) -> str:
    if data.startswith(_BINARY_STARTS):
        raise _not_text()
    if wide := _wide_encoding(data):
        try:
            return data.decode(wide)
        except UnicodeDecodeError:
            raise Refusal(_("This file is damaged or cut short. Save it again, as UTF-8.")) from None
    try:
        return data.decode()
    except UnicodeDecodeError:
        return _windows_text(data.removeprefix(codecs.BOM_UTF8))


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows by the zero byte beside each Latin letter.
    start = data[:4096]
    even, odd = start[::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) // 4 and min(even, odd) <= len(start) // 20:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _windows_text(data: bytes) -> str:
    if b"\0" in data:
        raise _not_text()
    if re.search(rb"\xc3[\x80-\xbf]|\xe2\x80[\x90-\xaf]", data):
        # UTF-8 with some Windows-1252 pasted in: only the stray bytes are read that way.
        stray = {0xDC00 + byte: bytes([byte]).decode("cp1252", errors="replace") for byte in range(128, 256)}
        return data.decode(errors="surrogateescape").translate(stray)
    # Bytes that Windows-1252 lacks, or the "é" of DOS and of old Macs inside a word.
    if foreign := re.search(rb"[\x81\x8d\x8f\x90\x9d]|(?<=[a-z])[\x82\x8e]|(?<=[A-Z])[\x82\x8e][a-z]", data):
        message = _("This file's encoding is not UTF-8, UTF-16 or Windows-1252. Save it again, as UTF-8.")
        raise on_line(Refusal(message), len(data[: foreign.end()].splitlines()))
    return data.decode("cp1252")


def _not_text() -> Refusal:
    return Refusal(_("This is not a plain text file. Save its content as text, in UTF-8."))
