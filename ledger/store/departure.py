"""What the private store forgets of a player whose seat is vacated (K14)."""

from ledger.core.entry import now
from ledger.store.shelves import AUTHORS, DIRECT_POSTS
from ledger.store.streams import Store

_OWN = "campaign = :campaign AND actor = :actor"
# Every way in to a seat, and every way to reach its player, has its statement here.
_SHUTTING_OUT = (
    f"UPDATE campaign_invitations SET revoked = :now WHERE {_OWN} AND revoked IS NULL",
    "DELETE FROM campaign_messages WHERE campaign = :campaign "
    f"AND address IN (SELECT number FROM campaign_addresses WHERE {_OWN})",
    f"DELETE FROM campaign_addresses WHERE {_OWN}",
    "DELETE FROM campaign_drafts WHERE campaign = :campaign AND owner = :actor",
    f"DELETE FROM campaign_drafts WHERE campaign = :campaign AND owner = '{AUTHORS}' AND body = :actor",
    f"DELETE FROM campaign_drafts WHERE campaign = :campaign AND owner = '{DIRECT_POSTS}' || :actor",
)


def shut_out(store: Store, actor: str) -> None:
    """Called before the entry is written, so that no crash leaves a vacant seat open to its leaver."""
    for name in list(store.old_files):
        store.move_in(name)
    with store.private.shared.transaction() as db:
        for statement in _SHUTTING_OUT:
            db.run(statement, actor=actor, now=now())
