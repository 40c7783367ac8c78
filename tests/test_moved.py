import subprocess
import sys
from importlib import import_module

import pytest

from ledger import moved
from tests.support import ROOT


def test_every_old_path_leads_to_the_very_same_thing():
    assert [old for old, new in moved.MOVED.items() if moved.resolve(old) is not moved.resolve(new)] == []


@pytest.mark.parametrize(
    "program",
    [
        "import ledger.maps.board; ledger.maps.board.Board",
        "from ledger.rules.nations import world; world.World",
        "from ledger.rules.nations.setup import read_setup",
        "from projections.public import refresh",
        "import commands.session",
    ],
)
def test_an_old_import_works_as_a_programs_first(program):
    assert subprocess.run([sys.executable, "-c", program], cwd=ROOT).returncode == 0


def test_what_never_existed_is_still_missing():
    with pytest.raises(ModuleNotFoundError):
        import_module("ledger.nothing")
    assert not hasattr(import_module("ledger.rules.nations"), "nothing")
