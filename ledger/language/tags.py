"""What each BBCode or HTML tag does to the text that a reader sees."""

import re
from enum import Enum, auto
from functools import lru_cache

from ledger.late_regex import late_regex


class Role(Enum):
    QUOTE = auto()
    CODE = auto()
    STRUCK = auto()
    SIGNATURE = auto()
    LITERAL = auto()  # shows the markup that it holds
    INLINE_CODE = auto()  # a style, unless it holds markup
    IMAGE = auto()  # holds an address, if anything
    UNSEEN = auto()  # holds nothing that the poster says
    ITEM = auto()
    LINE = auto()
    ROW = auto()
    CELL = auto()
    GAP = auto()  # what is on its two sides doesn't touch
    STYLE = auto()


_NAMES = {
    Role.QUOTE: "quote|quotemsg|citation|blockquote|q|cite|citer|zitat",
    Role.CODE: "code|pre|codebox",
    Role.STRUCK: "s|strike|del|st|strikeout|strikethrough|barre",
    Role.SIGNATURE: "sig|signature",
    Role.LITERAL: "noparse|nobbc?|nobbcode|nocode|plain|literal|raw|php|html|xmp|textarea",
    Role.INLINE_CODE: "icode|c|tt|kbd|samp",
    Role.IMAGE: "t?img|image|attach|attachment|youtube|video|media|audio|iframe|svg",
    Role.UNSEEN: "script|style|head|summary",
    Role.ITEM: r"\*|li",
    Role.LINE: "br|p|h[1-6r]|heading|cent(?:er|re)|left|right|justify|align|indent|div|list|[oud]l|d[dt]|"
    "table|tbody|thead|tfoot|caption|section|article|aside|figure|body",
    Role.ROW: "tr",
    Role.CELL: "t[dh]",
    Role.GAP: "i?spoiler|spoil|details|hide|su[bp]",
    Role.STYLE: "[abiu]|em|strong|colou?r|bgcolor|highlight|size|font|big|small|span|url|email|user|mention|"
    "member|mark|ins|abbr|glow|shadow|meta",
}
# Any other needs its closing tag, or "[C] Company" could not be a name.
_UNMISTAKABLE = late_regex(
    r"quote|quotemsg|citation|blockquote|code|pre|s|strike|del|noparse|img|\*|li|br|[biup]|em|strong|colou?r|"
    r"bgcolor|highlight|size|font|big|small|su[bp]|tt|h[1-6r]|heading|cent(?:er|re)|left|right|justify|align|"
    r"indent|div|span|list|[ou]l|url|email|user|mention|i?spoiler|hide|icode|table|t[rdh]"
)
_BY_ATTRIBUTE = {
    Role.STRUCK: late_regex(
        r"line-through|display:\s*none|visibility:\s*hidden|^=\W?(?:transparent|0)\W?$|class=[^=]*[\W_]strike|"
        r"(?<!-)color:\s*transparent"
    ),
    Role.QUOTE: late_regex(r"class=[^=]*quote|class=.alt2. style=.border: ?1px inset"),
    Role.SIGNATURE: late_regex(r"class=[^=]*signature"),
}


@lru_cache(maxsize=512)
def role_of(name: str, attributes: str = "") -> Role | None:
    """Both in lower case. Text that is made invisible counts as struck: readers don't see it stand."""
    role = next((role for role, names in _NAMES.items() if re.fullmatch(names, name)), None)
    if role in (Role.STYLE, Role.LINE, Role.CELL) and name != "url":
        return next((role for role, sign in _BY_ATTRIBUTE.items() if sign.search(attributes)), role)
    return role


def is_unmistakable(name: str) -> bool:
    return _UNMISTAKABLE.fullmatch(name) is not None
