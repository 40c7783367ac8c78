import pytest

from tests.ledger.intake.reading.cases import BATCHES, judge, load

# Order posts that take a form, or in which an order is taken for story, by their first words.
NOT_READ = (
    "Je défends en prenant des renfor",
    "Enlève-moi ce que tu veux comme",
    "Nos archers des neiges, au nombr",
    "Chers amis d'Azkhar, nous vous p",
    "Tour passé pour l'Ordre.",
    "Nous sommes disposés à la paix e",
    "Défendre C5, abandonner C5... cr",
    "Que les Hordes se considèrent en",
    "[b]Opération Ressac[/b]",
    "Budget de la Ligue d'Orsenne, to",
    "Turn 2 orders (Free Company of M",
    "Karsk accepts Marrow's contract.",
    "If Sahrim attacks Ashford again,",
    "The Voivode is no fool. Karsk pr",
    "Je prête 40 UM à Vorn, sans inté",
    "J'accepte l'alliance, mais pas l",
    "Nous acceptons les deux proposit",
    "Je défends les deux cases.",
    "Le meunier en chef compta sur se",
    "Tout ce qui sait mordre attaque",
)


@pytest.mark.long_sample
@pytest.mark.parametrize("batch", BATCHES)
def test_nothing_is_misread_and_a_pick_settles_what_is_asked(batch):
    wrong = {}
    for case in load(batch):
        reading, verdict = judge(case)
        may_be = {"right", "picked"}
        if case.post.startswith(NOT_READ):
            may_be = {"form"} if reading.orders else {"form", "misread"}
        if verdict not in may_be:
            wrong[case.post] = verdict, reading.orders, reading.questions
    assert not wrong


@pytest.mark.parametrize("batch", ["estuaires/cases.toml", "landes/fourth.toml"])
def test_most_posts_in_plain_wording_need_no_question(batch):
    assert sum(judge(case)[1] == "right" for case in load(batch) if case.kind == "order") >= 50
