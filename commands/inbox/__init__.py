"""Posts that come by themselves, from a forum or a chat, and wait for someone to confirm them."""

from typing import TYPE_CHECKING

from ledger.store.shelves import LAST_POST, THREADS, Shelf

if TYPE_CHECKING:
    from ledger.campaign import Ledger


def has_posts(ledger: "Ledger") -> bool:
    """Whether any has ever come. It costs no import."""
    return ledger.store.private.for_play.setting(LAST_POST) is not None


def has_threads(ledger: "Ledger") -> bool:
    return bool(Shelf(ledger.store.private.for_play, THREADS).all())
