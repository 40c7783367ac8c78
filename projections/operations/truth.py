"""Where each troop truly was, and how strong, once a campaign has ended and its seals are open."""

from bisect import bisect_right
from collections import defaultdict
from operator import attrgetter
from typing import NamedTuple

from ledger.core.engine import blank_game
from ledger.core.entry import read_entry
from ledger.core.history import advance, opening_of
from ledger.rules.operations.forces import Key
from ledger.rules.operations.state import Theatre
from projections.database.reader import Reader
from projections.story import Hindsight


class Moment(NamedTuple):
    """A troop from an entry on. One that has merged into another has no cell."""

    entry: int
    cell: str | None = None
    soldiers: int = 0
    wounded: int = 0


History = dict[Key, list[Moment]]


def true_history(reader: Reader) -> History:
    """Each change of each troop, the oldest first. Nothing while the campaign is under way."""
    if not reader.campaign["ended"]:
        return {}
    kept, head = reader.once(_histories), reader.campaign["head"]
    if head not in kept:
        kept[head] = _replayed([line.encode() for line in reader.column("SELECT line FROM lines ORDER BY n")])
    return kept[head]


def moment_at(moments: list[Moment], entry: int) -> Moment:
    index = bisect_right(moments, entry, key=attrgetter("entry"))
    return moments[index - 1] if index else Moment(entry)


def _histories(reader: Reader) -> dict[str, History]:
    """For `once`. By head, since a campaign that is restored from a backup may end another way."""
    return {}


def _replayed(lines: list[bytes]) -> History:
    hindsight, history = Hindsight(lines), defaultdict[Key, list[Moment]](list)
    game, _setup = blank_game(opening_of(read_entry(lines[0])))
    state = game.state
    assert isinstance(state, Theatre)
    before: dict[Key, tuple[str, int, int]] = {}
    for line in lines:
        entry = read_entry(line)
        advance(game, entry, line, hindsight.opened, voided=entry.n in hindsight.voided)
        now = {key: (troop.cell, troop.soldiers, troop.wounded) for key, troop in state.truth.troops.items()}
        for key in before | now:
            if now.get(key) != before.get(key):
                history[key].append(Moment(entry.n, *now.get(key, ())))
        before = now
    return dict(history)
