"""The inbox itself, whatever door its posts come by."""

import json
from contextlib import closing

import pytest

from commands.drafts import STORY
from commands.inbox.posts import Arrival, Status
from ledger.audit import verify
from ledger.campaign import Ledger
from ledger.errors import Refusal
from ledger.intake.invitations import Invitations
from ledger.intake.message import Correction, Message, Terms
from ledger.intake.staleness import Stale
from ledger.store.going_back import go_back
from ledger.store.shelves import WORDS
from tests.commands.inbox.conftest import Table
from tests.ledger.store.conftest import postgres  # noqa: F401
from tests.support import audit_of, rechained

VALBRUNE, GIVRE = "Royaume de Valbrune", "Clans du Givre"
SELUNE, AMBRELLE = "République de Sélune", "Corsaires d'Ambrelle"
ATTACK = "Givre : attaque D3 avec 2 Pillards"


def shown(table):
    return list(table.inbox.posts.shelf(WORDS).all().values())


def close_on_sunday(table):
    table.ledger.order("referee: clock every Sunday 20:00 UTC auto")
    table.tick("03-15T10:00")


def test_a_post_waits_until_it_is_confirmed_and_is_recorded_once(table):
    post = table.post(1, "Aliénor", "La reine se lève.\nJe recrute 2 hallebardiers.")
    assert (post.actor, post.draft.orders, table.verbs) == (VALBRUNE, ["recrute 2 Hallebardiers"], [])
    with pytest.raises(Refusal, match="no post 1"):
        table.inbox.record(post, GIVRE)
    for _twice in range(2):
        table.inbox.record(post, VALBRUNE)
        table.post(1, "Aliénor", post.words)
    assert table.rows("SELECT verb, source FROM entries WHERE n > 1") == [("recruit", post.link)]
    assert table.inbox.waiting() == []
    assert shown(table) == [post.words]


@pytest.mark.parametrize("ends_turn", [False, True])
def test_a_crash_between_the_ledger_and_the_inbox_doubles_nothing(table, monkeypatch, ends_turn):
    post = table.post(1, "Doge Orso", "Je paie 5 à Valbrune.")
    with monkeypatch.context() as crash, pytest.raises(ZeroDivisionError):
        crash.setattr("commands.inbox.storage.Posts.note_recorded", lambda *_: 1 / 0)
        table.inbox.record(post)
    if ends_turn:
        table.ledger.order("referee: end turn")
    assert table.inbox.record_ready() == []
    table.inbox.catch_up()
    assert (table.inbox.waiting(), table.inbox.find("1").entries, table.verbs.count("pay")) == ([], [2], 1)


@pytest.mark.parametrize("known_by", ["address", "words"])
def test_a_waiting_post_that_the_referee_has_pasted_no_longer_waits(table, known_by):
    pasted, other = (table.post(n, "Doge Orso", f"Je paie {n} à Valbrune.") for n in (1, 2))
    keys = {"terms": Terms(source=pasted.link)} if known_by == "address" else {"post": pasted.words}
    table.service.record(Message(pasted.draft.orders[0], SELUNE, **keys))
    table.inbox.catch_up()
    assert ([post.key for post in table.inbox.waiting()], table.inbox.find("1").entries) == ([other.key], [2])


def test_an_unknown_author_is_matched_once_or_ignored(table):
    post = table.post(1, "Passant", "Je recrute 1 archer.")
    assert (post.actor, table.doubts(post), table.inbox.record_ready()) == (None, ["author"], [])
    table.inbox.match("forum", "passant", "Passant", "")
    assert table.post(2, "Passant", "Je paie 1 à Givre.").status is Status.STORY
    assert table.inbox.waiting() == []
    table.inbox.match("forum", "Passant", "Passant", "valbrune")
    assert [post.draft.orders for post in table.inbox.waiting()] == [
        ["recrute 1 Archer"],
        [f'paie "{GIVRE}" 1'],
    ]


