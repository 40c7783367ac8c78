"""An agreement under a new name is the same agreement, in orders, tables, pages and posts."""

import re
from contextlib import closing

import pytest

from ledger.audit import verify
from ledger.intake.reading.reader import read_post
from projections.database.catching_up import tables_at
from tests.ledger.rules.nations.realm import Realm
from tests.ledger.rules.operations.field import Field, troop
from tests.projections.reports.test_reports import report
from tests.projections.site.reading import page_of, words
from tests.projections.site.test_secret_breaches import ATTACK, betrayed

RENAME = 'referee: rename agreement Pact to "Long Peace"'


@pytest.mark.parametrize(
    "order",
    [
        RENAME,
        "referee: rename the treaty pact as Long Peace",
        "arbitre : renomme l’accord Pact en « Long Peace »",
        "arbitre : rebaptiser le traité « Pact » en Long Peace",
    ],
)
def test_its_forms(order):
    realm = Realm()
    realm.agree("peace")
    assert realm(order) == "The agreement “Pact” is now called “Long Peace”."


def test_a_nation_whose_name_starts_like_an_agreement_can_still_be_renamed():
    realm = Realm()
    realm("referee: rename A to Alliance du Nord", "arbitre : renomme Alliance du Nord en Ligue")
    assert realm.state.shown_as == {"A": "Ligue"}


def test_debts_loans_and_later_orders_follow():
    realm = Realm()
    realm.agree("B leases A 2 elite; A pays B 5 per turn", kind="contract")
    realm(RENAME)
    assert {row["agreement"] for row in realm.rows("debts")} == {"Long Peace"}
    realm("A: pay B 5 for Long Peace", "referee: end turn", "A: pay B 5 for Pact", "referee: end turn")
    assert realm.row("agreements")["status"] == "ended"
    assert realm.verdict("pay") == "kept"
    assert not realm.state.loans
    for table in "promises", "agreement_events", "standing_changes":
        assert {row["agreement"] for row in realm.rows(table)} == {"Long Peace"}
    assert not verify(realm.ledger.published).failed
    with closing(tables_at(realm.ledger, 3)) as before:
        assert [row["name"] for row in before["agreements"].rows] == ["Pact"]


def test_the_arrears_of_a_settled_agreement_follow():
    realm = Realm()
    realm.agree("A pays B 5 per turn", kind="contract", turns=1)
    realm.end_turns(3)
    realm(RENAME, "referee: end turn")
    assert [owed.agreement for owed in realm.state.agreements.arrears(9)] == ["Long Peace"]
    assert realm.row("debts")["agreement"] == "Long Peace"


def test_former_names_stay_its_own():
    realm = Realm()
    realm.agree("peace")
    realm.agree("peace", name="Other", parties="C, D")
    realm(RENAME, "referee: rename agreement Pact to Third")
    for name in "Pact", "long peace", "Third":
        assert "already taken" in realm.refused(f"referee: rename agreement Other to {name}")
        assert "already taken" in realm.refused(f"C: propose treaty {name} with A: peace")
        assert "<h1>Third</h1>" in page_of(realm, "agreement", name)
    realm("referee: rename agreement Third to Pact", "referee: rename agreement Pact to PACT")
    assert {row["name"] for row in realm.rows("former_names", agreement="PACT")} == {
        *("Pact", "Long Peace", "Third")
    }
    assert 'href="/agreement/PACT"' in page_of(realm, "entry", 2)


def test_it_may_take_the_name_of_a_dropped_proposal():
    realm = Realm()
    realm("A: propose treaty Pact with B: peace", "A: propose treaty Long Peace with B: B defends A")
    realm("A: withdraw Long Peace", RENAME)
    assert realm.row("agreements")["proposed_in"] == 2
    assert "A proposes Pact" in words(page_of(realm, "agreement", "Long Peace"))
    realm("referee: rename agreement Long Peace to Last", "B: sign Last")


@pytest.mark.parametrize("name", ["Pact", "Long Peace"])
def test_a_post_may_use_either_name(name):
    realm = Realm()
    realm("A: propose treaty Pact with B: peace", "C: propose treaty Other with B: peace", RENAME)
    (found,) = read_post(realm.ledger.game(), f"We gladly sign {name}.", "B").orders
    assert "Long Peace" in str(found)


def test_the_referee_learns_nothing_of_a_secret_agreement():
    with_secret, without = Realm(), Realm()
    with_secret.agree("peace", kind="secret treaty", name="Hush")
    with_secret.agree("peace", kind="secret treaty", parties="C, D")
    order = "referee: rename agreement Hush to Loud"
    assert with_secret.refused(order) == without.refused(order)
    for realm in with_secret, without:
        realm.agree("A defends D", parties="A, D")
        assert realm("referee: rename agreement Pact to Hush").endswith("is now called “Hush”.")
    with_secret("C: disclose Pact", "B: disclose Hush")
    assert [row["name"] for row in with_secret.rows("agreements")] == ["Hush", "Pact-2", "Hush-2"]
    assert not verify(with_secret.ledger.published).failed


def test_a_disclosed_breach_keeps_its_date_and_its_reason():
    realm, _n = betrayed(ATTACK)
    realm("A: disclose Hush")
    pages = [("promises",), ("nation", "B"), ("entry", len(realm.lines))]

    def dates():
        texts = [report(realm), *(words(page_of(realm, *page)) for page in pages)]
        return [len(re.findall("came to light|then secret|BREAKS", text)) for text in texts]

    before = dates()
    realm("referee: rename agreement Hush to Loud")
    assert dates() == before
    assert "is now called “Loud”" in report(realm)


def test_a_truce_is_renamed_too():
    field = Field({"Reds": troop("A1")}, {"Blues": troop("B1")})
    field("Red: propose treaty Pact with Blue: truce", RENAME, "Blue: sign Long Peace")
    assert {row["agreement"] for row in field.rows("promises")} == {"Long Peace"}
    assert "<h1>Long Peace</h1>" in page_of(field, "agreement", "Pact")


def test_a_published_site_keeps_the_old_address(war, tmp_path):
    war("order", "Bahamut: propose treaty Pact with Souricette: peace")
    war("order", RENAME)
    war("publish", tmp_path / "site")
    assert "<h1>Long Peace</h1>" in (tmp_path / "site/agreement/Pact.html").read_text(encoding="utf-8")


def test_a_standing_is_explained_under_the_new_name(war):
    pact = ["Bahamut: propose treaty Pact with Souricette: peace", "Souricette: sign Pact"]
    war("submit", "-", stdin="\n".join([*pact, "Bahamut: attack 8 with 1 basic anyway"]))
    before = war("explain", "Bahamut", "standing").stdout
    war("order", "referee: rename agreement Pact to Vows")
    assert "Pact" in before
    assert war("explain", "Bahamut", "standing").stdout.count("Vows") == before.count("Pact")
