"""The bot's replies to posts, and their buttons."""

import pytest

from commands.discord.notes import cut, note
from commands.inbox.posts import Status
from ledger.intake.invitations import Invitations
from tests.commands.discord.conftest import Person


def test_it_is_quiet_on_chat_on_strangers_and_in_other_channels(world, nations):
    bahamut, before = nations[0], len(world.said())
    other = world.new_channel("tavern")
    bahamut.say("lol, who brings the pizza tonight")
    bahamut.say("I pay 2 to Souricette.", other)
    stranger = Person(world, "stranger")
    order = stranger.say("I pay 2 to Souricette.")
    assert len(world.said()) == before and not world.said(other)
    assert "which player you are" in stranger.whisper("I am Bahamut. I pay 2 to Souricette.").text
    assert "which player you are" in stranger.slash("status").text

    world.inbox.match("discord", stranger.account, "stranger", "Condottieri")
    world.go_round()
    assert "Pay Souricette 2" in world.reply_to(order).text


def test_only_the_author_presses(world, nations):
    bahamut, souricette, _condottieri = nations
    reply = bahamut.post("I pay 2 to Souricette.")
    assert reply.labels == ["Confirm", "Change", "Just story"]
    for person in (souricette, world.referee):
        for label in reply.labels:
            assert "author alone" in person.press(reply, label).text
    assert not world.verbs
    bahamut.press(reply, "Confirm")
    assert world.verbs == ["pay"] and "Entry 2" in world.said()[-1].text
    assert world.entries[-1]["source"].startswith(f"https://discord.com/channels/{world.server.id}/")

    bahamut.press(world.said()[-1], "Show my words")
    assert world.inbox.settled()[-1].wants_words_shown


def test_a_question_is_answered_in_private(world, nations):
    bahamut = nations[0]
    reply = bahamut.post("I pay 9999 to Souricette. Maybe I will pay 3 to Condottieri.")
    (asked,) = bahamut.press(reply, "Pick a reading")
    assert "refuse" in asked.text and "refuse" not in world.public
    (asked,) = bahamut.press(asked, "Leave this part out")
    (asked,) = bahamut.press(asked, "1) Pay Condottieri 3")
    bahamut.press(asked, "Confirm")
    assert [each["order"]["amount"] for each in world.entries[1:]] == [3]


def test_what_is_typed_in_a_box_stays_out_of_the_channel(world, nations):
    bahamut = nations[0]
    reply = bahamut.post("I pay 2 to Souricette.")
    opened, _answers = bahamut.fill(reply, "Change", "I secretly attack Zanzibar")
    assert opened == "pay Souricette 2" and "Zanzibar" not in world.public
    (shown,) = bahamut.press(world.said()[-1], "Look in private")
    _opened, (shown,) = bahamut.fill(shown, "Change", "I pay 4 to Condottieri")
    bahamut.press(shown, "Confirm")
    assert world.entries[-1]["order"]["amount"] == 4


def test_just_story(world, nations):
    nations[0].press(nations[0].post("I pay 2 to Souricette."), "Just story")
    assert not (world.verbs or world.inbox.waiting() or world.said()[-1].labels)


def test_edits_and_deletions_reach_the_inbox(world, nations):
    bahamut = nations[0]
    post = bahamut.say("I pay 2 to Souricette.")
    earlier = bahamut.slash("status")[-1]
    world.act(bahamut.member.edit(post, "I pay 3 to Souricette."))
    assert "has changed" in bahamut.press(earlier, "Confirm").text and not world.verbs
    bahamut.press(world.reply_to(post), "Confirm")
    world.act(bahamut.member.edit(post, "I pay 1 to Souricette."))
    assert "Only the referee" in bahamut.press(world.reply_to(post), "Confirm").text
    assert [each["order"]["amount"] for each in world.entries[1:]] == [3]
    world.act(bahamut.member.delete(post))
    assert [each.is_deleted for each in world.inbox.waiting()] == [True]

    direct = bahamut.tell("I pay 5 to Condottieri.")
    world.act(bahamut.user.edit(direct, "I pay 6 to Condottieri."))
    assert "Pay Condottieri 6" in world.reply_to(direct).text
    world.act(bahamut.user.delete(direct))
    assert not any("Confirm" in each.labels for each in bahamut.mail)


def test_a_broken_promise_takes_a_second_yes(world, nations):
    bahamut, souricette, _condottieri = nations
    souricette.order("propose treaty Paix with Bahamut for 3 turns: peace")
    bahamut.press(bahamut.card("Sign"), "Sign")
    (asked,) = bahamut.press(bahamut.post("I attack 8 with 6 elite."), "Pick a reading")
    assert "Paix" in asked.text and world.verbs[-1] == "sign"
    (asked,) = bahamut.press(asked, "1)")
    bahamut.press(asked, "Confirm")
    assert world.verbs[-1] == "attack"


