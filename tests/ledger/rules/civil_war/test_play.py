import io

import click
import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.data_structures import Size
from prompt_toolkit.document import Document
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output.vt100 import Vt100_Output

from campaigns import shipped
from commands.console.session import Session
from commands.main import campaign
from commands.play.prompt import Prompt
from commands.play.screening import Screen
from commands.play.suggesting import suggestions
from ledger.i18n import speaking
from tests.ledger.rules.civil_war.tabletop import begun
from tests.support import Play

PLACE = "Rebels: place 1 at 12 12 as Snipers"


@pytest.fixture
def chapel(cli):
    cli("new", cli.folder, "--example", "the-chapel")
    return cli


@pytest.mark.parametrize(
    "name", [name for name in ("first-war", "the-ford", "the-chapel") if name in shipped()]
)
def test_piped_orders_play_each_game(cli, name):
    cli("new", cli.folder, "--example", name)
    cli("play", stdin=(shipped()[name] / "orders.txt").read_bytes())
    assert cli.json("verify")["verified"] == len(Play.example(name, played=True).lines)


def test_piped_secrets_are_not_echoed_even_when_refused(chapel):
    slips = [
        PLACE.replace(*slip)
        for slip in [("Snipers", "Snipprs"), ("place", "plce"), (":", ""), ("Rebels", "Rbls")]
    ]
    result = chapel(
        "play", stdin="\n".join([*slips, PLACE, PLACE, "brief Rebels", "show tokens", "log"]), status=1
    )
    assert "Snip" not in result.output
    assert "line 2: There is no order “plce”" in result.stderr
    assert "(rule C1)" in result.stderr
    assert len(chapel.json("show", "tokens")) == 1


def test_commands_run_between_orders_until_quit(chapel):
    lines = ["decoys 1", 'void --because "l\'erreur"', "help", "status", "quit", "decoys 3"]
    output = chapel("play", "--as", "rebels", stdin="\n".join(lines)).stdout
    assert "Entry 2 is void: “l'erreur”" in output
    assert "place 4 tokens" in output
    assert len(chapel.json("show", "entries")) == 3


@pytest.mark.parametrize("line", ["show --nonsense", "show nothing", 'void --because "', "why"])
def test_a_faulty_command_is_refused_and_the_sitting_goes_on(chapel, line):
    assert "Decoys" in chapel("play", stdin=f"{line}\nRebels: decoys 1", status=1).stdout


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        (PLACE, "Rebels: place"),
        ("rebels : PLACE 1 comme civils", "rebels : PLACE"),
        ("MJ: pour Rebels: tir caché sur Alpha depuis 1", "MJ: pour Rebels: tir"),
        ("snipe Alpha from 1", "snipe"),
        ("Rebels: snpie Alpha from 1", "Rebels: snpie"),
        ("Rebels place 1 as decoy", "Rebels"),
    ],
)
def test_no_keystroke_of_a_secret_is_shown(line, shown):
    screen = Screen(begun().ledger.public_game())
    for typed in (line[:end] for end in range(len(line) + 1)):
        assert shown.startswith(typed[: screen.read(typed).shown].rstrip())


@pytest.mark.parametrize(
    "line", ["Relief: move Alpha to 3 3", "referee: for Rebels: end turn", "show tokens"]
)
def test_every_keystroke_of_a_public_line_is_shown(line):
    screen = Screen(begun().ledger.public_game())
    assert {screen.read(line[:end]).shown for end in range(len(line) + 1)} == {None}


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("reb", ["Rebels:"]),
        ("Relief: sh", ["shift", "shoot"]),
        ("Relief: shoot 3 w", ["with"]),
        ("Relief: shoot 3 with b", ["Bravo"]),
        ("Rebels: place 1 at 9 9 as ", ["Snipers", "Militants", "civilians", "decoy"]),
        ("show tok", ["tokens"]),
        ('Relief: declare "a', []),
    ],
)
def test_tab_offers_what_the_order_expects_next(typed, offered):
    assert suggestions(begun().ledger.public_game(), typed)[1] == offered


def test_tab_speaks_french_and_knows_the_other_games():
    with speaking("fr"):
        assert suggestions(begun().ledger.public_game(), "Rebels: place 1 comme ci")[1] == ["civils"]
    game = Play.example("first-war").ledger.public_game()
    first, *others = game.state.players()
    assert set(others) <= set(suggestions(game, f"{first}: declare war on ")[1])


def test_the_prompt_keeps_a_sealed_order_off_the_screen_and_out_of_the_history(chapel, capsys):
    chapel("order", "Rebels: decoys 1")
    chapel("order", "Rebels: place 2 at 34 24 as Militants")
    drawn = io.StringIO()
    output = Vt100_Output(drawn, lambda: Size(24, 100), enable_cpr=False)
    with create_pipe_input() as keys, create_app_session(keys, output), click.Context(campaign) as context:
        context.obj = Session(chapel.folder, context)
        prompt = Prompt(context.obj, None)
        keys.send_text(f"{PLACE}\r{PLACE}\rstatus\r\x04")
        prompt.run()
        assert not list(prompt.get_completions(Document("Rebels: place 3 at 60 12 as "), None))
    printed = capsys.readouterr()
    assert "> Rebels: place [hidden]" in printed.out
    assert "Snipers" not in drawn.getvalue() + printed.out + printed.err
    assert prompt.history.get_strings() == ["Rebels: decoys 1", "status"]
    assert len(chapel.json("show", "tokens")) == 2


def test_odds_that_follow_a_sealed_plan_are_kept_off_the_shared_screen(war):
    assert "rests on a secret" in war("play", stdin="odds --battle 1 --as A", status=1).stderr
