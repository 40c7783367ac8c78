import pytest

from commands.desk.pasting import author_of

SOURCE = "https://forum.example/t/7#p3"


def treasury(cli, nation):
    return next(row["treasury"] for row in cli.json("status")["standings"] if row["name"] == nation)


def test_each_order_stands_beside_its_words_and_can_be_corrected(war, desk):
    page = desk.paste(
        "The Emperor smiles.\nI give Souricette 5 UM.\nI declare war on Condottieri.", "Bahamut"
    )
    assert "I give Souricette 5 UM. pay Souricette 5" in page
    assert "Taken for story: The Emperor smiles." in page
    assert desk.entries == 1
    page = desk.record(order__0="pay Souricette 7", order__1="", order__2="pay Condottieri 1")
    assert "2 entries are recorded" in page
    assert treasury(war, "Bahamut") == 92


@pytest.mark.parametrize(
    ("answer", "left"),
    [
        ({"answer__0": "0"}, 94),
        ({"answer__0": "story"}, 99),
        ({"answer__0": "own", "order__0": "pay Souricette 2"}, 97),
    ],
)
def test_nothing_is_recorded_until_each_question_is_answered(war, desk, answer, left):
    desk.paste("If she surrenders, I pay Souricette 5 UM.\nI pay Condottieri 1 UM.", "Bahamut")
    assert "Answer this question" in desk.record()
    assert desk.entries == 1
    desk.record(**answer)
    assert treasury(war, "Bahamut") == left


def test_a_refusal_marks_its_order_and_keeps_the_corrections(desk):
    desk.paste("I pay Souricette 5 UM.\nI pay Condottieri 1 UM.", "Bahamut")
    desk.record(order__0="pay Souricette 6", order__1="pay Condottieri 5000")
    before, after = desk.html.split("faulty")
    assert "pay Souricette 6" in before and "pay Condottieri 5000" in after
    assert desk.entries == 1


def test_a_correction_cannot_give_anothers_order(desk):
    desk.paste("I pay Souricette 5 UM.", "Bahamut")
    desk.record(order__0="referee: end turn")
    assert "faulty" in desk.html
    assert desk.entries == 1


def test_a_form_that_is_sent_twice_is_taken_once(desk):
    desk.paste("I pay Souricette 5 UM.", "Bahamut")
    form = desk.form("post")
    pages = [desk.record("again", form=form, order__0="pay Souricette 5", order__1="") for _twice in range(2)]
    assert pages[0] == pages[1]
    assert desk.entries == 2


def test_a_post_that_comes_back_is_held_though_it_now_reads_otherwise(war, desk, open_desk):
    post = "I attack 8 with 6 elite.\nI pay Condottieri 1 UM."
    desk.paste(post, "Bahamut")
    desk.record()
    desk = open_desk()
    assert "already recorded, from entry 2" in desk.paste(post, "Bahamut")
    desk.record(answer__0="story")
    assert desk.entries == 3
    desk.record("again", answer__0="story")
    assert treasury(war, "Bahamut") == 98


def test_a_voided_post_is_taken_again(war, desk):
    desk.paste("I pay Souricette 5 UM.", "Bahamut")
    desk.record()
    war("void", "--because", "too early")
    assert "already recorded" not in desk.paste("I pay Souricette 5 UM.", "Bahamut")
    desk.record()
    assert treasury(war, "Bahamut") == 95


def test_of_an_edited_post_only_what_is_new_is_taken(war, desk):
    desk.paste("I pay Souricette 5 UM.", "Bahamut", source=SOURCE)
    desk.record()
    desk.paste("I pay Souricette 5 UM.\nI pay Condottieri 1 UM.", "Bahamut", source=SOURCE)
    assert "New in it pay Condottieri 1" in desk.record()
    desk.record("added")
    assert treasury(war, "Bahamut") == 94
    assert war.json("log")[-1]["source"] == SOURCE


def test_a_post_that_changed_since_its_reading_is_read_again(desk):
    desk.paste("I pay Souricette 5 UM.", "Bahamut")
    desk.post["author"] = "Condottieri"
    assert "read again" in desk.record()
    assert desk.entries == 1


def test_breaking_a_promise_is_a_reading_to_choose(war, desk):
    war("order", "Bahamut: propose treaty Calm with Souricette for 3 turns: peace")
    war("order", "Souricette: sign Calm")
    assert "attack 8 with 6 elite anyway" in desk.paste("I attack 8 with 6 elite.", "Bahamut")
    assert "BREAKS" in desk.record(answer__0="0")


@pytest.mark.parametrize(
    ("post", "author", "more", "words"),
    [
        ("", "Bahamut", {}, "Paste a post first"),
        ("I pass", "", {}, "Pick the post's author"),
        ("I pass", "Nobody", {}, "Nobody"),
        ("I pass", "Bahamut", {"source": "javascript:x"}, "starts with http"),
        ("a\n" * 2000, "Bahamut", {}, "at most 1000 lines"),
    ],
    ids=["empty", "no author", "stranger", "source", "long"],
)
def test_what_cannot_be_read_is_kept_with_the_reason(desk, post, author, more, words):
    assert words in desk.paste(post, author, **more)
    assert f">{post.strip()}</textarea>" in desk.html


@pytest.mark.parametrize(
    ("post", "author"),
    [
        ("[b]Turn 3 — Bahamut[/b]\nI pass", "Bahamut"),
        ("\n**souricette**\nI pass", "Souricette"),
        ('[quote="Bahamut"]Bahamut[/quote]\nI pass', ""),
        ("Bahamut, you will regret this.", ""),
        ("Bahamut - Souricette", ""),
    ],
)
def test_only_a_heading_names_the_author(desk, post, author):
    assert author_of(post, desk.office.service.public_game().state) == author
