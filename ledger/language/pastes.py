"""A pasted post as its readers see it: lines of plain text, and whose words each one is."""

import re
from collections.abc import Callable, Iterator
from enum import StrEnum, auto
from typing import NamedTuple

from ledger import limits
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.inputs.text import on_line
from ledger.language.blocks import Blocks, VisibleLine
from ledger.language.markup import MAY_HAVE_MARKUP, plain_text
from ledger.language.tags import Role
from ledger.late_regex import late_regex

_MOST_SIGNATURE_LINES = 4
_QUOTE_MARKS = late_regex(r"(?:\s*+(?:>(?!!.*!<)|&gt;))*+")
_SIGNATURE_MARK = late_regex(r"--[ \xa0]")
_MAYBE_SIGNATURE_MARK = late_regex(r"\s*(?:--|_{8,})\s*")
_FOOTER = late_regex(
    r"(?i)(?:envoyé (?:de|depuis) mon|sent from my|"
    r"dernière (?:édition|modification) par|last edited by) .{1,120}"
)
_ATTRIBUTION = late_regex(
    r"(?i).{0,200}\b(?:a écrit|wrote|said)\b[^:\"«]{0,40}:\s*|(?:citation|quote)\s*:\s*|"
    r"(?:originally posted by|envoyé par) .{1,80}"
)
_FORWARDED = late_regex(
    r"(?i)\s*-{2,} ?(?:original message|forwarded message|message (?:d.origine|transféré))"
)
_CODE = late_regex(r"(?i)[\[<]/?(?:code|pre)|```|~~~")
_ADDRESS = late_regex(r"<?https?://\S+")
_COMMENT = late_regex(r"#+(\d+[.):]?)?\s*")


class Voice(StrEnum):
    OWN = auto()
    QUOTED = auto()
    STRUCK = auto()
    LITERAL = auto()  # markup that is shown as an example
    COMMENT = auto()  # or a Markdown heading
    SIGNATURE = auto()
    IMAGE = auto()  # or a bare address


class PostLine(NamedTuple):
    number: int  # in the paste; several may share one
    text: str
    voice: Voice = Voice.OWN
    code: bool = False  # in a code block of the poster's own
    item: bool = False  # after a bullet or a number
    doubt: str | None = None  # why some readers would give it another voice
    standing: str = ""  # of a line with a struck or literal part, the rest


def post_lines(text: str, is_name: Callable[[str], bool] = lambda word: False) -> Iterator[PostLine]:
    """Every line that shows something. `is_name` spares a name like _Ombre_."""
    lines = text.split("\n")
    # Before any is read, so that the refusal is quick however far down the long one is.
    if len(longest := max(lines, key=len)) > limits.LINE_CHARACTERS:
        message = _("A line has at most {limit} characters.", limit=limits.LINE_CHARACTERS)
        raise on_line(Refusal(message), lines.index(longest) + 1)
    post = _Post(lines, is_name)
    for number, line in enumerate(lines, start=1):
        try:
            yield from post.read(number, line) if line else ()
        except Refusal as refusal:
            raise on_line(refusal, number) from None
    yield from post.finish()


