"""Datasette's filters, where they name a player. The tables hold first names, and visitors type any."""

import json

from datasette.filters import Filters

from projections.database.tables import Table
from projections.site.visit import Visit

_UNLINKED = ("actor", "absent", "player", "debtor", "beneficiary", "parties")
_WHOLE = ("", "exact", "not")
_LISTED = ("in", "notin")
_IN_PART = ("contains", "startswith", "endswith", "like", "glob")


def player_columns(table: Table, players_table: str) -> set[str]:
    linked = {column for column, (target, _key) in table.links.items() if target == players_table}
    own = table.key if table.name == players_table else ()
    return {*linked, *own, *table.columns.keys() & _UNLINKED}


def with_first_names(visit: Visit, columns: set[str], key: str, text: str) -> tuple[str, str]:
    """One argument of a table's address, such as `owner__exact=Mistral`."""
    column, _bar, test = key.partition("__")
    if column not in columns:
        return key, text
    if test in _WHOLE or column == "parties":  # which lists several
        return key, visit.player(text) or text
    if test in _LISTED and not text.startswith("["):
        return key, ",".join(visit.player(name.strip()) or name for name in text.split(","))
    if test in _IN_PART and (renamed := _passing(visit, "shown", test, text)):
        players = sorted({*renamed, *_passing(visit, "name", test, text)})
        return f"{column}__in", json.dumps(players, ensure_ascii=False)
    return key, text


def _passing(visit: Visit, column: str, test: str, text: str) -> list[str]:
    """The players whose first `name` passes a filter, or the name under which they are `shown` since."""
    (where,), values = Filters([(f"{column}__{test}", text)]).build_where_clauses("")
    sql = f"""SELECT name FROM {visit.view.players_table}
    LEFT JOIN (SELECT key AS name, value AS shown FROM json_each(:renamed)) USING (name) WHERE {where}"""
    rows = visit.connection.execute(sql, values | {"renamed": json.dumps(visit.names.shown_as)})
    return [name for (name,) in rows]
