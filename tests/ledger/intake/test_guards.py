"""A post that comes again, and a proposal that was swapped."""

import pytest

from ledger.errors import Refusal, Repeated
from ledger.intake.message import Terms
from ledger.intake.signatures import Swapped
from tests.ledger.language.test_pastes import sample
from tests.support import Play

SOURCE = "https://forum.example/t/8#p3"
PEACE = "treaty Deal with Souricette for 2 turns: peace"
OTHER = "treaty Deal with Souricette for 9 turns: peace"


@pytest.fixture
def play():
    return Play.example("first-war")


def post(play, text, actor="Bahamut", source=SOURCE, **terms):
    return play.ledger.submit(text, Terms(source=source, **terms), actor=actor)


def treasury(play):
    return play.row("nations", name="Bahamut")["treasury"]


def test_an_edited_post_is_held_shows_the_change_and_can_be_completed(war):
    def submit(name, *options, status=0):
        return war(
            "submit", "-", "--as", "Bahamut", "--source", SOURCE, *options, stdin=sample(name), status=status
        )

    submit("edited-1")
    assert submit("edited-2", status=1).stderr.splitlines()[1:3] == [
        "  - #3 Bahamut: garrison B8 with 2 basic",
        "  + Bahamut: garrison B8 with 3 basic",
    ]
    assert "--correct REASON" in submit("edited-2", "--added", status=1).stderr
    war("void", "--because", "edited")
    submit("edited-2", "--added")
    assert "already taken" in submit("edited-2", "--added").stdout
    assert [row["verb"] for row in war.json("show", "entries")][1:] == ["pay", "garrison", "void", "garrison"]


def test_orders_are_compared_whatever_their_words_or_sequence(play):
    post(play, "pay Souricette 20\npay Condottieri 1")
    before = treasury(play)
    assert post(play, "- paie condottieri 1 UM\n- [b]Je paie Souricette 20[/b]").already == [(2, 3)]
    longer = "pay Souricette 20\npay Condottieri 1\npay Souricette 20"
    with pytest.raises(Repeated, match="have been added"):
        post(play, longer)
    post(play, longer, added=True)
    assert post(play, longer).already
    assert treasury(play) == before - 20


def test_an_address_counts_for_one_turn(play):
    for turn in (1, 2):
        assert post(play, "pay Souricette 1").records and play.state.turn == turn
        play("referee: end turn")


@pytest.mark.parametrize("source", [SOURCE, None])
def test_a_post_that_was_half_voided_gives_its_other_half(play, source):
    post(play, "pay Souricette 1\npay Condottieri 2", source=source)
    play.ledger.void("a slip")
    outcome = post(play, "pay Souricette 1\npay Condottieri 2", source=source)
    assert (outcome.already, len(outcome.records), treasury(play)) == ([(2, 2)], 1, 97)


def test_a_file_that_was_cut_short_and_edited_above_the_cut_starts_no_order_again(play):
    text = 'pay Souricette 10\ndeclare "{}"\nroll 1d6 for "luck"\npay Condottieri {}'
    assert post(play, text.format("Helo", 5000), source=None).refusal
    with pytest.raises(Repeated, match=r"- #3 .*Helo"):
        post(play, text.format("Hello", 5), source=None)
    post(play, text.format("Helo", 5), source=None)
    assert treasury(play) == 85


def test_an_answer_from_a_threads_address_is_asked_about_and_never_skipped():
    ford = Play.example("the-ford")
    ford("Horde: go first", "Horde: move nothing")
    post(ford, "pass", actor="Garde")
    assert post(ford, "pass", actor="Garde").already
    ford("Horde: move nothing")
    with pytest.raises(Repeated, match="meant again"):
        post(ford, "pass", actor="Garde")
    assert post(ford, "pass", actor="Garde", source=None).records


def test_a_file_that_ended_the_turn_is_known_after_the_clock_has_set_a_deadline(play):
    text = "Bahamut: pay Souricette 1\nreferee: end turn"
    play.ledger.submit(text)
    play.ledger.order("referee: deadline 2099-01-01")
    assert play.ledger.submit(text).already == [(2, 3)]


def test_another_author_another_address_a_void_and_again_are_not_held(play):
    post(play, "pay Souricette 1")
    post(play, "pay Bahamut 2", actor="Souricette")
    post(play, "pay Souricette 4", source=SOURCE + "4")
    post(play, "pay Souricette 8", again=True)
    assert treasury(play) == 100 - 1 + 2 - 4 - 8
    play.ledger.void("edited", 2)
    post(play, "pay Souricette 16")
    assert treasury(play) == 84


def test_a_sealed_order_is_recognised_and_not_shown(play):
    post(play, f"propose secret {PEACE}")
    with pytest.raises(Repeated) as held:
        post(play, "pay Souricette 1")
    assert "(sealed order)" in str(held.value)
    assert "Deal" not in str(held.value)
    assert len(post(play, f"propose secret {PEACE}\npay Souricette 1", added=True).records) == 1


