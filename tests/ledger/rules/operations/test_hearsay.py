"""The audit of a game whose troops are still sealed."""

import pytest

from tests.ledger.rules.operations.field import battle
from tests.ledger.rules.operations.random_play import game_in_play
from tests.support import audit_of, rechained


@pytest.mark.parametrize("seed", range(4))
def test_an_honest_game_passes_before_its_seals_open(seed):
    field = game_in_play(seed, 120)
    audit = field.audit()
    assert (audit.problem, audit.pending > 0, bool(field.events("soldiers.fell"))) == (None, True, True)


def last(entry, kind):
    return [event for event in entry["events"] if event["type"] == kind][-1]


def nobody_died(entry):
    fell, seen = last(entry, "soldiers.fell"), last(entry, "troop.sighted")["troop"]
    seen.update(soldiers=seen["soldiers"] + fell["dead"], dead=0)
    fell["dead"] = 0


FORGERIES = {
    "the dead are spared": nobody_died,
    "only the sighting spares them": lambda entry: last(entry, "troop.sighted")["troop"].update(dead=0),
    "another die": lambda entry: last(entry, "round.fought")["tests"]["Red"].update(die=11),
    "a better score": lambda entry: last(entry, "round.fought")["tests"]["Red"]["score"].update(base=60),
    "no losses at all": lambda entry: entry.update(events=entry["events"][:1]),
}


@pytest.mark.parametrize("forgery", FORGERIES)
def test_a_battle_is_decided_again_from_what_was_seen(forgery):
    field = battle()
    field.round("10 60")
    entries = field.entries
    assert audit_of(field.lines).waiting[-1].seals == (("Red", 4),)
    FORGERIES[forgery](entries[-1])
    assert audit_of(rechained(entries)).first_bad == len(entries)


def test_a_hidden_move_cannot_raise_more_soldiers_than_the_side_has():
    entries = battle().entries[:4]
    seen = next(e["troop"] for e in entries[-1]["events"] if e["type"] == "troop.sighted")
    seen.update(soldiers=seen["soldiers"] + 1000, units=seen["units"] + 40)
    assert audit_of(rechained(entries)).first_bad == 4
