"""What the referee or the keeper does with the bot, from the command line or the desk."""

from commands.discord import troubles
from commands.discord.connection import Binding, check_installed, keep_token, read_token
from commands.discord.troubles import Checked
from ledger.errors import Refusal
from ledger.store.tables import Tables


def take_token(settings: Tables, typed: str) -> Checked:
    """It is kept unless Discord refuses it."""
    checked = check_bot(token := read_token(typed), None)
    if troubles.TOKEN in checked.troubles:
        raise Refusal(troubles.worded(troubles.TOKEN))
    keep_token(settings, token)
    return checked


def check_bot(token: str, binding: Binding | None) -> Checked:
    check_installed()
    from commands.discord.checking import check

    return check(token, binding)
