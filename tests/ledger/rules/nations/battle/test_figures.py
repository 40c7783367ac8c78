from tests.ledger.rules.nations.realm import Realm


def annexed(figures):
    realm = Realm(f"[house_rules]\n{figures}")
    realm.take()
    return realm, realm.agree("peace; B cedes B8 to A")


def test_n39_what_an_annexed_cell_costs_and_gives_back_is_the_campaigns_choice():
    figures = "redevelop_cost = 8\nredevelop_happiness = 4\ngovern_happiness = 3\npolice_happiness = 0"
    realm, receipt = annexed(f"cession_happiness = 9\n{figures}")
    assert "A loses 9 happiness" in receipt
    realm("A: redevelop B8", "A: govern B8", "A: police B8")
    improved = [(event["cost"], event["happiness"]) for event in realm.events("cell.improved")]
    assert improved == [(8, 4), (0, 3), (0, 0)]


def test_n39_a_cell_annexed_at_no_cost_in_happiness_can_still_be_improved():
    realm, _receipt = annexed("cession_happiness = 0")
    assert "happiness +1" in realm("A: govern B8")
