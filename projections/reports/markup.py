"""Writing a report in BBCode, Markdown or plain text, so that no text in it can act as markup."""

import re
from collections.abc import Iterator
from functools import lru_cache
from urllib.parse import quote

from ledger.i18n import _
from projections.reports.document import Block, HashLine, Item, Report, Table

_BREAKS = re.compile("[ \t\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")
# Controls, and the invisible characters that reorder text or that a forum might drop from inside a tag.
_UNSEEN = re.compile("[\x00-\x1f\x7f-\x9f\xad\u200b\u202a-\u202e\u2060-\u2069\ufeff]")


class Markup:
    def write(self, report: Report) -> str:
        parts = [self.title(self.text(report.title))] if report.title else []
        for heading, blocks in report.sections:
            if blocks and heading:
                parts.append(self.heading(self.text(heading)))
            parts += map(self._block, blocks)
        return "\n\n".join(parts)

    @lru_cache(1024)  # noqa: B019 - there are few markups, and cutting a report writes each text many times
    def text(self, text: str) -> str:
        return self.escaped(_UNSEEN.sub("", _BREAKS.sub(" ", text)).strip())

    def _block(self, block: Block) -> str:
        if isinstance(block, HashLine):
            return self.hash_line(self.text(block.label), self.text(block.digits))
        if isinstance(block, Table):
            return "\n".join(self.table(block))
        return self.text(block) if isinstance(block, str) else "\n".join(self.items(block))

    def _first_line(self, item: Item) -> str:
        lead, text = (item.text, "") if item.details and not item.lead else (item.lead, item.text)
        line = f"{self.bold(self.text(lead))} {self.text(text)}".rstrip() if lead else self.text(text)
        if not item.link or not item.link.lower().startswith(("http://", "https://")):
            return line
        address = quote(item.link, safe="%/:?=&#+,;@!~-._", errors="replace")
        # Some forums would read these as the start of an entity, such as that of a bracket.
        address = re.sub(r"&(?=#|\w+;)", "%26", address)
        return f"{line} ({self.link(self.text(_('post')), address)})"

    def escaped(self, text: str) -> str:
        raise NotImplementedError

    def title(self, text: str) -> str:
        raise NotImplementedError

    def heading(self, text: str) -> str:
        raise NotImplementedError

    def bold(self, text: str) -> str:
        raise NotImplementedError

    def link(self, text: str, address: str) -> str:
        raise NotImplementedError

    def hash_line(self, label: str, digits: str) -> str:
        raise NotImplementedError

    def items(self, items: list[Item]) -> Iterator[str]:
        raise NotImplementedError

    def table(self, table: Table) -> Iterator[str]:
        return self.items(rows_as_items(table))


def rows_as_items(table: Table) -> list[Item]:
    """A table as a list, for where no table renders."""
    items = []
    for name, *values in table.rows:
        pairs = zip(table.headings[1:], values, strict=True)
        figures = ", ".join(f"{heading} {value}" for heading, value in pairs if value)
        items.append(Item(figures, lead=_("{label}:", label=name)))
    return items


class BBCode(Markup):
    """Only the tags that every forum has: b, u, list, url and code. Many have no table."""

    # No escape works on every forum, so brackets become look-alikes that no normalisation turns back.
    _LOOKALIKES = str.maketrans("[［﹇]］﹈<＜﹤>＞﹥", "⟦⟦⟦⟧⟧⟧‹‹‹›››")
    _ENTITY = re.compile(r"[&＆﹠](?=[#＃﹟]|\w+[;；]|lt|gt|amp)", re.IGNORECASE)

    def escaped(self, text: str) -> str:
        return self._ENTITY.sub("& ", text.translate(self._LOOKALIKES))

    def title(self, text: str) -> str:
        return f"[b][u]{text}[/u][/b]"

    def heading(self, text: str) -> str:
        return f"[u]{text}[/u]"

    def bold(self, text: str) -> str:
        return f"[b]{text}[/b]"

    def link(self, text: str, address: str) -> str:
        return f"[url={address}]{text}[/url]"

    def hash_line(self, label: str, digits: str) -> str:
        return f"{label}\n[code]{digits}[/code]"

    def items(self, items: list[Item]) -> Iterator[str]:
        yield "[list]"
        for item in items:
            yield f"[*]{self._first_line(item)}"
            yield from map(self.text, item.details)
        yield "[/list]"


class Markdown(Markup):
    _ENTITIES = str.maketrans({"<": "&lt;", ">": "&gt;", "&": "&amp;", "|": "&#124;"})
    _ACTIVE = re.compile(
        r"""[\\`*_\[\]~$^{}] | \#(?![0-9])    # anywhere
          | ^[-+=]                            # what starts a list or underlines a heading
          | :(?=//|[\w+-]+:) | (?<=\w)\.(?=[^\W\d]\w) | (?<=www)\.  # bare addresses, and :emoji:""",
        re.VERBOSE | re.IGNORECASE,
    )
    _NUMBERED = re.compile(r"^([0-9]+)(?=[.)](?: |$))")

    def escaped(self, text: str) -> str:
        text = self._NUMBERED.sub(r"\1\\", self._ACTIVE.sub(r"\\\g<0>", text))
        # Mail addresses and mentions are found after escapes are undone: only a word joiner stops them.
        return text.translate(self._ENTITIES).replace("@", "@\u2060")

    def title(self, text: str) -> str:
        return f"# {text}"

    def heading(self, text: str) -> str:
        return f"## {text}"

    def bold(self, text: str) -> str:
        return f"**{text}**"

    def link(self, text: str, address: str) -> str:
        return f"[{text}]({address})"

    def hash_line(self, label: str, digits: str) -> str:
        return f"{label} `{digits}`"

    def items(self, items: list[Item]) -> Iterator[str]:
        for item in items:
            yield self._bullet(self._first_line(item))
            yield from ("    " + self._bullet(self.text(detail)) for detail in item.details)

    def table(self, table: Table) -> Iterator[str]:
        yield self._row([self.text(heading[:1].upper() + heading[1:]) for heading in table.headings])
        yield self._row(["---", *["---:"] * (len(table.headings) - 1)])
        yield from (self._row([self.text(value) for value in row]) for row in table.rows)

    def _bullet(self, line: str) -> str:
        # Older dialects take "#1" for a heading.
        return f"- \\{line}" if line.startswith("#") else f"- {line}"

    def _row(self, cells: list[str]) -> str:
        return f"| {' | '.join(cells)} |"


class ChatMarkdown(Markdown):
    """Chat services such as Discord show no table, and print an entity as it is written."""

    _ENTITIES = str.maketrans({"<": "‹", ">": "›", "&": "\\&", "|": "\\|"})

    def table(self, table: Table) -> Iterator[str]:
        return Markup.table(self, table)


class PlainText(Markup):
    """For mail, and services that read no markup."""

    def escaped(self, text: str) -> str:
        return text.translate(str.maketrans({"<": "‹", ">": "›", "@": "@\u2060"}))

    def title(self, text: str) -> str:
        return text

    heading = bold = title

    def link(self, text: str, address: str) -> str:
        return address

    def hash_line(self, label: str, digits: str) -> str:
        return f"{label} {digits}"

    def items(self, items: list[Item]) -> Iterator[str]:
        for item in items:
            yield f"- {self._first_line(item)}"
            yield from (f"    {self.text(detail)}" for detail in item.details)


FORMATS = {"bbcode": BBCode(), "markdown": Markdown()}
FOR_CHAT = FORMATS | {"markdown": ChatMarkdown(), "text": PlainText()}
