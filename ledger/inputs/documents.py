"""Parsing JSON, XML and TOML that others wrote, within the limits."""

import json
import re
import zlib
from collections import Counter
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from ledger import limits
from ledger.core.model import Json
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.inputs.text import composed, on_line

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

# A closing quote is optional, so that an unclosed text is scanned only once.
_JSON_TEXT = r'"(?:[^"\\]++|\\.)*+"?'
_TOML_TEXT = (
    r'"""(?:[^"\\]++|\\.|"(?!""))*+"{0,5}|'
    r"'''(?:[^']++|'(?!''))*+'{0,5}|"
    r'"(?:[^"\\\n]++|\\.)*+"?|'
    r"'[^'\n]*+'?|#[^\n]*+"
)
_STEPS = {ord("["): 1, ord("{"): 1, ord("]"): -1, ord("}"): -1}
_NOT_BRACKETS = bytes(byte for byte in range(256) if byte not in _STEPS)


def parse_json(text: str) -> Any:
    _check_brackets(re.sub(_JSON_TEXT, "", text, flags=re.DOTALL))
    try:
        data = json.loads(
            text, object_pairs_hook=_without_repeats, parse_constant=_not_a_number, strict=False
        )
        if re.search(r"\\u[dD][89a-fA-F]", text):
            json.dumps(data, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        raise on_line(
            Refusal(_("This is not valid JSON ({cause}).", cause=error.msg)), error.lineno
        ) from None
    except UnicodeEncodeError:
        raise Refusal(_("A text in this file holds half a character (a lone surrogate).")) from None
    except ValueError:
        raise too_large() from None
    return data


def parse_toml(text: str) -> Json:
    import tomllib

    bare = re.sub(_TOML_TEXT, "x", text, flags=re.DOTALL)
    _check_brackets(bare)
    if re.search(rf"\.(?:[\w \t-]++\.){{{limits.NESTING - 1}}}", bare):
        raise too_deep()
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        found = re.search(r"at line (\d+)", str(error))
        line = int(found[1]) if found else None
        cause = re.sub(r" \(at .*\)$", "", str(error))
        message = _("This is not valid TOML ({cause}). Check the quotes, commas and brackets.", cause=cause)
        faulty = text.split("\n")[line - 1] if line else ""
        raise on_line(Refusal(" ".join([message, *_toml_hints(faulty)])), line) from None
    except ValueError:
        raise too_large() from None


def parse_xml(text: str) -> "Element":
    from xml.etree.ElementTree import TreeBuilder
    from xml.parsers import expat

    builder, parser = TreeBuilder(), expat.ParserCreate()
    depth = elements = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth, elements
        depth, elements = depth + 1, elements + 1
        if depth > limits.NESTING:
            raise too_deep()
        if elements > limits.XML_ELEMENTS:
            raise Refusal(_("A map has at most {limit} cells.", limit=limits.MAP_CELLS))
        builder.start(tag, attributes)

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(tag)

    def doctype(name: str, system: str | None, public: str | None, has_declarations: int) -> None:
        if has_declarations:
            raise declares_entities()

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = builder.data, doctype
    try:
        parser.Parse(text.lstrip(), True)
    except expat.ExpatError as error:
        message = _("This is not valid XML ({cause}).", cause=expat.ErrorString(error.code))
        raise on_line(Refusal(message), error.lineno) from None
    return builder.close()


def inflate(data: bytes, room: int) -> bytes:
    """Undo zlib or gzip, without ever holding more than `room` bytes."""
    stream = zlib.decompressobj(wbits=zlib.MAX_WBITS | 32)
    try:
        inflated = stream.decompress(data, room + 1)
    except zlib.error:
        inflated = b""
    if len(inflated) > room:
        raise Refusal(
            _("Once decompressed, this is over the limit of {size} MB.", size=limits.MAP_BYTES // 2**20)
        )
    if not stream.eof:
        raise Refusal(_("The compressed data is damaged or cut short."))
    return inflated


def whole(value: object) -> int | None:
    """A whole number within the limit, even if it was written 3.0 or "3"."""
    if isinstance(value, str) and re.fullmatch(r"\s*[-+]?[0-9]{1,20}(\.0+)?\s*", value):
        value = int(value.partition(".")[0])
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    if abs(value) > limits.NUMBER:
        raise too_large()
    return int(value) if value == int(value) else None


def choice_in(data: Json, key: str, choices: tuple[str, ...]) -> str:
    if data.get(key) not in choices:
        raise Refusal(_("“{key}” must be one of: {choices}.", key=key, choices=", ".join(choices)))
    return str(data[key])


def too_deep() -> Refusal:
    return Refusal(
        _("This is nested more than {limit} levels deep, which is the limit.", limit=limits.NESTING)
    )


def too_large() -> Refusal:
    return Refusal(_("A number here is over the limit of 10^12."))


def declares_entities() -> Refusal:
    return Refusal(_("This XML declares entities of its own (DOCTYPE), which are not read."))


def _check_brackets(bare: str) -> None:
    brackets = bare.encode(errors="replace").translate(None, _NOT_BRACKETS)
    if limits.NESTING + 1 in accumulate(map(_STEPS.__getitem__, brackets)):
        raise too_deep()


def _without_repeats(pairs: list[tuple[str, Any]]) -> Json:
    keys = [key if key.isascii() else composed(key) for key, _value in pairs]
    table = {key: pair[1] for key, pair in zip(keys, pairs, strict=True)}
    if len(table) < len(pairs):
        raise Refusal(_("The key “{key}” is given twice.", key=Counter(keys).most_common(1)[0][0][:80]))
    return table


def _not_a_number(constant: str) -> None:
    raise Refusal(_("“{value}” is not a number.", value=constant))


def _toml_hints(line: str) -> list[str]:
    """What a word processor, a French keyboard or Windows most often put in a line."""
    bare = re.sub(_TOML_TEXT, "", line)
    hints = {
        r"[«»“”‘’]": _('Use straight quotes ("), not typographic ones.'),
        r"[\xa0\u202f\u2009\u200b\ufeff]": _("This line has a no-break or invisible space: use a plain one."),
        r"=\s*-?[0-9]+(?:[ ,][0-9]|\s*%)": _("Write a number with digits only, as in 1250."),
        r"^[^=]*[^\W\0-\x7f]|^\s*\[[^]]*\w \w": _("A name with accents or spaces goes between quotes."),
    }
    found = [hint for sign, hint in hints.items() if re.search(sign, bare[:500])]
    return found + [_("In a file's path, write / rather than \\.")] * ("\\" in line)
