"""A French campaign whose names need grammar, from its receipts to its reports."""

import re

import pytest

from campaigns import shipped
from ledger.i18n import speaking
from projections.database.catching_up import catch_up
from projections.reports.posting import post
from tests.support import Play

WORLD = """
[units."Cheval-léger"]
tier = "medium"
attack = 3
defence = 3
cost = 1
plural = "Chevau-légers"

[units."Canon à vapeur"]
tier = "medium"
attack = 3
defence = 3
cost = 1

[holdings.mine]
built = true

[actions.creuser]
target = "own"
holding = "mine"
"""


@pytest.fixture
def play():
    folder = shipped()["first-war"]
    setup = (folder / "campaign.toml").read_text(encoding="utf-8").replace('"en"', '"fr"')
    setup = setup.replace("nations.Souricette", 'nations."Royaume de Souricette"')
    setup = setup.replace("[nations.Bahamut]", '[nations.Gondor]\ncalled = "le Gondor"')
    with speaking("fr"):
        yield Play(setup.replace("nations.Condottieri", 'nations."Sylvains du Nord"') + WORLD, folder)


def report(play, full=True):
    catch_up(play.db, play.ledger)
    return post(play.ledger, play.db, markup="markdown", full=full).text.replace("\xa0", " ")


def test_sentences_agree_with_names(play):
    play(
        "Sylvains du Nord: déclare la guerre au Royaume de Souricette",
        "Royaume de Souricette: paie 1 à Gondor",
        "Gondor: recrute 2 Cheval-léger, 2 Canon à vapeur",
        "Gondor: propose traité Paix du Nord avec Sylvains du Nord: Sylvains du Nord paie Gondor 5",
    )
    text = report(play)
    assert "Les Sylvains du Nord déclarent la guerre au Royaume de Souricette." in text
    assert "Le Royaume de Souricette verse 1 UM au Gondor" in text
    assert "recrute 2 Canons à vapeur et 2 Chevau-légers" in text
    assert "aux Sylvains du Nord la Paix du Nord" in text
    assert "les Sylvains du Nord paient 5 UM au Gondor" in text
    assert not re.search(r'"|\b(de|à) (le|les) |elite|medium|basic', text)


def test_an_order_that_heads_an_entry_has_no_parser_quotes(play):
    play("Sylvains du Nord: paie 1 au Royaume de Souricette")
    play.ledger.void("erreur")
    assert "#2 ·** Sylvains du Nord : paie " in report(play)
    assert '"' not in report(play)


def test_the_world_is_reported_under_its_new_names(play):
    play(
        "Gondor: creuser B8",
        'referee: rename Royaume de Souricette to "Ligue du Blé"',
        "Sylvains du Nord: resign",
        "Gondor: paie 1 à Ligue du Blé",
        "referee: end campaign won by Gondor",
    )
    text, short = report(play), report(play, full=False)
    assert "- Gondor : mine (B8)" in text
    assert "| Ligue du Blé | 81 (+1) |" in text
    assert "- Le Gondor remporte la campagne." in text.partition("## Le monde")[2]
    assert "Les Sylvains du Nord quittent le jeu." in short
    assert "verse 1 UM à la Ligue du Blé" in short
