"""The breach of a secret agreement is dated at the deed, and only once the agreement is disclosed."""

import re

import pytest

from projections.database.agreements import BROKEN_PROMISES
from projections.news import news_between
from tests.ledger.rules.nations.realm import Realm
from tests.ledger.rules.operations.field import Field, troop
from tests.projections.reports.test_reports import report, reporter
from tests.projections.site.reading import page_of, words

ATTACK = ["B: attack A8 with 1 basic"]
JOIN = ["C: attack A8 with 1 basic", "B: join attack A8 with 1 basic"]
IGNORE = ["C: attack A8 with 1 basic", "A: call B to A8", "referee: for A: defend A8"]


def betrayed(deed):
    """Signed in turn 1, after an attack that breaks nothing, and broken in turn 2. With the deed's entry."""
    realm = Realm()
    realm("A: propose secret treaty Hush with B: peace; B defends A")
    realm("B: attack A8 with 1 basic", "B: cancel attack A8", "B: sign Hush", "referee: end turn", *deed)
    n = len(realm.lines)
    if realm.state.battles:
        realm("referee: resolve A8")
    realm("A: denounce Hush", "referee: end turn")
    realm.take("B9", by="C")
    return realm, n


@pytest.mark.parametrize("disclosure", ["A: disclose Hush", "referee: end campaign"])
@pytest.mark.parametrize("deed", [ATTACK, JOIN, IGNORE])
def test_every_page_table_and_report_dates_the_breach_at_the_deed(deed, disclosure):
    realm, n = betrayed(deed)
    pages = [("promises",), ("entry", n), ("battle", 2), ("chronicle",), ("feed.atom",), ("",)]
    assert not any(re.search("Hush|BREAKS", page_of(realm, *page)) for page in pages)
    realm(disclosure)
    last = len(realm.lines)
    promise = realm.row("promises", status="broken")
    assert (promise["broken_in"], promise["decided_by"]) == (n, last)
    agreement = realm.row("agreements")
    assert [agreement[key] for key in ("signed_in", "disclosed_in")] == [5, last]
    told = realm.row("agreement_events", type="promise.broken")
    assert (told["entry"], told["turn"], told["disclosed_in"]) == (n, 2, last)
    assert [(row["turn"], row["broken_in"]) for row in realm.db.query(BROKEN_PROMISES.sql)] == [(2, n)]
    for page in ("promises",), ("agreement", "Hush"), ("nation", "B"):
        item = re.search(r'<li class="broken">.*?</li>', page_of(realm, *page), re.DOTALL)[0]
        assert f'class="badge bad" href="/entry/{n}"' in item
        assert f"Turn 2 entry {n} Disclosed: Turn 3 entry {last}" in words(item)
    dates = f"This was done in turn 2 (entry {n}), and came to light with the disclosure (entry {last})."
    for page in *pages[1:], ("entry", last), ("agreement", "Hush"):
        assert dates in words(page_of(realm, *page)), page
    assert dates in report(realm, 3) and dates in " ".join(
        news_between(realm.ledger, last - 1, last).told["B" if "A:" in disclosure else "A"]
    )
    writer = reporter(realm)
    assert re.search("Hush.*turn 2", str(writer.gazette(writer.period(3, None))))
    assert realm.audit().problem is None


def test_a_later_verdict_keeps_the_date_of_the_deed_unless_it_undoes_the_breach():
    realm, n = betrayed(ATTACK)
    realm("A: disclose Hush", 'referee: rule Hush clause 1 broken by B because "so"', "A: forgive Hush")
    assert realm.row("promises", status="forgiven")["broken_in"] == n
    last = len(realm.lines)
    text = f"entry {n} Disclosed: Turn 3 entry {last - 2} Latest verdict: Turn 3 entry {last}"
    assert text in words(page_of(realm, "promises"))
    realm('referee: rule Hush clause 1 kept by B because "so"')
    assert {row["broken_in"] for row in realm.rows("promises")} == {None}


def test_each_of_two_secret_agreements_is_broken_by_the_first_deed_after_its_signing():
    realm, deeds = Realm(), {}
    for name, cell in ("One", "B8"), ("Two", "B9"):
        realm(f"A: propose secret treaty {name} with B: peace", f"B: sign {name}")
        realm(f"A: attack {cell} with 1 basic")
        deeds[name] = len(realm.lines)
        realm(f"B: abandon {cell}")
    realm("referee: end campaign")
    assert {row["agreement"]: row["broken_in"] for row in realm.rows("promises", status="broken")} == deeds


def test_a_secret_truce_is_broken_where_it_came_to_blows():
    field = Field({"Reds": troop("A1")}, {"Blues": troop("B1")})
    field("Red: propose secret treaty Hush with Blue: truce", "Blue: sign Hush")
    field.clash("Reds to B1", red="attack anyway")
    n = len(field.lines)
    field("referee: resolve B1", "Blue: disclose Hush")
    assert field.row("promises", status="broken")["broken_in"] == n
    assert f"(entry {n}), and came to light" in words(page_of(field, "battle", 1))


def test_explain_dates_the_breach_behind_a_standing(war):
    orders = ["Bahamut: propose secret treaty Hush with Souricette: peace", "Souricette: sign Hush"]
    orders += ["Bahamut: attack 8 with 1 basic", "Souricette: abandon 8", "referee: end turn"]
    war("submit", "-", stdin="\n".join([*orders, "Souricette: disclose Hush"]))
    assert "done in turn 1 (entry 4)" in war.json("explain", "Bahamut", "standing")["entries"][-1]["reason"]
