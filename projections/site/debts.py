"""The sums owed, in a game that has the table `debts`."""

from itertools import groupby
from operator import itemgetter

from ledger.core.model import Json
from projections.database.reader import Reader

_MOST_NAMED = 5


def debts(reader: Reader, *, party: str | None = None, **where: str | None) -> list[Json]:
    """What each owes each other in all, with its parts: the arrears, and what is next to fall due."""
    if not reader.has("debts"):
        return []
    given = {column: value for column, value in where.items() if value}
    rows = reader.rows(
        f"""SELECT debtor, creditor, agreement, overdue, min(due_turn) AS due_turn, sum(amount) AS amount,
          json_group_array(json_array(due_turn, amount)) AS unpaid
        FROM debts WHERE (?1 ISNULL OR ?1 IN (debtor, creditor)) {"".join(f"AND {key} = ? " for key in given)}
        GROUP BY debtor, creditor, agreement, overdue ORDER BY debtor, creditor, overdue DESC, due_turn""",
        party,
        *given.values(),
    )
    found: list[Json] = []
    for (debtor, creditor), group in groupby(rows, itemgetter("debtor", "creditor")):
        parts = list(group)
        found.append(
            {
                "debtor": debtor,
                "creditor": creditor,
                "amount": sum(part["amount"] for part in parts),
                "arrears": sum(part["amount"] for part in parts if part["overdue"]),
                "parts": parts[:_MOST_NAMED],
                "rest": sum(part["amount"] for part in parts[_MOST_NAMED:]),
            }
        )
    return sorted(found, key=lambda debt: -debt["arrears"])
