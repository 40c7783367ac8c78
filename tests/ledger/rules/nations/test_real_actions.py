"""Five turns of a model-written campaign: all that its players posted is taken, or refused by its rule."""

import shutil

from tests.support import ROOT, Play

SHEETS = ("nations", "territoire", "armees", "unites", "accords")
BAHAMUT, SOURIS, SYLVAINS, LIGUE, KHAZ, YS = "Bahamut", "Souricette", "Lúthien", "Marco_P", "Gimli76", "Dahut"

# Who, what, and the rule that refuses it, if one does.
ORDERS = [
    (BAHAMUT, "déclare la guerre au Royaume de Souricette"),
    (BAHAMUT, "attaque E3 avec 6 Gardes draconiques, 8 Chevaucheurs de wyverne et 14 Lanciers kobolds"),
    (BAHAMUT, "recrute 4 Lanciers kobolds"),
    (SOURIS, "plan E3 perdant improvisée, Piquier souriceau retraite sous 50 %"),
    (SOURIS, "défend E3 depuis partout"),
    (SOURIS, "recrute 2 Frondeurs des blés"),
    (
        "MJ",
        "settle E3 won by attacker attacker loses 3 Chevaucheurs de wyverne "
        'defender loses 2 Chevaliers-mulots because "comme sur le forum"',
    ),
    (
        SYLVAINS,
        "propose contrat Renfort avec Souricette pour 3 tours : "
        "Sylvains d'Émeraude stationne 4 Archers, 2 Aigles géants en E4",
    ),
    (SOURIS, "signe Renfort"),
    (SYLVAINS, "je colonise la case G4", "N41"),
    (SYLVAINS, "j'explore la case G4"),
    (SYLVAINS, "je colonise la case G4"),
    (SYLVAINS, "recrute 1 Tréant ancien"),
    (
        LIGUE,
        "propose contrat Lames avec Bahamut pour 3 tours : Marco_P loue à Bahamut 6 Lansquenets ; "
        "Bahamut paie Marco_P 8 par tour ; Bahamut épargne Marco_P ; Bahamut rembourse les pertes",
    ),
    (LIGUE, "recrute 2 Chevaux-légers et 1 Archer"),
    (KHAZ, "construction d'une mine en E6"),
    (KHAZ, "recrute 2 Canons à vapeur"),
    (KHAZ, "place 2 Brise-fer en E6"),
    (YS, "j'explore la mer en M5"),
    (YS, "j'explore la mer en M6", "N41"),
    (YS, "paie 15 à Sylvains d'Émeraude"),
    ("MJ", "fin du tour"),
    (BAHAMUT, "signe Lames"),
    (BAHAMUT, "rachète 3 Chevaucheurs de wyverne"),
    (BAHAMUT, "attaque E4 avec 3 Gardes draconiques, 3 Chevaucheurs de wyverne, 6 Lansquenets de Marco_P"),
    (SYLVAINS, "rejoint la défense de E4 avec 2 Tréants anciens"),
    (SOURIS, "défend E4 depuis partout"),
    ("MJ", 'settle E4 won by attacker because "comme sur le forum"'),
    (SOURIS, "rachète 2 Chevaliers-mulots"),
    (SOURIS, "je déplace 4 Chevaliers-mulots de H2 vers F3"),
    (
        SYLVAINS,
        "propose contrat Échange avec Dahut pour 5 tours : "
        "Lúthien accorde à Dahut bois ; Dahut fournit des perles à Lúthien",
    ),
    (YS, "signe Échange"),
    (YS, "je fonde une colonie en M7", "N41"),
    (YS, "j'explore la mer en M7"),
    (YS, "je fonde une colonie en M7"),
    (YS, "place 3 Gardes-marée en M7"),
    (YS, "recrute 1 Frégate à harpons"),
    (LIGUE, "passe"),
    (KHAZ, "recrute 1 Dirigeable de guerre"),
    ("MJ", "fin du tour"),
    (BAHAMUT, "déclare la guerre à la Ligue des Cités-Franches"),
    (LIGUE, "rappelle Lames", "N25"),
    (BAHAMUT, "attaque D6 avec 6 Lansquenets de Marco_P, 2 Gardes draconiques", "N30"),
    (BAHAMUT, "attaque D6 avec 6 Lansquenets de Marco_P, 2 Gardes draconiques quand même"),
    (LIGUE, "défend D6"),
    ("MJ", "resolve D6"),
    (
        SOURIS,
        "propose traité Paix des Blés avec Bahamut : paix ; Souricette cède E3 à Bahamut ; "
        "Bahamut rend E4 à Souricette ; Bahamut paie Souricette 20",
    ),
    (KHAZ, "paie 10 à Marco_P"),
    (KHAZ, "je quitte le jeu"),
    ("MJ", "fin du tour"),
    (BAHAMUT, "signe Paix des Blés"),
    (BAHAMUT, "réaménage E3"),
    (BAHAMUT, "installe un gouvernement en E3"),
    (BAHAMUT, "installe une police en E3"),
    ("MJ", "fonde Nécropole d'Œil-Noir sur H9, H8, H10, G9, G10, I9, I10"),
    ("MJ", "fin du tour"),
    (SOURIS, 'déclare "MJ, je crois que tu as oublié mon bonus de blé"'),
    (SOURIS, "recrute 3 Milices des terriers"),
    (SOURIS, "place 3 Milices des terriers en F2"),
    (SOURIS, "paie 10 aux Sylvains d'Émeraude"),
    (SOURIS, "je déplace ma capitale en G2"),
    (YS, "déclare la guerre aux Sylvains d'Émeraude"),
    (YS, "attaque G5 avec 4 Frégates à harpons et 1 Léviathan", "N37"),
    (YS, "je licencie 2 Gardes-marée"),
]


def test_each_posted_action_is_taken_or_refused_by_its_rule(cli, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "tests/ledger/inputs/samples/aelys", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    sheets = [word for sheet in SHEETS for word in ("--sheet", f"{sheet}.csv")]
    cli("new", ".", "--rules", "nations", "--lang", "fr", "--turn", 20, "--map", "carte.csv", *sheets)
    play = Play((tmp_path / "campaign.toml").read_text(encoding="utf-8"), tmp_path)
    for actor, order, *rule in ORDERS:
        if rule:
            play.refused(f"{actor}: {order}", *rule)
        else:
            play(f"{actor}: {order}")
    assert {play.state.holder("G4"), play.state.holder("M7")} == {
        "Sylvains d'Émeraude",
        "Thalassocratie d'Ys",
    }
    assert play.audit().problem is None
