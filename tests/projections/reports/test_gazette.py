"""The gazette: what matters first, places by name, each fact once, and one hash."""

import re

import pytest

from campaigns import shipped
from ledger.errors import Refusal
from ledger.i18n import speaking
from projections.reports.places import Places, with_grammar
from tests.projections.reports.test_posting import posted
from tests.support import Play


def gazette(play, language="en", **options):
    with speaking(language):
        return posted(play, full=False, markup="markdown", **options).text.replace("\xa0", " ")


@pytest.fixture(scope="module")
def played():
    return Play.example("first-war", played=True)


def test_wars_and_breaches_come_first(played):
    first, third = gazette(played, turn=1), gazette(played, turn=3)
    assert "- Bahamut takes cell 8 from Souricette (units lost: 0 against 13)." in first
    assert "- Souricette repels Bahamut at A (units lost: 0 against 2)." in first
    assert "**Bahamut** pays 5 UM to Condottieri. Income 10, upkeep 1, treasury 104 (+4)" in first
    assert "On the referee's word: dice rolled at the table." in first
    assert re.findall("## (.*)", third)[:3] == ["From the front", "Promises broken", "Where everyone stands"]
    assert "(clause 1 of Concorde): attacked. The breach puts an end to Concorde." in third
    assert "Lames reaches its term. Condottieri keeps faith." in gazette(played, turn=2)
    assert "Nothing to report." in gazette(played, turn=4)


def test_a_peace_treaty_is_told_once_in_half_the_words():
    text = gazette(Play.example("mer-d-ambre", played=True), "fr", turn=7)
    assert len(text.split()) < 1085 / 2
    for fact in ("font la paix", "cèdent", "15 UM", "case E1", "Sabots arrive", "sa capitale", "s’appelle"):
        assert text.count(fact) == 1


@pytest.mark.long_sample
@pytest.mark.parametrize("name", shipped())
def test_it_is_about_a_quarter_repeats_no_line_and_has_one_hash(name):
    play, short, full = Play.example(name, played=True), 0, 0
    for turn in {entry["turn"] for entry in play.entries}:
        text = gazette(play, "fr", turn=turn)
        with speaking("fr"):
            full += len(posted(play, turn=turn, markup="markdown").text.split())
        short += len(text.split())
        lines = [line for line in text.splitlines() if line]
        assert len(lines) == len(set(lines))
        assert re.findall("[0-9a-f]{12,}", text) == [play.ledger.head()[1]]
    assert short < 0.3 * full


@pytest.mark.slow
def test_the_salt_war_names_its_places():
    text = gazette(Play.example("salt-war", played=True), since=1, turn=12)
    assert "Varkhal takes The Brine Pans from Serrane, without a fight." in text
    assert "Tidemark stations 2 basic on Long Quay" in text
    assert "Aldmere and Tidemark side with Serrane." in text


@pytest.mark.parametrize(
    ("sentence", "cell", "told"),
    [
        ("prend la case {}", "A1", "prend la Vallée des Loups"),
        ("repousse Ys en case {}", "A2", "repousse Ys au Havre"),
        ("prend possession de la case {}", "Orval", "prend possession d’Orval"),
        ("La case {} tombe", "A1", "La Vallée des Loups tombe"),
        ("La case {} tombe", "Orval", "Orval tombe"),
        ("repousse Ys en case {}", "C1", "repousse Ys à Ferrières"),
        ("repousse Ys en case {}", "C2", "repousse Ys au Bois du Roi"),
        ("repousse Ys en case {}", "C3", "repousse Ys à Port-Royal"),
        ("repousse Ys en case {}", "Bretagne", "repousse Ys en Bretagne"),
        ("prend la case {}", "Bretagne", "prend la Bretagne"),
        ("prend la case {}", "B1", "prend Ker (B1)"),
        ("prend la case {}", "AB12", "prend la case AB12"),
    ],
)
def test_a_place_has_its_article(sentence, cell, told):
    labels = {
        "A1": "Vallée des Loups",
        "A2": "Le Havre",
        "Orval": None,
        "Bretagne": None,
        "C1": "Ferrières",
        "C2": "Bois du Roi",
        "C3": "Port-Royal",
        "B1": "Ker",
        "B2": "Ker",
        "AB12": None,
    }
    with speaking("fr"):
        assert with_grammar(sentence.format(Places(labels).name(cell))) == told


