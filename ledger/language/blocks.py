"""Following a post's tags and fences from line to line, to cut it where a reader sees a new line."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ledger import limits
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.inputs.text import on_line
from ledger.language.markup import GAP, HELD, PIECE, STRUCTURE, Fragment, unescaped
from ledger.language.tags import Role, is_unmistakable, role_of

_ONE_WORD_ORDERS = ("pass", "passe")
_CLOSING = re.compile(r"(?:\[|<)/([a-z][a-z0-9]*+)|(~~)", re.IGNORECASE)
_BLOCKS = (Role.QUOTE, Role.CODE, Role.SIGNATURE)


class VisibleLine(NamedTuple):
    number: int
    fragment: Fragment
    within: Role | None  # a quotation, a signature or a code block; or IMAGE, for a line with only that


class _Open(NamedTuple):
    name: str
    role: Role
    line: int
    closing: str


class Blocks:
    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self._open: list[_Open] = []
        self._raw: tuple[re.Pattern[str], _Open] | None = None  # in it, only its closing tag is markup
        self._fragment, self._first = Fragment(), 0
        self._cuts: list[VisibleLine] = []
        self._number, self._line, self._position = 0, "", 0
        self._muted = ""  # after a "#" or a ">", a tag may close what is open, but opens nothing
        self._in_row = self._new_cell = self._broken = self._has_image = self._is_html = False

    @property
    def is_idle(self) -> bool:
        return not (self._open or self._raw or self._in_row)

    @property
    def in_code_only(self) -> bool:
        return [role for _name, role, *_where in self._open] == [Role.CODE] and not (
            self._raw or self._in_row
        )

    def read(self, number: int, line: str, *, quoted: bool = False) -> Iterator[VisibleLine]:
        self._number, self._position, self._muted = number, 0, ">" * quoted
        self._line = line = line.replace(HELD, "\ufffd").replace(GAP, "\ufffd")
        while self._position < len(line):
            if self._raw:
                self._read_raw(*self._raw)
                continue
            found = PIECE.search(self._line, self._position)
            self._add(self._line[self._position : found.start() if found else None])
            self._position = found.end() if found else len(line)
            if found:
                self._piece(found)
        self._break()
        cuts, self._cuts = self._cuts, []
        return iter(cuts)

    def finish(self) -> list[VisibleLine]:
        self._cut()
        for name, role, line, closing in [*self._open[::-1], *(self._raw[1:] if self._raw else ())]:
            if role is Role.QUOTE and closing.startswith("["):
                raise on_line(Refusal(_("This quotation is never closed: add [/quote] where it ends.")), line)
            if role is Role.CODE:
                message = _("This code block is never closed: add {mark} where it ends.", mark=closing)
                raise on_line(Refusal(message), line)
            if role in (Role.QUOTE, Role.LITERAL, Role.UNSEEN):
                message = _("“{tag}” is never closed: add {mark} where it ends.", tag=name, mark=closing)
                raise on_line(Refusal(message), line)
        return self._cuts

    def check_depth(self, more: int) -> None:
        if len(self._open) + more > limits.NESTING:
            raise Refusal(_("Quotations are nested at most {limit} deep.", limit=limits.NESTING))

    def _piece(self, found: re.Match[str]) -> None:
        if found["text"]:
            self._add(unescaped(found[0]) if self._is_html else found[0], held=True)
        elif found["escaped"]:
            self._add(found[0], literal="`" in found[0])
        elif found["image"]:
            self._image()
        elif found["unseen"]:
            end = "-->" if found[0] == "<!--" else ">"
            self._raw = re.compile(end), _Open(found[0], Role.UNSEEN, self._number, end)
        elif found["comment"]:
            self._muted = self._muted or "#"
            self._add("#")
        elif found["fence"]:
            self._fence(found["fence"].strip())
        elif found["ticks"]:
            self._inline_code(f"(?<!`){found[0]}(?!`)")
        elif found["tildes"]:
            self._tildes()
        else:
            self._tag(found)

    def _tag(self, found: re.Match[str]) -> None:
        is_html = bool(found["element"])
        name = (found["tag"] or found["element"]).lower()
        attributes = (found["attributes"] or found["settings"] or "").lower()
        role = role_of(name, attributes)
        if role is None or not (
            is_unmistakable(name) or name in self._last_closed or attributes.startswith("=") or name == "meta"
        ):
            self._add(found[0])
            return
        if is_html:
            self._is_html, role = True, role if found["ends"] else self._as_html(name, role)
        if found["closes"] or found["ends"]:
            self._close(name, role)
        else:
            self._begin(_Open(name, role, self._number, f"</{name}>" if is_html else f"[/{name}]"))

    def _as_html(self, name: str, role: Role) -> Role:
        if name == "code" and "</code" in self._line[self._position :].lower().partition("<br")[0]:
            return Role.INLINE_CODE
        return {"html": Role.LINE, "cite": Role.UNSEEN}.get(name, role)

    def _begin(self, tag: _Open) -> None:
        name, role = tag.name, tag.role
        closed_later = self._is_closed_later(name)
        ending = rf"(?i)[\[<]/{re.escape(name)}(?::\w+)?[\]>]"
        if self._muted and not (self._muted == "#" and closed_later and role in (Role.STRUCK, Role.LITERAL)):
            if role is Role.CODE:
                self._check_no_code_in_comment(ending)
            elif role in (Role.LINE, Role.ITEM) and self._line.lstrip()[0] not in "#>":
                self._cut()
        elif role is Role.IMAGE:
            self._image()
            if content := re.compile(rf"[^\[<]*+{ending[4:]}", re.IGNORECASE).match(
                self._line, self._position
            ):
                self._position = content.end()
        elif role in (Role.LITERAL, Role.UNSEEN):
            self._raw = re.compile(ending), tag
        elif role is Role.INLINE_CODE:
            self._inline_code(ending)
        elif role is Role.CODE and (self._is_open(Role.CODE) or self._is_open(Role.QUOTE)):
            return
        elif role in (*_BLOCKS, Role.STRUCK) or self._find(name) is not None:
            self._push(tag)
        else:
            self._lay_out(role, opens=True)

    def _close(self, name: str, role: Role) -> None:
        index = self._find(name)
        if index is None and role in (Role.QUOTE, Role.STRUCK):  # [citation] may well end in [/quote]
            index = next((at for at, tag in reversed(list(enumerate(self._open))) if tag.role is role), None)
        if index is not None:
            quoted_since = any(tag.role is Role.QUOTE for tag in self._open[index + 1 :])
            if not (quoted_since and self._open[index].role in (Role.CODE, Role.STRUCK)):
                self._pop(index)
        elif self._muted and self._line.lstrip()[0] in "#>":
            return
        elif role is Role.QUOTE and not self._muted:
            raise Refusal(_("A quotation ends here, but its opening [quote] is missing."))
        elif role is Role.CODE and not (self._open or self._muted):
            raise Refusal(_("A code block ends here, but its opening [code] is missing."))
        else:
            self._lay_out(role, opens=False)

    def _push(self, tag: _Open) -> None:
        if tag.role in _BLOCKS:
            self._cut()
        else:
            self._lay_out(tag.role, opens=True)
        self._open.append(tag)
        self.check_depth(0)

    def _pop(self, index: int) -> None:
        role = self._open[index].role
        if role in _BLOCKS:
            self._cut()
        else:
            self._lay_out(role, opens=False)
        # What a quotation leaves open ends with it.
        del self._open[index : None if role is Role.QUOTE else index + 1]

    def _lay_out(self, role: Role, *, opens: bool) -> None:
        if role in (Role.ROW, Role.ITEM):
            self._cut()
            self._in_row = opens if role is Role.ROW else self._in_row
            self._fragment.item = opens and role is Role.ITEM
        elif role is Role.LINE:
            self._break()
        elif role in (Role.CELL, Role.GAP):
            if opens and role is Role.CELL:
                self._new_cell, self._broken = True, False
            self._gap()

    def _fence(self, mark: str) -> None:
        if self._is_open(Role.QUOTE) or self._fragment.is_quoted:
            return
        block = next((index for index, tag in enumerate(self._open) if tag.role is Role.CODE), None)
        if block is not None and mark.startswith(self._open[block].name):
            self._pop(block)
        elif block is not None:
            self._add(mark, literal=self._open[block].name[0] == mark[0])  # shown by a longer fence
        elif self._muted:
            self._check_no_code_in_comment(mark)
        else:
            self._push(_Open(mark, Role.CODE, self._number, mark))
            language = self._line[self._position :].strip().lower()
            if language not in _ONE_WORD_ORDERS and re.fullmatch(r"[\w+-]*", language):
                self._position = len(self._line)

    def _tildes(self) -> None:
        if self._muted == ">" or self._is_open(Role.QUOTE):
            return
        if (index := self._find("~~")) is not None:
            self._pop(index)
        elif not self._muted and self._is_closed_later("~~"):
            self._push(_Open("~~", Role.STRUCK, self._number, "~~"))
        elif not self._muted:
            self._fragment.struck = True

    def _inline_code(self, ending: str) -> None:
        """Markup in it is shown, not obeyed."""
        end = re.compile(ending).search(self._line, self._position)
        if end and STRUCTURE.search(content := self._line[self._position : end.start()]):
            self._add(content, literal=True)
            self._position = end.end()
        elif end:  # so that its end isn't taken for another's start
            self._line = self._line[: end.start()] + "\u200b" * len(end[0]) + self._line[end.end() :]

    def _read_raw(self, ending: re.Pattern[str], tag: _Open) -> None:
        end = ending.search(self._line, self._position)
        if tag.role is Role.LITERAL:
            self._add(self._line[self._position : end.start() if end else None], literal=True)
        self._position, self._raw = (end.end(), None) if end else (len(self._line), self._raw)

    def _check_no_code_in_comment(self, ending: str) -> None:
        if self._muted == "#" and not self._open and re.search(ending, self._line[self._position :]):
            raise Refusal(_("This code block follows a “#”. Delete the “#” if it counts, or else the block."))

    def _add(self, text: str, *, held: bool = False, literal: bool = False) -> None:
        if not text.strip():
            self._fragment.add(text)
            return
        if self._broken:
            self._cut()
        fragment, self._new_cell = self._fragment, False
        if not fragment.parts:
            self._first = self._number
        if literal or (self._is_open(Role.STRUCK) and not self._muted):
            fragment.literal, fragment.struck = fragment.literal or literal, fragment.struck or not literal
            fragment.set_aside.add(len(fragment.parts))
        (fragment.hold if held else fragment.add)(text)

    def _image(self) -> None:
        self._has_image = True
        self._gap()

    def _gap(self) -> None:
        if self._fragment.parts:
            self._fragment.add(GAP)

    def _break(self) -> None:
        """In a table's row, a new line counts only between two texts of one cell."""
        if self._in_row:
            self._broken = not self._new_cell
        else:
            self._cut()

    def _cut(self) -> None:
        within = next((role for role in (Role.QUOTE, Role.SIGNATURE, Role.CODE) if self._is_open(role)), None)
        if self._fragment.parts:
            self._cuts.append(VisibleLine(self._first, self._fragment, within))
            self._fragment = Fragment()
        elif self._has_image and within in (None, Role.CODE):
            self._cuts.append(VisibleLine(self._number, Fragment(), Role.IMAGE))
        self._broken = self._has_image = False
        self._muted = ""

    def _is_open(self, role: Role) -> bool:
        return any(tag.role is role for tag in self._open)

    def _find(self, name: str) -> int | None:
        return next((at for at in reversed(range(len(self._open))) if self._open[at].name == name), None)

    def _is_closed_later(self, name: str) -> bool:
        return self._last_closed.get(name, (0, 0)) >= (self._number, self._position)

    @cached_property
    def _last_closed(self) -> dict[str, tuple[int, int]]:
        return {
            (found[1] or found[2]).lower(): (number, found.start())
            for number, line in enumerate(self._lines, start=1)
            if "/" in line or "~~" in line
            for found in _CLOSING.finditer(line)
        }
