"""A game with every kind of correction, and forgeries of it that need no rule to be seen."""

from ledger.core.entry import digest
from tests.fuzz.playing import repeatable
from tests.ledger.rules.nations.realm import Realm
from tests.support import rechained


def corrected_game():
    realm = Realm("[units.basic]\ncost = 5", B="garrisons.B8 = { basic = 3 }")
    realm("A: pay B 50", "A: roll 1d6", 'C: luck "oak"', "A: roll 1d1000", "B: pay C 140")
    realm("B: plan B8 retreat below 40%", "A: attack B8 with 4 basic", "B: defend B8", "D: recruit 4 basic")
    realm.ledger.correct(2, "pay B 5", because="a slip", drop=True)  # entry 11, and 12 to 19
    realm.ledger.correct(13, because="never posted")  # entry 20, and 21 to 26
    realm("referee: resolve B8", "referee: end turn", "C: pay D 1")
    realm.ledger.reopen("a post was missed", drop=True)  # entry 30
    realm("C: roll 1d6", "referee: end turn")
    realm.ledger.correct(26, "recruit 1 basic", because="seen late")  # entry 33
    return realm


def _edit(n, **fields):
    return lambda entries: entries[n - 1].update(fields)


def _without(n, key):
    return lambda entries: entries[n - 1].pop(key)


def _event(n, **fields):
    return lambda entries: entries[n - 1]["events"][0].update(fields)


def _roll(n, /, **fields):
    return lambda entries: entries[n - 1]["rolls"][0].update(fields)


def _other_plan(entries):
    """The sealed order is swapped as it is carried over, and opened as it was swapped."""
    sealed = entries[22]["events"][0]
    old = sealed["seal"]
    for opened in (event for entry in entries for event in entry["events"] if event["type"] == "seal.opened"):
        if opened["seal"] == old:
            opened["content"] = opened["content"].replace("40", "41")
            opened["seal"] = sealed["seal"] = digest(
                bytes.fromhex(opened["salt"]) + opened["content"].encode()
            )
        elif opened.get("carried_by") == old:
            opened["carried_by"] = sealed["seal"]


# Each with the entry that fails: for `verify`, and then in a browser if that is another.
FORGERIES = {
    "another order": (_edit(14, order={"verb": "luck", "phrase": "elm"}), 14),
    "another author": (_edit(19, actor="C"), 19),
    "another source": (_edit(19, source="https://example.org/p"), 19),
    "another time": (_edit(19, given_at="2019-01-01T00:00:00Z"), 19),
    "no time": (_without(19, "given_at"), 19),
    "another original": (_edit(19, repeats=9), 19),
    "a repeat that hides it": (_without(19, "repeats"), 19),
    "a repeat with no correction": (_edit(27, format=2, repeats=9), 27),
    "a correction with no format": (_without(11, "format"), 11),
    "a drop that isn't told": (_event(11, dropped=[]), 16),
    "a replacement that isn't told": (_event(11, replaced_by=[0]), 12),
    "dice that weren't seen": (_event(11, dice_seen=False), 11),
    "the struck roll's die": (_roll(22, stream="free/1/A/1"), 22),
    "a later die of its stream": (_roll(22, n=1), 22),
    "a seal that carries none": (lambda entries: entries[22]["events"][0].pop("carries"), 23),
    "another sealed order": (_other_plan, 23, 28),
    "a reopening of another entry": (_event(30, first=27), 30),
    "a reopening on the old seed": (lambda entries: entries[29]["events"].pop(), 30),
}


def honest_lines():
    with repeatable("corrected"):
        return corrected_game().lines


def forged(entries, name):
    FORGERIES[name][0](entries)
    return rechained(entries)
