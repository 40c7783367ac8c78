import re

import pytest

from tests.ledger.audit.mutating import GAMES, measure
from tests.support import ROOT


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_each_forgery_is_caught_at_once_or_documented_and_caught_at_the_end(game):
    page = (ROOT / "docs" / "reference" / "audit.md").read_text(encoding="utf-8")
    rows = re.findall(rf"^\| (?:all|{game}) \|.*", page.partition("## What waits")[2], re.MULTILINE)
    listed = set(re.findall(r"`([a-z_.]+)`", "".join(rows)))
    total, waiting, missed = measure(game)
    assert [forgery[:2] for forgery in missed] == []
    assert {forgery.kind for forgery in waiting} <= listed
    # Of a seal or a commitment, only what is listed may be edited, and neither may be added or dropped.
    assert {forgery.what for forgery in waiting if forgery.kind.startswith(("secret", "dice"))} <= listed
    assert total > 300 and len(waiting) / total <= (0.05 if game == "nations" else 0.1)
