"""Five turns of a model-written campaign, read post by post as a referee would."""

import csv
from pathlib import Path

from ledger.i18n import speaking
from ledger.intake.reading import read_in
from tests.support import Play

AELYS = Path(__file__).parent / "aelys"
WORLD = Path(__file__).parents[2] / "inputs" / "samples" / "aelys-reworked"
TURNS = {
    20: "bahamut souricette sylvains ligue khaz ys",
    21: "bahamut sylvains souricette ys ligue khaz",
    22: "bahamut ligue souricette khaz",
    23: "bahamut nouveau",
    24: "souricette ys",
}
# The posts whose last question the referee settles with its first reading, and what he adds to it.
ANSWERS = {
    "t20-ligue": "",
    "t21-sylvains": "",
    "t22-bahamut": " quand même",
    "t22-souricette": "",
}


def test_every_line_that_holds_an_order_is_read_or_asked_about():
    with (AELYS / "lines.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    actors = {row["post"]: row["actor"] for row in rows}
    play = Play((WORLD / "campaign.toml").read_text(encoding="utf-8"), WORLD)
    for turn, names in TURNS.items():
        for post in (f"t{turn}-{name}" for name in names.split()):
            text = (AELYS / "posts" / f"{post}.txt").read_text(encoding="utf-8")
            actor = actors.get(post, "referee")
            with speaking("fr"):
                reading = read_in(play.ledger, text, actor)
            heeded = " ".join(
                [*(order.words for order in reading.orders), *(asked.text for asked in reading.questions)]
            )
            for row in rows:
                if row["post"] == post and row["canonical"]:
                    assert row["natural"].lstrip("-123) ").split()[1] in heeded, row
                    assert not any(told.text in row["natural"] for told in reading.story), row
            answers = {question.number: "" for question in reading.questions}
            if post in ANSWERS:
                answers[len(answers)] = reading.questions[-1].readings[0] + ANSWERS[post]
            if orders := reading.answered(answers).text:
                assert not play.ledger.submit(orders, actor=actor).refusal
        play(*(f"referee: resolve {cell}" for cell in play.state.battles), "referee: end turn")
    assert play.state.turn == 25
    assert play.state.nations["Royaume de Souricette"].capital == "G2"
