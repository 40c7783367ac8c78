import shlex
import shutil
import subprocess

import pytest
from click.testing import CliRunner

from commands.main import campaign


def offers(cli, typed, shell="bash"):
    line = f"campaign -C {cli.folder} {typed}"
    words = shlex.split(line) + [""] * line.endswith(" ")
    position = words[-1] if shell == "fish" else str(len(words) - 1)
    environment = {"_CAMPAIGN_COMPLETE": f"{shell}_complete", "COMP_WORDS": line, "COMP_CWORD": position}
    result = CliRunner().invoke(campaign, [], env=environment, prog_name="campaign", catch_exceptions=False)
    assert result.stderr == ""
    lines = result.stdout.strip().splitlines()
    return lines[1::3] if shell == "zsh" else [line.partition(",")[2].partition("\t")[0] for line in lines]


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("repo", ["report"]),
        ("report --format m", ["markdown"]),
        ("show terr", ["territory", "territory_changes"]),
        ("brief sou", ["Souricette"]),
        ("submit --as b", ["Bahamut"]),
        ("new --example fi", ["first-war"]),
        ("orders --rules c", ["civil-war"]),
        ("orders att", ["attack"]),
        ("orders --lang fr rea", ["réaménage"]),
        ("order con", ["Condottieri:"]),
        ("order Bahamut: gar", ["garrison"]),
        ("order --as Bahamut pay sou", ["Souricette"]),
    ],
)
def test_what_is_offered(war, shell, typed, expected):
    assert offers(war, typed, shell) == expected


def test_public_agreements_are_offered_and_secret_ones_are_not(war):
    war("order", "Bahamut: propose treaty Zenith with Souricette: peace")
    war("order", "Bahamut: propose secret treaty Zephyr with Condottieri: peace")
    assert offers(war, "order Souricette: sign z") == ["Zenith"]


def test_bash_gets_a_players_name_quoted(war):
    war("order", 'Bahamut: propose treaty "Z $(date)" with Souricette: peace')
    assert offers(war, "order Souricette: sign z") == ["'Z $(date)'"]
    assert offers(war, "order Souricette: sign z", "fish") == ["Z $(date)"]


def test_with_no_campaign_nothing_is_offered_and_nothing_said(cli):
    assert offers(cli, "brief ") == []


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_the_script_calls_back_for_its_shell(cli, shell):
    script = cli("completion", shell).stdout
    assert f"_CAMPAIGN_COMPLETE={shell}_complete" in script
    if program := shutil.which(shell):
        subprocess.run([program, "-n"], input=script, text=True, check=True)