def test_a_post_that_was_cut_short_resumes_once(play):
    start = 'roll 1d6 for "luck"\npay Souricette '
    assert post(play, start + "5000").refusal
    assert len(post(play, start + "5").records) == 1
    with pytest.raises(Repeated):
        post(play, start + "6")
    assert treasury(play) == 95


def test_a_swapped_proposal_shows_both_texts_until_anyway(war):
    war("submit", "-", stdin=sample("swapped-1"))
    held = war("submit", "-", "--as", "Souricette", stdin=sample("swapped-2"), status=1).stderr
    assert all(text in held for text in ("pays Souricette 30", "cedes A to Bahamut", "anyway"))
    assert "signs Deal" in war("submit", "-", "--as", "Souricette", stdin="sign Deal anyway").stdout


@pytest.mark.parametrize(
    "story",
    [
        [f"propose {PEACE}", "withdraw Deal", f"propose {OTHER}"],
        [f"propose {PEACE}", "withdraw Deal", f"propose {OTHER}", "withdraw Deal", f"propose {OTHER}"],
        [
            f"propose {PEACE}",
            "withdraw Deal",
            "referee: end turn",
            f"propose {OTHER.replace('Deal', 'deal')}",
        ],
        [f"propose secret {PEACE}", "withdraw Deal", f"propose secret {OTHER}"],
        [f"propose secret {PEACE}", f"propose secret {OTHER}"],
        [f"propose secret {PEACE}", f"propose {OTHER}"],
        [f"propose {PEACE}", "withdraw Deal", f"propose secret {OTHER}"],
    ],
)
def test_every_way_to_swap_a_text_is_held(play, story):
    play(*(line if line.startswith("referee") else f"Bahamut: {line}" for line in story))
    with pytest.raises(Swapped, match=r"(?s)2 turns.*9 turns"):
        play("Souricette: sign Deal")


@pytest.mark.parametrize(
    "story",
    [
        [f"Bahamut: propose {PEACE}", "Bahamut: withdraw Deal", f"Bahamut: propose {PEACE}"],
        [f"Bahamut: propose {PEACE}", "Souricette: decline Deal", f"Bahamut: propose {OTHER}"],
        ["Bahamut: propose secret treaty Deal with Condottieri: peace", f"Bahamut: propose {OTHER}"],
    ],
)
def test_a_text_that_cannot_be_mistaken_is_signed(play, story):
    assert "signs Deal" in play(*story, "Souricette: sign Deal")


def test_a_single_order_is_warned_and_not_held(play):
    play(f"Bahamut: propose {PEACE}", "Bahamut: withdraw Deal", f"Bahamut: propose {OTHER}")
    (warning,) = play.ledger.order("Souricette: sign Deal").warnings
    assert "another text" in warning.text


def test_warnings_reach_the_receipt(war):
    receipt = war("submit", "-", "--as", "Bahamut", "--json", stdin=sample("outside-code"))
    assert '"line": 1' in receipt.stdout
    assert "Warning: Lines 1 and 2 read as orders" in receipt.stderr


@pytest.mark.parametrize(
    ("line", "said", "unsaid"),
    [
        ("Je donne 10 UM à Souricette", "no order “donne”", "Did you mean"),
        ("J’envoie deux unités en B8", "no order “envoie”", "Did you mean"),
        ("Nous allons lever 3 basiques", "no order “lever”", "Did you mean"),
        ("I will send 3 units", "no order “send”", "Did you mean"),
        ("Je vais attaquer 8 avec 6 élites", "here “attaquer”", "“Je”"),
        ("J’ataque 8 avec 6 élites", "Did you mean “attaque”", "“attack”"),
        ("We atack 8 with 6 elite", "Did you mean “attack”", "“attaque”"),
        ("Recrutement de 2 basiques", "Did you mean “recrute”", "“recruit”"),
        ("La princesse fait hisser les voiles.", "is not an order", "“La”"),
        ("Diplomatie :", "is not an order", "nation"),
        ("Je déclare la guerre au Souricette de Nulle-part", "not “de”", "dice"),
        ("Mes ordres : rien", "Mes ordres", "Did you mean"),
    ],
)
def test_prose_is_refused_by_its_real_verb(play, line, said, unsaid):
    with pytest.raises(Refusal) as caught:
        post(play, f"{line}\nHello all")
    message = str(caught.value)
    assert (said in message, unsaid in message, message.count("campaign read")) == (True, False, 1)


def test_a_second_instalment_at_its_own_address_is_asked_about_and_never_skipped(play):
    post(play, "pay Souricette 5")
    with pytest.raises(Repeated, match="meant again"):
        post(play, "pay Souricette 5", source=SOURCE + "4")
    assert post(play, "pay Souricette 5", source=None).already
