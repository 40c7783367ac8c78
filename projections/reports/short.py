"""The short form: a line for each player, with what they did and how their figures moved."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from textwrap import shorten

from ledger.core.model import Json
from ledger.i18n import _, column_heading
from ledger.i18n.naming import shown
from projections.reports.document import Item
from projections.reports.narrative import predicate, subject
from projections.reports.period import Period
from projections.reports.sections import figure

# What every game's short form leaves out: bookkeeping, and what other events already say.
DETAILS = frozenset(
    {
        "dice.committed", "dice.revealed", "luck.added", "secret.sealed", "seal.opened", "turn.started",
        "deadline.set", "clock.set", "player.absent", "alias.added", "standing.marked", "promise.honoured",
        "promise.voided", "promise.untested", "treaty.signed", "alliance.signed", "contract.signed",
        "order.written",
    }
)  # fmt: skip
_QUOTATION = re.compile("«[^»]*»|“[^”]*”")
_LONGEST_QUOTATION = 160


def briefly(period: Period, event: Json, told: str) -> str | None:
    """The short sentence for an event that is the same in every game."""
    kind = event["type"]
    if kind in DETAILS:
        return None
    if kind == "declaration.made":
        text = shorten(event["text"], _LONGEST_QUOTATION, placeholder="…")
        return period.ledger.rules.event(event | {"text": text}).tell()
    return told


def by_player(players: Sequence[str], sentences: Iterable[str], figures: dict[str, str]) -> list[Item]:
    """Sentences with one subject are joined. `figures` are by row, and a player's follow their deeds."""
    deeds: defaultdict[str, list[str]] = defaultdict(list)
    others = []
    longest_first = sorted(players, key=lambda player: -len(subject(player)))
    for sentence, times in Counter(sentences).items():
        again = f" (×{times})" if times > 1 else ""
        for player in longest_first:
            # A second sentence, outside a quotation, would cut the player's line in two.
            if (deed := predicate(sentence, player)) and ". " not in _QUOTATION.sub("", deed):
                deeds[player].append(deed.removesuffix(".") + again)
                break
        else:
            others.append(Item(sentence + again))
    items = []
    for name in dict.fromkeys([*players, *figures]):
        moved = figures.get(name, "")
        if name in deeds:
            done = _("; ").join(deeds[name])
            sentences = [done, moved[:1].upper() + moved[1:]]
            items.append(Item(" ".join(_ended(text) for text in sentences if text), lead=subject(name)))
        elif moved:
            items.append(Item(f"{moved}.", lead=_("{label}:", label=shown(name))))
    return [*items, *others]


def moved(before: list[Json], after: list[Json], columns: Sequence[str]) -> dict[str, str]:
    """For each row of the standings, those of its figures that changed."""
    earlier = {next(iter(row.values())): row for row in before}
    changes = {}
    for row in after:
        name = next(iter(row.values()))
        old = earlier.get(name, row)
        changes[name] = ", ".join(
            f"{column_heading(key).replace('_', ' ')} {figure(old[key], row[key])}"
            for key in columns
            if key in old and old[key] != row[key]
        )
    return changes


def _ended(text: str) -> str:
    return text if text.rstrip("\xa0»”").endswith((".", "!", "?", "…")) else f"{text}."
