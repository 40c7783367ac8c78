"""The page's own workings, in a browser the size of a phone."""

import pytest


@pytest.mark.parametrize("scripts", [True, False])
def test_an_agreement_is_built_clause_by_clause_and_signed(site, phone, scripts):
    bahamut = phone("Bahamut", scripts=scripts)
    bahamut.tap("Propose an agreement").pick("Souricette").fill("Its name", "L'Été").go_on()
    assert "Add at least one" in bahamut.go_on().text
    bahamut.tap("Peace")
    assert "L'Été" in bahamut.give()
    souricette = phone("Souricette", scripts=scripts)
    assert souricette.asked() == ["Sign", "Decline"]
    assert "recorded, as entry 3" in souricette.tap("Sign").give()
