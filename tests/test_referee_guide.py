import re
import shlex
from pathlib import Path

from click.testing import CliRunner

from commands.main import campaign
from tests.support import ROOT


def test_the_guide_gets_from_a_post_to_a_report(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs" / "referee.md").read_text(encoding="utf-8")
    for kind, block in re.findall(r"```(sh|text)\n(.*?)```", page, re.DOTALL):
        if kind == "text":
            Path("post.txt").write_text(block, encoding="utf-8")
            continue
        for program, *arguments in map(shlex.split, block.splitlines()):
            if program == "cd":
                monkeypatch.chdir(arguments[0])
            else:
                result = CliRunner().invoke(campaign, arguments, catch_exceptions=False)
                assert result.exit_code == 0, result.output
    report = Path("report.txt").read_text(encoding="utf-8")
    assert "Bahamut takes cell 8 from Souricette" in report
    assert "pays 5 UM to Condottieri" in report
