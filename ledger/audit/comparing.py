"""Comparing what was published with what the rules give, through their models.

A field that was added since, with a default, is absent from old entries: that is the one difference allowed.
"""

from functools import cache

from msgspec.json import encode
from pydantic import ValidationError
from pydantic_core import to_json

from ledger.core.model import Event, Json, Model


def is_part_of(published: object, whole: object) -> bool:
    """The same JSON, except that its objects may lack keys. `1`, `1.0`, `"1"` and `true` all differ."""
    return to_json(published) == to_json(whole) or _is_within(published, whole)


def _is_within(published: object, whole: object) -> bool:
    if isinstance(published, dict) and isinstance(whole, dict):
        return all(key in whole and _is_within(value, whole[key]) for key, value in published.items())
    if isinstance(published, list) and isinstance(whole, list):
        return len(published) == len(whole) and all(map(_is_within, published, whole))
    return type(published) is type(whole) and published == whole


def is_written_as(published: Json, key: str, kind: str, model: Model) -> bool:
    """The usual case, at little cost: byte for byte as it would be stored today, under its kind."""
    fields = model.__pydantic_serializer__.to_json(model, exclude_none=True)
    return encode(published) == _opening(key, kind, fields != b"{}") + fields[1:]


@cache
def _opening(key: str, kind: str, has_fields: bool) -> bytes:
    return to_json({key: kind})[:-1] + b"," * has_fields


def is_record_of(published: Json, event: Event) -> bool:
    if is_written_as(published, "type", event.TYPE, event):
        return True
    stored = event.stored()
    if "type" not in published or not _is_within(published, stored):
        return False
    try:  # whatever it lacks must be the default
        read = event.model_validate({key: value for key, value in published.items() if key != "type"})
    except ValidationError:
        return False
    return read.stored() == stored
