"""Pasting can't hurt: a post plays what its readers see, or is refused. Nothing is dropped in silence."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger.errors import Refusal
from ledger.language.parser import parse_post
from ledger.language.pastes import Voice, post_lines
from ledger.language.writer import command_text
from tests.support import Play

SAMPLES = Path(__file__).parent / "samples"
P1, P2, P5 = (f"pay Souricette {amount}" for amount in (1, 2, 5))
ATTACK = "attack 8 with 6 elite, 8 medium"
CALM = "propose treaty Calm with Souricette for 3 turns: peace; Bahamut pays Souricette 5"


def sample(name):
    return (SAMPLES / f"{name}.txt").read_text(encoding="utf-8")


def short(value):
    return str(value)[:50]


@pytest.fixture(scope="module")
def read():
    game = Play.example("first-war").ledger.game()

    def read(post):
        drafts, warnings = parse_post(post, game.rules, game.state, actor="Bahamut")
        orders = [command_text(draft.bind(game.state)).removeprefix("Bahamut: ") for draft in drafts]
        return orders, " ".join(warning.text for warning in warnings)

    return read


@pytest.mark.parametrize(
    "post",
    [
        sample("mention"),
        sample("cells").replace("2", "1"),
        "pay @Souricette 1",
        "pay @Souricette#0420 1",
        'pay @"Souricette" 1',
        "pay [mention]Souricette[/mention] 1",
        "pay [@Souricette](/u/souricette) 1",
        "pay [url=https://forum.example/u?id=3#top]**@Souricette**[/url] 1",
        'pay <a class="mention" href="/u/3">@Souricette</a> 1',
        f"||{P1}||",
        f">!{P1}!<",
        "pay Souricette ||1||",
        f"[spoiler=Mes ordres]\n- {P1}\n[/spoiler]",
        f'[details="Ordres"]\n{P1}\n[/details]',
        f"<details><summary>Ordres</summary>{P1}</details>",
        f"{P1} [img]https://i.example/a_b#1.png[/img]",
        f"{P1} ![:)](https://i.example/smile.gif)",
        f'{P1} <img src="s.gif" alt=":)">',
        f"{P1} <:dragon:123456>",
        f"👉 {P1} 🐉🔥",
        f"{P1} :D",
        f"{P1} (modifié)",
        f":crossed_swords:\n{P1} :wink:",
        *(f"{bullet} {P1}" for bullet in ("->", "=>", "-->", "==>", "⇒", "➡️", "- [x]", "-&gt;", "1. ->")),
        "| pay | Souricette | 1 |\n|---|:-:|--:|",
        "[table]\n[tr]\n[td]pay[/td]\n[td][b]Souricette[/b][/td]\n[td]1[/td]\n[/tr]\n[/table]",
        "<table><tbody><tr><td><p>pay</p></td><td><p>Souricette</p></td><td>1</td></tr></tbody></table>",
        "pay\tSouricette\t1",
        "<!DOCTYPE html><html><head><title>x</title></head><body>pay&nbsp;Souricette &#49;</body></html>",
        f"<p>Hello</p><pre><code>{P1}</code></pre>",
        f"<p>Hello</p>\n<pre><code class='text'>\n{P1}\n</code></pre>",
        f"<code>{P1}</code>",
        f"`{P1}`",
        f"[icode]{P1}[/icode]",
        f"<!-- {P5} -->{P1}",
        f"<blockquote><div><cite>A a écrit :</cite>{P5}</div></blockquote>{P1}",
        f'<div class="bbc_quote"><div>Hello</div>{P5}</div>{P1}',
        f'<aside class="quote"><blockquote>\n<pre>{P5}</pre>\n</blockquote></aside>\n<p>{P1}</p>',
        f"[q]{P5}[/q]{P1}",
        f'[quote:1a2b="A"][s]{P5}[/quote:1a2b]{P1}',
        f"[quote][noparse][/quote][/noparse]\n{P5}[/quote]{P1}",
        f"&gt; {P5}\n\n{P1}",
        f">>> {P5}\n>> {P5}\n\n{P1}",
        f"Le 3 mai, Souricette a écrit :\n> {P5}\n\n{P1}",
        f"> {P5}\n- {P1}",
        f"> {P5}\n```\n{P1}\n```",
        f"Write `[code]{P5}[/code]` like so:\n[code]{P1}[/code]",
        f"[plain][code]{P5}[/code][/plain]\n[code]{P1}[/code]",
        f"Write `` ```{P5}``` ``\n```{P1}```",
        f"`a` l`un [code]{P1}[/code] d`or `b`",
        f"~~old~~\n```\n{P1}\n```\n~~older~~",
    ],
    ids=short,
)
def test_what_dresses_an_order_is_taken_off(read, post):
    assert read(post) == ([P1], "")


@pytest.mark.parametrize(
    "post",
    [
        sample("arrow-bullet"),
        sample("hash-before-code"),
        f"<p>{P1}</p><p>{P2}</p>",
        f"{P1}<br/>{P2}",
        f"{P1} # first<br>{P2}",
        f"[list][*]{P1} # first[*]{P2}[/list]",
        f"<ul><li>{P1}<li>{P2}</ul>",
        f"[center]{P1}[/center][center]{P2}[/center]",
        f"[table][tr][td]{P1}[/td][/tr][tr][td]{P2}[/td][/tr][/table]",
        f"[table][tr][td]{P1}\n{P2}[/td][/tr][/table]",
        f"{P1}\n--\n{P2}",
        f"{P1}\n__________\n{P2}",
        f"#1 ```{P1}```\n```{P2}```",
        f"[code]{P1} # why[/code] [code]{P2}[/code]",
        f"Story <code>{P1}<br>{P2}</code>",
    ],
    ids=short,
)
def test_two_orders_stay_two(read, post):
    assert read(post) == ([P1, P2], "")


@pytest.mark.parametrize(
    ("post", "cause"),
    [
        (sample("long-quote"), "Discord"),
        (f">>> Elle dit :\n\n{P5}", "Discord"),
        (sample("noparse"), "example"),
        (f"[nobbc]\n[code]{P5}[/code]\n[/nobbc]", "example"),
        (f"[icode][code]{P5}[/code][/icode]", "example"),
        (f"Write `[code]{P5}[/code]`", "example"),
        (f"\\`\\`\\`\n{P5}\n\\`\\`\\`", "example"),
        (f"````\n```\n{P5}\n```\n````", "example"),
        (f"\\[code\\]{P5}\\[/code\\]", "no order"),
        (f"&lt;pre&gt;{P5}&lt;/pre&gt;", "no order"),
        (f"[noparse][code]{P5}[/code]", "never closed"),
        (f"<blockquote>{P5}", "add </blockquote>"),
        (sample("struck-fence"), "struck"),
        (f"~~\n{P5}\n~~\n{P1}", "struck"),
        (f"~~[code]{P5}[/code]~~ [code]{P1}[/code]", "struck"),
        (f"[s][code]{P5}[/code][/s][code]{P1}[/code]", "struck"),
        (f"[s][s]a[/s][code]{P5}[/code][/s]", "struck"),
        (f"# old [s]\n{P5}\n[/s]", "struck"),
        (f"<del><pre>{P5}</pre></del>", "struck"),
        (f'<span style="text-decoration: line-through"><span></span>{P5}</span>', "struck"),
        (f"~{P5}~", "struck"),
        ("".join(letter + "\u0336" for letter in "pay") + " Souricette 5", "struck"),
        (f"{P1}[color=transparent]0[/color]", "struck"),
        (f"{P1}[size=0]0[/size]", "struck"),
        (sample("cells-glued"), "not “|”"),
        (f"[tr][td]{P1}[/td][td]250[/td][/tr]", "not “|”"),
        (f"<td>{P1}</td><td><b>250</b></td>", "not “|”"),
        (f"| {P1} | 250 |", "not “|”"),
        (f"{P1}[sup]2[/sup]", "not “|”"),
        (f"{P1}[img]https://i.example/a.png[/img]250", "not “|”"),
        (f"{P1}\t250", "not “250”"),
        (f"{P1}\n250", "no order “250”"),
        (f"{P1}<br>250", "no order “250”"),
        (f"[p]{P1}[/p][p]2[/p]", "no order “2”"),
        (sample("guillemets-round-code"), "between quotation marks"),
        (f'"Voici ```{P1}``` "\n```{P2}```', "between quotation marks"),
        (f'Il dit "[quote]"\n[code]{P5}[/code]\n"[/quote]"', "between quotation marks"),
        (f"# Ordres : [code]{P1}[/code]\n[code]{P2}[/code]", "follows a “#”"),
        (f"## Ordres ```{P1}```\n```{P2}```", "follows a “#”"),
        (f"{P1}\n-- \n{P5}", "in a signature"),
        (f"{P1}\n[sig][code]{P5}[/code][/sig]", "in a signature"),
        (f"{P1}\n--\natack 8 with 6 elite", "Did you mean “attack”"),
        ("propose treaty Calm with Souricette: peace;\nBahamut pays Souricette 2,5", "not a whole amount"),
        ("sign Concord\nThanks", "no order “Thanks”"),
        ("attack 8 with 6 elite\n8 medium", "no order “8”"),
        ("attack 8 with 6 elite,\n\n8 medium", "no order “8”"),
        ("propose treaty Calm with Souricette: peace\nBahamut pays Souricette 5", "no order “Bahamut”"),
    ],
    ids=short,
)
def test_what_readers_would_take_otherwise_is_refused(read, post, cause):
    with pytest.raises(Refusal) as caught:
        read(post)
    assert cause in str(caught.value)


@pytest.mark.parametrize(
    ("post", "order", "warning"),
    [
        (sample("lazy-quote"), P5, "Line 2 is taken as an order. Some forums"),
        (f"Souricette a écrit :\n[code]{P5}[/code]", P5, "line 1 announces"),
        (sample("outside-code"), 'luck "red sky"', "Lines 1 and 2 read as orders"),
        (f"- Je paie Souricette 5 :D\n[code]{P1}[/code]", P1, "Line 1 reads as an order"),
        (f"{P1}\n>>> Elle dit :\n{P5}", P1, "Line 3 reads as an order"),
        (f"{P1}\n-----Original Message-----\n{P5}", P1, "Line 3 reads as an order"),
        (f"[code]\n> {P5}\n{P1}\n[/code]", P1, "Line 2 reads as an order"),
        (f"- > {P5}\n- {P1}", P1, "Line 1 reads as an order"),
        *((f"{sign} {P5}\n{P1}", P1, "Line 1 reads as an order") for sign in ("#1", "##", "-#", "#")),
        (sample("signature"), P5, "Line 4: passed over as a signature"),
        (f"{P1}\n--\nLe Dragon", P1, "signature"),
        (f"{P1}\n-- \nDefend everything!\nDragon depuis 2019", P1, "Lines 3 and 4: passed over"),
        (f"{P1}\n_________________\n[i]Le feu purifie.[/i]", P1, "signature"),
        (f"{P1}\n\nEnvoyé de mon iPhone", P1, "signature"),
        (f'<p>{P1}</p><div class="signature">Le Dragon</div>', P1, "signature"),
        (f"[img]https://i.example/map.png[/img]\n{P1}", P1, "Line 1: an image"),
        (f"{P1}\n[attachment=0]carte.png[/attachment]\nhttps://i.example/a", P1, "Lines 2 and 3: an image"),
    ],
    ids=short,
)
def test_a_doubt_is_told(read, post, order, warning):
    orders, told = read(post)
    assert orders == [order]
    assert warning in told


@pytest.mark.parametrize(
    ("post", "orders"),
    [
        (sample("wrapped"), [ATTACK]),
        ("attack 8\nwith 6\nelite and\n8 medium", [ATTACK]),
        (f"attack 8 with 6 elite\nand 8 medium\nanyway\n{P1}", [f"{ATTACK} anyway", P1]),
        (f"{P1}\n- attaque 8 avec :\n  - 6 élites\n  - 8 moyennes\n- {P2}", [P1, ATTACK, P2]),
        ("attack 8 with[list][*]6 elite[*]8 medium[/list]", [ATTACK]),
        ("attack 8 with 6 elite, # the guard\n8 medium", [ATTACK]),
        (sample("clause-a-line"), [CALM]),
        ("propose treaty Calm with Souricette for 3 turns:\n1. peace\n2. Bahamut pays Souricette 5", [CALM]),
        ("propose treaty Calm with Souricette\nfor 3 turns: peace; Bahamut pays\nSouricette 5", [CALM]),
        (
            f"propose treaty Calm with Souricette: peace;\n{P5}",
            ["propose treaty Calm with Souricette: peace", P5],
        ),
        (f'{P1}\ndeclare "The hills\nare ours,\nfor ever"', [P1, 'declare "The hills are ours, for ever"']),
    ],
    ids=short,
)
def test_a_wrapped_order_is_one_order(read, post, orders):
    assert read(post) == (orders, "")


def test_each_line_has_its_voice():
    post = "[quote]a[/quote]\n[b]Je paie[/b] [s]5[/s] 10\n## Titre\n- b\n[noparse][b][/noparse]\n-- \nc"
    assert [(line.number, line.text, line.voice, line.standing) for line in post_lines(post)] == [
        (1, "a", Voice.QUOTED, ""),
        (2, "Je paie 5 10", Voice.STRUCK, "Je paie 10"),
        (3, "Titre", Voice.COMMENT, ""),
        (4, "b", Voice.OWN, ""),
        (5, "[b]", Voice.LITERAL, ""),
        (7, "c", Voice.SIGNATURE, ""),
    ]


WRAPPERS = [
    *(("[b]", "[/b]"), ("[code]", "[/code]"), ("\n```\n", "\n```\n"), ("<p>", "</p>"), ("||", "||")),
    *(("[spoiler]", "[/spoiler]"), ("[tr][td]", "[/td][/tr]"), ("\n", "\n"), ("<pre>", "</pre>")),
]
DISOWNING = [
    *(("[quote]", "[/quote]"), ("<blockquote>", "</blockquote>"), ("[s]", "[/s]"), ("~~ ", " ~~")),
    *(("[noparse]", "[/noparse]"), ("\n\n>>> ", ""), ("<!-- ", " -->"), ("<del>", "</del>")),
]


@given(st.lists(st.sampled_from(WRAPPERS), max_size=3), st.sampled_from(DISOWNING), st.integers(0, 3))
def test_no_nesting_plays_what_is_quoted_struck_or_literal(read, wrappers, disowning, depth):
    post = P5
    for opening, closing in [
        *wrappers[:depth],
        disowning,
        *(() if ">>>" in disowning[0] else wrappers[depth:]),
    ]:
        post = f"{opening}{post}{closing}"
    try:
        orders = read(post)[0]
    except Refusal:
        orders = []
    assert orders == []
