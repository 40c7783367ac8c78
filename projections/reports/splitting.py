"""Cutting a report into posts, each whole in its markup and within a number of characters."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple, TypeVar

from ledger.errors import Refusal
from ledger.i18n import _
from projections.reports.document import Block, Item, Report, Section, Table
from projections.reports.markup import Markup, rows_as_items

_Thing = TypeVar("_Thing")


class _Piece(NamedTuple):
    section: int
    block: Block  # a list holds one item


def split(report: Report, markup: Markup, limit: int) -> list[str]:
    """Posts end between items if they can, then between an item's lines, then between words."""

    def written(pieces: list[_Piece], title: str = "") -> str:
        return markup.write(Report(title, list(_sections(report, pieces))))

    def fits(text: str) -> bool:
        return len(text.encode("utf-16-le", "replace")) // 2 <= limit  # as chat services count

    def fits_alone(section: int, block: Block) -> bool:
        return fits(written([_Piece(section, block)]))

    pieces = [
        _Piece(index, small)
        for index, section in enumerate(report.sections)
        for block in section.blocks
        for small in _small_enough(block, partial(fits_alone, index))
    ]
    count = _most(pieces, lambda taken: fits(written(taken, report.title)))
    parts = [written(pieces[:count], report.title)]
    while pieces := pieces[count:]:
        count = _most(pieces, lambda taken: fits(written(taken))) or 1
        parts.append(written(pieces[:count]))
    if not all(map(fits, parts)):
        raise Refusal(
            _("This report can't be cut into parts of {limit} characters: allow more.", limit=limit)
        )
    return parts


def _sections(report: Report, pieces: list[_Piece]) -> Iterator[Section]:
    """Each post repeats the heading of the section that it carries on."""
    blocks: dict[int, list[Block]] = {}
    for index, block in pieces:
        found = blocks.setdefault(index, [])
        if isinstance(block, list) and found and isinstance(found[-1], list):
            found[-1] = [*found[-1], *block]
        else:
            found.append(block)
    return (Section(report.sections[index].heading, found) for index, found in blocks.items())


def _small_enough(block: Block, fits: Callable[[Block], bool]) -> Iterator[Block]:
    if isinstance(block, Table):
        block = rows_as_items(block)
    if isinstance(block, list):
        for item in block:
            yield from ([part] for part in _item_parts(item, lambda part: fits([part])))
    elif isinstance(block, str):
        yield from _lines(block, fits)
    else:
        yield block


def _item_parts(item: Item, fits: Callable[[Item], bool]) -> Iterator[Item]:
    if fits(item):
        yield item
        return
    part = item._replace(details=())
    if not fits(part):
        *lines, last = _lines(f"{item.lead} {item.text}".strip(), lambda text: fits(Item(text)))
        yield from map(Item, lines)
        part = Item(last, link=item.link) if fits(Item(last, link=item.link)) else Item(last)
    details = [line for detail in item.details for line in _lines(detail, lambda text: fits(_more([text])))]
    count = _most(details, lambda taken: fits(part._replace(details=taken)))
    yield part._replace(details=details[:count])
    while details := details[count:]:
        count = _most(details, lambda taken: fits(_more(taken))) or 1
        yield _more(details[:count])


def _more(details: list[str]) -> Item:
    return Item("", details, lead="…")


def _lines(text: str, fits: Callable[[str], bool]) -> Iterator[str]:
    """The text in pieces that fit. It is cut before it is escaped, so that no cut can undo an escape."""
    while len(text) > 1 and not fits(text):
        end = _most(list(text), lambda letters: fits("".join(letters))) or 1
        end = text.rfind(" ", 0, end) + 1 or end
        yield text[:end]
        text = text[end:]
    yield text


def _most(things: list[_Thing], fits: Callable[[list[_Thing]], bool]) -> int:
    """How many of the first fit. Doubling first keeps a long report from being written out at each try."""
    bound = 1
    while bound < len(things) and fits(things[:bound]):
        bound *= 2
    return bisect_left(range(1, min(bound, len(things)) + 1), True, key=lambda n: not fits(things[:n]))
