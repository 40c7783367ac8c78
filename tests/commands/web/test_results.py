"""A battle's result on the pages of those who fought, and at the command line."""

from tests.projections.site.reading import words


def test_both_sides_see_the_result_and_the_proof_is_folded(site):
    bahamut, souricette, condottieri = map(site.player, ("Bahamut", "Souricette", "Condottieri"))
    site.orders("Bahamut: attack 8 with 6 elite", "Souricette: defend 8 dice 10 1")
    page = bahamut.give("retreat from 8").text
    receipt = page[page.index('id="receipt"') :]
    assert receipt.index("Defeat") < receipt.index('class="face') < receipt.index("The arithmetic")
    assert receipt.index("The proof") < receipt.index("as entry") < receipt.index('class="hash"')
    assert page.count('class="result ') == 1
    page = souricette.get("/play").text
    assert "Victory Battle of 8 Souricette repels Bahamut at 8. Souricette keeps 8." in words(page)
    assert 'class="result ' not in condottieri.get("/play").text


def test_the_command_line_leads_with_it(war):
    war("order", "Bahamut: attack 8 with 6 elite")
    (result,) = war.json("order", "referee: resolve 8")["results"]
    assert result["lines"][-1].startswith("Souricette. Losses: ")
    war("order", "Bahamut: attack A with 1 basic")
    assert war("order", "Souricette: abandon A").output.startswith("Souricette abandons A to Bahamut")
