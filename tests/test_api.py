import doctest
import subprocess
import sys

import ledger
from tests.support import ROOT

PAGE = ROOT / "docs" / "api.md"


def test_the_pages_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8")
    assert (result.failed, result.attempted > 20) == (0, True)


def test_each_name_exists_and_is_on_the_page():
    page = PAGE.read_text(encoding="utf-8")
    assert [name for name in ledger.__all__ if f"`{getattr(ledger, name).__name__}" not in page] == []


def run(program):
    return subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True).stdout


def test_the_audit_loads_no_store():
    assert run("from ledger import verify; import sys; print('eventsourcing' in sys.modules)") == "False\n"


def test_a_callers_numpy_values_still_go_into_sqlite():
    program = """
import projections.database.public, numpy, sqlite_utils
print(sqlite_utils.Database(memory=True)["t"].insert({"n": numpy.int64(1)}).columns_dict)
"""
    assert run(program) == "{'n': <class 'int'>}\n"
