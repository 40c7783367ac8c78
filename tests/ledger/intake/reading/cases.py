"""Labelled posts, here and among those that are shipped. They are model-written and model-labelled."""

from pathlib import Path

from commands.reader import scoring
from ledger.i18n import speaking
from ledger.intake.reading.reader import read_post

SAMPLES = Path(__file__).parent / "samples"
WORLDS = {world.name: world for folder in (SAMPLES, scoring.SAMPLES) for world in folder.iterdir()}
BATCHES = sorted(f"{name}/{batch.name}" for name, world in WORLDS.items() for batch in scoring.batches(world))


def load(name):
    world, _slash, batch = name.partition("/")
    return scoring.cases_in(WORLDS[world] / batch)


def game_after(world, before=""):
    return scoring.game_after(WORLDS[world], before)


def judge(case):
    """The grammar's reading, and the verdict on it: right, picked, form or misread."""
    game = scoring.game_after(case.world, case.before)
    with speaking(game.state.language):
        reading = read_post(game, case.post, case.actor)
    return reading, scoring.verdict_on(reading, case)
