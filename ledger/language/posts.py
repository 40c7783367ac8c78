"""Finding the lines of a file or a pasted post that hold orders."""

import re
from collections.abc import Callable, Iterator
from operator import itemgetter

from ledger import limits
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.inputs.text import on_line
from ledger.language.markup import HELD, MAY_HAVE_MARKUP, PIECE, Fragment, is_styling, without_markup

_QUOTE_TAGS = ("quote", "quotemsg", "citation", "blockquote")
_CODE_TAGS = ("code", "pre")
_ITEM_TAGS = ("*", "li", "br")
_STRIKE_TAGS = ("s", "strike", "del")
_ONE_WORD_ORDERS = ("pass", "passe")


def order_lines(text: str, is_name: Callable[[str], bool] = lambda word: False) -> Iterator[tuple[int, str]]:
    """Each line's number in the post, and its text without markup. `is_name` spares a name like _Ombre_."""
    for number, kept in _kept(text):
        yield number, kept if isinstance(kept, str) else without_markup(number, kept, is_name)


def _kept(text: str) -> Iterator[tuple[int, str | Fragment]]:
    post = _Post()
    may_have_code = re.search(r"\[(?i:code|pre)|```|~~~", text) is not None
    lines = text.split("\n")
    _check_lengths(lines)
    for number, line in filter(itemgetter(1), enumerate(lines, start=1)):
        try:
            post.read(number, line)
        except Refusal as refusal:
            raise on_line(refusal, number) from None
        # Lines wait only while a code block further down could make them story.
        if post.kept and (post.has_code or not may_have_code):
            yield from post.kept
            post.kept.clear()
    post.check_closed()
    yield from post.kept


def _check_lengths(lines: list[str]) -> None:
    """Before any is read, so that the refusal is quick however far down the long one is."""
    if len(longest := max(lines, key=len)) > limits.LINE_CHARACTERS:
        message = _("A line has at most {limit} characters.", limit=limits.LINE_CHARACTERS)
        raise on_line(Refusal(message), lines.index(longest) + 1)


class _Post:
    """Sorts a post's text, line by line, and keeps what may be orders."""

    def __init__(self) -> None:
        self.kept: list[tuple[int, str | Fragment]] = []
        self.has_code = False
        self._quotations: list[int] = []  # the line on which each open one began
        self._block: tuple[str, int] | None = None  # the open code block's mark, and its line
        self._striking = False
        self._number = 0
        self._fragment = Fragment()

    def read(self, number: int, line: str) -> None:
        if line[0] in "#>" and "[" not in line and "`" not in line and line.count(">") < 2:
            return
        if not self._striking and not MAY_HAVE_MARKUP.search(line):
            self._keep(number, line)
            return
        line = line.replace(HELD, "\ufffd")
        self._number, self._fragment = number, Fragment(struck=self._striking)
        marks = re.match(r"[\s>]*", line)
        depth = marks[0].count(">") if marks else 0
        self._check_depth(depth)
        if depth and not self._quotations and not self._block:
            return
        # After a comment sign or a ">", a tag may close what is open, but opens nothing.
        muted, position = bool(depth), 0
        for found in PIECE.finditer(line):
            self._fragment.add(line[position : found.start()])
            position = found.end()
            if found["text"]:
                self._fragment.hold(found[0])
            elif found["comment"]:
                muted = True
                self._fragment.add("#")
            elif found["fence"]:
                if self._fence(found["fence"].strip(), muted or bool(depth)) and _is_language(line, position):
                    return
            else:
                self._tag(found, muted)
        self._fragment.add(line[position:])
        self._cut()

    def check_closed(self) -> None:
        if self._quotations:
            message = _("This quotation is never closed: add [/quote] where it ends.")
            raise on_line(Refusal(message), self._quotations[-1])
        if self._block:
            mark, line = self._block
            closing = f"[/{mark}]" if mark in _CODE_TAGS else mark
            raise on_line(
                Refusal(_("This code block is never closed: add {mark} where it ends.", mark=closing)), line
            )

    def _tag(self, found: re.Match[str], muted: bool) -> None:
        name, closes = found["tag"].lower(), bool(found["closes"])
        if name in _QUOTE_TAGS and closes:
            if not self._quotations and not muted:
                raise Refusal(_("A quotation ends here, but its opening [quote] is missing."))
            self._cut()
            del self._quotations[-1:]
        elif name in _CODE_TAGS and closes:
            if not (self._block or self._quotations or muted):
                raise Refusal(_("A code block ends here, but its opening [code] is missing."))
            if self._block and self._block[0] == name and not self._quotations:
                self._cut()
                self._block = None
        elif name in _STRIKE_TAGS and not self._quotations:
            self._striking = not closes and not muted
            self._fragment.struck |= self._striking
        elif muted:
            return
        elif name in _QUOTE_TAGS:
            self._cut()
            self._quotations.append(self._number)
            self._check_depth(0)
        elif name in _CODE_TAGS:
            self._open(name)
        elif name in _ITEM_TAGS:
            self._cut()
        elif not is_styling(name):
            self._fragment.add(found[0])

    def _fence(self, mark: str, muted: bool) -> bool:
        """Whether it opens a block."""
        if self._quotations or self._fragment.is_quoted:
            return False
        if self._block and self._block[0][0] == mark[0]:
            self._cut()
            self._block = None
            return False
        return not muted and self._open(mark)

    def _open(self, mark: str) -> bool:
        if self._quotations or self._block:
            return False
        self._cut()
        if not self.has_code:
            self.kept.clear()
        self._block, self.has_code = (mark, self._number), True
        return True

    def _cut(self) -> None:
        if self._fragment.parts:
            self._keep(self._number, self._fragment)
        self._fragment = Fragment(struck=self._striking)

    def _keep(self, number: int, line: str | Fragment) -> None:
        if not self._quotations and (self._block or not self.has_code):
            self.kept.append((number, line))

    def _check_depth(self, more: int) -> None:
        if len(self._quotations) + more > limits.NESTING:
            raise Refusal(_("Quotations are nested at most {limit} deep.", limit=limits.NESTING))


def _is_language(line: str, position: int) -> bool:
    """Whether all that follows an opening fence is a word such as "text"."""
    rest = line[position:].strip().lower()
    return rest not in _ONE_WORD_ORDERS and re.fullmatch(r"[\w+-]*", rest) is not None