def test_a_vacated_seat_forgets_its_authors_and_their_direct_messages(table):
    table.post(1, "Aliénor", "Je recrute 1 archer.")
    table.post(2, "Aliénor", "Je paie 1 à Givre.", is_private=True, link=None)
    assert [len(table.inbox.waiting(by)) for by in ("referee", VALBRUNE, GIVRE)] == [1, 2, 0]
    table.ledger.order('referee: vacate Valbrune because "partie"')
    assert (table.inbox.waiting(VALBRUNE), table.inbox.find("2")) == ([], None)
    table.inbox.catch_up()
    assert [post.actor for post in table.inbox.waiting()] == [None]


def test_the_same_orders_in_another_post_are_asked_about(table):
    table.inbox.record(
        table.post(1, "Doge Orso", "Je paie 5 à Valbrune.", is_private=True, link=None), SELUNE
    )
    post = table.post(2, "Doge Orso", "Je paie 5 à Valbrune.")
    assert shown(table) == []
    assert table.doubts(post) == ["repeat"]
    table.inbox.record(post, accepts=["repeat"])
    table.inbox.record(post, accepts=["repeat"])
    assert table.verbs == ["pay", "pay"]


def test_a_post_rests_on_its_authors_earlier_ones_and_another_is_tried_again(table):
    table.post(1, "Aliénor", "Je recrute 2 archers.")
    second = table.post(2, "Aliénor", "propose traité Paix avec Givre : paix\nplace 2 Archers en D2")
    signing = table.post(3, "xX_Givre_Xx", "Je signe Paix.")
    assert table.inbox.review(second).is_ready
    assert not table.inbox.review(signing).is_ready
    table.inbox.record_ready()
    table.inbox.catch_up()
    table.inbox.record_ready()
    assert (len(table.verbs), table.verbs[-1], table.inbox.waiting()) == (4, "sign", [])


@pytest.mark.parametrize("ends_turn", [False, True])
def test_an_edit_adds_what_is_new_and_only_the_referee_corrects(table, ends_turn):
    table.inbox.record(table.post(1, "Doge Orso", "Je paie 5 à Valbrune."))
    assert table.post(1, "Doge Orso", "Le doge soupire. Je paie 5 à Valbrune.").status is Status.RECORDED
    post = table.post(1, "Doge Orso", "Je paie 5 à Valbrune. Je paie 1 à Givre.")
    assert table.inbox.review(post).orders == [f'paie "{GIVRE}" 1']
    table.inbox.record(post, SELUNE)
    if ends_turn:
        table.ledger.order("referee: end turn")
    purse = table.ledger.game().state.nations[SELUNE].treasury
    for words, saved in [
        ("Je paie 3 à Valbrune. Je paie 1 à Givre.", 2),
        ("Je paie 5 à Valbrune. Je paie 1 à Givre.", 0),
    ]:
        post = table.post(1, "Doge Orso", words)
        assert (table.doubts(post), table.inbox.record_ready()) == (["correction"], [])
        with pytest.raises(Refusal, match="Only the referee"):
            table.inbox.record(post, SELUNE, accepts=["correction"])
        table.inbox.correct(post, Correction("edited"))
        assert (table.inbox.waiting(), shown(table)) == ([], [words])
        assert table.ledger.game().state.nations[SELUNE].treasury == purse + saved


def test_what_changed_after_it_was_shown_is_not_recorded(table):
    seen = table.post(1, "Doge Orso", "Je paie 5 à Valbrune.")
    table.post(1, "Doge Orso", "Je paie 50 à Valbrune.")
    with pytest.raises(Stale):
        table.inbox.record(seen)
    assert table.inbox.record_ready({seen.number: seen.stamp}) == []


def test_a_deleted_post_is_flagged_and_its_words_go(table):
    table.inbox.record(table.post(1, "Doge Orso", "Je paie 5 à Valbrune."))
    waiting = table.post(2, "Aliénor", "Je recrute 1 archer.")
    for key in "12":
        table.inbox.mark_deleted(key)
    assert [post.is_deleted for post in table.inbox.waiting()] == [True, True]
    assert (table.doubts(waiting), table.inbox.record_ready(), shown(table)) == (["deleted"], [], [])


