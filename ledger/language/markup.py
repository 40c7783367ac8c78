"""The BBCode, Markdown and HTML that dress a line, and taking them off."""

import html
import re
from collections.abc import Callable
from dataclasses import dataclass, field

from ledger.i18n import _
from ledger.late_regex import late_regex

HELD = "\0"  # stands for a text in quotes, which no markup rule may touch
GAP = "\1"  # stands for the edge of a table cell, an image or a spoiler

_INVISIBLE = "\u00ad\u200b\u200e\u200f\u2060\ufeff"
MAY_HAVE_MARKUP = late_regex(rf"[\[<*_`~\\|&@#\0\1\u0335-\u0338{_INVISIBLE}]|://|^\s*+(?:[^\w\s\"«“]|\d)")
# No alternative looks past the next sign that could start it again, which keeps any line quick.
PIECE = late_regex(
    r"""(?P<escaped>\\(?:`(?:\\?`){2,}+|[\[<~]))
      | (?P<image>!\[[^\[\]]*+\]\([^()]*+\)|<a?:\w++:\d++>)
      | \[(?P<closes>/?)(?P<tag>\*|[A-Za-z][A-Za-z0-9]{0,12})
          (?P<attributes>[=:\s](?:"[^"]{0,200}+"|\[[^\[\]]*+\]|[^\[\]])*+)?\](?!\((?:https?:|/))
      | <(?P<ends>/?)(?P<element>[A-Za-z][A-Za-z0-9]{0,12})(?P<settings>[\s/][^<>]*+)?>
      | (?P<unseen><!--|<!(?i:doctype))
      | (?P<text>«[^«»]*+»|"[^"]*+"|[“„][^”“„]*+[”“]|["“”][^"“”]*+["“”]|‘[^‘]*?’(?!\w)|‹[^‹›]*+›)
      | (?P<fence>`{3,}+|^\s*+~{3,}+)
      | (?P<ticks>(?<!\w)`{1,2}+)
      | (?P<tildes>~~++)
      | (?P<comment>^\s*+\#(?!\d)|\#(?=\s))""",
    re.VERBOSE,
)
# What would change who says what, or whether it counts.
STRUCTURE = late_regex(r"(?i)[\[<]/?(?:code|pre|(?:block)?quote|s|strike|del|noparse)[\]>=\s]|```|~~")

_BULLETS = late_regex(
    r"\s*+(?:(?:[-=–—]++>++|[-+*–—]++(?!\d)|[•◦▪▫■□●○◆◇‣⁃·►▶▸➤➢➔➜➡→⇒⇨✓✔☐☑\uf0b7]\ufe0f?|\[[ xX]\](?=\s)"
    r"|\d{1,3}(?:[.)/°]|\s[-–])(?=\s))\s*+)*+"
)
_LINK = late_regex(r"\[([^\[\]]*+)\]\(<?(?:https?:|/)[^()\s]*+\)")
_EMPHASIS = late_regex(
    r"(?<![\w\\*])(\*{1,3}+|_{1,3}+)(?=\S)((?:[^*_]|(?<=[\w\\])_(?=[^\W_])|(?<=\\)[*_])++)\1(?![\w*])"
)
_ENTITY = late_regex(r"&#?\w{1,12};")
_MENTION = late_regex(rf"(?<![\w<])@((?:[^\W\d]|{HELD})[^\s,;:#]*+)(?:#\d{{4}}\b)?")
_SPOILER = late_regex(r"\|\||>!|!<")
_TABLE_ROW = late_regex(r"\s*\|(?!\|).*\|\s*")
_GAPS = late_regex(rf"(?:(?<![\w.,])([\d.,]++))?\s*+{GAP}[\s{GAP}]*+(?=([.,]?\d)?)")
_STRUCK_BY_LOOKS = late_regex(r"[\u0335-\u0338]|(?<![\w~])~(?=[^\s~])[^~]*+(?<=\S)~(?![\w~])")
_SMILEY = (
    r"(?::[a-z_0-9+-]{2,30}:|[:;]-?[)(DPp]|\^\^|[xX]D|\((?:edited|modifié)\)|"
    r"[\u2600-\u27bf\ufe0f\u200d\U0001f000-\U0001faff]++)"
)
_SMILEYS = late_regex(rf"^(?:{_SMILEY}\s*+)++|(?<!\S){_SMILEY}(?:\s*+{_SMILEY}){{0,9}}\s*+$")


@dataclass(slots=True)
class Fragment:
    """What a reader sees as one line, without its tags."""

    struck: bool = False
    parts: list[str] = field(default_factory=list)
    held: list[str] = field(default_factory=list)
    literal: bool = False
    item: bool = False
    set_aside: set[int] = field(default_factory=set)  # the parts that are struck or literal

    def add(self, text: str) -> None:
        if text and (self.parts or not text.isspace()):
            self.parts.append(text)

    def hold(self, text: str) -> None:
        self.parts.append(HELD)
        self.held.append(text)

    @property
    def is_quoted(self) -> bool:
        return bool(self.parts) and self.parts[0].lstrip().startswith(">")

    def standing(self) -> "Fragment":
        """Without what is struck or literal."""
        rest, held = Fragment(), iter(self.held)
        for index, part in enumerate(self.parts):
            text = next(held) if part == HELD else part
            if index in self.set_aside:
                rest.add(GAP)
            else:
                (rest.hold if part == HELD else rest.add)(text)
        return rest


def plain_text(fragment: Fragment, is_name: Callable[[str], bool]) -> str:
    """Also notes on the fragment a bullet, or a striking that no tag makes."""
    text = unescaped("".join(fragment.parts)).translate(dict.fromkeys(map(ord, _INVISIBLE + "`")))
    text = _SPOILER.sub(GAP, text.replace("|", GAP) if _TABLE_ROW.fullmatch(text) else text)
    text = _GAPS.sub(_parted, _LINK.sub(r"\1", text)) if GAP in text else _LINK.sub(r"\1", text)
    for _layer in range(3):
        text = _EMPHASIS.sub(lambda found: found[0] if is_name(found[0]) else found[2], text)
    text = _MENTION.sub(lambda found: found[0] if is_name(found[0]) else found[1], text.replace("**", ""))
    if bullets := _BULLETS.match(text):
        fragment.item |= bool(bullets[0].strip())
        text = text[bullets.end() :].rstrip().removesuffix("\\")
    if not text.strip("-_*=: "):
        return ""
    fragment.struck |= _STRUCK_BY_LOOKS.search(text) is not None
    held = iter(fragment.held)
    return re.sub(HELD, lambda _found: next(held), re.sub(r"\\([-_*\[\].!()])", r"\1", text))


def struck_out() -> str:
    return _("Part of this line is struck out. Delete what no longer counts, or the striking.")


def unescaped(text: str) -> str:
    return _ENTITY.sub(lambda found: html.unescape(found[0]), text) if "&" in text else text


def without_smileys(text: str) -> str:
    return _SMILEYS.sub("", text).strip()


def _parted(gap: re.Match[str]) -> str:
    """A mere space would make 1250 of 1 and 250."""
    return (gap[1] or "") + (" | " if gap[1] and gap[1][-1].isdigit() and gap[2] else " ")
