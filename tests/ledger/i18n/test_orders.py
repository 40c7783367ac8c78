from itertools import pairwise

import pytest

from campaigns import shipped
from ledger.errors import Refusal
from ledger.i18n import LANGUAGES, speaking
from ledger.language.parser import parse_orders
from ledger.language.writer import command_text
from ledger.registry import rule_set
from projections.order_guide import guide
from tests.support import Play, without_hashes
from tools import GAMES


class AnyNames:
    """A state that knows a game's built-in names in both languages, and takes those it lacks as typed."""

    def __init__(self, state):
        self.state, self.lexicon = state, state.lexicon
        self.schedule = self.deadline_zone = None

    def canonical(self, kind, text):
        try:
            return self.state.canonical(kind, text)
        except Refusal:
            return text


def command_of(text, rules, state=None):
    (draft,) = parse_orders(text, rules, state)
    return draft.bind(state)


def test_french_orders_give_the_same_tables():
    french = Play.example("first-war")
    french((shipped()["first-war"] / "ordres.txt").read_text(encoding="utf-8"))
    english = Play.example("first-war", played=True)
    assert without_hashes(str(french.tables())) == without_hashes(str(english.tables()))


@pytest.mark.long_sample
@pytest.mark.parametrize("name", shipped())
def test_a_shipped_campaigns_orders_read_the_same_when_written_back(name):
    play = Play.example(name, played=True)
    rules, state = play.ledger.rules, play.state
    names = AnyNames(state)
    for draft in parse_orders((shipped()[name] / "orders.txt").read_text(encoding="utf-8"), rules, state):
        command = draft.bind(names)
        for code in LANGUAGES:
            with speaking(code):
                written = command_text(command)
            assert parse_orders(written, rules, state)[0].bind(names) == command, written


@pytest.mark.long_sample
@pytest.mark.parametrize("name", shipped())
def test_stored_entries_do_not_depend_on_the_language(name):
    with speaking("fr"):
        french = Play.example(name, played=True)
    assert french.audit().failed == 0  # which decides every order again, in English


@pytest.mark.parametrize("code", LANGUAGES)
@pytest.mark.parametrize("game", GAMES)
def test_every_example_reads_the_same_when_written_back(game, code):
    rules = rule_set(game)
    names = AnyNames(next(play.state for play in map(Play.example, shipped()) if play.ledger.rules is rules))
    for order in rules.orders.values():
        command = parse_orders(order.EXAMPLE, rules, None)[0].bind(names)
        with speaking(code):
            written = command_text(command)
        assert parse_orders(written, rules, None)[0].bind(names) == command, written


@pytest.mark.parametrize("game", GAMES)
def test_the_examples_that_french_players_see_parse(game):
    rules = rule_set(game)
    with speaking("fr"):
        for page in guide(rules):
            assert page.verb == command_of(page.example, rules).order.VERB


@pytest.mark.parametrize(
    ("french", "english"),
    [
        ("attaquer la case 8 avec 2 troupes d’élite", "attack 8 with 2 elite"),
        ("envahit 8 avec 2 moyennes", "attack 8 with 2 medium"),
        ("défendre la case 8 depuis les cases 1, 5 et A", "defend 8 from 1, 5, A"),
        ("défend 8 depuis toutes les cases voisines", "defend 8 from all"),
        ("met 2 basiques en garnison dans la case B8", "garrison B8 with 2 basic"),
        ("installe un gouvernement en case 8", "govern 8"),
        ("installer des unités de police en 8", "police 8"),
        ("appelle Condottieri à l’aide en 8", "call Condottieri to 8"),
        (
            "plan pour la case 8 en perdant milice et retraite en dessous de 40 %",
            "plan 8 losing militia retreat below 40%",
        ),
        ("déclare : « Paix ! »", 'declare "Paix !"'),
        ("signe le traité Concorde", "sign Concorde"),
        ("renonce au traité Concorde clause 1", "waive Concorde clause 1"),
        ("payer 5 UM à Souricette pour le traité Concorde", "pay Souricette 5 for Concorde"),
        (
            "propose une alliance secrète Nuit à Souricette : paix",
            "propose secret alliance Nuit with Souricette: peace",
        ),
        ("terminer le tour", "end turn"),
    ],
)
def test_natural_french_spellings(french, english):
    play = Play.example("first-war")
    play("Souricette: propose treaty Concorde with Bahamut: peace")
    rules, state = play.ledger.rules, play.state
    assert command_of(f"Bahamut : {french}", rules, state) == command_of(f"Bahamut: {english}", rules, state)


