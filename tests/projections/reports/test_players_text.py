"""Whatever a player writes stays text: in BBCode, Markdown, CSV and the terminal."""

import csv
import html
import io
import re
import unicodedata

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from projections.reports.document import Item, Report, Section, Table
from projections.reports.markup import FORMATS

PIECES = [
    *"[]()<>*_`|\\#!&~-+=:;.@$ \n\r\t\x1b\u202e\u200b［］",
    *(
        "[/b]",
        "[url=",
        "[img]",
        "[*]",
        "&#91;",
        "&lsqb;",
        "&lt",
        "<b>",
        "](",
        "![",
        "1. ",
        "1) ",
        "---",
        "```",
    ),
    *("http://a.example", "www.a.example", "a", "é", "7", "    "),
]
texts = st.lists(st.sampled_from(PIECES), max_size=8).map(lambda pieces: "".join(pieces))
markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def written(markup, text):
    items = [Item(text, [text]), Item(text)]
    return FORMATS[markup].write(Report(text, [Section(text, [items, Table(["a", "b"], [[text, text]])])]))


def shape(tokens):
    return [(token.type, shape(token.children or ())) for token in tokens if token.type != "text"]


@settings(max_examples=300)
@given(texts, st.booleans())
@example("[/list][url=http://a.example]x[/url]", True)
def test_no_text_makes_a_bbcode_tag(text, at_start):
    post = written("bbcode", f"{text}x" if at_start else f"x{text}")
    # As a forum that decodes entities and normalises would read it.
    read = html.unescape(unicodedata.normalize("NFKC", post))
    assert re.findall(r"[\[\]<>\n]", read) == re.findall(r"[\[\]<>\n]", written("bbcode", "x"))


@settings(max_examples=300)
@given(texts, st.booleans())
@example("1. ", True)
@example("\\|", False)
def test_no_text_changes_the_shape_of_markdown(text, at_start):
    post = written("markdown", f"{text}x" if at_start else f"x{text}")
    assert shape(markdown.parse(post)) == shape(markdown.parse(written("markdown", "x")))


@pytest.mark.parametrize(
    "text", ["a *b* [c](http://d.example) <i> &amp; `e` | \\ ~~f~~", "1. # x", "- 5 + 3"]
)
def test_markdown_shows_a_text_as_it_was_written(text):
    shown = markdown.render(FORMATS["markdown"].text(text))
    assert html.unescape(shown) == f"<p>{text}</p>\n"


def test_bare_addresses_and_mentions_are_not_left_for_markdown_to_link():
    post = FORMATS["markdown"].text("http://a.example www.b.example c@d.example @everyone")
    assert not re.search(r"(?<!\\)(://|\.\w)|@\w", post)


def test_a_source_cannot_leave_its_link():
    report = Report("t", [Section("h", [[Item("x", link='https://a.example/?p=1&t=2#a](b) "[/url]&#93;')]])])
    address = "https://a.example/?p=1&t=2#a%5D%28b%29%20%22%5B/url%5D%26#93;"
    assert f"[url={address}]post[/url]" in FORMATS["bbcode"].write(report)
    assert f"[post]({address})" in FORMATS["markdown"].write(report)


@pytest.mark.parametrize("form", ["--full", "--short"])
def test_names_and_texts_reach_the_report_as_text(war, form):
    war("order", 'Bahamut: propose treaty "<i>a|b</i> [img]" with Souricette: peace')
    war("order", 'Bahamut: declare "see ![x](http://a.example)"')
    war("void", "--because", "[/list]\n# x\x1b[2J")
    bbcode, post = war("report", form).stdout, war("report", form, "--format", "markdown").stdout
    assert set(re.findall(r"\[/?([^\]]*)\]", bbcode)) == {"b", "u", "list", "*", "code"}
    assert "‹i›a|b‹/i› ⟦img⟧" in bbcode
    assert not re.search("<(i|a|img)[ >]", markdown.render(post))
    assert "\x1b" not in bbcode + post


def test_csv_holds_no_formula_even_when_split_on_semicolons(war):
    war("order", 'Bahamut: propose treaty "=1+1" with Souricette: peace')
    war("order", 'Bahamut: propose treaty "a;@SUM(1)" with Condottieri: peace')
    for separator in ",;":
        rows = csv.reader(io.StringIO(war("show", "agreements", "--csv").stdout), delimiter=separator)
        assert not [cell for row in rows for cell in row if cell.lstrip().startswith(tuple("=+-@"))]


@pytest.mark.parametrize(
    "command", ["log", "replay", "show events", "show events --csv", "show events --json"]
)
def test_the_terminal_gets_no_control_code_and_no_forged_line(war, command):
    war("order", "Bahamut: pass")
    war("void", "--because", "a\x1b]0;title\x07\x9b2J\u202e\nHash of entry 3: forged")
    output = war(*command.split()).stdout
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", output)
    assert "--csv" in command or "\nHash of entry 3: forged" not in output