@pytest.mark.parametrize(
    "words", ["propose secret treaty Ombre with Souricette for 3 turns: peace", "||I pay 77 to Souricette.||"]
)
def test_a_secret_in_the_channel_gets_a_warning_and_no_echo(world, nations, words):
    assert "direct message" in nations[0].post(words).text
    assert "Souricette" not in world.public


def test_a_reading_that_rests_on_a_secret_is_not_repeated_in_the_channel(world, nations):
    bahamut, souricette, _condottieri = nations
    souricette.secret("propose secret treaty Ombre with Bahamut for 3 turns: peace")
    bahamut.press(bahamut.card("Sign"), "Sign")
    reply = bahamut.post("disclose ombre")
    assert "Disclose" in bahamut.press(reply, "Look in private").text and "Disclose" not in world.public


def test_a_private_link_in_the_channel_is_revoked(world, nations):
    token = (links := Invitations(world.service.ledger)).invite("Bahamut")
    assert "no longer works" in nations[0].post(f"look https://example.org/join/{token}").text
    assert not links.of_token(token) and token not in world.inbox.settled()[-1].words


def test_a_player_says_who_they_are_by_their_link_and_a_vacancy_forgets_it(world, war):
    world.begin(war.folder)
    links, first, second = Invitations(world.service.ledger), Person(world, "one"), Person(world, "two")
    for token in ("x" * 43, links.invite("referee")):
        assert (
            "no player's private link" in first.slash("join", link=f"https://example.org/join/{token}").text
        )
    assert "you play Bahamut" in first.slash("join", link=f"http://a/join/{links.invite('Bahamut')}").text
    assert "you play Souricette" in second.whisper(f"http://a/join/{links.invite('Souricette')}").text
    assert "Treasury 80" in second.slash("status").text
    links.revoke("Souricette")
    assert "which player you are" in second.slash("link").text
    assert world.inbox.authors.actor_of("discord", second.account) is None
    reply, told = first.post("I pay 2 to Souricette."), len(first.mail)

    world.rule('vacate Bahamut because "gone"')
    world.rule("end turn")
    assert len(first.mail) == told
    assert "author alone" in first.press(reply, "Confirm").text
    assert "which player you are" in first.slash("link").text


def test_players_words_ping_nobody(world, nations):
    bahamut, souricette, _condottieri = nations
    bahamut.order(f'declare "@everyone <@&{world.server.id}> @here"')
    assert "Pay Souricette 2" in bahamut.post(f"I pay 2 to <@{souricette.account}>.").text
    world.rule("end turn")
    assert "everyone" in world.public and not any(
        each in world.public for each in ("@everyone", "<@", "@here")
    )
    sent = [each.json for each in world.env.http_requests if each.json and "content" in each.json]
    assert len(sent) > 5 and all(each["allowed_mentions"]["parse"] == [] for each in sent)


def test_a_long_post_in_a_text_file_is_seen_whole_before_it_is_confirmed(world, nations):
    lines = "\r\n".join(f'declare "Décret {n}: {"la paix règne " * 12}"' for n in range(20))
    post = nations[0].say("", attachments=[("message.txt", lines.encode("cp1252"))])
    reply = world.reply_to(post)
    assert reply.labels == ["See it all"]
    shown = nations[0].press(reply, "See it all")
    assert len(shown) > 1 and "Décret 19" in shown.text
    nations[0].press(shown[-1], "Confirm")
    assert len(world.verbs) == 20 and world.inbox.settled()[-1].status is Status.RECORDED


def test_lengths_are_counted_as_discord_counts_them():
    assert cut("🙂" * 50, 80) == "🙂" * 39 + "…"
    assert all(len(part.encode("utf-16-le")) <= 4000 for part in note("🙂*" * 3000).parts)


def test_a_press_is_acknowledged_before_any_work(world, nations, monkeypatch):
    reply, seen = nations[0].post("I pay 2 to Souricette."), []

    def answer(*_arguments):
        seen.append(world.env.http_requests[-1].path)
        return [note("Done.")]

    monkeypatch.setattr("commands.discord.answers.answer", answer)
    nations[0].press(reply, "Confirm")
    nations[0].slash("map")
    assert [path.rpartition("/")[2] for path in seen] == ["callback"] * 2


def test_a_warning_confirms_no_secret_and_comes_for_what_is_only_called_one(world, nations):
    bahamut, souricette, _condottieri = nations
    souricette.secret("propose secret treaty Ombre with Bahamut for 3 turns: peace")
    souricette.say("propose treaty Paix with Condottieri for 3 turns: peace")
    assert bahamut.post("I sign").text == souricette.post("I withdraw proposal Paix.").text
    reply = bahamut.post("Secret order: I pay 2 to Condottieri")
    assert "direct message" in reply.text and "Confirm" in reply.labels


def test_an_edited_direct_message_is_not_said_to_wait_for_the_referee(world, nations):
    direct = nations[0].tell("I pay 5 to Condottieri.")
    nations[0].press(world.reply_to(direct), "Confirm")
    world.act(nations[0].user.edit(direct, "I pay 6 to Condottieri."))
    assert "ask them for a correction" in world.reply_to(direct).text and not world.inbox.waiting()
