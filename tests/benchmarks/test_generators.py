from contextlib import closing
from functools import partial

import pytest

from benchmarks.generators import civil_war, long_war, operations, saga
from ledger import Ledger, verify


@pytest.mark.parametrize(
    ("write", "turn"),
    [
        (partial(long_war.write, turns=8), 9),
        (saga.write, 10),
        (partial(operations.write, days=3), 4),
        (civil_war.write, 6),
    ],
    ids=["long war", "saga", "operations", "civil war"],
)
def test_every_generated_order_is_accepted(tmp_path, write, turn):
    write(tmp_path / "campaign", 0.03)
    with closing(Ledger.open(tmp_path / "campaign")) as ledger:
        assert ledger.public_game().state.turn == turn
        assert not verify(ledger.published).failed
