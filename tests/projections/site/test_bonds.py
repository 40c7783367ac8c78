"""The promises' picture: who is bound to whom, and who broke faith."""

import re
from itertools import combinations, permutations

import pytest

from projections.site.ring import Strand, ring
from tests.ledger.rules.nations.realm import Realm
from tests.ledger.rules.operations.field import Field
from tests.projections.site.reading import page_of, words

OATH = 'A: propose treaty Vow with B: A swears to B "a song"'


def ties(play, **query):
    """The kind, address and title of each line on the ring."""
    page = page_of(play, "promises", **query)
    return set(re.findall(r'<a class="(\w+)[^"]*" href="([^"]+)"><title>([^<]+)', page))


def marks(play, **query):
    return re.findall(r'class="deed (\w+)" style="[^"]+" href="([^"]+)"', page_of(play, "promises", **query))


def test_an_agreement_is_drawn_in_the_turns_that_it_binds():
    realm = Realm()
    realm("A: propose alliance Pact with B for 2 turns: peace", "referee: end turn")
    assert not ties(realm)
    realm("B: sign Pact", *["referee: end turn"] * 2)
    pact = {("alliance", "/agreement/Pact", "Pact")}
    assert [ties(realm, turn=turn) for turn in (1, 2, 3, 4)] == [set(), pact, pact, set()]


def test_a_player_s_own_ring_has_their_ties_alone():
    realm = Realm()
    realm("A: propose treaty Calm with B: peace", "B: sign Calm")
    realm("B: propose treaty Still with C: peace", "C: sign Still")
    assert ties(realm, debtor="A") == {("treaty", "/agreement/Calm", "Calm")}
    assert ties(realm, debtor="B") == ties(realm) != ties(realm, debtor="A")


def test_a_breach_leads_to_its_deed_and_ends_the_tie():
    realm = Realm()
    realm("A: propose treaty Calm with B: peace", "B: sign Calm", "referee: end turn")
    assert ties(realm) == {("treaty", "/agreement/Calm", "Calm")}
    realm("B: attack A8 with 1 basic anyway")
    proof = f"/entry/{len(realm.lines)}"
    assert ties(realm) == {("broken", proof, "B broke a promise to A in turn 2")}
    assert marks(realm) == [("broken", proof)]
    assert ties(realm, turn=1) == {("treaty", "/agreement/Calm", "Calm")}


@pytest.mark.parametrize(
    ("sequel", "shown"),
    [
        ("B: forgive Vow", ["mended"]),
        ('referee: rule Vow clause 1 broken because "so"', ["broken"]),
        ('referee: rule Vow clause 1 kept because "so"', []),
        ("void", []),
    ],
)
def test_a_breach_is_shown_as_it_stands_now(sequel, shown):
    realm = Realm()
    realm(OATH, "B: sign Vow", "A: admit Vow clause 1")
    assert marks(realm) == [("broken", "/entry/4")]
    realm.ledger.void("a slip") if sequel == "void" else realm(sequel)
    assert marks(realm) == marks(realm, turn=1) == [(kind, "/entry/4") for kind in shown]
    assert [kind for kind, _address, title in ties(realm) if title != "Vow"] == shown


def test_a_waived_promise_is_no_breach():
    realm = Realm()
    realm(OATH, "B: sign Vow", "B: waive Vow clause 1")
    assert not marks(realm) and [title for _kind, _address, title in ties(realm)] in ([], ["Vow"])


def test_a_secret_agreement_is_drawn_only_once_it_is_disclosed():
    realm = Realm()
    realm("A: propose secret treaty Hush with B: peace", "B: sign Hush", "referee: end turn")
    assert not ties(realm) and "Hush" not in page_of(realm, "promises", turn=1)
    realm("A: disclose Hush")
    assert ties(realm) == ties(realm, turn=1) == {("treaty", "/agreement/Hush", "Hush")}
    assert "once secret" in page_of(realm, "promises")


def test_operations_have_the_picture_too():
    field = Field()
    field("Red: propose treaty Truce with Blue: peace", "Blue: sign Truce")
    assert ties(field) == {("treaty", "/agreement/Truce", "Truce")}


@pytest.mark.parametrize("count", [2, 3, 8, 9, 30])
def test_no_sign_covers_another_or_leaves_the_picture(count):
    players = [f"Player {rank}" for rank in range(count)]
    deeds = [Strand(*pair, "broken", "", "", is_deed=True) for pair in permutations(players[:9], 2)]
    drawn = ring(tuple(zip(players, players, strict=True)), tuple(deeds))
    signs = [complex(*map(int, each["mark"].split())) for each in drawn["strands"] if each["mark"]]
    assert len(drawn["strands"]) == len(deeds) and len(signs) >= 2
    assert all(abs(one - other) > 20 for one, other in combinations(signs, 2))
    assert all(0 < seat[axis] < 100 for seat in drawn["seats"] for axis in "xy")


def test_the_overview_leads_with_what_matters_and_quotes_the_players():
    realm = Realm()
    realm("A: declare war on B", 'B: declare "Come <on>"', "A: pay C 1")
    page = page_of(realm, "")
    assert (
        words(page.split('class="card headlines')[1])
        .split("Headlines ")[1]
        .startswith("A declares war on B.")
    )
    assert ">Come &lt;on&gt;</blockquote>" in page
    assert 'content="Turn 1: A declares war on B.' in page
