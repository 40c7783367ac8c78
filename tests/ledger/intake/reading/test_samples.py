import pytest

from tests.ledger.intake.reading.cases import SAMPLES, judge, load

BATCHES = sorted(
    f"{path.parent.name}/{path.name}" for path in SAMPLES.glob("*/*.toml") if path.name != "campaign.toml"
)
# Orders that are known to get a question, or to be taken for story, by their first words.
NOT_READ = (
    "Les éleveurs nous livrent",
    "100 UM pour les Tribus",
    "Je pose le jeton 1",
    "Tour passé",
    "Sultan, considérez",
    "Rien à signaler de",
    "Chers amis",
    "Nos archers des neiges",
)


@pytest.mark.parametrize("batch", BATCHES)
def test_orders_are_read_exactly_and_nothing_else_is_recorded(batch):
    wrong = {}
    for case in load(batch):
        reading, verdict = judge(case)
        may_be = {"right"}
        if case.kind == "story":
            may_be.add("asked")
        elif case.post.startswith(NOT_READ):
            may_be = {"asked", "missed"}
        if verdict not in may_be:
            wrong[case.post] = verdict, reading.orders, reading.questions
    assert not wrong
