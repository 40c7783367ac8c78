"""Reading a setup file into the event that opens a campaign."""

import re
import typing
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, Field, StrictBool, StrictInt, ValidationError
from pydantic_core import ErrorDetails

from ledger import limits
from ledger.core.model import Json, Model
from ledger.core.picture import PictureFile, with_picture
from ledger.core.state import CampaignOpened
from ledger.errors import Refusal, Refusals
from ledger.i18n import _
from ledger.inputs.clock import ClockKeys, opening_fields
from ledger.inputs.documents import parse_toml
from ledger.inputs.text import read_text
from ledger.names import check_name, suggesting
from ledger.registry import rule_set

Whole = Annotated[StrictInt, Field(ge=-limits.NUMBER, le=limits.NUMBER)]
Natural = Annotated[StrictInt, Field(ge=0, le=limits.NUMBER)]
Positive = Annotated[StrictInt, Field(ge=1, le=limits.NUMBER)]

_Checked = TypeVar("_Checked", bound=BaseModel)
_Key = Sequence[str | int]
_KEY_PART = re.compile(r"\"([^\"]*)\"|'([^']*)'|([\w-]+)")


class Heading(Model):
    """The keys that every game's setup has."""

    name: str
    rules: str
    language: Literal["en", "fr"] = "en"
    table_dice: StrictBool = False
    clock: ClockKeys | None = None


class _PictureKey(Model):
    picture: str


def read_setup(path: Path) -> CampaignOpened:
    return parse_setup(read_text(path, limits.MAP_BYTES), path.parent, str(path))


def parse_setup(text: str, folder: Path, file: str = "campaign.toml") -> CampaignOpened:
    """`folder` is where the files that the setup names are looked for."""
    with located(text, file):
        return resolve_setup(parse_toml(text), folder)


@contextmanager
def located(text: str, file: str) -> Iterator[None]:
    """Give the refusals raised inside their file, and the line of `text` that spells their key."""
    try:
        yield
    except Refusal as refusal:
        for fault in refusal.faults if isinstance(refusal, Refusals) else [refusal]:
            fault.at(file, fault.line or _line_of(text, fault.key))
        raise


def resolve_setup(data: Json, folder: Path) -> CampaignOpened:
    picture, data = named_picture(data, folder), without_picture(data)
    common = {key: value for key, value in data.items() if key in Heading.model_fields}
    heading = validated(Heading, common)
    try:
        check_name(heading.name.translate(dict.fromkeys(map(ord, '"«»“”„'))))
    except Refusal as refusal:
        raise Refusal(refusal.message, key=["name"]) from None
    rules = rule_set(heading.rules)
    setup, turn = rules.read_setup({key: value for key, value in data.items() if key not in common}, folder)
    fields = heading.fields()
    if heading.clock:
        fields |= opening_fields(heading.clock, may_be_automatic=rules.new_state(setup).clock_may_end_turns)
    opened = CampaignOpened(**fields, revision=rules.REVISION, turn=turn, setup=setup.fields())
    return with_picture(opened, picture) if picture else opened


def picture_name(data: Json) -> str | None:
    """What `[map] picture` says, in any game's setup."""
    table = data.get("map")
    if not isinstance(table, dict) or "picture" not in table:
        return None
    return validated(_PictureKey, {"picture": table["picture"]}, ["map"]).picture.strip()


def named_picture(data: Json, folder: Path) -> PictureFile | None:
    if not (name := picture_name(data)):
        return None
    from ledger.inputs.pictures import read_picture  # Pillow is slow to import

    return read_picture(folder / name)


def without_picture(data: Json) -> Json:
    """What is left for a game's rules, which know nothing of the drawing."""
    if picture_name(data) is None:
        return data
    table = {key: value for key, value in data["map"].items() if key != "picture"}
    return data | {"map": table} if table else {key: value for key, value in data.items() if key != "map"}


@contextmanager
def under(*key: str) -> Iterator[None]:
    """Point the refusals raised inside at a key of the setup."""
    try:
        yield
    except Refusal as refusal:
        refusal.key = refusal.key or key
        raise


def validated(model: type[_Checked], data: object, key: _Key = ()) -> _Checked:
    """Validate part of a setup, and word every fault for someone who doesn't program."""
    try:
        return model.model_validate(data)
    except ValidationError as invalid:
        faults = [
            Refusal(_worded(model, error, key), key=[*key, *error["loc"]]) for error in invalid.errors()
        ]
        raise Refusals(faults) from None


def _worded(model: type[BaseModel], error: ErrorDetails, within: _Key) -> str:
    key = ".".join(str(part) for part in (*within, *error["loc"]) if isinstance(part, str))
    kind, context = error["type"], error.get("ctx", {})
    if kind == "extra_forbidden":
        known = [*_keys_at(model, error["loc"][:-1]), *(Heading.model_fields if "." not in key else ())]
        known += _PictureKey.model_fields if key.startswith("map.") else ()
        return suggesting(_("Unknown key “{key}”.", key=key), str(error["loc"][-1]), known)
    if kind == "missing":
        return _("The key “{key}” is missing.", key=key)
    if kind == "literal_error":
        choices = re.findall(r"'([^']*)'", context["expected"])
        message = _("“{key}” must be one of: {choices}.", key=key, choices=", ".join(choices))
        return suggesting(message, str(error["input"]), choices)
    if kind == "greater_than_equal":
        return _("“{key}” must be at least {limit}.", key=key, limit=context["ge"])
    if kind == "less_than_equal":
        return _("“{key}” must be at most {limit}.", key=key, limit=context["le"])
    wordings = {
        "int": _("“{key}” must be a whole number, without quotes.", key=key),
        "string": _("“{key}” must be a text, between quotes.", key=key),
        "bool": _("“{key}” must be true or false.", key=key),
        **dict.fromkeys(("list", "tuple"), _("“{key}” must be a list, between square brackets.", key=key)),
        **dict.fromkeys(("dict", "model"), _("“{key}” must be a table of keys and values.", key=key)),
    }
    return wordings.get(kind.partition("_")[0]) or _("“{key}” has a value that doesn't fit there.", key=key)


def _keys_at(shape: Any, path: _Key) -> list[str]:
    """The keys that a model allows at some depth."""
    if isinstance(shape, type) and typing.get_origin(shape) is None and issubclass(shape, BaseModel):
        fields = {field.alias or name: field.annotation for name, field in shape.model_fields.items()}
        return _keys_at(fields.get(str(path[0])), path[1:]) if path else list(fields)
    inside = path[1:] if typing.get_origin(shape) in (dict, list, tuple) else path
    return [key for argument in typing.get_args(shape) for key in _keys_at(argument, inside)]


def _line_of(text: str, key: _Key) -> int | None:
    """The line that spells most of a key's path. tomllib keeps no positions."""
    wanted = [part for part in key if isinstance(part, str)]
    if not wanted:
        return None
    best, best_depth = None, 0
    table: list[str] = []
    for number, line in enumerate(map(str.strip, text.split("\n")), start=1):
        if line.startswith("["):
            path = table = _key_parts(line.partition("]")[0])
        elif "=" in line and not line.startswith("#"):
            path = table + _key_parts(line.partition("=")[0])
        else:
            continue
        depth = min(len(path), len(wanted))
        if depth > best_depth and path[:depth] == wanted[:depth]:
            best, best_depth = number, depth
    return best


def _key_parts(dotted: str) -> list[str]:
    return ["".join(groups) for groups in _KEY_PART.findall(dotted)]
