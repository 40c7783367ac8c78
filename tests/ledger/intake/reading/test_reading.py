import shutil
import weakref
from typing import Annotated

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger.core import trial
from ledger.core.copying import copied
from ledger.core.model import Order
from ledger.core.packing import pack
from ledger.intake.reading.grammar import Grammar
from ledger.intake.reading.reader import read_post
from ledger.intake.reading.tokens import tokenize
from ledger.language.slots import Name
from tests.ledger.intake.reading.cases import SAMPLES, game_after, load
from tests.support import Play

VARN, LYS, HORDE = "Kingdom of Varn", "Free Cities of Lys", "Iron Horde"
ISLES = (SAMPLES / "isles" / "campaign.toml").read_text(encoding="utf-8")
WORDS = sorted({word for case in load("dunes/third.toml") for word in case.post.split()})


def read(post, actor=VARN, before=""):
    return read_post(game_after("isles", before), post, actor)


def texts(reading):
    assert not reading.questions
    return [order.text for order in reading.orders]


def test_each_order_comes_with_its_line_and_its_words_and_the_rest_is_story():
    reading = read("The king wakes.\n\nWe raise two elites, and I send Lys 5 gold.")
    assert [(order.line, order.words) for order in reading.orders] == [
        (3, "We raise two elites"),
        (3, "and I send Lys 5 gold."),
    ]
    assert [(told.line, told.text) for told in reading.story] == [(1, "The king wakes.")]


def test_a_question_gives_its_readings_and_an_answer_takes_its_place():
    attack = f"{VARN}: attack C5 with 4 elite"
    reading = read(
        "I raise 1 elite.\nI enter the battle at C5 with 3 elites.\nI raise 2 basics.", HORDE, attack
    )
    (question,) = reading.questions
    assert question.readings == ["join attack C5 with 3 elite", "join defence C5 with 3 elite"]
    assert texts(reading.answered({1: question.readings[1]})) == [
        "recruit 1 elite",
        question.readings[1],
        "recruit 2 basic",
    ]
    assert texts(reading.answered({1: ""})) == ["recruit 1 elite", "recruit 2 basic"]


def test_anyway_is_never_added_but_is_kept_in_a_written_order():
    peace = f"{VARN}: propose treaty Calm with {LYS}: peace\n{LYS}: sign Calm"
    reading = read("I attack C5 anyway, with 4 elites.", before=peace)
    assert not reading.orders
    assert reading.questions[0].readings == ["attack C5 with 4 elite"]
    assert (
        read("attack C5 with 4 elite anyway", before=peace).text
        == f'"{VARN}": attack C5 with 4 elite anyway\n'
    )


def test_a_secret_offer_is_known_only_to_its_parties():
    secret = f"{VARN}: propose secret alliance Whisper with {LYS}: mutual defence"
    assert texts(read("We accept the offer.", LYS, secret)) == ["sign Whisper"]
    for post in ("We accept the offer.", "We sign Whisper."):
        assert read(post, HORDE, secret) == read(post, HORDE)


def test_an_edit_puts_the_order_in_doubt():
    reading = read("I give Lys 10 gold.\nEDIT: hmm, 15 gold would be fairer.")
    assert not reading.orders
    assert [text.split()[-1] for text in reading.questions[0].readings] == ["15", "10"]


@pytest.mark.parametrize(
    "post",
    [
        "> Is that all?\nI recruit 2 elites.",
        "I recruit 2 elites [s]and 3 basics[/s].",
        "If Lys refuses:\n- attack C5 with 4 elite",
        "Next turn:\n- recruit 4 elite",
        "I recruit 2 elites.\nI recruit 2 elites.",
    ],
)
def test_where_a_line_stands_can_make_it_a_question(post):
    assert read(post).questions


def test_aliases_slips_rolls_and_a_setups_own_actions_are_read():
    play = Play(ISLES + '\n[actions.explore]\nverbs = ["scout", "explorer"]\ntarget = "own"\n')
    play(f'referee: alias "{LYS}" "the Merchants"')
    post = (
        "I pay the merchants 5 gold. We are scouting A5. I hire 2 longbowmans and 1 Speerman. I roll 2d6+1."
    )
    assert texts(read_post(play.ledger.game(), post, VARN)) == [
        f'pay "{LYS}" 5',
        "do explore on A5",
        "recruit 2 Longbowman, 1 Spearman",
        "roll 2d6+1",
    ]


