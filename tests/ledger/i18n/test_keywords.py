from ledger.i18n import speaking
from projections.readable import readable


def test_keywords_are_french_and_names_are_left_alone():
    row = {"name": "elite", "tier": "elite", "reach": "land, naval", "nation": "open", "cost": None}
    with speaking("fr"):
        assert readable("nations", "unit_types", row) == row | {
            "name": "élite",
            "tier": "élite",
            "reach": "terre, mer",
        }
        assert readable("nations", "nations", {"name": "open"}) == {"name": "open"}
        assert readable("operations", "troops", {"side": "Salt and Iron"}) == {"side": "Salt and Iron"}
    assert readable("nations", "unit_types", row) == row


def test_a_house_rule_is_told_in_words():
    with speaking("fr"):
        told = readable("nations", "house_rules", {"name": "scaled_die", "value": "true"})
    assert told["name"].startswith("Les dés")
    assert told["value"] == "oui"
