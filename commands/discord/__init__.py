"""The Discord bot: a door onto the inbox, the offers and the news.

Only `client`, `listening`, `sending` and `checking` import discord.py. The rest blocks, and runs in threads.
"""

DISCORD = "discord"  # the kind of its posts and of their authors


def user_place(account: object) -> str:
    """A place is where messages are written: an account's direct messages, or a channel."""
    return f"user {account}"


def channel_place(channel: int) -> str:
    return f"channel {channel}"