def test_story_waits_for_nobody_and_can_be_given_an_order(table):
    post = table.post(1, "Aliénor", "La nuit tombe sur les remparts.")
    assert (table.inbox.waiting(), table.inbox.story()) == ([], [post])
    table.inbox.record(table.inbox.reword(post, VALBRUNE, "je recrute 1 archer"), VALBRUNE)
    assert (table.verbs, table.inbox.story()) == (["recruit"], [])


def test_a_question_is_answered_before_anything_is_recorded(table):
    post = table.post(1, "Aliénor", "Je recrute 1 archer. Je recrute 9000 hallebardiers.")
    with pytest.raises(Refusal, match="question is left"):
        table.inbox.record(post)
    table.inbox.record(table.inbox.answer(post, VALBRUNE, {1: STORY}), VALBRUNE)
    assert table.verbs == ["recruit"]


@pytest.mark.parametrize(
    "words",
    [
        "Je recrute 1 archer.\n\nLa nuit tombe.\n\n[spoiler]Chut.[/spoiler]",
        "Je recrute 1 archer.\n\nLa nuit tombe.\n\n||Chut.||",
        "toujours défendre en secret",
    ],
)
def test_a_spoiler_or_a_sealed_order_keeps_the_words_off_the_site(table, words):
    table.inbox.record(post := table.post(1, "Aliénor", words))
    with pytest.raises(Refusal):
        table.inbox.show_words(post, VALBRUNE, True)
    assert (len(table.verbs), shown(table)) == (1, [])


def test_words_from_a_closed_place_are_shown_only_if_their_author_says_so(table):
    table.inbox.record(post := table.post(1, "Aliénor", "Je recrute 1 archer.", is_open_to_guests=False))
    with pytest.raises(Refusal):
        table.inbox.show_words(post, "referee", True)
    assert shown(table) == []
    table.inbox.show_words(post, VALBRUNE, True)
    assert shown(table) == [post.words]
    table.inbox.show_words(post, "referee", False)
    assert shown(table) == []


def test_k5_the_clock_waits_one_grace_and_the_post_is_then_offered_for_the_next_turn(table):
    close_on_sunday(table)
    post = table.post(1, "Aliénor", "Je recrute 1 archer.")
    assert [table.tick(moment) for moment in ("03-21T20:00", "03-22T19:59", "03-22T20:00")] == [1, 1, 2]
    assert (table.doubts(post), table.inbox.record_ready()) == (["turn"], [])
    assert table.tick("03-28T20:00") == 3
    table.inbox.record(post, accepts=["turn"])
    assert table.rows("SELECT turn FROM entries WHERE verb = 'recruit'") == [(3,)]


def test_k5_holds_an_early_end_too(table):
    table.ledger.order("referee: clock UTC early")
    post = table.post(1, "Aliénor", "Je recrute 1 archer.")
    for player in table.ledger.game().state.players():
        table.ledger.order("pass", actor=player)
    assert table.tick("03-15T11:00") == 1
    table.inbox.dismiss(post)
    assert table.tick("03-15T11:01") == 2


def test_k5_a_post_is_late_by_its_own_time_even_after_a_correction(table):
    close_on_sunday(table)
    posts = [
        table.post(1, "Doge Orso", "Je paie 5 à Valbrune."),
        table.post(2, "Aliénor", "toujours défendre en secret"),
    ]
    table.calendar.at("03-21T21:00")
    posts.append(table.post(3, "Barbe-Rousse", "Je paie 1 à Givre."))
    first = table.ledger.head()[0] + 1
    table.inbox.record_ready()
    assert table.rows("SELECT actor FROM entries WHERE late") == [(AMBRELLE,)]
    table.service.correct(Correction("typo", {first: ["pay 4 to Valbrune"]}))
    assert table.rows("SELECT actor FROM entries WHERE late") == [(AMBRELLE,)]
    assert verify(table.ledger.published).problem is None
    entries = [json.loads(line) for line in table.ledger.published(upto=first)]
    entries[-1]["events"][0]["at"] = "2028-01-01T00:00:00Z"
    assert "written after" in audit_of(rechained(entries)).problem


