"""A game that is built and installed outside the repository plays through every door."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from ledger import i18n, registry
from ledger.campaign import Ledger
from ledger.core import packing
from tests.commands.desk.conftest import open_desk  # noqa: F401
from tests.commands.web.conftest import host, serve_app  # noqa: F401


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The folder that pip puts it in."""
    scratch = tmp_path_factory.mktemp("race")
    source = shutil.copytree(Path(__file__).parent / "fourth_game", scratch / "source")
    for command in (
        "babel.messages.frontend compile -D campaign -d race_view/locale",
        "pip install --no-index --no-deps --no-build-isolation --target ../installed .",
    ):
        subprocess.run([sys.executable, "-m", *command.split()], cwd=source, check=True, capture_output=True)
    shutil.rmtree(source)
    return scratch / "installed"


def start_afresh():
    """As a new process would."""
    for found in (registry._declared, registry.installed_game, registry.rule_set, i18n._catalogue):
        found.cache_clear()
    packing._state_packages.cache_clear()
    packing.code_stamp.cache_clear()
    sys.modules.pop("commands.cli.new", None)  # it has an option for each game's players


@pytest.fixture(autouse=True)
def with_the_game(installed, monkeypatch):
    monkeypatch.syspath_prepend(installed)
    monkeypatch.setattr(i18n, "_LOCALES", [i18n.LOCALE])
    start_afresh()
    yield
    start_afresh()


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Adds a package that declares a game, and holds some files."""

    def add(package, entry_point, files=()):
        root = tmp_path / package
        about = {
            f"{package}-1.dist-info/METADATA": f"Name: {package}\nVersion: 1\n",
            f"{package}-1.dist-info/entry_points.txt": f"[{registry.GROUP}]\n{entry_point}\n",
        }
        for name, text in (about | dict(files)).items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)
        monkeypatch.syspath_prepend(root)
        start_afresh()

    return add


@pytest.fixture
def race(cli):
    cli("new", cli.folder, "--rules", "race", "--runners", "Hare, Tortoise")
    cli("new", cli.folder)
    cli("order", "Hare: run")
    cli("submit", "-", "--again", stdin="Tortoise: court\nHare: run\nreferee: end lap")
    return cli


def runs(cli):
    return [row["runner"] for row in cli.json("show", "strides")]


def test_it_is_reopened_and_corrected(race):
    race("reopen", "--because", "a post was missed")
    race("submit", "-", "--again", stdin="Hare: run\nTortoise: run")
    die = race.json("show", "rolls")[-1]["value"]
    race("correct", 7, "--because", "a slip")
    assert runs(race)[3:] == ["Tortoise"] and race.json("show", "rolls")[-1]["value"] == die
    assert race.json("verify")["failed"] == 0


def test_it_is_told_audited_and_published(race, tmp_path):
    dice = [roll["value"] for roll in race.json("show", "rolls")]
    hare = dice[0] + dice[2]
    assert race.json("show", "runners") == [
        {"name": "Hare", "place": hare},
        {"name": "Tortoise", "place": dice[1]},
    ]
    assert "Run as far as a die says." in race("orders").stdout
    assert "Tortoise" in race("status").stdout
    assert f"Hare at {dice[0]}" in race("map", "--svg", "--at", 2).stdout
    assert f"[b]Tortoise[/b] runs {dice[1]} paces." in race("report", "--turn", 1).stdout
    assert f"Tortoise court {dice[1]} pas." in race("log", "--lang", "fr").stdout
    audit = race.json("verify")
    assert (audit["failed"], audit["pending"]) == (0, 0) and audit["verified"] > 0

    race("publish", site := tmp_path / "site")
    for page, words in {
        "index.html": f"Hare: {hare}",
        "map.html": "Lap 2",
        "runner/Hare.html": f"Hare has run {hare} paces.",
        "rules.html": "Nobody runs backwards.",
        "promises.html": "no agreements",
        "luck.js": "runner.ran",
    }.items():
        assert words in (site / page).read_text(encoding="utf-8"), page


@pytest.mark.parametrize("post", ["Good evening all!\nI run.", "Bonsoir à tous !\nLa Tortoise court."])
def test_its_posts_are_read(race, post):
    assert "Orders of Tortoise:\n  run\n" in race("read", "-", "--as", "Tortoise", stdin=post).stdout
    race("read", "-", "--as", "Tortoise", "--record", stdin=post)
    assert runs(race)[3:] == ["Tortoise"]


def test_a_game_with_no_scene_of_its_own_is_read_with_all_its_names(war, monkeypatch):
    monkeypatch.setattr("ledger.intake.reading.reader.find_spec", lambda module: None)
    said = war("read", "-", "--as", "Bahamut", stdin="Hello all! Today we attack 8 with 6 elites.").stdout
    assert "Orders of Bahamut:\n  attack 8 with 6 elite" in said


def test_with_no_entry_point_at_all_the_cure_is_named(war, monkeypatch):
    monkeypatch.setattr(registry, "GROUP", "nothing")
    start_afresh()
    assert "Install Campaign ledger again" in war("status", status=1).stderr


def test_the_program_finds_it_from_any_folder(race, installed):
    def campaign(*arguments):
        command = [sys.executable, "-m", "commands", *arguments]
        environment = os.environ | {"PYTHONPATH": str(installed)}
        return subprocess.check_output(command, cwd=race.folder, env=environment, encoding="utf-8")

    assert "Hare runs" in campaign("order", "Hare: run")
    assert campaign("leader").strip() == max(race.json("show", "runners"), key=lambda r: r["place"])["name"]


def test_its_command_is_listed_and_those_of_other_games_refuse(race, tmp_path):
    assert "Nommer le coureur qui est en tête." in race("--lang", "fr", "--help").stdout
    assert "Only the nation game" in race("explain", "Hare", "standing", status=1).stderr
    assert "not revised from a file" in race("revise", tmp_path, "--because", "x", status=1).stderr
    assert "no other option" in race("new", tmp_path / "x", "--rules", "race", "--turn", 3, status=1).stderr


def test_a_void_is_audited_and_a_change_of_its_code_outdates_what_it_derived(race, installed):
    race("order", "Hare: run")
    race("void", "--because", "a false start")
    assert race.json("verify")["failed"] == 0
    for package in "race_rules", "race_view":
        before = packing.code_stamp()
        (installed / package / "news.txt").write_text("A new version.")
        start_afresh()
        assert packing.code_stamp() != before


def test_a_player_reads_the_site_and_runs_from_their_page(race, host):  # noqa: F811
    hare = host.start().player("Hare")
    assert "Hare has run" in hare.get("/runner/Hare").words
    assert "run" in hare.get("/play").words
    assert hare.preview("run").status_code == 200
    assert "Hare runs" in hare.give("run").words
    assert runs(race)[3:] == ["Hare"]


def test_a_referee_opens_and_runs_it_at_the_desk(cli, open_desk):  # noqa: F811
    desk = open_desk()
    assert "Race: a die for each stride" in desk.html and 'name="runners"' in desk.html
    assert "All is in order" in desk.send("start", name="Fable", rules="race", runners="Hare, Snail")
    desk.send("draft", open="yes")
    desk.paste("I run!", "Snail")
    assert "Snail runs" in desk.record()
    desk.paste("What a fine day.", "Hare")
    desk.send("post", **desk.post, edit="add")
    assert "Run. Change Remove" in desk.send("post", edit="open verb run")
    desk.order("referee: end lap")
    assert (runs(cli), cli.json("status")["turn"]) == (["Snail"], 2)
    desk.get("./")
    for page in set(re.findall(r'<a href="([a-z]+)"', desk.html)):
        assert desk.get(page), page


def view(package, rules_package="race_rules"):
    return (
        "from dataclasses import replace\nfrom race_view.view import VIEW\n"
        f"VIEW = replace(VIEW, package={package!r}, rules_package={rules_package!r})"
    )


@pytest.mark.parametrize(
    ("package", "files", "cause"),
    [
        ("absent", {}, "No module named 'absent'"),
        ("mistyped", {"mistyped/__init__.py": "VIEW = ("}, "SyntaxError"),
        ("viewless", {"viewless/__init__.py": "VIEW = 3"}, "is no GameView"),
        ("ruleless", {"ruleless/__init__.py": view("ruleless", "nowhere")}, "No module named 'nowhere'"),
        ("misnamed", {"misnamed/__init__.py": view("misnamed")}, "NAME 'race'"),
        ("faulty", {"faulty/__init__.py": view("faulty", "faulty"), "faulty/game.py": "1 / 0"}, "ZeroDiv"),
    ],
)
def test_a_game_that_cannot_be_loaded_stops_no_other(race, install, open_desk, package, files, cause):  # noqa: F811
    install(package, f"chess = {package}:VIEW", files)
    said = race("orders", "--rules", "chess", status=1).stderr
    assert "The game “chess” is installed, but can't be loaded" in said and cause in said
    race("order", "Hare: run")
    assert "leader" in race("--help").stdout
    desk = open_desk(race.folder.parent / "empty")
    assert 'value="race"' in desk.html and 'value="chess"' not in desk.html


def test_two_games_of_one_name_are_refused_and_the_campaign_is_unharmed(race, install, tmp_path):
    race("export", "--output", export := tmp_path / "export.jsonl")
    install("rival", "race = rival:VIEW")
    for command in ["order", "Hare: run"], ["status"], ["verify"], ["verify", export]:
        said = race(*command, status=1)
        assert "a game named “race”: campaign-ledger-race and rival" in said.stderr and not said.stdout
    race("new", tmp_path / "war", "--example", "first-war")
    Ledger.open(tmp_path / "war").close()


def test_of_two_commands_of_one_name_the_campaigns_own_is_run(race, install):
    files = {"early/__init__.py": view("early"), "early/cli/leader.py": "1 / 0", "early/cli/draw.py": "1 / 0"}
    install("early", "early = early:VIEW", files)
    assert race("leader").stdout.strip() in ("Hare", "Tortoise")
    assert "can't be loaded" in race("draw", "--now", "x", status=1).stderr
    assert "Take one order" in race("--help").stdout
