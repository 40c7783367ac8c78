"""An order is certain only if every word about it is accounted for."""

import pytest

from tests.ledger.intake.reading.cases import game_after
from tests.ledger.intake.reading.test_reading import HORDE, LYS, VARN, read, read_post, texts

OFFER = f"{LYS}: propose treaty Calm with {VARN}: peace"
ATTACKED = f"{LYS}: attack A5 with 4 elite"
ATTACK, GIFT = "attack C5 with 4 elite", f'pay "{LYS}" 5'
SHADOW = f'alliance Shadow with "{LYS}": mutual defence'


def likeliest(reading):
    assert not reading.orders
    return reading.questions[0].readings[0]


@pytest.mark.parametrize(
    "post",
    [
        "I zorbly attack C5 with 4 elites.",
        "I attack C5 zorbly with 4 elites.",
        "I attack C5 with 4 elites, weather permitting.",
        "Zorbly, I attack C5 with 4 elites.",
        "I attack C5 with 4 elites (a feint).",
        "I attack C5 with 4 elites and the rest of my cavalry.",
        "One more insult and I attack C5 with 4 elites.",
        "J'attaque C5 avec 4 élites, sans la garnison.",
        "I attack C5 with 4 elites. If they have more than 3 units there, call it off.",
        "I attack C5 with 4 elites. It's only for show.",
        "J'attaque C5 avec 4 élites. Mais pas avant la Horde.",
        "Cible : C5\nTroupes : 4 élites\nRemarque : attendre le renfort de la Horde",
        "I attack C5 with 4 elites.\n\nThe bells ring.\n\nPS: hold until the Horde answers.",
        "Only do the following if Lys refuses.\n\nAttack C5 with 4 elites.",
    ],
)
def test_a_word_that_is_not_accounted_for_makes_a_question(post):
    assert likeliest(read(post)) == ATTACK


@pytest.mark.parametrize(
    ("post", "before", "orders"),
    [
        ("At dawn, our brave king proudly attacks C5 with 4 elites. The bells ring.", "", [ATTACK]),
        ("I send Lys 5 gold because the harvest failed.", "", [GIFT]),
        ("Varn t1\n10 gold\nI send Lys 5 gold.", "", [GIFT]),
        ("I give Lys 10 gold.\nEDIT: make that 5 gold, not 10.", "", [GIFT]),
        (
            "Je recrute 5 élites en A5. EDIT : finalement 3",
            "",
            ["recruit 3 elite", "garrison A5 with 3 elite"],
        ),
        ("Always defend with the neighbours", "", ["always defend from all"]),
        ("I defend, with help from the cells around", ATTACKED, ["defend A5 from all"]),
        ("I'm on holiday. If I am attacked, defend with everything.", "", ["always defend from all"]),
        ("If Lys attacks A5, we give it up.", "", [f'always abandon A5 against "{LYS}"']),
        ("En cas d'attaque sur A5, je défends. Que cela reste secret.", "", ["always defend A5 secretly"]),
        (
            "Cancel my standing answer for A5, please.",
            f"{VARN}: always defend A5",
            ["cancel standing answer for A5"],
        ),
        ("On turn 3, pay Lys 5 gold.", "", [f"on turn 3: {GIFT}"]),
        ("I secretly offer Lys an alliance called Shadow", "", [f"propose secret {SHADOW}"]),
        ("I offer Lys an alliance called Shadow. Keep it secret.", "", [f"propose secret {SHADOW}"]),
        (
            "[spoiler=GM only]I offer Lys an alliance called Shadow[/spoiler]",
            "",
            [f"propose secret {SHADOW}"],
        ),
        ("[spoiler=Diplomacy]I offer Lys an alliance called Shadow[/spoiler]", "", [f"propose {SHADOW}"]),
    ],
)
def test_the_small_word_that_carries_the_meaning_is_read(post, before, orders):
    assert texts(read(post, before=before)) == orders


def test_units_may_be_left_out_or_kept_for_last():
    (everything,), (most,) = (
        texts(read(f"Attack C5 with everything{but}")) for but in ("", " except the elites")
    )
    assert everything.replace("6 elite, ", "") == most != everything
    (plan,) = texts(read("Lose the elites last"))
    assert plan.startswith("plan losing basic")
    assert plan.endswith(", elite")


@pytest.mark.parametrize(
    "post",
    [
        "send 5 UM to Lys (secretly!!)",
        "I pay Lys 5 gold. Tell nobody.",
        "||pay Lys 5||",
        "Secret orders:\n- pay Lys 5",
    ],
)
def test_a_public_order_that_is_meant_to_be_secret_is_asked_about(post):
    assert likeliest(reading := read(post)) == GIFT
    assert "can't be secret" in reading.questions[0].why


