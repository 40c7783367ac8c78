"""Labelled posts, each folder of `samples` in its own world. They are model-written and model-labelled."""

import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ledger.campaign import Ledger
from ledger.i18n import speaking
from ledger.inputs.setup import parse_setup
from ledger.intake.reading.reader import read_post
from ledger.language.parser import parse_orders

SAMPLES = Path(__file__).parent / "samples"


class Case(NamedTuple):
    world: str
    before: str
    actor: str
    kind: str  # order, story or unclear
    post: str
    means: str = ""


def load(name):
    """`name` is a file under `samples`. Its cases are tables, or rows under the scene that they share."""
    data = tomllib.loads((SAMPLES / name).read_text(encoding="utf-8"))
    world = name.partition("/")[0]
    yield from (Case(world, **case) for case in data.get("case", ()))
    for scene in data.get("scene", ()):
        yield from (Case(world, scene["before"], *row) for row in scene["posts"])


@cache
def game_after(world, before=""):
    folder = SAMPLES / world
    ledger = Ledger.in_memory(parse_setup((folder / "campaign.toml").read_text(encoding="utf-8"), folder))
    if before.strip():
        ledger.submit(before)
    game = ledger.game()
    ledger.close()
    return game


def judge(case):
    """Right, asked (needlessly), missed (taken for story), or misread (it records what wasn't meant)."""
    game = game_after(case.world, case.before)
    with speaking(game.state.language):
        reading = read_post(game, case.post, case.actor)
    if reading.questions:
        return reading, "right" if case.kind == "unclear" else "asked"
    if not reading.orders:
        return reading, "right" if case.kind == "story" else "missed"
    is_exact = case.kind == "order" and _meaning(reading.text, game, case) == _meaning(case.means, game, case)
    return reading, "right" if is_exact else "misread"


def _meaning(text, game, case):
    drafts = parse_orders(text, game.rules, game.state, actor=case.actor)
    stored = [draft.bind(game.state).stored_order() for draft in drafts]
    return [
        {
            key: sorted(map(str, value)) if key in ("units", "clauses") else value
            for key, value in order.items()
        }
        for order in stored
    ]
