"""Asking Discord whether the bot can work: its token, its intent, and its permissions in the channel."""

import asyncio

import discord

from commands.discord import troubles
from commands.discord.connection import Binding
from commands.discord.sending import FAILURES, trouble_of
from commands.discord.troubles import Checked

_SECONDS = 15


def check(token: str, binding: Binding | None) -> Checked:
    """It blocks, and leaves a running bot alone."""
    return asyncio.run(_check(token, binding))


def may_read(client: discord.Client) -> bool:
    flags = client.application_flags
    return flags.gateway_message_content or flags.gateway_message_content_limited


async def _check(token: str, binding: Binding | None) -> Checked:
    found: list[str | None] = []
    async with discord.Client(intents=discord.Intents(guilds=True)) as client:
        try:
            async with asyncio.timeout(_SECONDS):
                await client.login(token)
                found.append(None if may_read(client) else troubles.INTENT)
                if binding and client.user:
                    server = await client.fetch_guild(binding.server)
                    channel = await server.fetch_channel(binding.channel)
                    member = await server.fetch_member(client.user.id)
                    found.append(troubles.lacking(channel.permissions_for(member)))
        except FAILURES as error:
            found.append(trouble_of(error))
        return Checked(client.user.name if client.user else None, list(filter(None, found)))