@pytest.mark.parametrize("form", ["||{}||", "{}. It is no secret."])
def test_a_proposal_that_may_be_secret_has_both_readings(form):
    (question,) = read(form.format("I offer Lys an alliance called Shadow")).questions
    assert question.readings == [f"propose secret {SHADOW}", f"propose {SHADOW}"]


@pytest.mark.parametrize(
    "post",
    [
        "Next turn I will attack C5 with 4 elites.",
        "Au prochain tour, j'attaquerai C5 avec 4 élites.",
        "My orders for turn 2:\n- attack C5 with 4 elite",
        "I am away next turn. Attack C5 with 4 elites.",
    ],
)
def test_an_order_for_later_is_never_given_now(post):
    assert likeliest(read(post)) == f"next turn: {ATTACK}"


@pytest.mark.parametrize(
    ("post", "lender", "borrower", "back"),
    [
        ("I lend Lys 30 UM, to be repaid by turn 9", VARN, LYS, 30),
        ("Je prête 30 UM à Lys, qui me rendra 35 dans 8 tours.", VARN, LYS, 35),
        ("Lys, can you lend me 30 gold? I'll repay 33 by turn 9.", LYS, VARN, 33),
    ],
)
def test_a_loan_is_a_contract(post, lender, borrower, back):
    reading = likeliest(read(post))
    assert reading.startswith("propose contract")
    assert reading.endswith(
        f': "{lender}" pays "{borrower}" 30; "{borrower}" pays "{lender}" {back} by turn 9'
    )


def test_a_period_of_notice_is_no_term():
    assert "turns" not in likeliest(read('We offer Lys a truce called "Hedge" with 3 turns notice.'))


def test_arrears_are_paid_for_an_agreement_that_has_ended():
    lease = f"{LYS}: propose contract Pikes with {VARN} for 1 turn: {VARN} pays {LYS} 6 per turn"
    before = f"{lease}\n{VARN}: sign Pikes\nreferee: end turn\nreferee: end turn"
    assert texts(read("We pay Lys the 6 UM of arrears for Pikes.", before=before)) == [
        f'pay "{LYS}" 6 for Pikes'
    ]


@pytest.mark.parametrize(
    ("post", "before", "order"),
    [
        ("Sounds good to me, Lys.", OFFER, "sign Calm"),
        ("We leave A5.", ATTACKED, "abandon A5"),
        ("To arms!", ATTACKED, "defend A5"),
        ("recuit 2 elites", "", "recruit 2 elite"),
        ("Recrutez 2 élites.", "", "recruit 2 elite"),
    ],
)
def test_a_hint_is_neither_guessed_nor_missed(post, before, order):
    assert likeliest(read(post, before=before)) == order


def test_each_part_of_a_list_with_no_verb_is_a_question():
    questions = read("2 elites and 5 gold for Lys").questions
    assert [question.readings[0] for question in questions] == ["recruit 2 elite", GIFT]


@pytest.mark.parametrize(
    "post",
    [
        "Exams are coming. I'm leaving the game for a week, see you on Monday.",
        "Les cloches de Gull's Rest sonnèrent toute la nuit.",
        "I agree, the map is hard to read.",
        "The minister resigns in disgrace.",
    ],
)
def test_story_and_chat_stay_quiet(post):
    reading = read(post, before=OFFER)
    assert (reading.orders, reading.questions, reading.for_referee) == ([], [], [])


@pytest.mark.parametrize(
    ("post", "kind", "readings"),
    [
        ("hey GM, can galleys attack a fort?", "question", []),
        ("Comment on fait pour placer 3 élites en B5", "question", []),
        (
            "My new job leaves me no evenings, so I am dropping out of the campaign.",
            "departure",
            [["resign"]],
        ),
        ("Je ne pourrai plus jouer, désolé.", "departure", [["resign"]]),
        ("Je suis nouveau, reste-t-il une place ?", "newcomer", []),
    ],
)
def test_words_for_the_referee_are_marked_and_are_no_story(post, kind, readings):
    reading = read(post, HORDE)
    assert [(note.kind, note.text) for note in reading.for_referee] == [(kind, post)]
    assert [question.readings for question in reading.questions] == readings
    assert not reading.story + reading.orders


def test_another_game_is_as_humble():
    game = game_after("ford", "Horde: go first")
    assert (
        likeliest(read_post(game, "Les Loups filent en C1 en évitant la ville.", "Horde"))
        == "move Loups to C1"
    )
    assert texts(read_post(game, "The Loups secretly move to C1.", "Horde")) == ["move Loups to C1"]