@pytest.mark.parametrize("how", ["in time", "edited", "backdated", "changed by its author"])
def test_k3_an_attack_comes_in_by_the_time_of_its_own_words(table, how):
    close_on_sunday(table)
    table.ledger.order("Givre: declare war on Valbrune")
    post = table.post(1, "xX_Givre_Xx", ATTACK if how == "in time" else "Je paie 1 à Sélune.")
    table.calendar.at("03-21T21:00")
    if how == "changed by its author":
        post = table.inbox.reword(post, GIVRE, ATTACK)
    elif how != "in time":
        claimed = table.calendar.now if how == "edited" else post.written_at
        post = table.post(1, "xX_Givre_Xx", ATTACK, written_at=post.written_at, edited_at=claimed)
    assert table.doubts(post) == ([] if how == "in time" else ["late"])
    assert table.tick("03-21T21:00") == (1 if how == "in time" else 2)


def test_a_leavers_edit_gives_no_order_to_their_successor(table):
    table.inbox.record(table.post(1, "Doge Orso", "Je paie 5 à Valbrune."))
    table.ledger.order('referee: vacate Sélune because "parti"')
    Invitations(table.ledger).invite(SELUNE)
    post = table.post(1, "Doge Orso", "Je paie 5 à Valbrune. Je paie 40 à Givre.")
    assert (table.doubts(post), table.inbox.record_ready(), table.inbox.waiting(SELUNE)) == (
        ["unread"],
        [],
        [],
    )
    assert shown(table) == ["Je paie 5 à Valbrune."]


def test_a_question_for_the_referee_waits_until_the_referee_settles_it(table):
    post = table.post(
        1, "Aliénor", "Je recrute 1 archer.\nQuestion à l'arbitre : un fort protège-t-il de la mer ?"
    )
    table.inbox.record(post, VALBRUNE)
    table.inbox.dismiss(post, VALBRUNE)
    assert (table.inbox.waiting(VALBRUNE), len(table.inbox.waiting()), table.inbox.record_ready()) == (
        [],
        1,
        [],
    )
    table.inbox.dismiss(post)
    assert (table.inbox.waiting(), table.verbs) == ([], ["recruit"])


def test_k5_an_answer_that_was_written_in_its_grace_is_waited_for(table):
    close_on_sunday(table)
    table.calendar.at("03-21T19:00")
    table.ledger.submit(f"Givre: declare war on Valbrune\n{ATTACK}")
    table.calendar.at("03-22T18:00")
    table.post(1, "Aliénor", "Je défends D3 depuis partout.")
    assert [table.tick(moment) for moment in ("03-22T19:00", "03-23T18:59", "03-23T19:00")] == [1, 1, 2]


def test_posts_whose_entries_a_restore_took_back_wait_again(amber, calendar, tmp_path):
    amber("backup", backup := tmp_path / "before.backup")
    with closing(Ledger.open(amber.folder)) as ledger:
        table = Table(ledger, calendar)
        table.inbox.record(table.post(1, "Doge Orso", "Je paie 5 à Valbrune."))
    go_back(backup, amber.folder)
    assert amber.json("inbox", "record", "--all")["entries"] == [2]


def test_the_inbox_in_postgresql(cli, calendar, postgres):  # noqa: F811
    cli("new", cli.folder, "--example", "mer-d-ambre", "--store", postgres)
    with closing(Ledger.open(cli.folder)) as ledger:
        close_on_sunday(table := Table(ledger, calendar))
        table.post(1, "Doge Orso", "Je paie 5 à Valbrune.")
        table.post(2, "Aliénor", "Je paie 1 à Givre.", is_private=True, link=None)
        assert table.tick("03-21T20:00") == 1
        assert len(table.inbox.record_ready()) == len(table.inbox.waiting(VALBRUNE)) == len(shown(table)) == 1
        ledger.order('referee: vacate Valbrune because "partie"')
        assert (table.inbox.find("2"), table.tick("03-21T20:01")) == (None, 2)