@pytest.mark.parametrize(
    ("french", "english"),
    [
        ("Je déclare la guerre aux Condottieri", "declare war on Condottieri"),
        ("J’attaque en A avec 2 unités de base malgré tout", "attack A with 2 basic anyway"),
        ("nous attaquons la case 8 avec 6 élites", "attack 8 with 6 elite"),
        ("nous payons 10 UM aux Condottieri", "pay Condottieri 10"),
        ("nous réaménageons 8", "redevelop 8"),
        ("je me retire de la case 8", "retreat from 8"),
        ("se joint à la défense de 8 avec 2 milices", "join defence 8 with 2 militia"),
        ("résout la bataille en 8", "resolve 8"),
        ("ajuste le bonheur de Souricette de -10 car « x »", 'adjust Souricette happiness -10 because "x"'),
        (
            "je propose un traité Sel aux Condottieri : Bahamut cède B9 aux Condottieri",
            "propose treaty Sel with Condottieri: Bahamut cedes B9 to Condottieri",
        ),
        ("conteste la clause 2 de Lames car « x »", 'dispute Lames clause 2 because "x"'),
        ("renonce à la clause 2 du contrat Lames", "waive Lames clause 2"),
        ("juge la clause 1 de Lames tenue car « x »", 'rule Lames clause 1 kept because "x"'),
        ("pardonne la clause 1 de Lames", "forgive Lames clause 1"),
    ],
)
def test_french_as_players_write_it(french, english):
    play = Play.example("first-war")
    play("Condottieri: propose contract Lames with Bahamut: Bahamut pays Condottieri 5")
    state = play.state
    spoken, plain = parse_orders(f"{french}\n{english}", play.ledger.rules, state, actor="Bahamut")
    assert spoken.bind(state) == plain.bind(state)


def test_a_repeated_line_keeps_its_own_number():
    with pytest.raises(Refusal, match="has 20 UM") as caught:
        Play.example("first-war")(*["Bahamut: pay Condottieri 40"] * 4)
    assert caught.value.line == 3


@pytest.mark.parametrize(
    ("french", "english"),
    [
        ("attaque La Rochelle avec 1 basique", 'attack "La Rochelle" with 1 basic'),
        ("attaque la case Rochelle avec 1 basique", "attack Rochelle with 1 basic"),
        ("attaque En Gedi avec 1 basique", 'attack "En Gedi" with 1 basic'),
        ("garnit Case Noire avec 1 basique", 'garrison "Case Noire" with 1 basic'),
        ("rassemble 1 basique depuis Le Mans", 'muster 1 basic from "Le Mans"'),
        ("paie Au Delà 5", 'pay "Au Delà" 5'),
        ("paie 5 aux Îles", 'pay "Les Îles" 5'),
    ],
)
def test_a_name_keeps_a_first_word_that_could_be_the_order_s(french, english):
    cells = ["La Rochelle", "Rochelle", "En Gedi", "Case Noire", "Le Mans", *"abcdefghi"]
    setup = 'name = "West"\nrules = "nations"\n[map.borders]\n'
    setup += "".join(f'"{cell}" = ["{following}"]\n' for cell, following in pairwise(cells))
    for name, land in (("Au Delà", cells[:7]), ("Les Îles", cells[7:])):
        setup += f'[nations."{name}"]\ncapital = "{land[0]}"\nmetropole = {land}\npopulation = 9000\n'
    play = Play(setup)
    state = play.state
    spoken, plain = parse_orders(f"{french}\n{english}", play.ledger.rules, state, actor="Les Îles")
    assert spoken.bind(state) == plain.bind(state)


def test_a_square_may_be_called_one():
    play = Play.example("the-ford")
    play("Horde: go first", "Horde: play dice 3", "Horde: move nothing", "Garde: play dice 4")
    play("Garde : nous déplaçons Piques vers la case C2")
    assert play.row("troops", name="Piques")["cell"] == "C2"
