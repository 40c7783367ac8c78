"""What must hold of whatever a reader accepts."""

import random
from contextlib import closing, contextmanager, suppress
from functools import cache
from unittest.mock import patch

from campaigns import shipped
from ledger.audit import verify
from ledger.campaign import Ledger
from ledger.errors import Damaged, Refusal
from ledger.inputs.setup import read_setup
from ledger.names import REFEREE
from ledger.store import Store
from projections.database.catching_up import tables_at
from projections.database.projector import projector_of
from projections.story import Hindsight


@contextmanager
def repeatable(seed):
    """The same seeds, salts and times in every run, so that a fault can be seen again."""
    with (
        patch("ledger.core.act.token_bytes", random.Random(seed).randbytes),
        patch("ledger.core.entry.now", lambda: "2020-01-01T00:00:00Z"),
    ):
        yield


def script_of(name, file="orders.txt"):
    lines = (shipped()[name] / file).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line.strip() and not line.startswith("#")]


@cache
def records_of(name):
    """A shipped campaign, played: the first entry, then one for each line of its script."""
    opened = read_setup(shipped()[name] / "campaign.toml")
    with repeatable(name), closing(Ledger.in_memory(opened)) as ledger:
        ledger.submit("\n".join(script_of(name)))
        return list(ledger.store.records())


def ledger_of(records):
    store = Store.in_memory()
    store.append(records)
    return closing(Ledger(store))


def play_on(ledger, orders):
    """Orders may now be refused, but the campaign must stay one that opens, reads and verifies."""
    for order in orders:
        with suppress(Refusal):
            ledger.order(order)
    try:
        game = ledger.game()
        tables_at(ledger, game.n).close()
        hindsight = Hindsight(ledger.published())
        for line in ledger.published():
            hindsight.tell(line, game.rules)
    except Damaged as fault:
        raise AssertionError(f"{fault} {fault.__context__!r}") from None
    projector_of(game.rules_name).standings(game.state)
    for actor in (REFEREE, *game.state.players()):
        game.rules.brief(game.state, actor)
    assert (problem := verify(ledger.published).problem) is None, problem
