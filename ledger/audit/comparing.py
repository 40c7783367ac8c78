"""Comparing what was published with what the rules give, through their classes.

A field that was added since, with a default, is absent from old entries: that is the one difference allowed.
"""

from ledger.core.model import Event, Json, json_of


def is_part_of(published: object, whole: object) -> bool:
    """The same JSON, except that its objects may lack keys. `1`, `1.0`, `"1"` and `true` all differ."""
    return json_of(published) == json_of(whole) or _is_within(published, whole)


def _is_within(published: object, whole: object) -> bool:
    if isinstance(published, dict) and isinstance(whole, dict):
        return all(key in whole and _is_within(value, whole[key]) for key, value in published.items())
    if isinstance(published, list) and isinstance(whole, list):
        return len(published) == len(whole) and all(map(_is_within, published, whole))
    return type(published) is type(whole) and published == whole


def is_record_of(published: Json, event: Event) -> bool:
    if json_of(published) == json_of(event):  # the usual case, at little cost
        return True
    stored = event.stored()
    if "type" not in published or not _is_within(published, stored):
        return False
    try:  # whatever it lacks must be the default
        return event.read(published).stored() == stored
    except ValueError:
        return False
