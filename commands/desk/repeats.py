"""A post whose words were recorded before: the same post again, or a player who says the same thing again."""

from commands.desk.pasting import Post, Sheet
from ledger.campaign import Ledger
from ledger.core.entry import compact, digest, read_entry
from ledger.i18n import _
from ledger.intake.invitations import Invitations


def remember(ledger: Ledger, post: Post, first: int, last: int) -> None:
    """Once recorded, a post reads differently, so its orders' fingerprint would not tell that it is back."""
    Invitations(ledger).remember(_key(post), f"{first} {last} {ledger.head(last)[1]}")


def mark_repeat(ledger: Ledger, sheet: Sheet) -> None:
    """Holds the same post, and warns of what may be a new one."""
    if not (setting := Invitations(ledger).setting(_key(sheet.post))):
        return
    *span, head = setting.split()
    first, last = map(int, span)
    if ledger.head(last)[1] != head or first in ledger.voided(ledger.head()[0]):
        return
    warning = _("The same words were recorded before, as entry {n}. Make sure this is a new post.", n=first)
    if not may_be_new(ledger, sheet, last):
        sheet.taken_as = [(first, last)]
    elif warning not in sheet.warnings:
        sheet.warnings.append(warning)


def may_be_new(ledger: Ledger, sheet: Sheet, last: int) -> bool:
    """Whether its author has had a new turn to play between entry `last` and the reading."""
    if last >= sheet.read_at:
        return False
    game, post = ledger.public_game(), sheet.post
    taken, *since = map(read_entry, ledger.published(last - 1, sheet.read_at))
    if post.source and post.source == taken.source:
        return False
    if game.state.referee_ends_turns:
        return taken.turn < game.state.turn
    is_awaited = any(owed.actor == post.author for owed in game.rules.awaited(game.state))
    voided = ledger.voided(game.n)
    others = {entry.actor for entry in since if entry.n not in voided} - {post.author}
    return taken.turn < game.state.turn or (is_awaited and not others.isdisjoint(game.state.players()))


def _key(post: Post) -> str:
    return f"post {digest(compact([post.author, post.text.split()]).encode(errors='replace'))}"
