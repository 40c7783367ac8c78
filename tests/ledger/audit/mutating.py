"""Every small forgery of some games, each tried as the newest entry of an export.

`python -m tests.ledger.audit.mutating` prints the figures of docs/reference/audit.md.
"""

import copy
import json
import pickle
import re
from collections import Counter, defaultdict
from random import Random
from typing import NamedTuple

from ledger.audit.auditor import Auditor
from ledger.audit.walk import check_lines, look_ahead
from ledger.core.entry import compact
from ledger.core.history import MALFORMED, openings_in
from ledger.errors import Refusal
from tests.fuzz.playing import repeatable
from tests.ledger.corrections.forging import corrected_game
from tests.ledger.rules.nations.realm import Realm
from tests.ledger.rules.operations.random_play import game_in_play
from tests.support import Play, audit_of, rechained

INTRIGUE = """B: luck "clover"
A: plan losing medium retreat below 30%
B: plan losing basic, militia retreat below 50%
C: plan C8 losing medium
A: propose secret treaty Hush with D: peace
D: sign Hush
A: attack B8 with 3 medium, 4 basic
D: attack C8 with 3 medium, 3 basic
referee: open attacks
B: defend B8
referee: resolve B8
C: defend C8
referee: resolve C8
A: pay C 5
referee: end turn
B: plan losing medium
A: disclose Hush"""


def intrigue():
    army = "reserve = { medium = 4, basic = 6 }"
    held = "garrisons.{} = {{ medium = 2, basic = 3, militia = 2 }}".format
    realm = Realm("[house_rules]\nsealed_attacks = true", A=army, D=army, B=held("B8"), C=held("C8"))
    realm(INTRIGUE)
    return realm


def example(name):
    return lambda: Play.example(name, played=True)


GAMES = {
    "nations": (intrigue, example("first-war"), example("salt-war"), corrected_game),
    "operations": (example("the-ford"), lambda: game_in_play(1, 60)),
    "civil-war": (example("the-chapel"),),
}


class Forgery(NamedTuple):
    kind: str  # of the event that was edited, dropped or inserted
    what: str
    entry: dict


def finished(make):
    with repeatable("mutation"):
        play = make()
        if not play.state.ended:
            play("referee: end campaign")
    return play.lines


def leaves(value, path=()):
    """Each field's path and value, and each list's."""
    if isinstance(value, list):
        yield path, value
    if isinstance(value, dict | list):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(part, (*path, key))
    else:
        yield path, value


def field_of(path):
    return next(key for key in reversed(path) if isinstance(key, str))


def other(value, seen, random):
    """As plausible as can be: a text or a list becomes one that the same field holds elsewhere."""
    if isinstance(value, bool):
        return not value
    if isinstance(value, int):
        return value + random.choice((-1, 1))
    if isinstance(value, str) and re.fullmatch("[0-9a-f]{64}", value):
        return random.randbytes(32).hex()
    if elsewhere := [found for found in seen if type(found) is type(value) and found != value]:
        return random.choice(elsewhere)
    return value + "x" if isinstance(value, str) else value[:-1] if value else ["x"]


def forgeries(entry, events, seen, random):
    own = entry["events"]
    for index, event in enumerate(own):
        if event["type"] == "campaign.opened":
            continue  # the opening's own inputs
        yield Forgery(event["type"], "dropped", entry | {"events": own[:index] + own[index + 1 :]})
        for added in event, random.choice(events):
            yield Forgery(
                added["type"], "inserted", entry | {"events": [*own[: index + 1], added, *own[index + 1 :]]}
            )
        for path, value in leaves(event):
            holder = edited = copy.deepcopy(event)
            for key in path[:-1]:
                holder = holder[key]
            holder[path[-1]] = other(value, seen[field_of(path)], random)
            changed = [*own[:index], edited, *own[index + 1 :]]
            yield Forgery(event["type"], field_of(path), entry | {"events": changed})


def _openings(line):
    try:
        return openings_in(line)
    except (Refusal, *MALFORMED):
        return None


def trials(lines):
    """Each forgery of an entry before the last, and whether the export that ends with it fails."""
    entries, random, seen = list(map(json.loads, lines)), Random(0), defaultdict(list)
    events = [event for entry in entries for event in entry["events"] if event["type"] != "campaign.opened"]
    for path, value in (leaf for event in events for leaf in leaves(event)):
        if value not in seen[field_of(path)]:
            seen[field_of(path)].append(value)
    for n, entry in enumerate(entries[:-1], start=1):
        # The entries before it are audited once, and that audit is carried on with each forgery.
        auditor = Auditor()
        look_ahead(auditor, lines[:n])
        assert not check_lines(auditor, lines[: n - 1], 1).failed
        before = pickle.dumps(auditor)
        assert not check_lines(auditor, [lines[n - 1]], n).failed
        for forgery in forgeries(entry, events, seen, random):
            line = compact(forgery.entry).encode()
            if entry["order"]["verb"] not in ("void", "correct", "reopen") and _openings(line) == openings_in(
                lines[n - 1]
            ):
                yield forgery, bool(check_lines(pickle.loads(before), [line], n).failed)
            else:
                yield forgery, bool(audit_of([*lines[: n - 1], line]).failed)


def fails_at_the_end(lines, forgery):
    entries = list(map(json.loads, lines))
    entries[forgery.entry["n"] - 1] = forgery.entry
    return bool(audit_of(rechained(entries)).failed)


def measure(game):
    """The number of forgeries, those that wait, and those that pass even after the campaign's end."""
    total, waiting, missed = 0, [], []
    for lines in map(finished, GAMES[game]):
        for forgery, is_caught in trials(lines):
            total += 1
            if not is_caught:
                (waiting if fails_at_the_end(lines, forgery) else missed).append(forgery)
    return total, waiting, missed


if __name__ == "__main__":
    for name in GAMES:
        total, waiting, missed = measure(name)
        share = 1 - (len(waiting) + len(missed)) / total
        print(f"{name}: {total} forgeries, {share:.1%} at once, {len(waiting)} later, {len(missed)} never")
        for (kind, what), count in sorted(Counter(forgery[:2] for forgery in waiting + missed).items()):
            print(f"  {count:4} {kind} {what}")
