"""A turn's news as a paper has it: what matters first, each fact once, then a line for each player."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from enum import Enum
from typing import NamedTuple

from ledger.i18n import N_, _, listing, ngettext
from ledger.i18n.naming import shown
from projections.reports.document import Item, Section, listed
from projections.reports.narrative import predicate, subject
from projections.reports.places import with_grammar


class Rubric(Enum):
    """In their order, each with its heading."""

    FRONT = ""
    WAR = N_("From the front")
    BREACHES = N_("Promises broken")
    LAND = N_("Territory")
    DIPLOMACY = N_("Diplomacy")
    WORLD = N_("The world")
    VOICES = N_("Proclamations")
    REFEREE = N_("From the referee")
    PLAYERS = N_("Where everyone stands")


class Fact(NamedTuple):
    rubric: Rubric
    text: str
    # Facts about one thing share a paragraph. Among the players' lines, it is a player's name.
    about: object = None
    link: str | None = None


_MOST_FROM_REFEREE = 8  # sentences for one ruling: a revision may change thousands of cells
_QUOTATION = re.compile("«[^»]*»|“[^”]*”")


def rubrics(facts: Iterable[Fact], figures: Mapping[str, str]) -> Iterator[Section]:
    """`figures` are by player, and end their lines."""
    paragraphs: dict[Rubric, defaultdict[object, list[Fact]]] = {each: defaultdict(list) for each in Rubric}
    for fact in facts:
        paragraphs[fact.rubric][fact.about or fact.text].append(fact._replace(text=with_grammar(fact.text)))
    if not any(paragraphs.values()):
        yield Section("", [_("Nothing to report.")])
    for rubric, found in paragraphs.items():
        lines = [
            _line(player, found.pop(player, []), figures[player])
            for player in figures
            if rubric is Rubric.PLAYERS
        ]
        items = [Item(_paragraph(each), link=each[0].link) for each in found.values()]
        if rubric is Rubric.FRONT:
            yield Section("", [item.text for item in items])
        else:
            yield listed(_(rubric.value), [*lines, *items])


def _paragraph(facts: list[Fact]) -> str:
    sentences = list(dict.fromkeys(fact.text for fact in facts))
    if facts[0].rubric is Rubric.REFEREE and (more := len(sentences) - _MOST_FROM_REFEREE) > 1:
        rest = ngettext("{count} more is in the full account.", "{count} more are in the full account.", more)
        sentences[_MOST_FROM_REFEREE:] = [rest]
    return " ".join([*map(_ended, sentences[:-1]), sentences[-1]])


def _line(player: str, facts: list[Fact], figures: str) -> Item:
    """The sentences that begin with the player's name become one."""
    deeds, others = [], []
    for sentence, times in Counter(fact.text for fact in facts).items():
        again = f" (×{times})" if times > 1 else ""
        # A second sentence, outside a quotation, would cut that one in two.
        if (deed := predicate(sentence, player)) and ". " not in _QUOTATION.sub("", deed):
            deeds.append(deed.removesuffix(".") + again)
        else:
            others.append(sentence + again)
    if not deeds:
        return Item(
            " ".join(map(_ended, filter(None, [figures, *others]))), lead=_("{label}:", label=shown(player))
        )
    is_plain = not any(re.search("[,:;]| (and|et) ", deed) for deed in deeds)
    done = listing(deeds) if is_plain else _("; ").join(deeds)
    sentences = [done, *others, figures[:1].upper() + figures[1:]]
    return Item(" ".join(map(_ended, filter(None, sentences))), lead=subject(player))


def _ended(text: str) -> str:
    return text if text.rstrip("\xa0»”").endswith((".", "!", "?", "…")) else f"{text}."
