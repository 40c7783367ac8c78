"""Which lines of a file or a pasted post must be orders, and which are passed over."""

import re
from collections.abc import Callable, Iterator

from ledger.errors import Refusal
from ledger.i18n import _
from ledger.inputs.text import on_line
from ledger.language.markup import struck_out
from ledger.language.pastes import PostLine, Voice, post_lines

_MAY_HAVE_CODE = re.compile(r"[\[<](?i:code|pre)|```|~~~")
_WHOLE_BLOCK = re.compile(r"(?i)[\[<](code|pre)\b.*[\[<]/\1|```.*```")
_BLOCK_EDGE = re.compile(r"(?i)[\[<]/?(?:(?:block)?quote|s|noparse)[\]>=\s]|```")


def sorted_lines(text: str, is_name: Callable[[str], bool]) -> Iterator[tuple[PostLine, bool]]:
    """Every line, and whether it must be an order. If the post has code blocks, the rest is story."""
    lines = post_lines(text, is_name)
    waiting: list[PostLine] = []
    has_code = False
    # Lines wait only while a code block further down could make them story.
    for line in lines if _MAY_HAVE_CODE.search(text) else ():
        waiting.append(line)
        if has_code := line.code:
            break
    for part in (waiting, lines):
        for line in part:
            yield line, _is_due(line, has_code)


def _is_due(line: PostLine, has_code: bool) -> bool:
    fault = None
    if has_code and not line.code:
        if line.voice is Voice.OWN and (_WHOLE_BLOCK.search(line.text) or _BLOCK_EDGE.search(line.text)):
            fault = _(
                "There is markup between quotation marks here, so it isn't clear what counts. "
                "Delete the marks, or the markup."
            )
    elif line.voice is Voice.OWN:
        return True
    elif line.voice is Voice.STRUCK:
        fault = struck_out()
    elif line.voice is Voice.LITERAL:
        fault = _("Part of this line is shown as an example of markup, so it is not an order.")
    if fault:
        raise on_line(Refusal(fault), line.number)
    return False
