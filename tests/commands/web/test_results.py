"""A battle's result on the pages of those who fought, and at the command line."""

import shutil

from campaigns import shipped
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
    assert page.index('class="result ') < page.index('id="own-map"')
    assert "repels" not in page.partition('id="news"')[2]
    page = condottieri.get("/play").text
    assert 'class="result ' not in page and "repels" in page and "Initiative" not in page


def test_a_battle_is_told_by_the_name_of_its_place(cli, host, tmp_path):
    setup = shutil.copytree(shipped()["first-war"], tmp_path / "named") / "campaign.toml"
    setup.write_text(setup.read_text() + '[cells.8]\nname = "Highford"\n')
    cli("new", cli.folder, "--setup", setup)
    site = host.start()
    bahamut, souricette, condottieri = map(site.player, ("Bahamut", "Souricette", "Condottieri"))
    site.orders("Bahamut: attack 8 with 6 elite")
    assert "Bahamut attacks you at 8 (Highford)" in souricette.get("/play").words
    site.orders("Souricette: defend 8 dice 10 1", "Bahamut: retreat from 8")
    told = "Souricette repels Bahamut at Highford."
    assert f"Battle of Highford {told} Souricette keeps Highford." in words(bahamut.get("/play").text)
    assert all(told in condottieri.get(page).words for page in ("/play", "/", "/battle/1"))
    assert "Battle of Highford" in condottieri.get("/battles").words


def test_the_spot_that_is_asked_for_is_outlined_without_a_script(site):
    assert 'class="chosen" data-spot="8"' in site.player("Bahamut").get("/play?spot=8").text


def test_the_command_line_leads_with_it(war):
    war("order", "Bahamut: attack 8 with 6 elite")
    (result,) = war.json("order", "referee: resolve 8")["results"]
    assert result["lines"][-1].startswith("Souricette. Losses: ")
    war("order", "Bahamut: attack A with 1 basic")
    assert war("order", "Souricette: abandon A").output.startswith("Souricette abandons A to Bahamut")


def test_a_seal_is_on_its_entrys_page_and_not_in_the_chronicle(site):
    site.orders("Bahamut: propose secret treaty Hush with Souricette: peace")
    visitor = site.player("Condottieri")
    assert "(seal " in visitor.get("/entry/2").words
    told = visitor.get("/chronicle").words
    assert "sealed" in told and "(seal " not in told
