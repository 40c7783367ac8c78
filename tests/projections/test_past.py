"""The past comes from what the ledger records, never from today's figures."""

import sys

import pytest

from campaigns import shipped

# Units of measure, indexes and limits on what is printed, which decide nothing.
NOT_RULES = {"INCH", "MORNING", "AFTERNOON", "MOST_NAMED"}


def rule_figures():
    return [
        (module, name, value)
        for path, module in list(sys.modules.items())
        if path.startswith(("ledger.rules.", "ledger.agreements.", "projections."))
        for name, value in vars(module).items()
        if name.isupper()
        and name[0] != "_"
        and type(value) is int
        and name not in NOT_RULES
        and _is_of_the_rules(name)
    ]


def _is_of_the_rules(name):
    homes = ("ledger.rules.", "ledger.agreements.")
    return any(
        path.startswith(homes) and ".odds" not in path and name in vars(module)
        for path, module in sys.modules.items()
    )


def everything_shown(cli):
    cli("rebuild")
    shown = {row["table"]: cli.json("show", row["table"]) for row in cli.json("show")}
    for turn in (row["turn"] for row in shown["turns"][:2]):
        shown["report", turn] = cli("report", "--turn", turn).stdout
        shown["map", turn] = cli("map", "--svg", "--turn", turn).stdout
    shown["replay"] = cli("replay").stdout
    for nation in shown.get("nations", ())[:3]:
        for figure in ("standing", "upkeep"):
            shown[nation["name"], figure] = cli("explain", nation["name"], figure).stdout
    return shown


@pytest.mark.parametrize("example", ["first-war", "salt-war", "the-salt-road", "market-town"])
def test_changing_every_constant_of_the_rules_moves_no_figure(cli, monkeypatch, example):
    cli("new", cli.folder, "--example", example)
    cli("submit", shipped()[example] / "orders.txt")
    before = everything_shown(cli)
    figures = rule_figures()
    assert len(figures) > 5
    for module, name, value in figures:
        monkeypatch.setattr(module, name, value + 2)
    after = everything_shown(cli)
    assert [key for key in before if before[key] != after[key]] == []
