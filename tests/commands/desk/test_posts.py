import re

import pytest

from commands.desk.pages.posts import heading_of
from ledger.errors import Unavailable
from ledger.store.drafts import Drafts

SOURCE = "https://forum.example/t/7#p3"


def treasury(cli, nation):
    return next(row["treasury"] for row in cli.json("status")["standings"] if row["name"] == nation)


def test_each_order_stands_beside_its_words_and_can_be_corrected(war, desk):
    page = desk.paste(
        "The Emperor smiles.\nI give Souricette 5 UM.\nI declare war on Condottieri.", "Bahamut"
    )
    assert "I give Souricette 5 UM. Pay Souricette 5 UM." in page
    assert "Taken for story: The Emperor smiles." in page
    assert desk.entries == 1
    page = desk.record(order__0="pay Souricette 7", order__1="", order__2="pay Condottieri 1")
    assert "as entries 2 to 3" in page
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
    assert "It is recorded, as entry 2" in pages[0] and "already been sent: it is entry 2" in pages[1]
    assert desk.entries == 2


def test_a_post_that_comes_back_is_held_though_it_now_reads_otherwise(war, desk, open_desk):
    post = "I attack 8 with 6 elite.\nI pay Condottieri 1 UM."
    desk.paste(post, "Bahamut")
    desk.record()
    desk = open_desk()
    assert "already been sent, from entry 2 on" in desk.paste(post, "Bahamut")
    desk.record()
    assert desk.entries == 3
    desk.paste(post, "Bahamut")
    desk.record("again", order__0="")
    assert treasury(war, "Bahamut") == 98


def test_a_voided_post_is_taken_again(war, desk):
    desk.paste("I pay Souricette 5 UM.", "Bahamut")
    desk.record()
    war("void", "--because", "too early")
    assert "already been sent" not in desk.paste("I pay Souricette 5 UM.", "Bahamut")
    desk.record()
    assert treasury(war, "Bahamut") == 95


def test_of_an_edited_post_only_what_is_new_is_taken(war, desk):
    desk.paste("I pay Souricette 5 UM.", "Bahamut", source=SOURCE)
    desk.record()
    desk.paste("I pay Souricette 5 UM.\nI pay Condottieri 1 UM.", "Bahamut", source=SOURCE)
    assert "New in it Bahamut: pay Condottieri 1" in desk.record()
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
    assert heading_of(post, desk.state.service.public_game().state) == author


def test_a_correction_may_be_in_plain_words(war, desk):
    desk.paste("I pay Souricette 5 UM.", "Bahamut")
    page = desk.record(order__0="I give 7 UM to Souricette.", order__1="I declare war on Condottieri.")
    assert (
        "I pay Souricette 5 UM. Pay Souricette 7 UM." in page and "Declare war on Condottieri. Change" in page
    )
    assert desk.entries == 1
    assert "as entries 2 to 3" in desk.record()
    assert treasury(war, "Bahamut") == 93


def test_a_correction_that_cannot_be_read_sends_nobody_to_a_terminal(desk):
    desk.paste("I pay Souricette 5 UM.", "Bahamut")
    assert "campaign read" not in desk.record(order__0="The weather is fine.")
    assert "faulty" in desk.html


def test_what_the_rules_refuse_is_no_choice_unless_an_earlier_answer_may_allow_it(desk):
    desk.paste("I pay Souricette 5000 UM.\nI pay Condottieri 5000 UM.", "Bahamut")
    assert 'name="answer-0" value="0"' not in desk.html
    assert 'name="answer-1" value="0"' in desk.html


def test_a_post_does_not_slip_into_the_next_turn_unawares(war, desk):
    desk.paste("I pay Souricette 5 UM.", "Bahamut")
    war("order", "referee: end turn")
    page = desk.record(order__0="pay Souricette 6")
    assert "This would count in turn 2" in page and "Last report: Turn 1" in page
    assert desk.entries == 2
    (renewed,) = re.findall('name="renewed" value="([^"]+)"', desk.html)
    assert "It is recorded, as entry 3" in desk.record(renewed=renewed)
    assert "Bahamut pays Souricette 6 UM" in war("log").stdout


def test_an_older_tab_is_held_after_the_turn_ends_and_a_new_paste_is_warned_of(war, desk):
    desk.paste("I pay Souricette 5 UM.", "Bahamut")
    older_tab = str(desk.url)
    desk.record()
    war("order", "referee: end turn")
    assert "already been sent: it is entry 2" in desk.get(older_tab)
    assert "already been sent: it is entry 2" in desk.record()
    assert "recorded before, as entry 2" in desk.paste("I pay Souricette 5 UM.", "Bahamut")
    assert "It is recorded, as entry" in desk.record()


