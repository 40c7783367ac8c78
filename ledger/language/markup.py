"""The BBCode and Markdown that dress an order, and taking them off."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from ledger.errors import Refusal
from ledger.i18n import _
from ledger.inputs.text import on_line

HELD = "\0"  # stands for a text in quotes, which no markup rule may touch

_INVISIBLE = "\u00ad\u200b\u200e\u200f\u2060\ufeff"
MAY_HAVE_MARKUP = re.compile(rf"[\[*_`~\\{_INVISIBLE}]|^\s*+(?:[^\w\s\"«“#]|\d)")
# No alternative looks past the next sign that could start it again, which keeps any line quick.
PIECE = re.compile(
    r"""\[(?P<closes>/?)(?P<tag>\*|[A-Za-z][A-Za-z0-9]{0,11})
          (?:[=:\s](?:"[^"]{0,200}+"|\[[^\[\]]*+\]|[^\[\]])*+)?\](?!\(https?:)
      | (?P<text>«[^«»]*+»|"[^"]*+"|[“„][^”“„]*+[”“]|["“”][^"“”]*+["“”]|‘[^‘]*?’(?!\w)|‹[^‹›]*+›)
      | (?P<fence>`{3,}+|^\s*+~{3,}+)
      | (?P<comment>^\s*+\#|\#(?=\s))""",
    re.VERBOSE,
)
_STYLING = re.compile(
    r"[biup]|em|strong|colou?r|bgcolor|highlight|size|font|big|small|sub|sup|tt|h[1-6r]|heading|cent(?:er|re)|"
    r"left|right|justify|align|indent|div|span|list|[ou]l|url|email|user|mention|i?spoiler|hide|icode|table|t[rdh]"
)
_BULLETS = re.compile(
    r"\s*+(?:(?:[-+*–—]++(?!\d)|[•◦▪▫■●○‣⁃·►▶➤→✓\uf0b7]|\d{1,3}(?:[.)/°]|\s[-–])(?=\s))\s*+)*+"
)
_LINK = re.compile(r"\[([^\[\]]*+)\]\(https?:[^()\s]*+\)")
_EMPHASIS = re.compile(
    r"(?<![\w\\*])(\*{1,3}+|_{1,3}+)(?=\S)((?:[^*_]|(?<=[\w\\])_(?=[^\W_])|(?<=\\)[*_])++)\1(?![\w*])"
)


@dataclass(slots=True)
class Fragment:
    """Part of a line, without its tags."""

    struck: bool = False
    parts: list[str] = field(default_factory=list)
    held: list[str] = field(default_factory=list)

    def add(self, text: str) -> None:
        if text and (self.parts or not text.isspace()):
            self.parts.append(text)

    def hold(self, text: str) -> None:
        self.parts.append(HELD)
        self.held.append(text)

    @property
    def is_quoted(self) -> bool:
        return bool(self.parts) and self.parts[0].lstrip().startswith(">")


def is_styling(tag: str) -> bool:
    return _STYLING.fullmatch(tag) is not None


def without_markup(number: int, fragment: Fragment, is_name: Callable[[str], bool]) -> str:
    text = "".join(fragment.parts).translate(dict.fromkeys(map(ord, _INVISIBLE + "`")))
    text = _LINK.sub(r"\1", text).partition("#")[0]
    for _layer in range(3):
        text = _EMPHASIS.sub(lambda found: found[0] if is_name(found[0]) else found[2], text)
    text = text.replace("**", "")
    bullets = _BULLETS.match(text)
    text = text[bullets.end() if bullets else 0 :].rstrip().removesuffix("\\")
    if text.startswith(">") or not text.strip("-_*= "):
        return ""
    if fragment.struck or "~~" in text:
        message = _("Part of this line is struck out. Delete what no longer counts, or the striking.")
        raise on_line(Refusal(message), number)
    held = iter(fragment.held)
    return re.sub(HELD, lambda _found: next(held), re.sub(r"\\([-_*\[\].!()])", r"\1", text))
