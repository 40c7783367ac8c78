import pytest

from ledger.i18n import _fill, counted_name, listing, speaking
from ledger.i18n.french import plural_of
from ledger.i18n.naming import Framed, Names, naming


def french(template, **values):
    with speaking("fr"):
        return _fill(template, values)


@pytest.mark.parametrize(
    "name, expected",
    [
        ("Royaume de Souricette", "Le Royaume de Souricette est vaincu, du, au"),
        ("Empire de Bahamut", "L’Empire de Bahamut est vaincu, de l’, à l’"),
        ("Ligue des Cités-Franches", "La Ligue des Cités-Franches est vaincue, de la, à la"),
        ("Sylvains d'Émeraude", "Les Sylvains d'Émeraude sont vaincus, des, aux"),
        ("Thalassocratie d'Ys", "La Thalassocratie d'Ys est vaincue, de la, à la"),
        ("Compagnies Franches", "Les Compagnies Franches sont vaincues, des, aux"),
        ("Horde Écarlate", "La Horde Écarlate est vaincue, de la, à la"),
        ("Hégémonie solaire", "L’Hégémonie solaire est vaincue, de l’, à l’"),
        ("Saint-Empire", "Le Saint-Empire est vaincu, du, au"),
        ("Nouvelle Carthage", "La Nouvelle Carthage est vaincue, de la, à la"),
        ("Sept Couronnes", "Les Sept Couronnes sont vaincues, des, aux"),
        ("Provinces-Unies", "Les Provinces-Unies sont vaincues, des, aux"),
        ("Les Marcheurs", "Les Marcheurs sont vaincus, des, aux"),
        ("L'Union", "L’Union est vaincue, de l’, à l’"),
        ("Prusse", "La Prusse est vaincue, de la, à la"),
        ("Gaulois", "Les Gaulois sont vaincus, des, aux"),
        ("Avalon", "Avalon est vaincu, d’, à"),
        ("Ys", "Ys est vaincu, d’, à"),
        ("Atlantis", "Atlantis est vaincu, d’, à"),
        ("Thèbes", "Thèbes est vaincu, de, à"),
        ("Souricette", "Souricette est vaincue, de, à"),
        ("Saint-Malo", "Saint-Malo est vaincu, de, à"),
        ("42", "42 est vaincu, de, à"),
    ],
)
def test_a_name_gives_its_article_and_agreement(name, expected):
    subject, of, to = (
        french(text, n=name) for text in ("{n:Le} {n:est|sont} vaincu{n:|e|s|es}", "{n:de}", "{n:à}")
    )
    words = name.removeprefix("Les ").removeprefix("L'")
    assert ", ".join([subject, of.removesuffix(words).strip(), to.removesuffix(words).strip()]) == expected


def test_called_overrides_the_guess():
    with naming(Names(called={"Gondor": "le Gondor", "Ligue": "Ligue", "Ys": "les Cités d’Ys"})):
        assert french("{a:de}, {b:de}, {c:à} uni{c:|e|s|es}", a="Gondor", b="Ligue", c="Ys") == (
            "du Gondor, de Ligue, aux Cités d’Ys unies"
        )


def test_each_name_of_a_list_takes_its_article():
    with speaking("fr"):
        both = listing(["Royaume d’Or", "Nains", "Avalon"])
    assert french("{p:Le} {p:a|ont}", p=both) == "Le Royaume d’Or, les Nains et Avalon ont"
    assert french("{p:à}", p=both) == "au Royaume d’Or, aux Nains et à Avalon"


def test_an_agreement_is_called_one_unless_its_name_says_so():
    told = [
        french("{agreement:de}", agreement=name) for name in ("Paix des Blés", "Pacte noir", "Lames", "nap")
    ]
    assert told == ["de la Paix des Blés", "du Pacte noir", "de l’accord Lames", "de l’accord nap"]


def test_an_article_goes_outside_a_link():
    assert french("{n:à} qui {n:a|ont}", n=Framed.round("Les Nains", "<", ">")) == "aux <Nains> qui ont"


def test_braces_in_a_name_stay_text():
    assert french("{n:de} de~{m}", n="{m}", m="{n:le}") == "de {m} de {n:le}"


def test_a_renamed_player_is_shown_under_the_new_name():
    with naming(Names(shown_as={"Avalon": "Empire d’Avalon"})):
        assert french("{n:à}, {cell}", n="Avalon", cell="Avalon") == "à l’Empire d’Avalon, Avalon"
        assert _fill("{n}", {"n": listing(["Avalon", "Ys"])}) == "Empire d’Avalon and Ys"


@pytest.mark.parametrize(
    "plural, singular",
    {
        "Lanciers kobolds": "Lancier kobold",
        "Chevaucheurs de wyverne": "Chevaucheur de wyverne",
        "Chevaliers-mulots": "Chevalier-mulot",
        "Chevaux-légers": "Cheval-léger",
        "Piquiers souriceaux": "Piquier souriceau",
        "arbalétriers royaux": "arbalétrier royal",
        "Canons à vapeur": "Canon à vapeur",
        "Brise-fer": "Brise-fer",
        "Gardes-marée": "Garde-marée",
        "Sous-marins": "Sous-marin",
        "Hommes d'armes": "Homme d'armes",
        "Chars T-34": "Char T-34",
        "Phénix": "Phénix",
    }.items(),
)
def test_a_units_plural_is_guessed(plural, singular):
    assert plural_of(singular) == plural


def test_a_given_plural_overrides_the_guess():
    with speaking("fr"), naming(Names(plurals={"Cheval-léger": "Chevau-légers"})):
        assert [counted_name("Cheval-léger", n) for n in (0, 1, 2)] == [
            *["Cheval-léger"] * 2,
            "Chevau-légers",
        ]