def test_a_side_may_pass_again_when_its_turn_comes_back(open_desk):
    desk = open_desk()
    desk.send("example", example="the-ford")
    for side, post in [("Horde", "go first"), ("Horde", "move Loups to C1"), ("Garde", "I pass.")]:
        desk.paste(post, side)
        desk.record()
    assert "already been sent" in desk.paste("I pass.", "Garde")
    for side, post in [("Horde", "move Loups to D1"), ("Garde", "I pass.")]:
        desk.paste(post, side)
        assert "It is recorded, as entry" in desk.record()


def test_a_post_with_a_sentence_added_and_no_address_gives_only_that(war, desk):
    post = "I garrison B8 with 2 basic. I send 10 gold to Souricette."
    desk.paste(post, "Bahamut")
    desk.record()
    before = treasury(war, "Bahamut")
    assert "are they meant again?" in desk.paste(f"{post} I pay Condottieri 1 UM.", "Bahamut")
    assert 'value="once"' not in desk.html
    desk.record()
    desk.record("added")
    assert treasury(war, "Bahamut") == before - 1


@pytest.mark.parametrize(
    ("edited", "source"),
    [
        ("I pay Souricette 6 UM. I garrison B8 with 1 basic.", SOURCE),
        ("I pay Souricette 6 UM. I garrison B8 with 1 basic.", ""),
        ("I garrison B8 with 1 basic.", SOURCE),
    ],
)
def test_an_edit_that_changes_or_removes_an_order_is_never_added_on_top(desk, edited, source):
    desk.paste("I pay Souricette 5 UM. I garrison B8 with 1 basic.", "Bahamut", source=source)
    desk.record()
    assert "changed or no longer in it #2 Bahamut: pay Souricette 5" in desk.paste(
        edited, "Bahamut", source=source
    )
    assert 'value="once"' not in desk.html and 'value="added"' not in desk.html
    for how in ("once", "added"):
        assert "Only the referee can change or remove" in desk.record(how)
    assert desk.entries == 3


@pytest.mark.parametrize(
    "change", [{"source": SOURCE}, {"post": "I garrison B8 with 4 basic. The bells ring."}]
)
def test_corrections_outlast_a_new_reading(desk, change):
    desk.paste("I garrison B8 with 4 basic.", "Bahamut")
    desk.post |= change
    desk.send("post", **desk.post, order__0="garrison B8 with 1 basic", order__1="")
    assert "#2 Bahamut: garrison B8 with 1 basic" in desk.record()


def test_a_heading_outweighs_the_author_who_was_picked_before(desk):
    page = desk.paste("Turn 1 — Souricette\nI pay Condottieri 1 UM.", "Bahamut")
    assert "Record the orders of Souricette" in page and "headed by the name of Souricette" in page
    assert "Record the orders of Bahamut" in desk.send("post", **desk.post)


def test_a_page_left_open_across_the_turn_records_nothing_unawares(war, desk):
    form = desk.form("post")
    war("order", "referee: end turn")
    desk.post = {"post": "I pay Souricette 5 UM.", "author": "Bahamut"}
    assert "This would count in turn 2" in desk.send("post", form=form, **desk.post)
    desk.record()
    assert desk.entries == 2


def test_a_post_outlasts_the_desk_and_an_unnamed_proposal_is_not_taken_twice(desk, open_desk):
    post = "I offer Souricette a truce for 3 turns."
    desk.paste(post, "Bahamut")
    desk = open_desk()
    assert post in desk.get("./")
    desk.post = {"post": post, "author": "Bahamut"}
    assert "It is recorded, as entry 2" in desk.record(answer__0="0")
    assert post not in desk.get("./")
    for again in (post, f"{post} I pay Condottieri 1 UM."):
        desk.paste(again, "Bahamut")
        assert re.search("already been sent|meant again", desk.record(answer__0="0"))
        assert desk.entries == 2


def test_an_edit_is_shown_as_one_though_it_could_not_be_paid_on_top(desk):
    desk.paste("I pay Souricette 60 UM.", "Bahamut", source=SOURCE)
    desk.record()
    page = desk.paste("I pay Souricette 70 UM.", "Bahamut", source=SOURCE)
    assert (
        "Only the referee can change or remove" in page
        and "If it were all recorded again: Bahamut has 40" in page
    )


def test_a_receipt_is_shown_though_the_disk_fills_just_after_recording(desk, monkeypatch):
    def fail(*_arguments):
        raise Unavailable("Nothing was changed")

    desk.paste("I pay Souricette 5 UM.", "Bahamut")
    monkeypatch.setattr(Drafts, "keep", fail)
    page = desk.record()
    assert "It is recorded, as entry 2" in page and "Nothing was changed" not in page
