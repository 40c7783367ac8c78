"""What a referee's sheets call the nations: their names, their players, and any part that fits only one."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress

from ledger.errors import Refusal
from ledger.inputs.sheets.tables import Row
from ledger.names import check_actor_name, fold
from ledger.rules.nations.setup.keys import NationKeys


def aliases_by_nation(declared: Mapping[str, NationKeys], rows: Iterable[Row]) -> dict[str, list[str]]:
    """A player who has two nations, or a nation's name, or who is the referee, gives no alias."""
    written = {" ".join(row["name"].split()): _players(row) for row in rows if row["name"]}
    aliases = {name: list(keys.aliases) for name, keys in declared.items()}
    taken = [*written, *aliases, *(alias for given in aliases.values() for alias in given)]
    uses = Counter(fold(alias) for given in written.values() for alias in given)
    for name, given in written.items():
        kept = aliases.setdefault(name, [])
        for alias in given:
            with suppress(Refusal):
                check_actor_name(alias, taken)
                kept += [alias] if uses[fold(alias)] == 1 else []
    return aliases


def _players(row: Row) -> list[str]:
    parts = re.split(r"[,;/&\n]", f"{row['player']}\n{row['aliases']}"[:1000])
    names = (" ".join(part.split()).removeprefix("@") for part in parts)
    return list({fold(name): name for name in names if re.search(r"\w", name)}.values())
