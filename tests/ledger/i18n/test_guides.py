import re
import shlex
import shutil
from pathlib import Path

import pytest

from ledger.language.parser import parse_orders
from ledger.registry import rule_set
from tests.support import ROOT
from tools import GAMES

GUIDES = ROOT / "docs" / "fr"


def blocks(page, kind):
    text = (GUIDES / page).read_text(encoding="utf-8")
    return [
        line
        for block in re.findall(rf"```{kind}\n(.*?)```", text, re.DOTALL)
        for line in block.splitlines()
        if line
    ]


def test_the_terminal_guide_gets_from_sheets_and_a_map_to_a_report(calendar, cli, monkeypatch):
    shutil.copytree(GUIDES / "exemple", cli.folder)
    monkeypatch.chdir(cli.folder)
    for line in blocks("terminal.md", "sh"):
        assert cli(*shlex.split(line)[1:]).stderr in ("", "Le rapport est dans rapport.txt.\n")
    report = Path("rapport.txt").read_text(encoding="utf-8").replace("\xa0", " ")
    assert report.startswith("[b][u]La guerre du gué : rapport du tour 21")
    assert "Avalon prend la case D2 à Brume" in report
    assert "[url=https://forum.example/t12#p345]" in cli("report", "--full").stdout
    assert "31 janvier 2038" in report
    assert cli.json("verify")["head"] in report

    hints = re.findall(r"\| `campaign (.*)` \|", (GUIDES / "terminal.md").read_text(encoding="utf-8"))
    assert hints
    for hint in hints:
        cli(*shlex.split(hint), *["--help"] * (hint == "serve"))


@pytest.mark.parametrize("game", GAMES)
def test_the_order_guides_examples_parse(game):
    lines = blocks("ordres.md", game)
    drafts = parse_orders("\n".join(lines), rule_set(game), None, actor="Avalon")
    assert len(drafts) == len(lines)
    assert all(draft.bind(None).order.GIVEN_BY != "referee" for draft in drafts)
