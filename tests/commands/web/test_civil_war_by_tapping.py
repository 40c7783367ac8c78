"""Civil war from two phones, in French, with no typed order."""

from axe_playwright_python.sync_playwright import Axe

from tests.ledger.rules.civil_war.tabletop import KEY, SETUP, SPOTS

PLACES = {"Snipers": (120, 120), "Civils": (340, 240), "Militants": (600, 380), "Leurre": (120, 380)}


def sat_down(cli, host, phone, tmp_path, house_rules, **options):
    setup = SETUP.replace('language = "en"', 'language = "fr"').replace("Chapel", "Chapelle")
    setup = setup.replace("Relief", "Secours").replace("Rebels", "Rebelles")
    (tmp_path / "table.toml").write_text(f"{setup}\n[house_rules]\n{house_rules}", encoding="utf-8")
    cli("new", cli.folder, "--setup", tmp_path / "table.toml")
    host.start()
    return phone("Secours", **options), phone("Rebelles", **options)


def own_map(player):
    player.look()
    return " ".join(player.page.locator("main svg text").all_text_contents())


def check_screen(player):
    found = Axe().run(player.page).response["violations"]
    assert [each["id"] for each in found if each["impact"] in ("serious", "critical")] == []
    assert player.page.evaluate("document.documentElement.scrollWidth") <= 375


def test_a_measured_game_is_played_on_the_map(cli, host, phone, tmp_path):
    relief, rebels = sat_down(cli, host, phone, tmp_path, "rounds = 2")
    assert not relief.asked() and "Rebelles" in relief.text
    rebels.tap("Acheter 1 leurre").give()
    for content, at in [*PLACES.items(), ("Civils", (600, 120))]:
        rebels.tap("Placer le token").pick(content).point_on_map(*at).give()
    assert "Snipers" in own_map(rebels) and "Snipers" not in own_map(relief)
    relief.tap("Déployer une unité").pick("Le bord du haut").give()
    relief.tap("Déployer une unité").point_on_map(460, 20).give()

    relief.tap("Tirer à l’aveugle").pick_on_map("unit Bravo").give()
    assert not relief.asked() and "Noter des pertes" not in relief.offered()
    assert "On attend les Rebelles" in relief.text and "À vous de jouer" not in relief.text
    rebels.look()
    assert rebels.asked() == ["Déclencher le piège du token 5", "Laisser passer"]
    check_screen(rebels)
    assert "Bravo perd" in rebels.tap("Déclencher le piège").give()
    relief.look()
    relief.tap("Résoudre les touches de ce tir").fill("Combien de touches", 2).give()
    relief.tap("Déplacer une unité").pick_on_map("unit Bravo").go_on().point_on_map(540, 60).give()
    relief.tap("Finir mon tour").give()

    rebels.look()
    rebels.tap("Révéler une unité").pick_on_map("token 3").give()
    check_screen(rebels.tap("La poster ailleurs"))
    rebels.point_on_map(575, 365).give()
    rebels.tap("Déplacer une unité").point_on_map(500, 420).give()
    assert "Militants tire sur Alpha" in rebels.tap("Ouvrir le feu").give()
    rebels.tap("Noter les pertes de ce tir").fill("Combien de figurines", 3).give()
    rebels.tap("Déplacer un token").pick_on_map("token 4").go_on().pick("vers la droite").give()
    assert not rebels.asked() and "On attend le Secours" in rebels.text
    relief.look()
    assert "leurre" in relief.tap("Utiliser le satellite").give()
    rebels.look()
    rebels.tap("Finir mon tour").give()

    relief.look()
    relief.tap("Déplacer une unité").pick("Alpha").go_on().point_on_map(340, 260).give()
    relief.tap("Noter des pertes").pick_on_map("unit Militants").go_on().fill("Combien", 10).give()
    relief.tap("Finir mon tour").give()
    rebels.look()
    rebels.tap("Tirer en restant caché").give()
    assert "essuie le tir" in relief.look() and "venait du token" not in relief.text
    rebels.tap("Noter les pertes de ce tir").give()
    rebels.tap("Finir mon tour").give()
    assert "Victoire" in rebels.page.inner_text("#whose")

    assert {side["name"]: side["score"] for side in cli.json("show", "sides")} == {
        "Secours": 4,
        "Rebelles": 1,
    }
    assert cli.json("verify", "--strict")["pending"] == 0  # the browsers' phrases went into every die
    relief.look()
    assert not relief.offered()


def test_an_unmeasured_game_is_played_without_scripts(cli, host, phone, tmp_path):
    relief, rebels = sat_down(cli, host, phone, tmp_path, "rounds = 1\nmeasured = false", scripts=False)
    for content in ("Civils", "Snipers", "Militants", "Civils"):
        rebels.tap("Placer le token").pick(content).give()
    relief.look()
    for unit in ("Alpha", "Bravo"):
        relief.tap(f"Déployer {unit}").give()
    relief.tap("Repérer un token").pick("Token 1").pick("Alpha").give()
    rebels.look()
    rebels.tap("Laisser passer").give()
    relief.look()
    relief.tap("Sauver des civils").pick("Alpha").give()
    relief.tap("Admettre des pertes").pick("Token 2").give()
    relief.tap("Finir mon tour").give()
    rebels.look()
    rebels.tap("Noter des pertes").pick("Token 2").go_on().fill("Combien", 2).give()
    rebels.tap("La poster sur son token").give()
    rebels.tap("Finir mon tour").give()
    assert "Match nul" in relief.look()
    assert cli.json("verify")["pending"] == 0


def test_typing_gets_round_no_wait_and_opens_no_token(cli, host):
    cli("new", cli.folder, "--example", "the-chapel")
    host.start().orders(
        "Rebels: decoys 1",
        *(f"Rebels: place {token} at {SPOTS[token]} as {KEY[token]}" for token in SPOTS),
        "Relief: deploy Alpha at 34 46",
        "Relief: deploy Bravo at 46 2",
    )
    relief, before = host.player("Relief"), host.entries
    assert "need a shot at it first" in relief.give("losses 5 on 1 by Alpha").words
    relief.give("shoot 3 with Bravo")
    for order in ("end turn", "Alpha advances to 34 45."):
        assert "waits for Rebels to spring the trap" in relief.give(order).words
    assert host.entries == before + 1
