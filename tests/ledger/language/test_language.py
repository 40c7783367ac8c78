import unicodedata

import pytest

from ledger.errors import Refusal
from ledger.language.parser import parse_orders
from ledger.language.writer import command_text
from tests.ledger.rules.nations.realm import Realm, setup
from tests.support import Play

NAMES = (
    setup()
    .replace("[nations.A]", '[nations."L\'Étoile du Nord"]')
    .replace("[nations.C]", "[nations.Pay]")
    .replace("Y1 = []", '"Côte" = []\nCote = []\n"Lune et Mer" = []\nwith = []\nA = []\n1 = []\n5 = []')
)


@pytest.fixture(scope="module")
def read():
    game = Play(NAMES).ledger.game()

    def read(line, actor=None):
        (draft,) = parse_orders(line, game.rules, game.state, actor=actor)
        return command_text(draft.bind(game.state))

    return read


@pytest.mark.parametrize(
    ("typed", "understood"),
    [
        (
            "b:ATTACK a8 WITH 6 Elites,8 medium and 1 militia.",
            "B: attack A8 with 6 elite, 8 medium, 1 militia",
        ),
        (
            "B : attaque la case A avec 6 unités d’élite et 2 moyennes de Pay",
            "B: attack A with 6 elite, 2 medium of Pay",
        ),
        ("l’etoile du nord: pay B 1 250", '"L\'Étoile du Nord": pay B 1250'),
        (unicodedata.normalize("NFD", "B: paie L'Étoile du Nord 10,00 UM"), 'B: pay "L\'Étoile du Nord" 10'),
        ("B: pay Pay 10UM for Old Debt", 'B: pay Pay 10 for "Old Debt"'),
        ("B: defend B8 from 1,5", "B: defend B8 from 1, 5"),
        ("B: defend B8 from Lune et Mer et A dés 3 4", 'B: defend B8 from "Lune et Mer", A dice 3 4'),
        ("B: attack with with 1 basic quand même", "B: attack with with 1 basic anyway"),
        ("B: déclare « a # b ; c : d » # dit-il", 'B: declare "a # b ; c : d"'),
        ("MJ : pour B : abandonne B8", "referee: for B: abandon B8"),
        ("B: plan losing basic, elite retreat below 40 %", "B: plan losing basic, elite retreat below 40%"),
        ("B: plan retreat below 40%", "B: plan retreat below 40%"),
        (
            "B: propose traité Paix des braves avec D : paix ;",
            'B: propose treaty "Paix des braves" with D: peace',
        ),
        ("B: plan B8 retreat below 40%, losing basic", "B: plan B8 losing basic retreat below 40%"),
        ('MJ: adjust B elite +2 because "x"', 'referee: adjust B units +2 elite because "x"'),
        ('MJ: adjust B units elite −2 because "x"', 'referee: adjust B units -2 elite because "x"'),
        ('MJ: adjust B cells -B8, -B9 because "x"', 'referee: adjust B cells -B8, B9 because "x"'),
        ('MJ: amend scaled die to on because "x"', 'referee: amend scaled_die to true because "x"'),
        ('MJ: accorde A8 à B parce que "x"', 'referee: grant A8 to B because "x"'),
        (
            'MJ: found E capital X2 metropole X1, X2 because "x"',
            'referee: found E on X1, X2 capital X2 because "x"',
        ),
        ("MJ : échéance 31/1/2027 à 20h30", "referee: deadline 2027-01-31T20:30"),
        ("arbitre: échéance 2027-01-31 20h", "referee: deadline 2027-01-31T20:00"),
    ],
)
def test_an_order_is_understood(read, typed, understood):
    assert read(typed) == understood
    assert read(understood) == understood


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("B: atack A8 with 1 basic", "Did you mean “attack”"),
        ("B: attack A8 wiht 1 basic", "Did you mean “with”"),
        ("B: attack A8 with 1 basicess", "Did you mean “basic”"),
        ("B: attack A8 with 1 basci", "Did you mean “basic”"),
        ("B: attack Lune et Mar with 1 basic", "Did you mean “Lune et Mer”"),
        ("B: attack cote with 1 basic", "Côte and Cote"),
        ("B: declare peace", "^[^.]*Expected a text in quotes or “war”, not"),
        ("B: attaque A8 avce 1 basique", "Did you mean “avec”"),
        ("B: attack A8", "stops short"),
        ("B: attack A8 with 0 basic", "from 1 to"),
        ("refere: end turn", "Did you mean “referee”"),
        ("B: pay D 1,250", "two ways"),
        ("B: pay D 2,5", "not a whole amount"),
        ("B: pay D -5", "from 1 to"),
        (f"B: pay D {'9' * 5000}", "from 1 to"),
        ('B: declare "open', "not closed"),
        ("attack A8 with 1 basic", "starts with who gives it"),
        ("B:", "no order after the name"),
        ("referee: deadline 01/02/2027", "a date such as 2027-01-31"),
        ("referee: deadline 2027-02-30", "no such date"),
    ],
)
def test_a_slip_is_explained(read, typed, message):
    with pytest.raises(Refusal, match=message):
        read(typed)


def test_a_french_campaign_reads_the_day_first(calendar):
    play = Play("language = 'fr'\n" + setup())
    play("MJ : échéance 01/02/2038")
    assert play.state.deadline == "2038-02-01"


def test_with_an_actor_a_prefix_is_one_only_if_it_names_one(read):
    assert read("propose treaty T with D: peace", "b") == "B: propose treaty T with D: peace"
    with pytest.raises(Refusal, match="given by D"):
        read("D: pass", "B")


def test_an_unknown_agreement_suggests_the_near_one_even_once_it_is_long_over():
    realm = Realm()
    realm.agree("peace", name="Concorde", turns=1)
    realm.end_turns(2)
    assert "Did you mean “Concorde”" in realm.refused("A: pay B 1 for Concrode")
