from random import Random

import pytest

from ledger.core.entry import Record
from ledger.core.history import fold
from ledger.errors import Damaged, Refusal
from ledger.language.writer import command_text
from ledger.rules.civil_war.game import RULES
from ledger.rules.civil_war.proposal import propose
from tests.ledger.rules.civil_war.tabletop import SETUP, begun, opened, placed, token
from tests.support import Play


@pytest.mark.parametrize(
    ("on_the_limit", "past_it"),
    [("6 20", "6.1 20"), ("66 20", "65.9 20"), ("20 6", "20 6.1"), ("20 42", "20 41.9")],
)
def test_c1_a_token_is_more_than_6_inches_from_every_edge(on_the_limit, past_it):
    play = opened()
    assert '6" from an edge' in play.refused(f"Rebels: place 1 at {on_the_limit} as Snipers", "C1")
    play(f"Rebels: place 1 at {past_it} as Snipers")


def test_c1_tokens_are_more_than_12_inches_apart():
    play = opened()
    play("Rebels: place 1 at 10 10 as Snipers")
    assert '12" from token 1' in play.refused("Rebels: place 2 at 17.2 19.6 as civilians", "C1")
    play("Rebels: place 2 at 22 10.1 as civilians")


def test_c1_there_are_twice_as_many_tokens_as_units():
    play = opened()
    play(*(f"Rebels: place {n} at {13 * n} 12 as {what}" for n, what in [(1, "Snipers"), (2, "civilians")]))
    assert "4 tokens" in play.refused("Relief: deploy Alpha at 1 1", "C1–C2")
    play("Rebels: place 3 at 39 12 as Militants", "Rebels: place 4 at 52 12 as civilians")
    assert "All 4 tokens" in play.refused("Rebels: place 5 at 12 38 as civilians", "C1")


def test_c1_a_unit_with_two_tokens_or_none_is_refused_in_words_that_betray_nothing():
    play = opened()
    play(
        *(f"Rebels: place {n} at {13 * n} 12 as civilians" for n in (1, 2)),
        "Rebels: place 3 at 39 12 as Snipers",
    )
    refusals = {
        play.refused(f"Rebels: place 4 at 52 12 as {what}", "C1")
        for what in ("Snipers", "civilians", "decoy")
    }
    assert len(refusals) == 1
    assert "Snipers" not in refusals.pop()


def test_c1_each_token_has_its_own_seal_and_all_are_opened_at_the_end():
    play = begun()
    assert len({event["seal"] for event in play.events("secret.sealed")}) == 5
    assert [row["content"] for row in play.rows("tokens")] == [None] * 5
    play("referee: end campaign")
    assert len({event["salt"] for event in play.events("seal.opened")}) == 5
    assert (token(play, 4)["content"], token(play, 4)["revealed"]) == ("Militants", 0)


def test_c1_a_voided_token_can_be_placed_again_as_something_else():
    play = opened()
    play("Rebels: place 1 at 12 12 as Snipers")
    play.ledger.void("a slip")
    play("Rebels: place 1 at 12 12 as Militants", "referee: end campaign")
    assert token(play, 1)["content"] == "Militants"
    assert (play.audit().failed, play.audit().pending) == (0, 0)


def test_c2_the_attacker_deploys_next_and_plays_first():
    play = placed()
    play.refused("Rebels: deploy Snipers at 1 1", "C2")
    assert "off the table" in play.refused("Relief: deploy Alpha at 72.1 1", "C2")
    play("Relief: deploy Alpha at 72 0")
    play.refused("Relief: deploy Alpha at 1 1", "C2")
    play.refused("Relief: move Alpha to 1 1", "C2")
    play("Relief: deploy Bravo at 0 0")
    play.refused("Rebels: end turn", "C2")
    play("Relief: end turn")
    play.refused("Relief: move Alpha to 71 0", "C2")


@pytest.mark.parametrize(("options", "rounds"), [({}, 5), ({"rounds": 2}, 2)])
def test_c2_the_game_ends_with_its_last_round(options, rounds):
    play = begun(**options)
    play(*["referee: end turn"] * (2 * rounds - 1))
    assert (play.state.turn, play.state.ended) == (rounds, False)
    assert "Victory for Rebels, by 5 to 2." in play("Rebels: end turn")
    assert play.state.ended


