"""After a correction, the game is the one in which the right order was given in the first place."""

from itertools import chain, repeat
from unittest.mock import patch

import pytest

from ledger.core.act import Act
from ledger.core.copying import copied
from ledger.core.entry import read_entry
from ledger.core.private import read_private
from ledger.core.replay import command_of
from ledger.core.seals import VOIDED
from ledger.errors import Refusal
from tests.ledger.corrections.random_games import GAMES, counting, played
from tests.support import audit_of


def without_chance(state):
    seals = [(seal.entry, seal.owner, seal.topic) for seal in state.seals.select() if seal.topic != VOIDED]
    return {key: value for key, value in vars(state).items() if key not in ("dice", "_lexicons")} | {
        "seals": seals
    }


def given(ledger, game, entry, n):
    """As any order is given, with the dice that this entry shows."""
    command = command_of(entry, game.rules, read_private(ledger.store.newest(entry.n).private).preimages)
    dice = chain((roll["value"] for roll in entry.rolls), repeat(1, 500))
    game.n = n - 1
    with patch.object(Act, "_seeded_value", lambda *_roll: next(dice)):
        return game.take(command)[1]


def check_against_a_twin(play, outcome):
    ledger, (heading, *redone) = play.ledger, map(read_entry, outcome.lines)
    corrected = heading.events[0]
    twin = ledger.game(corrected["first"] - 1)
    originals = {
        entry.n: entry for entry in map(read_entry, ledger.published(corrected["first"] - 1, heading.n))
    }
    steps = [(entry.repeats or entry.corrects, entry) for entry in redone]
    for n, entry in sorted([*steps, *((n, None) for n in corrected["dropped"])], key=lambda step: step[0]):
        if entry:
            given(ledger, twin, entry, entry.n)
            continue
        state, original = copied(twin.state), originals[n]
        try:
            act = given(ledger, twin, original, heading.n)
        except Refusal:
            pass
        else:
            is_sealed = len(original.order) == 1 and bool(original.events[-1].get("holds_order"))
            assert act.rolls or twin.state.turn != state.turn or act.order_is_sealed != is_sealed, original
        twin.state = state
    assert without_chance(twin.state) == without_chance(play.state)

    for entry in (each for each in redone if each.repeats):
        for stream in {roll["stream"] for roll in entry.rolls}:
            now, then = (
                [r for r in e.rolls if r["stream"] == stream] for e in (entry, originals[entry.repeats])
            )
            assert now[: len(then)] == then[: len(now)]
        if entry.events == originals[entry.repeats].events:
            assert entry.rolls == originals[entry.repeats].rolls
    since_seed = counting(ledger, play.state.turn_began_in)
    if "reopen" not in (entry["order"]["verb"] for entry in play.entries[play.state.turn_began_in :]):
        dice = [(roll["stream"], roll["n"]) for entry in since_seed for roll in entry.rolls]
        assert len(dice) == len(set(dice))
    play.rows("campaign")  # so that the tables are carried on in small steps


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("game", GAMES)
def test_a_corrected_game_is_the_game_with_the_right_order_and_verifies(game, seed):
    checked = []
    play = played(game, seed, 120, lambda *done: checked.append(check_against_a_twin(*done)))
    assert len(checked) >= 3
    lines = play.lines
    for length in range(len(lines), 1, -len(lines) // 5):
        assert audit_of(lines[:length]).problem is None
    if not play.state.ended:
        play("referee: end campaign")
    audit = play.audit()
    assert (audit.problem, audit.pending, audit.verified) == (None, 0, len(play.lines))
    assert play.tables() == play.tables(rebuilt=True)
