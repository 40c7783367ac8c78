"""The bot: what it does on each of Discord's events, and whenever a campaign has changed."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Awaitable, Iterable
from contextlib import suppress

import discord
from discord import app_commands
from discord.ext import tasks

from commands.discord import troubles
from commands.discord.directory import Directory
from commands.discord.interactions import Interactions
from commands.discord.letters import Letter, letters_due, note_troubles
from commands.discord.listening import Listener
from commands.discord.sending import FAILURES, channel_at, check_permissions, send, trouble_of
from commands.discord.served import Served, channel_place, user_place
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
        self._interactions = Interactions(directory, self.listener, self._attend_after_press)
        self._lost_at: float | None = time.monotonic()
        self._paused: dict[str, float] = {}  # the places that have failed, and until when
        self._to_retry: set[Served] = set()
        self._asked: set[Served] = set()
        self._locks: defaultdict[Served, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def setup_hook(self) -> None:
        await self._interactions.declare(self.tree)
        await self.tree.sync()
        self._retry.start()

    async def close(self) -> None:
        self._retry.cancel()
        await super().close()

    async def on_ready(self) -> None:
        """Discord replays what a short break made it miss, but not after a long one, which ends here."""
        self._lost_at = None
        self._paused.clear()
        self.listener.caught_up.clear()
        await self._attend_all(self._directory.bound())

    on_resumed = on_ready

    async def on_disconnect(self) -> None:
        self._lost_at = self._lost_at or time.monotonic()
        self.listener.caught_up.clear()

    async def on_guild_available(self, server: discord.Guild) -> None:
        here = [each for each in self._directory.bound() if each.listing.server == server.id]
        self.listener.caught_up -= {channel_place(each.listing.channel) for each in here}
        await self._attend_all(here)

    on_guild_join = on_guild_available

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
        """Read what was missed, and send what is due. Calls that come meanwhile share one more round."""
        if (
            served in self._asked
            or self._lost_at is not None
            or not (served.is_held and served.listing.channel)
        ):
            return
        self._asked.add(served)
        async with self._locks[served]:
            self._asked.discard(served)
            self._to_retry.discard(served)
            try:
                await self._go_round(served)
            except Exception as fault:
                self._to_retry.add(served)
                if not isinstance(fault, Refusal | OSError):  # of which the campaign's own rounds tell
                    explained(fault)

    async def _go_round(self, served: Served) -> None:
        channel = channel_place(served.listing.channel)
        places, faults = [channel, *map(user_place, served.listing.accounts)], dict[str, str | None]()
        self._paused = {place: until for place, until in self._paused.items() if until > time.monotonic()}
        for place in places:
            if place not in self._paused:
                faults[place] = await self._failure(place, self._read(place))
        for letter in await served.do(letters_due, set(self._paused)):
            if letter.place not in self._paused:
                trouble = await self._failure(letter.place, self._send(served, letter))
                faults[letter.place] = trouble or faults.get(letter.place)
        await served.do(note_troubles, faults)
        if self._paused.keys() & places:
            self._to_retry.add(served)

    async def _read(self, place: str) -> None:
        if place.startswith("channel"):
            check_permissions(await channel_at(self, place))
        await self.listener.catch_up(place)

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
            if (trouble := trouble_of(error, place)) != troubles.REFUSED:
                seconds = _CLOSED_SECONDS if trouble == troubles.CLOSED else RETRY_SECONDS - 1
                self._paused[place] = time.monotonic() + seconds
            if trouble.startswith((troubles.NO_CHANNEL, troubles.LACKS)):
                self.listener.caught_up.discard(place)
            return trouble
        return None

    async def _attend_after(self, hearing: Awaitable[list[Served]]) -> None:
        try:
            campaigns = await hearing
        except (Refusal, *FAILURES):  # its place is read again
            self._to_retry.update(self._directory.bound())
        else:
            await self._attend_all(campaigns)

    async def _attend_after_press(self, served: Served, account: str) -> None:
        self._paused.pop(user_place(account), None)
        await self.attend(served)

    async def _attend_all(self, campaigns: Iterable[Served]) -> None:
        await asyncio.gather(*map(self.attend, campaigns))

    @tasks.loop(seconds=RETRY_SECONDS)
    async def _retry(self) -> None:
        if self._lost_at is None:
            waiting = [each for each in self._directory.bound() if each in self._to_retry]
            await self._attend_all(waiting)
        elif time.monotonic() - self._lost_at >= RETRY_SECONDS:
            await tell_referees(self._directory, troubles.DOWN)


async def tell_referees(directory: Directory, trouble: str) -> None:
    for served in (each for each in directory.bound() if each.is_held):
        with suppress(Refusal, OSError):
            await served.do(note_troubles, {channel_place(served.listing.channel): trouble})