CALM = f'treaty Calm with "{LYS}" for 3 turns: peace'


@pytest.mark.parametrize(
    "post",
    [
        "Le secret d'un bon règne, c'est la patience. Je propose à Lys le traité « Calm » : paix 3 tours.",
        "Sous le manteau, sans qu'on le sache, je propose à Lys le traité « Calm » : paix 3 tours.",
        "Ceci reste dans ta boîte, MJ. Je propose à Lys le traité « Calm » : paix 3 tours.",
        "I quietly offer Lys a treaty called Calm: peace for 3 turns.",
    ],
)
def test_a_hint_makes_a_proposal_neither_secret_nor_public(post):
    reading = read(post)
    assert not reading.orders
    assert {f"propose secret {CALM}", f"propose {CALM}"} <= set(reading.questions[0].readings)


def test_peace_between_us_is_no_secret():
    post = "Je propose à Lys le traité « Calm » : la paix entre nous pendant 3 tours."
    assert texts(read(post)) == [f"propose {CALM}"]


@pytest.mark.parametrize(
    ("post", "before", "meant"),
    [
        ("Si on m'attaque, considère que je défends avec les cases voisines.", "", "always defend from all"),
        ("Standing order until I say otherwise: anybody attacks me, abandon the cell.", "", "always abandon"),
        ("Avant que j'oublie comme la dernière fois : les 5 UM pour Lys.", "", GIFT),
        ("Same as last turn really, another 2 elites please.", "", "recruit 2 elite"),
        ("MJ, tu me notes 2 élites en plus.", "", "recruit 2 elite"),
        ("The sergeant signs up half a dozen elites.", "", "recruit 6 elite"),
        (
            "Elites die first, then basics. Scram under 35%.",
            "",
            "plan losing elite, basic retreat below 35%",
        ),
        ("I put to Lys the Calm treaty: peace for 3 turns, forsooth.", "", f"propose {CALM}"),
        ("Can't afford more so I guess it's two elites again.", "", "recruit 2 elite"),
        ("Zorbly, I defend.", ATTACKED, "defend A5 from all"),
    ],
)
def test_the_stuff_of_an_order_is_asked_about_and_the_order_is_offered(post, before, meant):
    assert any(meant in question.readings for question in read(post, before=before).questions)


def test_a_sum_with_no_figure_is_asked_about():
    assert read("I'll bung Lys a bit of cash for their trouble.").questions


def test_a_condition_reaches_its_order_past_words_that_look_like_a_pass():
    assert likeliest(read("I attack C5 with 4 elites. If it rains, I pass.")) == ATTACK


@pytest.mark.parametrize(
    "post",
    [
        "Au loin, une élite soupira, et les colombes s'envolèrent.",
        "lol imagine if i just disbanded 3 elites and gave Lys 200",
        "franchement à ta place je recrute 4 élites",
        "Je passe chez mes parents ce week-end.",
    ],
)
def test_story_and_chat_ask_nothing(post):
    reading = read(post)
    assert not reading.orders and not reading.questions


@pytest.mark.parametrize(
    "post",
    [
        "@Lys here's the offer:\n- you get 2 of my elites on lease\n- you pay me 15 a turn",
        "Count us in on Lys's attack at C5, 4 elites and 2 basics.",
        "I'd also like to dig a canal to the sea, what would that run me?",
        "same as last time but with 2 more",
        "Allez, je file un peu de sous à Lys pour qu'ils restent sages.",
        "Thanks Lys, here's 20 UM for your trouble.",
        "Don't forget my 10 UM to Lys.",
        "Might as well buy 2 elites.",
        "Our engineers start digging a canal.",
        "I recruit 2 elites. I poison their wells.",
    ],
)
def test_words_with_no_sign_of_story_are_asked_about(post):
    assert read(post).questions


@pytest.mark.parametrize(
    "post",
    [
        "Sorry for the delay, busy week at the office.",
        "The rain fell on the hills all night.",
        "I love this campaign.",
        "Last turn I recruited 3 elites.",
        "Lys recruits 3 elites.",
        "Merci à Lys pour les 40 UM !",
    ],
)
def test_a_sign_of_story_keeps_words_quiet(post):
    reading = read(post)
    assert not reading.orders and not reading.questions


def test_units_that_back_up_an_attack_are_part_of_it():
    (order,) = texts(read("I attack C5 with 4 elites, backed up by 2 basics."))
    assert order == "attack C5 with 4 elite, 2 basic"
