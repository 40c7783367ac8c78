"""A report before it has a markup. Every text in it is plain, and is escaped when it is written."""

from collections.abc import Sequence
from typing import NamedTuple


class Item(NamedTuple):
    text: str
    details: Sequence[str] = ()
    link: str | None = None  # the address of the forum post that it comes from
    lead: str = ""  # in bold, before the text. Without one, a text that has details is bold


class Table(NamedTuple):
    """Its first column names each row."""

    headings: Sequence[str]
    rows: Sequence[Sequence[str]]


class HashLine(NamedTuple):
    """A hash or a seed, which readers copy."""

    label: str
    digits: str


Block = str | list[Item] | Table | HashLine


class Section(NamedTuple):
    heading: str
    blocks: Sequence[Block]


class Report(NamedTuple):
    title: str
    sections: Sequence[Section]


def listed(heading: str, items: list[Item], otherwise: str | None = None) -> Section:
    """With no item and nothing to say instead, the section is left out."""
    return Section(heading, [items] if items else [otherwise] if otherwise else [])
