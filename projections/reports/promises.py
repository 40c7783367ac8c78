"""The sections on promises and standing, for games that have agreements."""

from ledger.agreements.book import OVERALL, Figure
from ledger.agreements.standing import ROLES
from ledger.i18n import _, listing
from ledger.i18n.naming import shown
from projections.reports.document import Item, Section, listed
from projections.reports.period import Period

_KEPT = ("promise.kept", "promise.honoured")
_BROKEN = ("promise.broken", "promise.repaired", "promise.forgiven")
_CHALLENGES = ("verdict.disputed", "ruling.given")


def verdicts(period: Period) -> list[Section]:
    """Each promise comes under its last verdict of the period, with any earlier ones."""
    histories: dict[tuple[str, int], list[tuple[str, str]]] = {}
    for event, told in period.events():
        if event["type"].startswith("promise."):
            promise = period.agreement_of(event), event["promise"]
            histories.setdefault(promise, []).append((event["type"], told))
    kept: list[Item] = []
    broken: list[Item] = []
    others: list[Item] = []
    for history in histories.values():
        last = history[-1][0]
        group = kept if last in _KEPT else broken if last in _BROKEN else others
        group.append(Item(" ".join(told for _type, told in history)))
    return [
        listed(_("Promises kept"), kept),
        listed(_("Promises broken"), broken),
        listed(_("Other verdicts and disputes"), [*others, *period.told(*_CHALLENGES)]),
    ]


def standing(period: Period, otherwise: str | None) -> Section:
    marks: dict[tuple[str, str], list[tuple[int, str]]] = {}
    for row in period.rows("standing_changes"):
        marks.setdefault((row["player"], row["role"]), []).append((row["standing"], row["agreement"]))
    items = []
    for (player, role), changes in marks.items():
        before, after = _standing_before(period, player, role), changes[-1][0]
        if before != after:
            text = _(
                "{player}: {before} → {after} ({agreements})",
                player=player if role == OVERALL else f"{shown(player)}, {_(ROLES[role])}",
                before=before,
                after=after,
                agreements=listing(dict.fromkeys(agreement for _standing, agreement in changes)),
            )
            items.append(Item(text))
    return listed(_("Standing"), items, otherwise)


def _standing_before(period: Period, player: str, role: str) -> int:
    sql = """SELECT standing FROM standing_changes WHERE player = ? AND role = ? AND entry <= ?
    ORDER BY rowid DESC LIMIT 1"""
    row = period.db.execute(sql, [player, role, period.start]).fetchone()
    return int(row[0]) if row else Figure().standing