class _Post:
    """What no tag says: the marks that begin a line, and how far their effect reaches."""

    def __init__(self, lines: list[str], is_name: Callable[[str], bool]) -> None:
        self._lines, self._is_name = lines, is_name
        self._blocks = Blocks(lines)
        self._maybe_signature = _maybe_signature(lines)
        self._comment = _("A line that starts with “#” is a comment or a heading.")
        self._lazy = _("Some forums show this as part of the quotation just above.")
        self._rest: tuple[Voice, str | None] | None = None  # the voice of all that follows, and its doubt
        self._run: tuple[int, str, bool] | None = None  # a doubt that reaches the line after this one

    def read(self, number: int, line: str) -> list[PostLine]:
        blocks = self._blocks
        if not MAY_HAVE_MARKUP.search(line) and (blocks.is_idle or blocks.in_code_only):
            plain = PostLine(number, line.strip(), code=not blocks.is_idle)
            return [self._in_context(plain)] if plain.text else []
        if (
            line[:2] in ("# ", "> ")
            and blocks.is_idle
            and not MAY_HAVE_MARKUP.search(text := line[2:].strip())
        ):
            return [self._marked(number, line[0], text)] if text else []
        marks = _QUOTE_MARKS.match(line)
        depth = marks[0].count(">") + marks[0].count(";") if marks else 0
        blocks.check_depth(depth)
        if blocks.is_idle and self._changes_the_rest(number, line, depth) and not depth:
            return []
        cuts = blocks.read(number, line, quoted=depth > 0)
        return [self._in_context(seen) for seen in map(self._seen, cuts) if seen.text]

    def finish(self) -> list[PostLine]:
        return [self._in_context(seen) for seen in map(self._seen, self._blocks.finish()) if seen.text]

    def _changes_the_rest(self, number: int, line: str, depth: int) -> bool:
        if self._rest:
            return False
        near = self._lines[max(number - 2, 0) : number - 1] + self._lines[number : number + 1]
        if (
            depth == 3
            and line.lstrip().startswith((">>>", "&gt;&gt;&gt;"))
            and not any(map(_is_marked, near))
        ):
            self._rest = Voice.QUOTED, _("On Discord, all that follows “>>>” is a quotation.")
        elif _FORWARDED.match(line):
            self._rest = Voice.QUOTED, _("What follows is an earlier message.")
        elif _SIGNATURE_MARK.fullmatch(line):
            self._rest = Voice.SIGNATURE, None
        elif number == self._maybe_signature:
            self._rest = Voice.SIGNATURE, _("What follows the rule may be a signature.")
        return self._rest is not None

    def _seen(self, cut: VisibleLine) -> PostLine:
        number, fragment, within = cut
        if within is Role.IMAGE:
            return PostLine(number, _("(image)"), Voice.IMAGE)
        text = plain_text(fragment, self._is_name).strip() or "…" * fragment.literal
        line = PostLine(number, text, code=within is Role.CODE, item=fragment.item)
        if within is Role.QUOTE:
            return line._replace(text=text.lstrip("> "), voice=Voice.QUOTED)
        if text.startswith(">"):
            return self._marked(number, ">", text.lstrip("> "), code=line.code, item=line.item)
        if within is Role.SIGNATURE:
            return line._replace(voice=Voice.SIGNATURE)
        if sign := _COMMENT.match(text):
            return self._marked(number, "#", text[sign.end() :], code=line.code, item=line.item)
        if fragment.struck or fragment.literal:
            standing = plain_text(fragment.standing(), self._is_name).strip() if fragment.set_aside else ""
            return line._replace(voice=Voice.STRUCK if fragment.struck else Voice.LITERAL, standing=standing)
        return line._replace(voice=Voice.IMAGE) if _ADDRESS.fullmatch(text) else line

    def _marked(
        self, number: int, sign: str, text: str, *, code: bool = False, item: bool = False
    ) -> PostLine:
        if sign == "#":
            return PostLine(number, text, Voice.COMMENT, code, item, self._comment)
        self._run = (number, self._lazy, False) if text else None
        doubt = _("A “>” marks a quotation, not an item.") if code or item else None
        return PostLine(number, text, Voice.QUOTED, code, item, doubt)

    def _in_context(self, line: PostLine) -> PostLine:
        if line.voice is Voice.QUOTED:
            self._run = self._run if self._run and not self._run[2] else None
            return line
        if self._rest and line.voice in (Voice.OWN, Voice.STRUCK, Voice.LITERAL):
            voice, doubt = self._rest
            if line.voice is Voice.OWN or not (voice is Voice.SIGNATURE and doubt):
                return line._replace(voice=voice, doubt=doubt, code=False, standing="")
        if line.voice is not Voice.OWN:
            return line
        if not line.code and line.text[0] in "EeSsDdLl" and _FOOTER.fullmatch(line.text):
            return line._replace(voice=Voice.SIGNATURE)
        if (
            not line.code
            and (line.text[-1] == ":" or line.text[0] in "OE")
            and _ATTRIBUTION.fullmatch(line.text)
        ):
            return self._attribution(line)
        if self._run:
            above, doubt, attributed = self._run
            if line.number - above <= 1 and (attributed or not (line.code or line.item)):
                self._run = line.number, doubt, attributed
                return line._replace(doubt=doubt)
            self._run = None
        return line

    def _attribution(self, line: PostLine) -> PostLine:
        """A page that is copied from a browser keeps “X wrote:”, and loses where the quotation ends."""
        below = [text for text in self._lines[line.number : line.number + 2] if text.strip()][:1]
        if below and (_is_marked(below[0]) or re.match(r"(?i)\s*[\[<](?:block)?quote", below[0])):
            return line._replace(voice=Voice.QUOTED)
        doubt = _("This may be part of the quotation that line {line} announces.", line=line.number)
        self._run = line.number + 1, doubt, True
        return line


def _is_marked(line: str) -> bool:
    return line.lstrip().startswith((">", "&gt;"))


def _maybe_signature(lines: list[str]) -> int | None:
    """The number of a short rule that has text above it, and only a few lines below."""
    below = 0
    for index in range(len(lines) - 1, 0, -1):
        if _MAYBE_SIGNATURE_MARK.fullmatch(line := lines[index]):
            return index + 1
        below += bool(line.strip())
        if below > _MOST_SIGNATURE_LINES or index < len(lines) - 50 or _CODE.search(line):
            break
    return None