def test_payments_are_added_up_and_other_deeds_counted():
    play = Play.example("first-war")
    play(*["Bahamut: pay Souricette 1", "Bahamut: disband 1 basic"] * 2)
    assert "disbands 1 basic (×2) and pays 2 UM to Souricette." in gazette(play)


def test_like_facts_share_a_sentence_and_places_keep_their_names_throughout():
    play = Play.example("mer-d-ambre")
    play(
        "Valbrune: propose treaty Troc with Givre: Valbrune cedes D3 to Givre; Givre cedes F4 to Valbrune; "
        "Givre cedes E4 to Valbrune; Valbrune pays Givre 1 UM per turn",
        "Givre: sign Troc",
        "Valbrune: autopay Troc",
        *["Givre: recruit 1 Pillard"] * 2,
        "Valbrune: attack D3 with 4 Archer",
        "referee: cancel attack D3",
        "Valbrune: attack D3 with 4 Archer",
        "referee: rename Ambrelle to Mordor",
    )
    text = gazette(play, "fr")
    assert "cèdent Ferrières et la case E4 au Royaume de Valbrune" in text
    assert "recrutent 2 Pillards" in text
    assert "l’attaque est annulée. L’arbitre en a décidé ainsi." in text
    assert text.count("La guerre n’avait pas été déclarée") == 1
    assert text.index("s’appelle désormais") < text.index("##")
    assert "défendre ou abandonner Aubépine" in text and "D3" not in text
    assert "prélèvement" not in text  # nobody has anything to do


def test_an_action_keeps_its_story():
    text = gazette(Play.example("mer-d-ambre", played=True), "fr", turn=3)
    assert "« naviguer » en J7 (« Une tempête disperse la flottille », relevé, bonheur −2)" in text


@pytest.mark.slow
def test_only_a_new_breach_makes_that_heading():
    play = Play.example("salt-war", played=True)
    assert "## Promises broken\n\n- Nightjar is disclosed" in gazette(play, turn=7)
    pardon = gazette(play, turn=11)
    assert "forgives" in pardon and "Promises broken" not in pardon


def test_it_shows_no_secret():
    play = Play.example("first-war")
    play("Bahamut: propose secret treaty Whisper with Condottieri: peace", "Bahamut: attack 8 with 2 elite")
    text = gazette(play)
    assert "Whisper" not in text and "attacks Souricette at 8" in text


def test_a_correction_is_told_with_what_it_struck(war):
    war("submit", "-", stdin="Bahamut: pay Souricette 8\nCondottieri: pay Souricette 7")
    war("correct", 2, "--to", "pay Souricette 3", "--because", "a slip")
    text = war("report").stdout
    assert re.search("corrects entry 2: “a slip”.*no longer counts.*pay Souricette 8", text)
    assert text.count("pays 3 UM") == text.count("pays 7 UM") == 1


def test_several_turns_make_one_report(played):
    text = gazette(played, since=1, turn=3)
    assert text.startswith("# First war: report on turns 1 to 3")
    assert text.count("takes cell 8") == 2 and "Income 30, upkeep 1, treasury 104 (+4)" in text
    assert posted(played, since=2, turn=3).text.count("Seed of turn") == 2
    for since, turn in ((3, 2), (0, 2), (1, 9)):
        with pytest.raises(Refusal):
            gazette(played, since=since, turn=turn)


def test_the_command_gives_a_turn_its_gazette_and_a_battle_its_account(war):
    war("order", "Bahamut: attack 8 with 2 elite")
    assert war("report").stdout == war("report", "--short").stdout != war("report", "--full").stdout
    assert "What happened" in war("report", "--battle", 1).stdout
    assert "From the front" in war("report", "--battle", 1, "--short").stdout


def test_the_other_games_have_their_battles():
    assert (
        "Horde attacks Garde at C2: the attack is repelled. Horde counts 18 dead and 17 wounded."
        in gazette(Play.example("the-ford", played=True), turn=1)
    )
    ending = gazette(Play.example("the-chapel", played=True))
    assert "\n\nVictory for Relief, by 4 to 1." in ending
    assert re.search(r"Rebels:.* Points: token 1 [a-z ]+ \(\+1\)\.", ending)
