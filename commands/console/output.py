"""Printing: UTF-8 text with no control codes, aligned tables, JSON and progress."""

import io
import json
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

import click

from ledger.errors import Refusal
from ledger.i18n import _, column_heading
from ledger.inputs.text import typed

_Item = TypeVar("_Item")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_LONG_WORK = 2_000


def plain(text: str) -> str:
    """The text without control codes, with which a player could drive the referee's terminal."""
    return _CONTROL.sub("\ufffd", text)


def one_line(text: str) -> str:
    """Plain text on one line, so that it can't pass for another line of a receipt or a table."""
    return plain(text.replace("\n", " ").replace("\t", " "))


def say(text: str = "", *, bold: bool = False, struck: bool = False) -> None:
    click.secho(plain(text), bold=bold or None, strikethrough=struck or None)


def print_link(link: str) -> None:
    """On a terminal, as a QR code too."""
    say(f"    {link}")
    if sys.stdout.isatty():
        import segno

        segno.make_qr(link).terminal(compact=True)


def warn(text: str) -> None:
    click.echo(plain(text), err=True)


def print_json(value: object) -> None:
    click.echo(_escaped(json.dumps(value, ensure_ascii=False, indent=2)))


def print_json_with_list(fields: Mapping[str, object], key: str, items: Iterable[object]) -> None:
    """Print an object whose list under `key` may be too long to hold in memory."""
    opening = json.dumps({**fields, key: None}, ensure_ascii=False).removesuffix("null}")
    click.echo(_escaped(opening), nl=False)
    print_json_list(items)
    click.echo("}")


def print_json_list(items: Iterable[object]) -> None:
    for part in json_list(items):
        click.echo(part, nl=False)


def json_list(items: Iterable[object]) -> Iterator[str]:
    """One item a line, without holding them all."""
    opening = "["
    for item in items:
        yield f"{opening}\n  {_escaped(json.dumps(item, ensure_ascii=False))}"
        opening = ","
    yield "[]\n" if opening == "[" else "\n]\n"


def _escaped(dumped: str) -> str:
    return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", dumped)


def print_table(rows: Sequence[Mapping[str, object]], indent: str = "") -> None:
    if not rows:
        say(indent + _("(no rows)"))
        return
    columns = list(rows[0])
    lines = [
        [column_heading(name) for name in columns],
        *([_cell(row[name]) for name in columns] for row in rows),
    ]
    widths = [max(_width(line[index]) for line in lines) for index in range(len(columns))]
    numeric = [any(isinstance(row[name], int) for row in rows) for name in columns]
    for number, line in enumerate(lines):
        pads = [" " * (width - _width(text)) for text, width in zip(line, widths, strict=True)]
        cells = [
            pad + text if right else text + pad for text, pad, right in zip(line, pads, numeric, strict=True)
        ]
        say((indent + "  ".join(cells)).rstrip(), bold=number == 0)


def _cell(value: object) -> str:
    return "" if value is None else one_line(str(value))


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth

    return max(int(wcswidth(text)), 0)


def with_progress(items: Iterable[_Item], total: int, label: str) -> Iterator[_Item]:
    """Show a bar for long work, on a terminal only."""
    if total < _LONG_WORK or not sys.stderr.isatty():
        yield from items
        return
    with click.progressbar(items, total, label, file=sys.stderr, update_min_steps=total // 200) as bar:
        yield from bar


def speak_utf8() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")
    try:
        sys.argv[1:] = [word if os.path.lexists(word) else typed(word) for word in sys.argv[1:]]
    except Refusal:
        sys.exit(_("The accents of this command can't be read. Set the terminal's encoding to UTF-8."))
