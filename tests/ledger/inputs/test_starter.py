"""The nation game's starter, played as it is written."""

import re

import pytest
from PIL import Image

from ledger.i18n import speaking
from ledger.inputs.starters import StarterOptions
from ledger.registry import rule_set
from tests.support import Play

# A nation's land fills the west but for C1 and C2, and E2 is an island.
MAP = ";A;B;C;D;E\n1;t;t;t;mer;mer\n2;t;t;t;mer;t\n3;t;t;t;mer;mer\n4;t;;;;\n"
NATIONS = "Nation;Capitale;Trésor;Population\nAvalon;B3;200;9000\n"
TERRITORY = "Case;Propriétaire\n" + "".join(
    f"{cell};Avalon\n" for cell in ["A1", "A2", "A3", "A4", "B2", "B3", "C3"]
)
ORDERS = {
    "en": (
        "explore C2 dice 70",
        "explore by sea E2 dice 90",
        "annex B1",
        "found a colony on E2",
        "fortify B1",
        "build a mine on A1",
        "research dice 6",
    ),
    "fr": (
        "pars explorer C2 dés 70",
        "navigue en E2 dés 90",
        "annexe B1",
        "fonde une colonie en E2",
        "construis un fort en B1",
        "creuse une mine en A1",
        "recherche dés 6",
    ),
}


def starter(language="en", **options):
    with speaking(language):
        return rule_set("nations").starter(StarterOptions(**options))


@pytest.fixture
def coast(tmp_path):
    files = {"map": MAP, "nations": NATIONS, "territory": TERRITORY}
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    return {
        "folder": tmp_path,
        "map": tmp_path / "map",
        "sheets": [tmp_path / "nations", tmp_path / "territory"],
    }


@pytest.mark.parametrize(("language", "finds"), [("en", ["iron", "pearls"]), ("fr", ["fer", "perles"])])
def test_every_action_can_be_played(coast, language, finds):
    setup = starter(language, **coast).replace("table_dice = false", "table_dice = true")
    play = Play(setup, coast["folder"])
    play.refused("Avalon: colonise E2", "N41")
    play(*(f"Avalon: {order}" for order in ORDERS[language]), "referee: end turn")
    assert {event["action"] for event in play.events("action.done")} == play.state.actions.keys()
    assert [play.row("resources", cell=cell)["resource"] for cell in ("C2", "E2")] == finds
    nation = play.row("nations", name="Avalon")
    spent, earned = (
        2 + 5 + 15 + 10 + 15 + 20 + 10,
        2 + 3 + 2 - 1,
    )  # pearls, mine, invention; the fort's upkeep
    assert (nation["cells"], nation["happiness"], nation["treasury"]) == (9, 98, 200 - spent + earned)
    assert play.state.cell_defence("B1") == 5 and play.audit().failed == 0


def test_it_turns_combined_arms_on_and_coasts_where_there_is_sea(coast):
    by_sea, inland = Play(starter(**coast), coast["folder"]), Play(starter(grid="8x8"))
    rules = by_sea.state.house_rules, inland.state.house_rules
    assert [(each.combined_arms, each.coasts) for each in rules] == [(True, True), (True, False)]


def test_the_world_that_it_sketches_has_land_to_explore():
    play = Play(starter())
    play("Avalon: explore A9", "Avalon: colonise A9")
    assert play.row("territory", cell="A9")["owner"] == "Avalon"


def test_explorers_find_the_resources_of_the_referees_world(coast):
    sheet = TERRITORY.replace("Propriétaire", "Propriétaire;Ressources").replace(
        "A1;Avalon", "A1;Avalon;sel, mine"
    )
    (coast["folder"] / "territory").write_text(sheet, encoding="utf-8")
    assert Play(starter(**coast), coast["folder"]).state.resource_income == {"sel": 0, "mine": 0}


def test_a_size_is_a_blank_map(cli):
    cli("new", "--rules", "nations", "--map", "9x8", "--nations", "A,B,C")
    cli("new")
    assert len(cli.json("show", "territory")) == 72


@pytest.mark.parametrize("language", ["en", "fr"])
def test_its_commented_tables_work_once_uncommented(language, tmp_path):
    Image.new("RGB", (80, 80)).save(tmp_path / "map.png")
    setup = re.sub(r"(?m)^# (?=\[|\w+ = )", "", starter(language, grid="8x8"))
    opened = Play(setup.replace("…", "Arthur"), tmp_path).ledger.opened
    assert "H8" in opened.setup["board"]["cells"]["A1"]["neighbours"]
    assert "Europe/Paris" in str(opened.stored())
