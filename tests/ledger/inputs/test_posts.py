import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger.errors import Refusal
from ledger.language.posts import sorted_lines
from ledger.language.tokens import without_comment
from tests.support import ROOT

POSTS = Path(__file__).parent / "samples" / "posts"


def order_lines(post, is_name=lambda word: False):
    return [
        (line.number, without_comment(line.text)) for line, is_due in sorted_lines(post, is_name) if is_due
    ]


def found(post):
    return [
        (number, " ".join(line.split())) for number, line in order_lines(post) if line.strip()[:1] not in "#"
    ]


def check_the_three_orders(war):
    assert [row["verb"] for row in war.json("show", "entries")][1:] == ["declare", "pay", "attack"]
    assert "La case 8 nous revient" in war("log").stdout
    assert {row["name"]: row["treasury"] for row in war.json("show", "nations")}["Bahamut"] == 90
    engaged = {row["unit"]: row["engaged"] for row in war.json("show", "battle_units")}
    assert engaged == {"elite": 6, "medium": 8, "basic": 14}


@pytest.mark.parametrize("name", ["bbcode.txt", "markdown.txt", "notepad.txt"])
def test_a_sample_post_applies_once_and_keeps_its_source(war, name):
    war("submit", POSTS / name, "--as", "Bahamut", "--dry-run")
    war("submit", POSTS / name, "--as", "Bahamut", "--source", "https://forum.example/t/8#p3")
    war("submit", POSTS / "bbcode.txt", "--as", "bahamut")
    check_the_three_orders(war)
    assert {row["source"] for row in war.json("show", "entries")[1:]} == {"https://forum.example/t/8#p3"}


@pytest.mark.parametrize(
    ("post", "orders"),
    [
        ("[quote=A][QUOTE]x[/QUOTE]\ny\n[/quote]\npass", [(4, "pass")]),
        ('[quote="A [x], post: 1"][code]x[/code][/quote]pass', [(1, "pass")]),
        ("[quote=[FR] A]x[/quote]\n> y\n  >> z\npass", [(4, "pass")]),
        ('[quote]declare "[/quote]"\npay B 5[/quote]\npass', [(3, "pass")]),
        ("[quote]\n> x[/quote]\npass", [(3, "pass")]),
        ("[quote]\n```\nx\n```\n[/quote]\npass", [(6, "pass")]),
        ("hello [code]a[/code] and [code=text]b # why[/code] bye", [(1, "a"), (1, "b")]),
        ("hello\n```text\na\n> b\n```\nbye\n~~~\nc\n~~~", [(3, "a"), (8, "c")]),
        ("```pay B 5\npass```\nbye", [(1, "pay B 5"), (2, "pass")]),
        ("```pass\n```", [(1, "pass")]),
        ("[list=1][*]a[*][color=#ff0000]b[/color][/list]", [(1, "a"), (1, "b")]),
        ("1. a\n2) b\n* c\n– d\n•e\n---\n## Title", [(1, "a"), (2, "b"), (3, "c"), (4, "d"), (5, "e")]),
        ("**A** : *pay* __B__ `5`\n**A:** _pay Nord_Est 5_", [(1, "A : pay B 5"), (2, "A: pay Nord_Est 5")]),
        ("pay Nord\\_Est 5 for a_b_c", [(1, "pay Nord_Est 5 for a_b_c")]),
        ("pay [B](https://forum.example/u#b) 5\u200b", [(1, "pay B 5")]),
        ("[FR] Empire: pass", [(1, "[FR] Empire: pass")]),
        ('[b]declare "[b]*x*[/b] [code] ``` # _y_"[/b]', [(1, 'declare "[b]*x*[/b] [code] ``` # _y_"')]),
        ("- déclare « [quote] ~~a~~ »", [(1, "déclare « [quote] ~~a~~ »")]),
        ("# put orders in [code] tags\npass # not a [quote]", [(2, "pass")]),
        ("[s]an old plan[/s]\n[code]pass[/code]", [(2, "pass")]),
    ],
)
def test_the_orders_of_a_post(post, orders):
    assert found(post) == orders


@pytest.mark.parametrize(
    ("post", "line", "cause"),
    [
        ("pass\n[quote]x\npass", 2, "never closed"),
        ("pay B 5\n[/quote]", 2, "opening [quote] is missing"),
        ("\n[code]pass", 2, "add [/code]"),
        ("pass\n```\npass", 2, "add ```"),
        ("pass[/code]", 1, "opening [code] is missing"),
        ("[s]\npay B 5\n[/s]", 2, "struck out"),
        ("pay B ~~5~~ 6", 1, "struck out"),
        ("[quote]" * 51 + "[/quote]" * 51, 1, "at most 50"),
        ("\n" + "> " * 51 + "x", 2, "at most 50"),
        ("#" * 10_001, 1, "at most 10000"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_doubtful_post_is_refused_at_its_line(post, line, cause):
    with pytest.raises(Refusal) as caught:
        found(post)
    assert (caught.value.line, cause in caught.value.message) == (line, True)


def test_the_limits_themselves_pass():
    assert found("[quote]" * 50 + "[/quote]" * 50 + "\n" + "#" * 10_000 + "\npass") == [(3, "pass")]


def test_a_name_that_looks_like_emphasis_survives():
    assert list(order_lines("_Ombre_: _pass_", "_Ombre_".__eq__)) == [(1, "_Ombre_: pass")]


@given(
    st.lists(
        st.sampled_from(["[b]", "[/quote]", "[code]", "```", "*", "_", "#", ">", "~~", "[", "a b", "\\"])
    )
)
def test_a_text_in_quotes_is_never_touched(pieces):
    order = f'declare "{"".join(pieces)}"'
    assert list(order_lines(f"[code]\n- [i]{order}[/i]\n[/code]")) == [(2, order)]


def test_prose_without_a_code_block_is_refused_with_the_line_as_pasted(war):
    post = "[quote]a\nb[/quote]\n\nHello all\npay Condottieri 10"
    assert "line 4" in war("submit", "-", "--as", "Bahamut", stdin=post, status=1).stderr
    assert len(war.json("show", "entries")) == 1


def test_a_single_order_loses_its_markup_too(war):
    assert "pays Condottieri 10" in war("order", "[b]Bahamut[/b] : **paie** Condottieri 10").stdout


def test_an_order_file_over_the_limit(war, tmp_path):
    with (tmp_path / "big.txt").open("wb") as file:
        file.truncate(32 * 2**20 + 1)
    assert "32 MB" in war("submit", tmp_path / "big.txt", status=1).stderr


@pytest.mark.skipif(os.name != "posix", reason="locales of this kind are POSIX's")
def test_accents_under_an_ascii_locale(war):
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    arguments = ["-C", war.folder, "order", "--as", "Bahamùt".encode(), "déclare « l’été »".encode()]
    ran = subprocess.run(
        [sys.executable, "-m", "commands", *arguments],
        env=ascii_only,
        cwd=ROOT,
        capture_output=True,
        check=True,
    )
    assert "l’été" in ran.stdout.decode()


def test_a_post_copied_again_with_no_break_spaces_applies_once(war):
    for space in " \xa0":
        war("submit", "-", "--as", "Bahamut", stdin='declare "to arms"'.replace(" ", space))
    assert len(war.json("show", "entries")) == 2
