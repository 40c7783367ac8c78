"""The bot: what it does on each of Discord's events, and whenever a campaign has changed."""

import asyncio
import math
import time
from collections import defaultdict
from collections.abc import Awaitable, Iterable
from contextlib import suppress

import discord
from discord import app_commands
from discord.ext import tasks

from commands.discord import channel_place, troubles, user_place
from commands.discord.directory import Directory
from commands.discord.interactions import Interactions
from commands.discord.letters import Letter, letters_due, note_troubles
from commands.discord.listening import Listener
from commands.discord.sending import FAILURES, channel_at, check_permissions, send, trouble_of
from commands.discord.served import Served
from commands.inbox.inbox import Inbox
from ledger.core import entry, times
from ledger.errors import Refusal
from projections.site.live import explained

RETRY_SECONDS = 30

_CLOSED_SECONDS = 3600  # Discord bans a bot whose requests it often refuses


class Bot(discord.Client):
    def __init__(self, directory: Directory) -> None:
        intents = discord.Intents(guilds=True, guild_messages=True, dm_messages=True, message_content=True)
        super().__init__(intents=intents, allowed_mentions=discord.AllowedMentions.none(), max_messages=None)
        self.tree: app_commands.CommandTree[discord.Client] = app_commands.CommandTree(
            self,
            allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
        )
        self._directory, self.listener = directory, Listener(self, directory)
        self._sending: defaultdict[Served, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._interactions = Interactions(directory, self.listener, self._sending, self._attend_after_press)
        self._lost_at: float | None = time.monotonic()
        self._paused: dict[str, float] = {}  # the places that have failed, and until when
        self._retry_at: dict[Served, float] = {}
        self._asked: set[Served] = set()
        self._awake_at = times.instant(entry.now())

    async def setup_hook(self) -> None:
        await self._interactions.declare(self.tree)
        await self.tree.sync()
        self._retry.start()

    async def close(self) -> None:
        self._retry.cancel()
        await super().close()

    def has_read(self, served: Served) -> bool:
        self._notice_sleep()
        return self._lost_at is None and channel_place(served.listing.channel) in self.listener.caught_up

    def _notice_sleep(self) -> None:
        """A computer that wakes still believes for a while that it is connected, and has missed nothing."""
        before, self._awake_at = self._awake_at, times.instant(entry.now())
        if (self._awake_at - before).total_seconds() > 3 * RETRY_SECONDS:
            self.listener.caught_up.clear()
            self._retry_at = dict.fromkeys(self._directory.bound(), 0)

    async def on_connect(self) -> None:
        """A new session. Discord replays what was missed only when it resumes one, after a short break."""
        self.listener.caught_up.clear()
        self._paused.clear()
        self._retry_at = dict.fromkeys(self._directory.bound(), 0)

    async def on_disconnect(self) -> None:
        self._lost_at = self._lost_at or time.monotonic()

    async def on_ready(self) -> None:
        self._lost_at = None
        await self._retry()

    on_resumed = on_ready

    async def on_guild_available(self, server: discord.Guild) -> None:
        """Its channels may have been hidden from the bot, or be so now."""
        here = [each for each in self._directory.bound() if each.listing.server == server.id]
        self.listener.caught_up -= {channel_place(each.listing.channel) for each in here}
        await self._attend_all(here)

    on_guild_join = on_guild_remove = on_guild_available

    async def on_guild_channel_delete(self, changed: discord.abc.GuildChannel, *_after: object) -> None:
        await self.on_guild_available(changed.guild)

    on_guild_channel_update = on_guild_role_update = on_member_update = on_guild_channel_delete

    async def on_message(self, message: discord.Message) -> None:
        if not message.guild and message.author != self.user:
            self._paused.pop(user_place(message.author.id), None)
        await self._attend_after(self.listener.hear(message))

    async def on_raw_message_edit(self, edit: discord.RawMessageUpdateEvent) -> None:
        await self._attend_after(self.listener.hear(edit.message, is_edit=True))

    async def on_raw_message_delete(self, gone: discord.RawMessageDeleteEvent) -> None:
        await self._attend_after(
            self.listener.hear_of_deletion(gone.channel_id, gone.guild_id, [gone.message_id])
        )

    async def on_raw_bulk_message_delete(self, gone: discord.RawBulkMessageDeleteEvent) -> None:
        await self._attend_after(
            self.listener.hear_of_deletion(gone.channel_id, gone.guild_id, [*gone.message_ids])
        )

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type in (discord.InteractionType.component, discord.InteractionType.modal_submit):
            await self._interactions.press(interaction)

    async def on_change(self, served: Served) -> None:
        await self.attend(served)

    async def attend(self, served: Served) -> None:
        """Read what was missed, and send what is due."""
        if not (served.is_held and served.listing.channel):
            return
        self._retry_at[served] = 0  # unless it goes through
        try:
            if self._lost_at is None:
                await self._go_round(served)
        except Exception as fault:
            if not isinstance(fault, Refusal | OSError):  # of which the campaign's own rounds tell
                explained(fault)

    async def _go_round(self, served: Served) -> None:
        places = [channel_place(served.listing.channel), *map(user_place, served.listing.accounts)]
        self._paused = {place: until for place, until in self._paused.items() if until > time.monotonic()}
        faults = {
            place: await self._failure(place, self._read(place))
            for place in places
            if place not in self._paused
        }
        await served.do(lambda service: Inbox(service).catch_up(wait=False))
        if served in self._asked and not any(faults.values()):  # another call waits to send all this
            return
        self._asked.add(served)
        async with self._sending[served]:
            self._asked.discard(served)
            for letter in await served.do(letters_due, set(self._paused)):
                if letter.place not in self._paused:
                    trouble = await self._failure(letter.place, self._send(served, letter))
                    faults[letter.place] = trouble or faults.get(letter.place)
            await served.do(note_troubles, faults)
        self._retry_at[served] = min(self._paused.get(place, math.inf) for place in places)

    async def _read(self, place: str) -> None:
        await self.listener.catch_up(place)
        if place.startswith("channel"):
            check_permissions(await channel_at(self, place))

    async def _send(self, served: Served, letter: Letter) -> None:
        try:
            message = await send(self, served, letter)
        except discord.HTTPException as error:
            if trouble_of(error) == troubles.REFUSED:  # for itself, so it must not hold up the others
                await served.do(letter.done, letter.edits)
            raise
        await served.do(letter.done, message)

    async def _failure(self, place: str, work: Awaitable[None]) -> str | None:
        """A place that fails is left alone for a while, and the others go on."""
        try:
            await work
        except FAILURES as error:
            if troubles.stops_writing(trouble := trouble_of(error, place)):
                seconds = _CLOSED_SECONDS if trouble == troubles.CLOSED else RETRY_SECONDS - 1
                self._paused[place] = time.monotonic() + seconds
            return trouble
        return None

    async def _attend_after(self, hearing: Awaitable[list[Served]]) -> None:
        try:
            campaigns = await hearing
        except (Refusal, *FAILURES):  # its place is read again
            self._retry_at = dict.fromkeys(self._directory.bound(), 0)
        else:
            await self._attend_all(campaigns)

    async def _attend_after_press(self, served: Served, account: str) -> None:
        self._paused.pop(user_place(account), None)
        await self.attend(served)

    async def _attend_all(self, campaigns: Iterable[Served]) -> None:
        """One after the other, so that a host doesn't open them all at once."""
        for served in campaigns:
            await self.attend(served)

    @tasks.loop(seconds=RETRY_SECONDS)
    async def _retry(self) -> None:
        self._notice_sleep()
        bound, now = self._directory.bound(), time.monotonic()
        if self._lost_at is None:
            await self._attend_all([each for each in bound if self._retry_at.get(each, math.inf) <= now])
        elif RETRY_SECONDS <= now - self._lost_at < 3 * RETRY_SECONDS:
            self._retry_at = dict.fromkeys(bound, 0)
            await tell_referees(self._directory, troubles.DOWN)


async def tell_referees(directory: Directory, trouble: str) -> None:
    for served in (each for each in directory.bound() if each.is_held):
        with suppress(Refusal, OSError):
            await served.do(note_troubles, {channel_place(served.listing.channel): trouble})
