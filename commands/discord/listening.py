"""Reading Discord: each message as it comes, and after a break those that were missed."""

import asyncio
from collections import defaultdict
from contextlib import suppress
from datetime import UTC, datetime

import discord

from commands.discord import DISCORD, answers, arrivals, channel_place, user_place
from commands.discord.connection import Connection
from commands.discord.directory import Directory, choice_among, to_a_stranger
from commands.discord.notes import Note, Press, note
from commands.discord.sending import Channel, channel_at, check_permissions, permissions_in, view_of
from commands.discord.served import Served
from commands.inbox.posts import Arrival
from commands.service import Service
from commands.web import PRIVATE_LINK
from commands.web.limits import RateLimit
from ledger import limits
from ledger.errors import Refusal, Unavailable
from ledger.i18n import _, speaking
from ledger.inputs.text import decode

_ANSWERS_TO_A_STRANGER = 3  # a minute


class Listener:
    """A place's cursor passes a message only once all before it are stored."""

    def __init__(self, client: discord.Client, directory: Directory) -> None:
        self._client, self._directory = client, directory
        self.caught_up: set[str] = set()  # the places where nothing is missed
        self._locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._read_back: defaultdict[str, set[int]] = defaultdict(set)  # by the last catching up
        self._strangers = RateLimit(_ANSWERS_TO_A_STRANGER)

    def campaigns_at(self, place: str) -> list[Served]:
        kind, number = place.split()
        return self._directory.of_account(number) if kind == "user" else self._directory.at(int(number))

    async def catch_up(self, place: str) -> None:
        async with self._locks[place]:
            if place not in self.caught_up and (campaigns := self.campaigns_at(place)):
                await self._read_again(place, await channel_at(self._client, place), campaigns)
                self.caught_up.add(place)

    async def hear(self, message: discord.Message, *, is_edit: bool = False) -> list[Served]:
        """Returns the campaigns that it may concern. Where some were missed, it is read again with those."""
        if not _is_written(message):
            return []
        place = channel_place(message.channel.id) if message.guild else user_place(message.author.id)
        if self.campaigns_at(place) or not message.guild:
            async with self._locks[place]:
                if not (campaigns := self.campaigns_at(place)):
                    await self._take(message, campaigns, is_new=not is_edit)
                elif place in self.caught_up and (is_edit or message.id not in self._read_back[place]):
                    self.caught_up.discard(place)  # until it is stored
                    await self._take(message, campaigns, is_new=not is_edit)
                    await self._advance(place, 0 if is_edit else message.id)
                    if all(served.is_held for served in campaigns):  # or another host may have missed it
                        self.caught_up.add(place)
                elif message.guild and campaigns[0].is_held:  # to store it twice does no harm
                    await self.store(campaigns[0], message, only_known=is_edit)
        return self.campaigns_at(place)

    async def hear_of_deletion(self, channel: int, server: int | None, messages: list[int]) -> list[Served]:
        """In direct messages, Discord doesn't say whose they were."""
        places = [channel_place(channel)]
        if server is None:
            direct = self._client.get_channel(channel) or await self._client.fetch_channel(channel)
            places = [user_place(each.id) for each in getattr(direct, "recipients", ())]
        campaigns = [served for place in places for served in self.campaigns_at(place) if served.is_held]
        for served in campaigns:
            await served.do(arrivals.mark_deleted, messages)
        return campaigns

    async def store(self, served: Served, message: discord.Message, *, only_known: bool = False) -> None:
        served.note_visit()
        mentioned = {str(user.id): user.display_name for user in message.mentions}
        if await served.do(arrivals.take_in, await _arrival(message), mentioned, only_known):
            with speaking(served.listing.language):
                warning = _(
                    "Careful: that was a private link, and everyone here can read it. "
                    "It no longer works. Ask me for a new one with /link."
                )
            await _reply(message, note(warning))

    async def _read_again(self, place: str, channel: Channel, campaigns: list[Served]) -> None:
        """From the oldest post that is still in play, since it may have been edited or deleted."""
        if not permissions_in(channel).read_message_history:  # Discord would show an empty channel
            check_permissions(channel)
        cursor = max([await served.do(_cursor, place) for served in campaigns])
        in_play = {served: await served.do(arrivals.in_play, place) for served in campaigns if served.is_held}
        oldest = min([cursor + 1, *(number for numbers in in_play.values() for number in numbers)])
        found = []
        async for message in channel.history(limit=None):
            if message.id < oldest:
                break
            found.append(message)
        for message in filter(_is_written, reversed(found)):
            if message.id > cursor or message.edited_at:
                await self._take(message, campaigns, is_new=message.id > cursor)
                await self._advance(place, message.id)
        self._read_back[place] = {message.id for message in found}
        for served, numbers in in_play.items():
            await served.do(arrivals.mark_deleted, numbers, self._read_back[place])

    async def _take(self, message: discord.Message, campaigns: list[Served], *, is_new: bool) -> None:
        if not message.guild and PRIVATE_LINK.search(message.content):
            await self._join(message)
        elif len(campaigns) == 1 or not is_new:
            for served in (each for each in campaigns if each.is_held):
                await self.store(served, message, only_known=not is_new)
        elif campaigns:
            text, buttons = choice_among(campaigns, f"take {message.id}")
            await _reply(message, Note([text]), view=view_of(buttons))
        elif not self._strangers.wait(str(message.author.id)):
            await _reply(message, to_a_stranger(answers.STRANGER))

    async def _join(self, message: discord.Message) -> None:
        author = message.author
        press = Press(str(author.id), author.display_name, message.id, words=message.content)
        if not (served := self._directory.of_link(message.content)):
            await _reply(message, to_a_stranger(answers.WRONG_LINK))
        elif served.is_held:
            try:
                (said,) = await served.do(answers.join, press)
                await served.do(served.relist)
            except Unavailable:
                raise
            except Refusal as refusal:
                said = note(str(refusal))
            await _reply(message, said)

    async def _advance(self, place: str, message: int) -> None:
        for served in (each for each in self.campaigns_at(place) if each.is_held and message):
            await served.do(lambda service: Connection(service.ledger).advance(place, message))


def _cursor(service: Service, place: str) -> int:
    connection = Connection(service.ledger)
    binding = connection.binding()
    return max(int(connection.cursors.get(place) or 0), binding.since if binding else 0)


def _is_written(message: discord.Message) -> bool:
    return not (message.author.bot or message.webhook_id or message.is_system())


async def _arrival(message: discord.Message) -> Arrival:
    """Discord turns a long paste into a text file."""
    texts = [message.content]
    for file in message.attachments:
        if file.filename.lower().endswith(".txt") and file.size <= limits.POST_CHARACTERS:
            with suppress(Refusal, discord.NotFound):
                texts.append(await asyncio.to_thread(decode, await file.read()))
    return Arrival(
        key=arrivals.key_of(message.id),
        kind=DISCORD,
        account=str(message.author.id),
        name=message.author.display_name,
        words="\n".join(filter(None, texts)),
        written_at=_stamp(message.created_at),
        edited_at=_stamp(message.edited_at) if message.edited_at else None,
        link=message.jump_url if message.guild else None,
        is_private=not message.guild,
    )


def _stamp(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"


async def _reply(message: discord.Message, said: Note, view: discord.ui.View | None = None) -> None:
    """Discord takes one message of a nonce, so two hosts give one answer."""
    with suppress(discord.Forbidden):
        await message.reply(said.parts[0], view=view or view_of([]), nonce=message.id)