@pytest.mark.parametrize("how", ["hidden", "deleted", "edited out"])
def test_words_that_are_removed_leave_the_store_and_later_backups(amber, table, tmp_path, how):
    words = "Le doge injurie la reine.\nLe doge injurie le roi, et je paie 5 à Valbrune."
    table.inbox.record(table.post(1, "Doge Orso", words))
    if how == "hidden":
        amber("inbox", "hide", 1)
        assert table.post(1, "Doge Orso", words).status is Status.RECORDED  # the feed still has them
        with pytest.raises(Refusal):
            table.inbox.show_words(table.inbox.post(1), SELUNE, True)
    elif how == "deleted":
        table.inbox.mark_deleted("1")
        amber("inbox", "dismiss", 1)
    else:
        table.post(1, "Doge Orso", "Je paie 5 à Valbrune.")
    amber("backup", path := tmp_path / "copy.backup")
    assert "injurie" not in path.read_text("utf-8") + repr(table.inbox.find("1"))
    table.post(1, "Doge Orso", "Je paie 5 à Valbrune. Je paie 1 à Givre.")
    table.inbox.record_ready()
    assert (table.verbs, bool(shown(table))) == (["pay", "pay"], how != "hidden")


def test_a_backup_has_no_private_link_and_no_chat_account(amber, table, tmp_path):
    table.post(1, "Aliénor", f"Mon lien : https://club.example/join/{'k' * 43}")
    table.inbox.match("discord", "424242424242", "Orso", SELUNE)
    fields = {"kind": "discord", "account": "424242424242", "name": "Orso", "link": "https://chat.example/1"}
    post = table.inbox.receive(
        Arrival(key="discord 1", words="Je paie 5 à Valbrune.", written_at=table.calendar.now, **fields)
    )
    table.inbox.record(post)
    table.inbox.show_words(post, SELUNE, True)
    amber("backup", path := tmp_path / "copy.backup")
    assert [text in path.read_text("utf-8") for text in ("Je paie", "kkkk", "424242424242")] == [
        True,
        False,
        False,
    ]


def test_an_edit_brings_back_no_order_that_the_referee_struck_without_asking(table):
    words = "Je paie 5 à Valbrune. Je paie 2 à Ambrelle."
    table.inbox.record(table.post(1, "Doge Orso", words))
    table.service.correct(Correction("not allowed", {table.ledger.head()[0]: []}))
    post = table.post(1, "Doge Orso", f"{words} Je paie 1 à Givre.")
    assert table.inbox.review(post).orders == [f'paie "{AMBRELLE}" 2', f'paie "{GIVRE}" 1']
    assert (table.doubts(post), table.inbox.record_ready()) == (["repeat"], [])
    table.inbox.record(post, accepts=["repeat"])
    assert table.verbs.count("pay") == 3


@pytest.mark.parametrize("ends_turn", [False, True])
def test_an_edit_leaves_no_order_for_later_twice(table, ends_turn):
    words = "au prochain tour : paie Valbrune 5"
    table.inbox.record(table.post(1, "Doge Orso", words))
    if ends_turn:
        table.ledger.order("referee: end turn")
    table.post(1, "Doge Orso", f"{words}\npaie Givre 1")
    assert len(table.inbox.record_ready()) == 1
    table.ledger.order("referee: end turn")
    assert table.verbs.count("pay") == 2


def test_an_edit_of_an_order_for_later_says_that_the_first_one_stays(table):
    table.inbox.record(table.post(1, "Doge Orso", "au prochain tour : paie Valbrune 5"))
    post = table.post(1, "Doge Orso", "au prochain tour : paie Valbrune 3")
    assert (table.doubts(post), table.inbox.record_ready()) == (["repeat"], [])


def test_a_referee_who_ends_the_turn_is_told_of_waiting_posts(amber, table):
    table.post(1, "Doge Orso", "Je paie 5 à Valbrune.")
    for more in (["--dry-run"], []):
        assert "1 message attend" in amber("order", "referee: end turn", *more).stderr
