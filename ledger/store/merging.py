"""Adding another folder's invitations, addresses and other private rows to those that a campaign has."""

from ledger.store.tables import PrivateTables, Transaction

_INVITATION = ("id", "actor", "token_hash", "made", "used", "revoked")
_ADDRESS = ("url", "actor", "service", "markup", "room", "seen", "head", "reminded")
_RETRIES = ("failures", "retry_at", "trouble")
_MERGED_APART = ("campaign_invitations", "campaign_addresses", "campaign_messages")
_WAITING = """
SELECT kind, text FROM campaign_messages WHERE campaign = :campaign AND address = :address ORDER BY number
"""


def merge_invitations(source: Transaction, target: Transaction) -> None:
    """A link that is revoked on either side stays revoked."""
    for _number, invitation in _rows(source, "campaign_invitations", _INVITATION):
        is_known = target.run(
            "UPDATE campaign_invitations SET used = coalesce(used, :used), "
            "revoked = coalesce(revoked, :revoked) WHERE campaign = :campaign AND id = :id RETURNING 1",
            **invitation,
        )
        if not is_known:
            target.add("campaign_invitations", invitation)


def merge_addresses(source: Transaction, target: Transaction) -> None:
    """An address keeps its number if it can. One that both sides have gets no news twice."""
    known = {(row["url"], row["actor"]): n for n, row in _rows(target, "campaign_addresses", _ADDRESS)}
    for old_number, address in _rows(source, "campaign_addresses", _ADDRESS + _RETRIES):
        number = known.get((address["url"], address["actor"]))
        if number is None:
            number = target.add("campaign_addresses", address, at_least=old_number)
        elif not target.run(
            "UPDATE campaign_addresses SET seen = :seen, head = :head, reminded = :reminded "
            "WHERE campaign = :campaign AND number = :number AND seen < :seen RETURNING 1",
            **address,
            number=number,
        ):
            continue
        waiting = set(target.run(_WAITING, address=number))
        for kind, text in source.run(_WAITING, address=old_number):
            if (kind, text) not in waiting:
                target.add("campaign_messages", {"address": number, "kind": kind, "text": text})


def merge_the_rest(former: PrivateTables, new: PrivateTables) -> None:
    """Settings, drafts and the like. Where both have a row, the new one stays."""
    for source, target in {former.own: new.own, former.shared: new.shared}.items():
        target.load(source.dump(without=_MERGED_APART))


def _rows(db: Transaction, table: str, columns: tuple[str, ...]) -> list[tuple[int, dict[str, object]]]:
    sql = f"SELECT number, {', '.join(columns)} FROM {table} WHERE campaign = :campaign ORDER BY number"
    return [(number, dict(zip(columns, values, strict=True))) for number, *values in db.run(sql)]
