import pytest

from commands.reader import trying
from commands.reader.scoring import verdict_on
from ledger.intake.reading.result import Proposed, Question, Reading

CASES = trying.sample_cases()
RAISE = ["recruit 2 Outrider", "recruit 3 Ironguard", "garrison Ironhold with 2 Outrider, 3 Ironguard"]
MOVE = "move 4 Ironguard from F2 to E2"


@pytest.mark.parametrize(
    ("orders", "readings", "verdict"),
    [
        ([*RAISE, MOVE], None, "right"),
        (RAISE, ["pass", MOVE], "picked"),
        ([*RAISE, MOVE], ["pass"], "picked"),
        (RAISE, ["sign Nothing"], "form"),
        (RAISE, None, "misread"),
        ([*RAISE, MOVE.replace("4", "3")], None, "misread"),
    ],
)
def test_verdicts(orders, readings, verdict):
    questions = [Question(1, 1, "", "", readings, len(orders))] if readings else []
    reading = Reading("Karsk", [Proposed(1, text, "") for text in orders], questions)
    assert verdict_on(reading, CASES[1]) == verdict


def test_the_command_scores_a_model_or_the_grammar(cli, model, monkeypatch):
    assert "marches" in cli("score", "--samples", "marsh", status=1).output
    monkeypatch.setattr(trying, "sample_cases", lambda worlds: CASES[:4])
    by_grammar = cli.json("score")
    assert (by_grammar["model"], by_grammar["posts"][0]["verdict"], model.asked) == (None, "right", [])
    model.says("Hello!", {"orders": [*RAISE, MOVE]}, {"orders": []})
    scores = cli.json("score", "local")["scores"]
    assert scores["order"] == {"right": 1, "picked": 0, "form": 0, "misread": 1, "unread": 1}
    assert scores["story"]["right"] == 1
    model.says(500)
    assert "3/4 [no answer]" in cli("score", "local", status=1).output
