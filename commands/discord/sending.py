"""Writing to Discord. discord.py keeps to its rate limits."""

from contextlib import suppress
from io import BytesIO
from typing import Any

import aiohttp
import discord

from commands.discord import troubles
from commands.discord.letters import Letter, begin
from commands.discord.notes import Button, Note
from commands.discord.served import Served
from ledger.core.entry import digest

FAILURES = (discord.DiscordException, aiohttp.ClientError, OSError)

Channel = discord.TextChannel | discord.DMChannel

_NO_BUTTONS: dict[str, Any] = {"view": None}
_NONCE_CHARACTERS = 25
_LOOKED_BACK = 50  # messages, for one that may have arrived


class Trouble(discord.DiscordException):
    """It holds one of `troubles`."""


def trouble_of(error: BaseException, place: str = "") -> str:
    if isinstance(error, Trouble):
        return str(error)
    status = getattr(error, "status", 0) if isinstance(error, discord.HTTPException) else 0
    is_shut_out = isinstance(error, discord.ConnectionClosed) and error.code == 4004
    if status == 401 or is_shut_out or isinstance(error, discord.LoginFailure):
        return troubles.TOKEN
    if isinstance(error, discord.PrivilegedIntentsRequired):
        return troubles.INTENT
    if status in (403, 404):
        return troubles.CLOSED if place.startswith("user") else troubles.NO_CHANNEL
    return troubles.REFUSED if status in (400, 413) else troubles.DOWN


async def channel_at(client: discord.Client, place: str) -> Channel:
    kind, number = place.split()
    if kind == "user":
        return await client.create_dm(discord.Object(int(number)))
    if not isinstance(channel := client.get_channel(int(number)), discord.TextChannel):
        raise Trouble(troubles.NO_CHANNEL)
    return channel


def permissions_in(channel: Channel) -> discord.Permissions:
    if isinstance(channel, discord.DMChannel):
        return discord.Permissions.all()
    return channel.permissions_for(channel.guild.me)


def check_permissions(channel: Channel) -> None:
    if trouble := troubles.lacking(permissions_in(channel)):
        raise Trouble(trouble)


def view_of(buttons: list[tuple[int, Button]]) -> discord.ui.View:
    """Each button with its campaign's channel."""
    view = discord.ui.View(timeout=None)
    for channel, button in buttons:
        style = discord.ButtonStyle.success if button.is_main else discord.ButtonStyle.secondary
        view.add_item(
            discord.ui.Button(label=button.label, custom_id=f"{channel} {button.action}", style=style)
        )
    view.stop()  # so that discord.py keeps none in memory
    return view


def messages_of(note: Note, channel: int) -> list[dict[str, Any]]:
    """What `send` takes, for each of its parts."""
    messages: list[dict[str, Any]] = [{"content": part} for part in note.parts]
    if note.buttons:
        messages[-1]["view"] = view_of([(channel, button) for button in note.buttons])
    if note.picture:
        messages[-1]["file"] = discord.File(BytesIO(note.picture), "map.png")
    return messages


async def send(client: discord.Client, served: Served, letter: Letter) -> int:
    """Returns the message's id."""
    channel = await channel_at(client, letter.place)
    (message,) = messages_of(letter.note, served.listing.channel) if letter.note else [{}]
    if letter.edits:
        with suppress(discord.NotFound):  # someone has deleted it
            await channel.get_partial_message(letter.edits).edit(**_NO_BUTTONS | message)
        return letter.edits
    if await served.do(begin, letter):
        async for earlier in channel.history(limit=_LOOKED_BACK):
            replied_to = earlier.reference.message_id if earlier.reference else None
            is_same = earlier.content == message["content"].strip() and replied_to == letter.replies_to
            if earlier.author == client.user and is_same:
                return earlier.id
    if not permissions_in(channel).attach_files:
        message.pop("file", None)
    if letter.replies_to and permissions_in(channel).read_message_history:
        message["reference"] = channel.get_partial_message(letter.replies_to).to_reference(
            fail_if_not_exists=False
        )
    nonce = digest(f"{served.listing.channel} {letter.place} {letter.key}".encode())[:_NONCE_CHARACTERS]
    sent: discord.Message = await channel.send(**message, nonce=nonce, suppress_embeds=True)
    return sent.id


async def respond(interaction: discord.Interaction, notes: list[Note], channel: int) -> None:
    """Once it is deferred. Outside direct messages, only whoever asked sees it."""
    is_direct, source = is_in_direct_messages(interaction), interaction.message
    may_replace = source is not None and (is_direct or source.flags.ephemeral)
    for note in notes:
        for message in messages_of(note, channel):
            if note.replaces and may_replace:
                await interaction.edit_original_response(**_NO_BUTTONS | message)
            else:
                await interaction.followup.send(**message, ephemeral=not is_direct, suppress_embeds=True)
            may_replace = False


def is_in_direct_messages(interaction: discord.Interaction) -> bool:
    return interaction.guild_id is None and interaction.context.dm_channel
