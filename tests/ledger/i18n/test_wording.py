import json
import tomllib

import pytest

from ledger.i18n import _, ngettext, speaking, translated_cause
from tests.support import ROOT


@pytest.fixture
def guerre(cli, tmp_path):
    """A first-war campaign whose language is French."""
    example = ROOT / "campaigns" / "first-war"
    setup = (example / "campaign.toml").read_text(encoding="utf-8").replace('"en"', '"fr"')
    (tmp_path / "campaign.toml").write_text(setup, encoding="utf-8")
    (tmp_path / "map.hexjson").write_bytes((example / "map.hexjson").read_bytes())
    cli("new", cli.folder, "--setup", tmp_path / "campaign.toml")
    return cli


@pytest.mark.parametrize(("count", "text"), [(0, "0 unité"), (1, "1 unité"), (2, "2 unités")])
def test_french_keeps_the_singular_for_zero(count, text):
    with speaking("fr"):
        assert ngettext("{count} unit", "{count} units", count) == text


@pytest.mark.parametrize(
    ("owner", "text"),
    [("Avalon", "d’Avalon"), ("Élyse", "d’Élyse"), ("Brume", "de Brume"), ("Ker de~{x}", "de Ker de~{x}")],
)
def test_de_elides_before_a_vowel_and_never_within_a_name(owner, text):
    with speaking("fr"):
        assert _("{units} of {owner}", units="2 élites", owner=owner) == f"2 élites {text}"


@pytest.mark.parametrize(
    "line", ["--lang fr status --help", "status --help --lang fr", "status --lang=fr -h", "--help --lang fr"]
)
def test_help_follows_lang_wherever_it_stands(cli, line):
    output = cli(*line.split()).output
    assert output.startswith("Utilisation")
    assert "Afficher le tour" in output
    assert "Afficher cette aide" in output
    assert "Show this message" in cli("status", "--help").output


def test_help_follows_the_campaign_before_the_locale(guerre, monkeypatch):
    monkeypatch.setenv("LANG", "en_GB.UTF-8")
    assert "[OPTIONS] FICHIER" in guerre("submit", "--help").output
    assert "[OPTIONS] FILE" in guerre("submit", "--help", "--lang", "en").output
    (guerre.folder / "public.db").unlink()
    assert "[OPTIONS] FICHIER" in guerre("submit", "--help").output


def test_an_english_campaign_stays_english_under_a_french_locale(war, monkeypatch):
    monkeypatch.setenv("LANG", "fr_FR.UTF-8")
    assert war("--help").output.startswith("Usage")


@pytest.mark.parametrize(
    ("variables", "start"),
    [
        ({"LANG": "fr_CA.UTF-8"}, "Il n’y a pas de campagne"),
        ({"LANGUAGE": "fr:en", "LANG": "C"}, "Il n’y a pas de campagne"),
        ({"LC_ALL": "C", "LANG": "fr_FR.UTF-8"}, "There is no campaign"),
        ({"LANG": "fro"}, "There is no campaign"),
        ({}, "There is no campaign"),
    ],
)
def test_with_no_campaign_the_locale_decides(cli, monkeypatch, variables, start):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert cli("status", status=1).stderr.startswith(start)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("raport", "Vouliez-vous dire « report » ?"),
        ("brief", "Il manque l’argument 'JOUEUR'"),
        ("void", "Il manque l’option '--because'"),
        ("status --jsn", "Il n’y a pas d’option « --jsn »"),
        ("status x y", "Arguments en trop"),
        ("log --turn", "demande une valeur"),
        ("log --turn x", "n’est pas un nombre"),
        ("report --format html", "ne fait pas partie"),
    ],
)
def test_usage_errors_are_french(guerre, line, words):
    error = guerre(*line.split(), status=2).stderr.replace("\xa0", " ")
    assert "Erreur : " in error
    assert words in error


def test_a_misspelt_command_gets_a_suggestion(cli):
    assert "Did you mean “submit”?" in cli("sumbit", status=2).stderr


def test_headings_are_translated_but_not_keys(guerre):
    assert guerre("show", "nations").output.split()[:2] == ["nom", "trésor"]
    assert "réputation" in guerre("status").output
    assert guerre("show", "nations", "--csv").output.startswith("name,treasury,")
    assert guerre.json("show", "nations")[0]["treasury"] == 100


def test_a_syntax_error_is_french_throughout(guerre):
    error = guerre("order", "Bahamut : attaque 8 par 2 élites", status=1).stderr.replace("\xa0", " ")
    assert "Il faut ici « avec », et non « par ». Écrivez « attaque CASE avec UNITÉS »." in error


@pytest.mark.parametrize(
    ("read", "text"),
    [
        *(
            (tomllib.loads, text)
            for text in ("a = x", "a", 'a = "x\n', "a = [1", "[a", "[a]\n[a]", "a=1\na=2")
        ),
        *((json.loads, text) for text in ("", "{a}", '{"a" 1}', "[1 2]", "1 2", '"a', '"\\q"')),
    ],
)
def test_common_complaints_of_libraries_are_known_as_they_word_them(read, text):
    with pytest.raises(ValueError) as caught:
        read(text)
    cause = str(caught.value)
    assert translated_cause(cause) == cause
    with speaking("fr"):
        assert translated_cause(cause)[0].islower()


def test_a_french_setups_faults_are_french(cli, tmp_path):
    setup = tmp_path / "campaign.toml"
    setup.write_text('language = "fr"\nname = [', encoding="utf-8")
    assert "n’est pas du TOML valide" in cli("new", "--setup", setup, status=1).stderr
    assert "not valid TOML" in cli("new", "--setup", setup, "--lang", "en", status=1).stderr


def test_a_cause_is_translated_within_its_message(cli, tmp_path):
    assert "(c’est un dossier)" in cli("map", tmp_path, "--lang", "fr", status=1).stderr