@pytest.mark.parametrize(
    ("written", "x", "y"),
    [
        ("12.5 30", 12.5, 30),
        ("12,5 30,5", 12.5, 30.5),
        ("12, 30", 12, 30),
        ("12,30", 12, 30),
        ("(12.5, 30)", 12.5, 30),
        ("(12,5 ; 30)", 12.5, 30),
        ("12.50,30.1", 12.5, 30.1),
        ("12x30", 12, 30),
    ],
)
def test_a_position_is_read_as_people_write_it(written, x, y):
    play = opened()
    play(f"Rebels : place le jeton 1 en {written} comme civils")
    assert (token(play, 1)["x"], token(play, 1)["y"]) == (x, y)


@pytest.mark.parametrize(
    ("written", "told"),
    [("12.55 30", "tenth"), ("12,5,30", "Expected"), ("12", "position"), ("-1 9", "off the table")],
)
def test_a_doubtful_position_is_refused(written, told):
    assert told in opened().refused(f"Rebels: place 1 at {written} as Snipers")


@pytest.mark.parametrize(
    ("right", "wrong", "told"),
    [
        ("width = 72", "width = 72.25", "line 7: “table.width” must be in inches"),
        ("width = 72", "width = nan", "must be in inches"),
        ("width = 72", "widht = 72", "Did you mean “width”"),
        ("[table]\nwidth = 72\ndepth = 48", "", "measured = false"),
        ("to = [38, 28]", "to = [38, 49]", "off the table"),
        ("to = [38, 28]", "to = [30, 28]", "no area"),
        ("to = [38, 28]", "to = 38", "a corner"),
        ('"building"', '"bilding"', "Did you mean “building”"),
        ("Snipers =", "alpha =", "already taken"),
        ("Snipers =", "Civils =", "choose another name"),
        ("Snipers =", "3 =", "choose another name"),
        ('"Rebels"', '"MJ"', "reserved"),
        (", range = 36", "", "“defender.units.Snipers.range” is missing"),
        ("models = 5", "models = 0", "at least 1"),
    ],
)
def test_a_faulty_setup_is_refused_with_its_key(right, wrong, told):
    with pytest.raises(Refusal) as caught:
        Play(SETUP.replace(right, wrong))
    assert told in str(caught.value)


def test_the_starter_opens_as_it_is():
    assert Play(RULES.starter()).row("tabletop") == {"width": 72, "depth": 48, "measured": 1, "rounds": 5}


def with_units(count, setup=SETUP):
    return Play(
        setup + "".join(f"U{n} = {{ models = 1, leadership = 5, range = 6 }}\n" for n in range(count - 2))
    )


@pytest.mark.parametrize(("units", "decoys"), [(2, 0), (2, 3), (6, 1), (8, 0), (10, 1)])
def test_c1_a_proposed_deployment_is_legal_even_on_a_crowded_table(units, decoys):
    play = with_units(units)
    play(*map(command_text, propose(play.state, Random(units), decoys)))
    assert len(play.rows("tokens")) == 2 * units + decoys


def test_a_proposal_completes_a_deployment_and_varies():
    play = opened()
    play("Rebels: place 2 at 30 30 as Snipers")
    proposals = [tuple(map(command_text, propose(play.state, Random(seed)))) for seed in range(5)]
    assert len(set(proposals)) == 5
    play(*proposals[0])
    assert [row["token"] for row in play.rows("tokens")] == [1, 2, 3, 4]


@pytest.mark.parametrize(("units", "width", "told"), [(14, 72, "can't hold 28 tokens"), (2, 12, "takes 0")])
def test_c1_the_helper_says_when_the_table_is_too_small(units, width, told):
    setup = SETUP.replace("width = 72", f"width = {width}").replace("[30,", "[3,").replace("[38,", "[8,")
    with pytest.raises(Refusal, match=told):
        propose(with_units(units, setup).state, Random(0))


@pytest.mark.parametrize("language", ["en", "fr"])
def test_the_deployment_command_prints_orders_ready_to_submit(cli, language):
    cli("new", cli.folder, "--example", "the-chapel")
    orders = cli("deployment", "--decoys", 1, "--lang", language).stdout
    assert cli.json("show", "tokens") == []
    cli("submit", "-", stdin=orders)
    assert len(cli.json("show", "tokens")) == 5
    assert "no token left" in cli("deployment", status=1).stderr


def test_the_deployment_command_is_for_this_game_only(war):
    assert "Civil war" in war("deployment", status=1).stderr


def test_an_entry_that_places_a_token_with_a_huge_number_is_damaged():
    first, second, third, *_others = placed().lines
    lines = first, second, third.replace(b'"token":1,', b'"token":%d,' % 10**15)
    with pytest.raises(Damaged, match="Entry 3 "):
        fold(None, [Record(n, line, b"") for n, line in enumerate(lines, 1)], set(), private=False)
