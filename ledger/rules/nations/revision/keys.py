"""The keys of a revision's file: those of a setup, none of them required, and `remove`."""

from collections.abc import Iterator
from typing import Any

from pydantic import ConfigDict, Field

from ledger.core.model import Json, Model
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.inputs.setup import validated
from ledger.rules.nations.actions.definitions import Names
from ledger.rules.nations.setup.keys import MapKeys, SetupFile


class NationNames(Model):
    """Its other keys are the opening's, and are only compared with it."""

    model_config = ConfigDict(extra="allow")
    aliases: Names = Field(default_factory=list)
    called: str | None = None


class RevisionFile(SetupFile):
    map: MapKeys = Field(default_factory=MapKeys)
    nations: dict[str, NationNames] = Field(default_factory=dict)  # type: ignore[assignment]


class _Unbordered(Model):
    remove: Names


def take_removals(data: Json) -> tuple[Json, list[tuple[str, str, Json]]]:
    """The file without what it removes, and each of those with its table, its name and its keys."""
    data, removals = dict(data), list[tuple[str, str, Json]]()
    for table in ("units", "resources", "holdings", "actions"):
        if isinstance(data.get(table), dict):
            data[table] = dict(_kept(table, data[table], removals))
    if isinstance(data.get("map"), dict) and isinstance(borders := data["map"].get("borders"), dict):
        cut = {name: keys for name, keys in borders.items() if isinstance(keys, dict)}
        for name, keys in cut.items():
            removals.append(
                ("map.borders", name, validated(_Unbordered, keys, ["map", "borders", name]).fields())
            )
        data["map"] = data["map"] | {"borders": {name: borders[name] for name in borders if name not in cut}}
    return data, removals


def _kept(table: str, entries: Json, removals: list[tuple[str, str, Json]]) -> Iterator[tuple[str, Any]]:
    for name, entry in entries.items():
        kept = []
        for keys in entry if isinstance(entry, list) else [entry]:
            remove = keys.get("remove", False) if isinstance(keys, dict) else False
            if not isinstance(remove, bool):
                message = _("“{key}” must be true or false.", key=f"{table}.{name}.remove")
                raise Refusal(message, key=[table, name, "remove"])
            if remove:
                removals.append((table, name, {key: str(value) for key, value in keys.items()}))
            else:
                kept.append(
                    {k: v for k, v in keys.items() if k != "remove"} if isinstance(keys, dict) else keys
                )
        if kept:
            yield name, kept if isinstance(entry, list) else kept[0]
