import pytest

from tests.support import Play

GAMES = ["first-war", "the-ford", "the-chapel"]


@pytest.fixture(params=GAMES)
def play(request):
    return Play.example(request.param)


def test_n44_anyone_rolls_the_ledgers_dice_in_every_game(play):
    player, before = play.state.players()[0], play.rows("awaited")
    told = play(f'{player}: roll 2d6+1 for "a hero"', "arbitre : lance un D100", "referee: roll 3d4 - 2")
    first, second, third = play.events("dice.rolled")
    assert (len(first["dice"]), first["total"]) == (2, sum(first["dice"]) + 1)
    assert (second["formula"], third["total"]) == ("1d100", sum(third["dice"]) - 2)
    assert f"{player} rolls 2d6+1 for “a hero”: {first['dice'][0]} + {first['dice'][1]} + 1 =" in told
    assert play.rows("awaited") == before
    play("referee: end campaign")
    assert (play.audit().failed, play.audit().pending) == (0, 0)


@pytest.mark.parametrize("dice", ["101d6", "0d6", "1d1", "1d1001", "999999999d999999999"])
def test_n44_dice_beyond_the_limit_are_refused(dice):
    assert "1 to 100 dice, of 2 to 1000 sides" in Play.example("first-war").refused(f"Bahamut: roll {dice}")


def test_n44_a_void_gives_the_same_dice_and_a_phrase_counts_for_the_next_roll():
    play = Play.example("first-war")
    play("Bahamut: roll 9d100")
    play.ledger.void("again")
    play('Souricette: luck "fresh"', "Bahamut: roll 9d100", "Bahamut: roll 9d100")
    voided, again, later = (entry["rolls"] for entry in play.entries if entry["rolls"])
    assert again == voided
    assert (voided[0]["luck"], later[0]["luck"]) == ("", play.state.dice.luck)


def test_an_alias_names_its_player_in_every_game(play):
    first, second = play.state.players()[:2]
    play(f'referee: alias {first} "Vieux Renard"')
    play('vieux renard : déclare "présent"')
    assert play.entries[-1]["actor"] == first
    for taken in ("VIEUX RENARD", first):
        assert "already taken" in play.refused(f'referee: alias {second} "{taken}"')
    assert "reserved" in play.refused(f'referee: alias {second} "MJ"')
    assert play.audit().failed == 0
