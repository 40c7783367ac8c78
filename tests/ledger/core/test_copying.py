from dataclasses import dataclass

import pytest

from ledger.core.copying import copied
from ledger.core.entry import read_entry
from ledger.core.history import advance
from ledger.core.packing import pack, unpack
from tests.support import Play


@pytest.mark.parametrize("example", ["first-war", "the-salt-road", "market-town", "the-ford", "the-chapel"])
def test_playing_on_a_copy_leaves_the_original_as_it_was(example):
    play = Play.example(example, played=True)
    game = play.ledger.public_game(1)
    for line in play.lines[1:]:
        original, before = game.state, unpack(pack(game.state))
        game.state = copied(original)
        assert game.state == original
        advance(game, read_entry(line), line, {}, voided=False)
        assert original == before


def test_what_is_held_twice_is_copied_once():
    @dataclass
    class Pair:
        one: list
        other: tuple

    shared = [1]
    twin = copied(Pair(shared, (shared,)))
    assert twin.one is twin.other[0] and twin.one is not shared
