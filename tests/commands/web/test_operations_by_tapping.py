"""A day of operations on two phones, in French, with no typed order and no referee."""

import pytest

SETUP = """name = "Le gué"
rules = "operations"
language = "fr"
map.rows = ["..uu.", "..uu.", "....."]
places = { B2 = "granary", E3 = "tower" }
victory = { hold = ["C2"], day = 1 }

[sides.Garde.troops]
Piques = { soldiers = 245, cell = "B2", commander = "Ygul", strategist = 55 }

[sides.Horde.troops]
Loups = { soldiers = 120, cell = "D1", assets = ["cattle", "horses"] }
Guet = { soldiers = 30, cell = "E3" }
"""


@pytest.fixture
def ford(cli, host):
    cli.folder.mkdir(exist_ok=True)
    (cli.folder / "campaign.toml").write_text(SETUP, encoding="utf-8")
    cli("new", cli.folder)
    return host.start()


def on_his_map(phone):
    phone.look()
    return "\n".join(phone.page.locator(".map svg title").all_text_contents())


def test_a_game_is_played_to_its_end(ford, phone):
    horde, garde = phone("Horde"), phone("Garde")
    assert (horde.asked(), garde.asked()) == (["Jouer en premier", "Jouer en dernier"], [])
    garde.tap("Choisir d’avance").pick("Attendre").give()
    horde.tap("Jouer en premier").give()

    horde.tap("Diviser une troupe").pick_on_map("troop Loups").go_on().fill("Combien", 20)
    horde.fill("Nom", "Meute").give()
    horde.tap("Déplacer Loups").pick_on_map("C1").go_on()
    horde.tap("Déplacer Meute").pick_on_map("D2").go_on()
    assert "Meute" in horde.give()
    assert "Meute (Horde), en secret en D2" in on_his_map(horde)
    assert "Meute" not in on_his_map(garde) + garde.text
    assert "C1" not in garde.page.locator(".board .rest").inner_text()

    garde.tap("Ramasser").go_on().tap("Déplacer Piques").pick_on_map("C2").give()
    horde.look()
    horde.tap("Déplacer Loups").pick_on_map("C2").go_on().go_on()
    assert "−5 en combat" in horde.text
    horde.give()
    assert horde.asked() == ["Attaquer la Garde", "Attendre", "Fuir", "Épier depuis votre tour de guet"]
    assert "4 PV contre 10, combat 45 contre 80" in horde.text
    horde.tap("Attaquer").give()
    horde.tap("Livrer le round 1").give()

    garde.look()
    if "Rester" in garde.asked():  # the dice are the ledger's own
        garde.tap("Rester").give()
    horde.look()
    horde.tap("Se replier").pick_on_map("D2").give()
    for side in garde, horde, garde, horde, garde:
        side.look()
        side.tap("Passer").give()

    assert ford.cli.json("status")["winners"] == ["Garde"]
    assert "terminée" in horde.look() and horde.offered() == []
    assert horde.page.evaluate("document.documentElement.scrollWidth") <= 375
    ford.cli("verify")


def test_a_move_and_a_plan_need_no_script(ford, phone):
    horde = phone("Horde", scripts=False)
    horde.tap("Jouer en premier").give()
    horde.tap("Plan pour une case").pick("C2").go_on().pick("D2").pick("Fuir").fill("Se replier", 60)
    assert "fuir en cas de rencontre" in horde.give()
    horde.tap("Déplacer Loups").pick("D2").give()
    assert "Loups (Horde), en secret en D2" in on_his_map(horde)
