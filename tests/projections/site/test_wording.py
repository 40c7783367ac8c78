"""Empty lists, arrears and quotations, on the pages and wherever else they are told."""

import pytest

from ledger.agreements.instalments import instalments_text
from ledger.i18n import speaking
from projections.story import tell
from tests.ledger.rules.nations.realm import Realm
from tests.projections.reports.test_reports import report
from tests.projections.site.reading import page_of, words


@pytest.mark.parametrize(
    "query", [{"status": "broken"}, {"debtor": "C"}, {"debtor": "A", "beneficiary": "D"}]
)
def test_a_filter_that_matches_nothing_says_so(query):
    realm = Realm()
    assert "No promise so far." in page_of(realm, "promises")
    assert "No agreement so far." in page_of(realm, "agreements")
    realm.agree("peace")
    page = page_of(realm, "promises", **query)
    assert "No promise matches." in page and "so far" not in page
    assert "No agreement matches." in page_of(realm, "agreements", status="proposed")


def test_arrears_are_told_by_instalment_everywhere():
    realm = Realm()
    realm.agree("A pays B 5 per turn", name="Rent", turns=None)
    realm.end_turns(4)
    realm("A: pay B 2 for Rent")
    told = "3 UM due in turn 1, 5 UM due in each of turns 2 to 4"
    for page in ("",), ("promises",), ("nation", "A"), ("agreement", "Rent"):
        assert f"Unpaid: {told}" in words(page_of(realm, *page))
    assert f"Arrears: A owes B 18 UM for Rent ({told})." in realm.ledger.rules.brief(realm.state, "B")
    assert realm.ledger.rules.overdue(realm.state) == [("A", "pay B 18 UM of arrears for Rent", told)]
    assert told in report(realm, 5)


def test_status_tells_them_too(war):
    terms = "contract Rent with Bahamut: Bahamut pays Souricette 5 per turn"
    orders = [f"Souricette: propose {terms}", "Bahamut: sign Rent", *["referee: end turn"] * 3]
    war("submit", "-", "--again", stdin="\n".join(orders))
    assert "5 UM due in each of turns 1 to 3" in war("status").stdout


def test_a_gap_parts_instalments_and_a_long_list_is_cut():
    assert instalments_text([(1, 5), (3, 2), (3, 3)]) == "5 UM due in turn 1, 5 UM due in turn 3"
    assert instalments_text((turn, turn) for turn in range(1, 8)).endswith("turn 5, 13 UM due in later turns")


@pytest.mark.parametrize(
    ("typed", "english", "french"),
    [
        ('"No fires"', "“No fires”", "« No fires »"),
        ('"“No fires”"', "“No fires”", "« No fires »"),
        ('"« No fires »."', "“No fires.”", "« No fires. »"),
        ('«"No fires"»', "“No fires”", "« No fires »"),
        ('"“Yes” is “no”"', "“‘Yes’ is ‘no’”", "« “Yes” is “no” »"),
        ('"Say « no »"', "“Say « no »”", "« Say “no” »"),
    ],
)
def test_words_that_have_their_quotation_marks_get_no_more(typed, english, french):
    realm = Realm()
    realm(f"A: declare {typed}", f"A: luck {typed}", f"referee: adjust A treasury +1 because {typed}")
    realm(f"A: propose treaty Vow with B: A swears to B {typed}")
    for line in realm.lines[1:]:
        for code, expected in ("en", english), ("fr", french):
            with speaking(code):
                told = tell(line, realm.ledger.rules).events[0]
            assert " ".join(told.split()).removesuffix(".").endswith(f" {expected}")
    realm("B: sign Vow")
    assert f'<span class="wording">A swears to B {english}</span>' in page_of(realm, "promises")


def test_a_battle_is_not_under_way_once_the_campaign_has_ended():
    realm = Realm()
    realm("A: attack B8 with 1 basic", "referee: end campaign")
    for page in page_of(realm, "battles"), page_of(realm, "battle", 1):
        assert "left unfinished" in page and "under way" not in page
