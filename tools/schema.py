"""Adds new orders, events and fields to the schema of what is stored: `python -m tools.schema`.

It refuses any change under which an old entry would no longer be read, or would mean something else.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec import NODEFAULT
from msgspec.structs import fields
from pydantic import create_model
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core.core_schema import PlainValidatorFunctionSchema

from ledger.core.model import Model, Value
from ledger.registry import rule_set
from tools import GAMES

FROZEN = Path(__file__).parent.parent / "tests" / "stored_schema.jsonl"

Schema = dict[str, Any]

_WORDING = ("title", "description", "$defs", "discriminator")
_FLOORS = ("minimum", "exclusiveMinimum", "minLength", "minItems")
_CEILINGS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems")


def _as_model(kind: type[Value]) -> type[Model]:
    declared: dict[str, Any] = {}
    for field in fields(kind):
        default = field.default if field.default_factory is NODEFAULT else field.default_factory()
        declared[field.name] = field.type, ... if field.required else default
    return create_model(kind.__name__, __base__=Model, **declared)


class _WithValues(GenerateJsonSchema):
    def function_plain_schema(self, schema: PlainValidatorFunctionSchema) -> Schema:
        """A model reads a `Value` with the value's own class method."""
        kind = getattr(schema["function"]["function"], "__self__", None)
        return schema_of(kind) if kind else super().function_plain_schema(schema)


def schema_of(kind: type[Model | Value]) -> Schema:
    """Its JSON schema, with no class name or wording in it."""
    model = kind if issubclass(kind, Model) else _as_model(kind)
    whole = model.model_json_schema(schema_generator=_WithValues)

    def plain(node: Any, within: tuple[str, ...] = ()) -> Any:
        if isinstance(node, list):
            return [plain(item, within) for item in node]
        if not isinstance(node, dict):
            return node
        kept = {}
        if (name := node.get("$ref", "").rpartition("/")[2]) and name not in within:  # it may hold itself
            kept = plain(whole["$defs"][name], (*within, name))
        for key, value in node.items():
            if key == "properties":
                kept[key] = {name: plain(field, within) for name, field in value.items()}
            elif key == "const":
                kept["enum"] = [value]
            elif key not in (*_WORDING, "$ref"):
                kept["anyOf" if key == "oneOf" else key] = value if key == "default" else plain(value, within)
        return kept

    schema: Schema = plain(whole)
    return schema


def current() -> dict[str, Schema]:
    schemas = {}
    for game in GAMES:
        rules = rule_set(game)
        schemas[f"{game} setup"] = schema_of(rules.SETUP)
        schemas |= {f"{game} order {verb}": schema_of(order) for verb, order in rules.stored_orders.items()}
        schemas |= {f"{game} event {kind}": schema_of(event) for kind, event in rules.events.items()}
    return schemas


def frozen() -> dict[str, Schema]:
    return dict(map(json.loads, FROZEN.read_text(encoding="utf-8").splitlines()))


def breaks(old: Schema, new: Schema, where: str) -> Iterator[str]:
    """The ways in which `new` doesn't take all that `old` did, with the same meaning."""
    if old.get("default") != new.get("default"):
        yield f"{where} has another default"
    for option in old.get("anyOf", [old]):
        faults = [list(_narrowings(option, other, where)) for other in new.get("anyOf", [new])]
        yield from min(faults, key=len)


def _narrowings(old: Schema, new: Schema, where: str) -> Iterator[str]:
    if any(key in new and new[key] != old.get(key) for key in ("type", "pattern", "format")):
        yield f"{where} has another type"
        return
    if "enum" in new and any(value not in new["enum"] for value in old.get("enum", [...])):
        yield f"{where} takes fewer values"
    floors = (key in new and (key not in old or new[key] > old[key]) for key in _FLOORS)
    ceilings = (key in new and (key not in old or new[key] < old[key]) for key in _CEILINGS)
    if any(floors) or any(ceilings):
        yield f"{where} has narrower bounds"
    for name in sorted({*new.get("required", ())} - {*old.get("required", ())}):
        yield f"{where}.{name} needs a default"
    for name, field in old.get("properties", {}).items():
        if name not in new.get("properties", {}):
            yield f"{where}.{name} is gone"
        else:
            now = new["properties"][name]
            was_always_stored = {"default": now.get("default")} if name in old.get("required", ()) else {}
            yield from breaks(field | was_always_stored, now, f"{where}.{name}")
    for key in ("items", "additionalProperties", "propertyNames"):
        if isinstance(new.get(key), dict):
            yield from breaks(old[key] if isinstance(old.get(key), dict) else {}, new[key], f"{where}[]")
    for was, now in zip(old.get("prefixItems", ()), new.get("prefixItems", ()), strict=False):
        yield from breaks(was, now, f"{where}[]")


def all_breaks(old: dict[str, Schema], new: dict[str, Schema]) -> list[str]:
    gone = [f"{name} is gone" for name in old if name not in new]
    return gone + [fault for name in old if name in new for fault in breaks(old[name], new[name], name)]


def write(schemas: dict[str, Schema]) -> None:
    lines = (json.dumps(item, sort_keys=True, separators=(",", ":")) for item in sorted(schemas.items()))
    FROZEN.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    if faults := all_breaks(frozen(), current()):
        sys.exit("\n".join(faults))
    write(current())
