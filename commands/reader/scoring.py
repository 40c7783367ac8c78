"""Labelled posts, each folder of them in its own world, and how well a reading of one fits its label."""

import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from enum import StrEnum
from functools import cache
from itertools import islice, product
from pathlib import Path
from typing import NamedTuple

from ledger.campaign import Ledger
from ledger.core.engine import Game
from ledger.core.model import Json
from ledger.errors import Refusal
from ledger.inputs.setup import parse_setup
from ledger.intake.reading import Reading
from ledger.language.parser import parse_orders
from ledger.names import fold

SAMPLES = Path(__file__).parent / "samples"

_MOST_PICKINGS = 2000


class Case(NamedTuple):
    world: Path
    before: str  # the orders that set the scene
    actor: str
    kind: str  # order, story (it holds none), or unclear (a referee would ask)
    post: str
    means: str = ""
    or_else: Sequence[str] = ()  # other orders that would be as right


class Verdict(StrEnum):
    RIGHT = "right"  # with no question; or with one, if the post is unclear
    PICKED = "picked"  # right once an offered reading is picked, or "story"
    FORM = "form"  # it asks, and no offered reading is right
    MISREAD = "misread"  # it asks nothing, and would record something else or miss an order


def batches(world: Path) -> list[Path]:
    return sorted(path for path in world.glob("*.toml") if path.name != "campaign.toml")


def cases_in(batch: Path) -> Iterator[Case]:
    """They stand alone, or share a scene, or each follows the one before and what was `then` ordered."""
    data, world, before = tomllib.loads(batch.read_text(encoding="utf-8")), batch.parent, ""
    yield from (Case(world, **case) for case in data.get("case", ()))
    for scene in data.get("scene", ()):
        yield from (Case(world, scene["before"], *row) for row in scene["posts"])
    for post in data.get("post", ()):
        then = post.pop("then", "")
        yield (case := Case(world, before, **post))
        before += "".join(f"{case.actor}: {order}\n" for order in case.means.splitlines()) + f"{then}\n"


def ledger_after(world: Path, before: str) -> Ledger:
    """In memory. The caller closes it."""
    ledger = Ledger.in_memory(parse_setup((world / "campaign.toml").read_text(encoding="utf-8"), world))
    if before.strip():
        ledger.submit(before)
    return ledger


@cache
def game_after(world: Path, before: str) -> Game:
    with closing(ledger_after(world, before)) as ledger:
        return ledger.game()


def verdict_on(reading: Reading, case: Case) -> Verdict:
    if case.kind == "unclear":
        return Verdict.RIGHT if reading.questions else Verdict.MISREAD
    meant = [_meaning(text, case) for text in (case.means, *case.or_else)]
    numbers = [question.number for question in reading.questions]
    pickings = product(*([*question.readings, ""] for question in reading.questions))
    for picked in islice(pickings, _MOST_PICKINGS):
        try:
            if _meaning(reading.answered(dict(zip(numbers, picked, strict=True))).text, case) in meant:
                return Verdict.PICKED if numbers else Verdict.RIGHT
        except Refusal:  # a reading may name what only another would bring about
            continue
    return Verdict.FORM if numbers else Verdict.MISREAD


def _meaning(text: str, case: Case) -> tuple[list[Json], Counter[str]]:
    """The orders in turn, but for those on units: one order for two types of them is as good as two."""
    game = game_after(case.world, case.before)
    orders: list[Json] = []
    lots: Counter[str] = Counter()
    for line in parse_orders(text, game.rules, game.state, actor=case.actor) if text.strip() else ():
        order = line.bind(game.state).stored_order()
        if "clauses" in order:
            order["clauses"] = sorted(map(str, order["clauses"]))
            if fold(order["name"]) not in fold(case.post):  # the post leaves the name to its reader
                del order["name"]
        if isinstance(units := order.get("units"), list) and units:
            lots.update(str(order | {"units": lot}) for lot in units)
        else:
            orders.append(order)
    return orders, lots
