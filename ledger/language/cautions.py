"""Warnings about the lines of a post that were passed over, or taken in doubt."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ledger.i18n import _, listing, ngettext

_MOST_LISTED = 12


class Caution(NamedTuple):
    line: int | None  # the first that it is about
    text: str


@dataclass
class Doubts:
    """Line numbers, by the reason that goes with them."""

    played: dict[str, list[int]] = field(default_factory=dict)
    unplayed: dict[str, list[int]] = field(default_factory=dict)
    signature: list[int] = field(default_factory=list)
    images: list[int] = field(default_factory=list)

    def cautions(self) -> list[Caution]:
        found = [Caution(lines[0], f"{_played(_listed(lines))} {why}") for why, lines in self.played.items()]
        found += [
            Caution(lines[0], f"{_unplayed(_listed(lines))} {why}") for why, lines in self.unplayed.items()
        ]
        if self.signature:
            text = _("{lines}: passed over as a signature.", lines=_named(self.signature))
            found.append(Caution(self.signature[0], text))
        if self.images:
            text = _("{lines}: an image or a link is not read.", lines=_named(self.images))
            found.append(Caution(self.images[0], text))
        return sorted(found)


def _listed(numbers: list[int]) -> list[str]:
    once = [str(number) for number in dict.fromkeys(numbers)]
    return once if len(once) <= _MOST_LISTED else [*once[: _MOST_LISTED - 1], "…", once[-1]]


def _named(numbers: list[int]) -> str:
    lines = _listed(numbers)
    return ngettext("Line {lines}", "Lines {lines}", len(lines), lines=listing(lines))


def _played(lines: list[str]) -> str:
    return ngettext(
        "Line {lines} is taken as an order.",
        "Lines {lines} are taken as orders.",
        len(lines),
        lines=listing(lines),
    )


def _unplayed(lines: list[str]) -> str:
    return ngettext(
        "Line {lines} reads as an order, but is not played.",
        "Lines {lines} read as orders, but are not played.",
        len(lines),
        lines=listing(lines),
    )