@pytest.mark.parametrize(
    ("post", "order"),
    [
        ("We send 5 UM to Lys to keep them quiet.", f'pay "{LYS}" 5'),
        ("By default, we defend with the neighbouring cells.", "always defend from all"),
        ("The king holds a grand feast.", "do feast"),
    ],
)
def test_a_purpose_a_standing_answer_and_an_action_with_no_target(post, order):
    play = Play(ISLES + '\n[actions.feast]\nverbs = ["hold a feast"]\ncost = 5\n')
    assert texts(read_post(play.ledger.game(), post, VARN)) == [order]


def test_a_garbled_figure_is_asked_about():
    assert [question.text for question in read("I pay Lys 1O 2").questions] == ["I pay Lys 1O 2"]


@pytest.mark.parametrize(
    ("post", "order"),
    [
        ("Si je rencontre l'ennemi, j'attaque.", "always attack"),
        ("Mon plan : attaquer, et repli vers D2 sous 60 %.", "plan attack withdraw below 60% to D2"),
    ],
)
def test_a_choice_for_encounters_is_read_into_a_plan(post, order):
    assert texts(read_post(game_after("ford", "Horde: go first"), post, "Horde")) == [order]


def test_an_order_with_no_words_of_its_own_is_called_up_by_its_patterns():
    class Bless(Order):
        ENGLISH = ("bless {cell}",)
        FRENCH = ("bénit (la) (case) {cell}",)
        cell: Annotated[str, Name("cell", "CELL")]

    for language, word in (("fr", "bénirons"), ("fr", "bénissent"), ("en", "blessed")):
        assert [call.cue.phrase for call in Grammar([Bless], language).calls(tokenize(word), 0)] == [Bless]


def test_the_game_is_left_as_it_was():
    game = game_after("isles")
    read("I attack C5 with 4 elites.")
    before = pack(game.state)
    read("I attack C5 with 4 elites.")
    assert pack(game.state) == before


@given(st.lists(st.sampled_from([*WORDS, "\n", "\n- ", ":", ",", "(", "«"]), max_size=40))
def test_any_jumble_of_words_is_read_without_a_crash_and_alike_twice(words):
    game, post = game_after("dunes"), " ".join(words)
    assert read_post(game, post, "Sultanat d'Azkhar") == read_post(game, post, "Sultanat d'Azkhar")


@pytest.fixture
def isles(cli):
    shutil.copytree(SAMPLES / "isles", cli.folder)
    cli("new")
    return lambda post, *options, **more: cli("read", "-", "--as", VARN, *options, stdin=post, **more)


def test_a_question_stops_the_recording_until_it_is_answered(isles, cli):
    post, head = "I raise 2 elites.\nIf it rains, I pay Lys 5 gold.", cli.json("verify")["head"]
    assert "Question 1, line 2" in isles(post, "--record", status=1).stdout
    assert "no reading" in isles(post, "--answer", "1=c", status=2).stderr
    assert cli.json("verify")["head"] == head
    assert "5 UM" in isles(post, "--record", "--answer", "1=a").stdout


def test_an_edited_post_is_held_and_only_its_new_orders_are_added(isles, cli):
    source = "--record", "--source", "https://forum.example/p1"
    post = "We declare war on Lys and attack C5 with 6 elites."
    isles(post, *source)
    assert "recruit 1 basic" in isles(post + " I also raise one basic.", *source, status=1).stderr
    isles(post + " I also raise one basic.", *source, "--added")
    assert [entry["n"] for entry in cli.json("show", "entries")] == [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("post", "understood"),
    [
        ("I attack C5.", {"verb": "attack", "cell": "C5"}),
        ("We pay Lys a few coins.", {"verb": "pay", "payee": LYS}),
        ("If it rains, I pay Lys 5 gold.", {"verb": "pay", "payee": LYS, "amount": 5}),
        (
            "I offer Lys a contract for 3 turns.",
            {"verb": "propose", "kind": "contract", "others": [LYS], "turns": 3},
        ),
    ],
)
def test_a_question_carries_all_that_was_understood(post, understood):
    assert [question.understood for question in read(post).questions] == [understood]


def test_a_long_post_keeps_only_a_few_copies_of_the_state(monkeypatch):
    copies, alive = [], []

    def counted(state):
        copies.append(weakref.ref(twin := copied(state)))
        alive.append(sum(copy() is not None for copy in copies))
        return twin

    monkeypatch.setattr(trial, "copied", counted)
    reading = read("".join(f"I roll {count}d6.\n" for count in range(1, 41)))
    assert len(texts(reading)) == 40
    assert max(alive) < 10
