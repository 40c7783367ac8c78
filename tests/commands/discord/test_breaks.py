"""Restarts, crashes, and what Discord refuses."""

import asyncio

import discord
import pytest

from commands.discord import letters
from commands.discord.connection import Connection
from commands.discord.tracking import Tracked
from commands.inbox.storage import Posts
from ledger.errors import Unavailable


def fail_once(monkeypatch, owner, name):
    def fail(*_arguments):
        monkeypatch.setattr(owner, name, original)
        raise OSError("killed")

    original = getattr(owner, name)
    monkeypatch.setattr(owner, name, fail)


def test_it_reads_what_it_missed_once_with_edits_and_deletions(world, nations):
    bahamut, souricette, _condottieri = nations
    edited, deleted = bahamut.say("I pay 1 to Souricette."), bahamut.say("I pay 2 to Condottieri.")
    world.kill()
    world.act(bahamut.member.edit(edited, "I pay 7 to Souricette."))
    world.act(bahamut.member.delete(deleted))
    missed = souricette.say("I pay 3 to Bahamut.")
    for n in range(101):  # more than Discord gives at once
        world.env.backend.create_message(world.channel.id, world.env.backend.bot_user.id, f"noise {n}")
    world.clock.advance(8 * 3600)
    for _restart in range(2):
        world.start()
        assert [(each.draft.orders, each.is_deleted) for each in world.inbox.waiting()] == [
            (["pay Souricette 7"], False),
            (["pay Condottieri 2"], True),
            (["pay Bahamut 3"], False),
        ]
        assert world.inbox.waiting()[-1].at == f"{missed.created_at:%Y-%m-%dT%H:%M:%SZ}"
        assert [len(world.replies_to(each)) for each in (edited, missed)] == [1, 1]
        world.kill()


def test_nothing_from_before_the_channel_was_bound_is_read(world, war):
    world.referee.say("I pay 1 to Souricette.")
    world.begin(war.folder)
    world.kill()
    world.start()
    assert not world.inbox.waiting()


def test_a_crash_just_after_sending_repeats_nothing(world, nations, monkeypatch):
    fail_once(monkeypatch, Tracked, "keep")
    post = nations[0].say("I pay 1 to Souricette.")
    world.kill()
    world.start()
    fail_once(monkeypatch, letters, "_news_went")
    world.rule("end turn")
    world.kill()
    world.start()
    texts = [each.text for each in world.said()]
    assert len(world.replies_to(post)) == 1 and len(texts) == len(set(texts)) == 4


def test_a_crash_just_after_recording_doubles_nothing(world, nations, monkeypatch, no_hidden_fault):
    post = nations[0].say("I pay 1 to Souricette.")
    spare = nations[0].slash("status")[-1]
    fail_once(monkeypatch, Posts, "note_recorded")
    assert "didn't work" in nations[0].press(world.reply_to(post), "Confirm").text
    no_hidden_fault.clear()
    world.kill()
    world.start()
    nations[0].press(spare, "Confirm")
    assert world.verbs == ["pay"] and "It is recorded." in world.reply_to(post).text


def test_a_message_that_cannot_be_stored_is_read_again(world, nations, monkeypatch):
    with monkeypatch.context() as full:
        full.setattr(Posts, "put", lambda *_arguments: (_ for _ in ()).throw(Unavailable("full")))
        first = nations[0].say("I pay 1 to Souricette.")
    second = nations[0].say("I pay 2 to Condottieri.")
    assert [len(world.replies_to(each)) for each in (first, second)] == [1, 1]


def test_closed_direct_messages_are_told_and_hold_nothing_up(world, nations):
    bahamut, souricette, _condottieri = nations
    path = f"/channels/{souricette.user.dm_channel.id}/messages"
    world.env.inject_error("POST", path, status=403, code=50007, times=None)
    bahamut.order("I declare war on Souricette. I attack 8 with 6 elite.")
    world.go_round()
    (warning,) = world.warnings
    assert warning.startswith("Souricette takes no direct message")
    assert sum(each.path == path and each.method == "POST" for each in world.env.http_requests) == 2
    souricette.press(souricette.slash("status")[1], "Defend alone")
    assert "defend" in world.verbs and len(world.warnings) == 1


@pytest.mark.parametrize(("status", "words"), [(503, "can't be reached"), (401, "token")])
def test_what_discord_fails_to_take_goes_later(world, nations, status, words):
    world.env.inject_error("POST", f"/channels/{world.channel.id}/messages", status=status)
    world.rule("end turn")
    assert [words in each for each in world.warnings] == [True]
    assert "news for Bahamut" in nations[0].mail[-1].text and len(world.said()) == 1
    world.act(world.env.advance_time(60))
    assert len(world.said()) == 3 and not Connection(world.service.ledger).troubles.in_words()


def allow(world, **permissions):
    async def change():
        channel = world.env.bot.get_channel(world.channel.id)
        await channel.set_permissions(channel.guild.me, overwrite=discord.PermissionOverwrite(**permissions))

    world.act(change())
    world.go_round()


def test_without_the_history_it_takes_what_comes_and_later_what_it_missed(world, nations):
    waiting = nations[0].say("I pay 1 to Souricette.")
    allow(world, read_message_history=False, attach_files=False)
    world.kill()
    missed = nations[1].say("I pay 2 to Bahamut.")
    world.start()
    nations[2].say("I pay 3 to Bahamut.")
    assert "Pay Bahamut 3" in world.said()[-1].text
    world.rule("end turn")
    assert "report" in world.said()[-2].text and not world.said()[-1].message.attachments
    lacks = "In the channel's permissions, the bot lacks: Read Message History and Attach Files."
    assert world.warnings == [lacks]
    allow(world)
    assert [each.is_deleted for each in world.inbox.waiting()] == [False] * 3
    assert [len(world.replies_to(each)) for each in (waiting, missed)] == [1, 1]


def test_where_it_may_not_write_it_still_reads(world, nations):
    allow(world, send_messages=False)
    post = nations[0].say("I pay 1 to Souricette.")
    assert "Send Messages" in world.warnings[0] and world.inbox.waiting()
    assert "It is recorded." in nations[1].secret("I pay 2 to Bahamut.").text
    allow(world)
    world.act(world.env.advance_time(60))
    assert len(world.replies_to(post)) == 1


def test_a_long_break_is_told_and_what_it_hid_is_read(world, nations):
    world.dispatch("disconnect")
    post = nations[0].say("I pay 1 to Souricette.")
    world.act(world.env.advance_time(90))
    assert ["can't be reached" in each for each in world.warnings] == [True]
    world.dispatch("resumed")
    assert len(world.replies_to(post)) == 1 and not Connection(world.service.ledger).troubles.in_words()


def test_after_a_sleep_the_clock_is_not_told_that_all_is_read(world, nations, monkeypatch):
    assert world.env.bot.has_read(world.campaigns[0])
    with monkeypatch.context() as asleep:  # and no event says that the connection is lost
        asleep.setattr(world.env.bot, "on_message", lambda _message: asyncio.sleep(0))
        post = nations[0].say("I pay 1 to Souricette.")
    world.clock.advance(8 * 3600)
    assert not world.env.bot.has_read(world.campaigns[0])
    world.go_round()
    assert world.env.bot.has_read(world.campaigns[0]) and len(world.replies_to(post)) == 1
