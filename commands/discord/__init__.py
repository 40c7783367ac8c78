"""The Discord bot: a door onto the inbox, the offers and the news.

Only `client`, `listening`, `sending` and `checking` import discord.py. The rest blocks, and runs in threads.
"""

DISCORD = "discord"  # the kind of its posts and of their authors
