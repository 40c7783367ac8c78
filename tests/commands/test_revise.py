"""`campaign revise` (N40)."""

from random import Random

import pytest

from ledger.audit import verify
from ledger.core.act import Command
from ledger.rules.nations.revision.files import read_revision
from tests.ledger.rules.nations.realm import ACTIONS, setup
from tests.support import Play

CELLS = '[cells]\nA8 = { population = 500, resources = ["iron"] }'
SETUP = setup(f"{ACTIONS}[units.basic]\ncost = 5\nmen = 100\n{CELLS}")


@pytest.fixture
def revise(cli, tmp_path):
    (tmp_path / "setup.toml").write_text(SETUP, encoding="utf-8")
    cli("new", cli.folder, "--setup", tmp_path / "setup.toml")

    def revise(text, *options, name="change.toml", status=0):
        (tmp_path / name).write_text(text, encoding="utf-8")
        before = cli("export").stdout
        result = cli("revise", tmp_path / name, "--because", "a new age", *options, status=status)
        assert status == 0 or cli("export").stdout == before
        return result.output

    return revise


def row(cli, table, **where):
    (found,) = [row for row in cli.json("show", table) if where.items() <= row.items()]
    return found


def test_n40_what_is_new_holds_at_once_and_what_changes_from_the_next_turn(cli, revise):
    told = revise(
        '[units.basic]\ncost = 9\n[units.pike]\ntier = "basic"\nattack = 1\ndefence = 3\ncost = 4\n'
        "[house_rules]\nrebuy_cost = 15\n[actions.research]\ncost = 7\n[resources.iron]\nincome = 0"
    )
    assert "From turn 2: unit type basic, cost 5 → 9." in told
    assert "At once: new unit type pike (tier basic, attack 1, defence 3, domain land, cost 4)." in told
    assert "rebuy_cost, 10 → 15" in told
    assert "costs 5 UM → costs 7 UM" in told
    for order in ("A: recruit 1 basic, 1 pike", "A: research", "referee: end turn"):
        cli("order", order)
    assert row(cli, "nations", name="A")["treasury"] == 100 - 9 - 5 + 1 + 2
    for order in ("A: recruit 1 basic", "A: research"):
        cli("order", order)
    assert row(cli, "nations", name="A")["treasury"] == 89 - 9 - 7
    assert row(cli, "unit_types", name="basic")["men"] == 100
    assert row(cli, "house_rules", name="rebuy_cost")["value"] == "15"
    assert cli.json("verify")["verified"] == 7


def test_n40_a_dry_run_shows_the_changes_and_records_nothing(cli, revise):
    assert "cost 5 → 9" in revise("[units.basique]\ncost = 9", "--dry-run")
    assert cli.json("verify")["verified"] == 1


def test_n40_the_whole_setup_changes_only_what_was_edited_in_it(cli, revise):
    cli("order", 'referee: adjust A population -8700 because "plague"')
    assert "changes nothing" in revise(SETUP)
    edited = SETUP.replace("cost = 5\nmen", "cost = 6\nmen").replace('["iron"] }', '["iron", "gold"] }')
    told = revise(edited)
    assert (told.count("At once"), told.count("From turn")) == (2, 1)
    assert "changes nothing" in revise(edited)
    assert row(cli, "territory", cell="A8")["population"] == 300


def test_n40_a_whole_setup_leaves_amendments_alone(cli, revise):
    cli("order", 'referee: amend scaled_die to true because "a trial"')
    assert "changes nothing" in revise(f"{SETUP}\n[house_rules]\nscaled_die = false")
    assert "scaled_die, yes → no" in revise("[house_rules]\nscaled_die = false")


def test_n40_a_sheet_gives_a_newcomer_his_own_units(cli, revise):
    cli("order", "referee: found Dune on X1, X2, X3, X4, X5, X6, X7 treasury 50")
    sheet = "Peuple;Unité;Type;Attaque;Défense;Coût\n"
    sheet += "Dune;Méhariste;moyenne;3;2;20\nA;Méhariste;basique;1;1;5\n"
    revise(sheet, name="unités.csv")
    cli("order", "Dune: recrute 2 Méharistes")
    assert row(cli, "nations", name="Dune")["treasury"] == 10
    assert "changes nothing" in revise(sheet, name="unités.csv")


def test_n40_a_faulty_sheet_is_refused_with_its_row(revise):
    told = revise(
        "unit,tier,attack,defence,requires\npike,basic,,1,\nbow,basic,1,1,irons", name="u.csv", status=1
    )
    assert "row 2" in told and "attack" in told
    assert "row 3" in told and "Did you mean “iron”" in told


def test_n40_cells_and_borders(cli, revise):
    revise('[map.borders]\nY1 = ["A8"]')
    revise("[cells]\nA2 = { population = 9500 }\nA8 = { population = 100, resources = [] }")
    assert row(cli, "nations", name="A")["population"] == 10000
    cli("order", "A: explore Y1 dice 50")
    revise('[map.borders]\nA8 = { remove = ["Y1"] }')
    cli("order", "referee: end turn")
    cli("order", "A: explore Y1 dice 50", status=1)
    assert (row(cli, "territory", cell="A8")["population"], cli.json("show", "resources")) == (100, [])
    assert cli.json("verify")["failed"] == 0


def test_n40_only_remove_removes_and_not_what_has_come_into_use(cli, revise):
    revise("[actions.dig]\nremove = true\n[holdings.mine]\nremove = true\n[units.militia]\n")
    revise("[actions.fortify]\nremove = true\n[holdings.fort]\nremove = true")
    assert "changes nothing" in revise("[actions.fortify]\nremove = true")
    cli("order", "A: dig A8")
    assert "come into use: holding mine" in cli("order", "referee: end turn").output
    cli("order", "A: dig A2", status=1)
    cli("order", 'referee: adjust A holdings +fort because "x"', status=1)
    assert row(cli, "holdings", nation="A")["name"] == "mine"


def test_n40_a_void_undoes_a_revision(cli, revise):
    revise("[units.basic]\ncost = 9")
    cli("void", "--because", "a slip")
    cli("order", "referee: end turn")
    assert row(cli, "unit_types", name="basic")["cost"] == 5


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("\n[units.elite]\nremove = true", 2, "A has some"),
        ("[units.improvised]\nremove = true", 1, "in use"),
        ("[resources.iron]\nremove = true", 1, "it is on A8"),
        ("[holdings.fort]\nremove = true", 1, "the action “fortify” names it"),
        ("[holdings.frot]\nremove = true", 1, "no holding “frot”"),
        ('[holdings.fort]\nremove = "yes"', 2, "true or false"),
        ('[actions.dig]\nholding = "well"', 2, "no holding “well”"),
        ('[actions.explore]\nroll = "1d200"', 1, "leave a gap"),
        ('[map.borders]\nA1 = { remove = ["A7"] }', 2, "connected"),
        ('[map.borders]\nA1 = ["Z9"]', 2, "no cell “Z9”"),
        ("[nations.A]\ntreasury = 500", 2, "contradicts the opening"),
        ("[nations.Dune]\ntreasury = 500", 1, "“found”"),
        ('rules = "operations"', 1, "contradicts the opening"),
        ('[map]\ngrid = "3x3"', 1, "This map has no cell"),
        ("[house_rules]\nrebuy_cost = -1", 2, "at least 0"),
        ("[units.pike]\ncost = 3", 1, "needs a tier"),
        ("[unit.pike]", 1, "Did you mean “units”"),
        ("units = 3", 1, "must be a table"),
    ],
)
def test_n40_a_faulty_revision_is_refused_with_its_line(revise, text, line, words):
    told = revise(text, status=1)
    assert f"change.toml, line {line}: " in told
    assert words in told


def test_n40_a_whole_setup_may_not_contradict_the_opening(revise):
    told = revise(SETUP.replace("treasury = 100", "treasury = 9", 1), status=1)
    assert "“nations.A.treasury” contradicts" in told


def test_n41_a_campaigns_actions_are_among_its_orders(cli, revise):
    revise('[actions.pray]\nverbs = ["sing hymns"]\nhappiness = 1')
    assert "gives: happiness +1" in cli("orders", "sing hymns").output
    assert {"pray", "explore", "do"} <= {page["verb"] for page in cli.json("orders")}


def test_n40_a_clock_is_added_and_merged_key_by_key(cli, revise):
    clock = '[clock]\nzone = "Europe/Paris"\nevery = "dimanche 20h"'
    assert "Orders are due every Sunday" in revise(f"{SETUP}\n{clock}")
    revise("[clock]\nauto = true")
    assert cli.json("status")["clock"].items() >= {"zone": "Europe/Paris", "auto": True}.items()
    assert "line 2" in revise('[clock]\nzone = "Mars"', status=1)
    assert cli.json("verify")["verified"] == 3


def test_n40_a_map_of_borders_takes_a_cell_that_is_declared(cli, revise):
    assert "no cell “Z1”" in revise('[map.borders]\nZ1 = ["A8"]', status=1)
    assert "new cell Z1" in revise('[cells.Z1]\npopulation = 30\n[map.borders]\nZ1 = ["A8"]')
    cli("order", "A: explore Z1")
    assert row(cli, "territory", cell="Z1")["population"] == 30


def test_n40_a_grid_grows_from_its_file_or_its_size(cli, tmp_path):
    def grid(*rows):
        lines = [";" + ";".join("ABCDEFGH"[: len(rows[0])])]
        lines += [
            f"{n};" + ";".join({".": "land", "~": "sea"}[c] for c in row) for n, row in enumerate(rows, 1)
        ]
        (cli.folder / "map.csv").write_text("\n".join(lines), encoding="utf-8")

    def revise(name, status=0):
        return cli("revise", cli.folder / name, "--because", "new lands", status=status).output

    cli.folder.mkdir(exist_ok=True)
    grid(*["......"] * 6)
    cli("new", cli.folder, "--rules", "nations", "--map", cli.folder / "map.csv", "--nations", "North,South")
    cli("new", cli.folder)
    grid(*["......~"] * 6)
    assert "At once: new sea cell G6." in revise("map.csv")
    assert "changes nothing" in revise("campaign.toml")
    grid(*["......~"] * 6, ".......")
    assert "At once: new cell A7." in revise("campaign.toml")
    (cli.folder / "more.toml").write_text('[map]\ngrid = "8x7"\n[cells.H1]\nsea = true', encoding="utf-8")
    assert "From turn" not in revise("more.toml")
    grid(*["....."] * 6)
    assert "has no cell F1" in revise("map.csv", status=1)
    cli("order", "referee: grant H7 to North")
    assert len(cli.json("show", "territory")) == 56
    assert cli("order", "North: explore H6") and cli.json("verify")["failed"] == 0
    cli("map", "--svg", tmp_path / "map.svg")
    assert "H7" in (tmp_path / "map.svg").read_text(encoding="utf-8")


def test_n40_a_sheet_of_armies_is_not_taken_for_units_that_change_nothing(revise):
    assert "“adjust”" in revise("nation,unit,count\nA,basic,9", name="armies.csv", status=1)
    assert "cost 5 → 9" in revise("unit,cost\nbasic,9", name="prices.csv")


def test_n40_a_slip_in_a_sheet_is_named_for_what_it_is(revise):
    assert "Did you mean “basic”?" in revise("unit,cost\nbasik,9", name="prices.csv", status=1)
    assert "two rows “1”" in revise(",A,B\n1,land,sea\n1,land,sea", name="map.csv", status=1)


def whole(**figures):
    """A setup with one key of each kind, as the opening has them unless `figures` says otherwise."""
    tables = (table.format(figures.get(name, values[0])) for name, (table, values, _read) in KEYS.items())
    return setup("\n".join(dict.fromkeys("\n".join(tables).split("\n"))))


KEYS = {
    "cost": ("[units.basic]\ncost = {}", (5, 6, 7), lambda w: w.types["basic"].cost),
    "men": ("[units.basic]\nmen = {}", (100, 200, 300), lambda w: w.types["basic"].men),
    "income": ("[resources.iron]\nincome = {}", (1, 2, 3), lambda w: w.resource_income["iron"]),
    "upkeep": ("[holdings.fort]\nupkeep = {}", (1, 2, 3), lambda w: w.holding_types["fort"].upkeep),
    "step": ("[actions.pray]\ncost_step = {}", (1, 2, 3), lambda w: w.actions["pray"].cost_step),
    "often": ("[actions.pray]\nper_turn = {}", (1, 2, 3), lambda w: w.actions["pray"].per_turn),
    "rule": ("[house_rules]\nrebuy_cost = {}", (10, 11, 12), lambda w: w.house_rules.rebuy_cost),
    "people": ("[cells.A8]\npopulation = {}", (50, 60, 70), lambda w: w.figures["A8"]),
    "sea": ("[cells.Y1]\nsea = {}", ("false", "true"), lambda w: str(bool(w.board.cells["Y1"].sea)).lower()),
    "zone": ('[clock]\nzone = "{}"', ("Europe/Paris", "UTC", "UTC+05:30"), lambda w: w.schedule.zone),
    "grace": ("[clock]\ngrace_hours = {}", (1, 2, 3), lambda w: w.schedule.grace_hours),
}


class Revised(Play):
    def __init__(self, text, folder):
        super().__init__(text)
        self.folder = folder

    def revise(self, text, name="change.toml"):
        (path := self.folder / name).write_text(text, encoding="utf-8")
        order, notes = read_revision(path, "a new age", self.state, self.ledger.opened)
        if order:
            assert not self.ledger.give(lambda game: Command("referee", order)).refusal
        return order, " ".join(notes)


@pytest.mark.parametrize("seed", range(6))
def test_n40_over_any_revisions_a_whole_setup_changes_only_what_was_edited(seed, tmp_path):
    chance, play = Random(seed), Revised(whole(), tmp_path)
    in_file = {name: values[0] for name, (_table, values, _read) in KEYS.items()}
    expected = dict(in_file)
    for _step in range(25):
        name = chance.choice(list(KEYS))
        value, before = chance.choice(KEYS[name][1]), (dict(in_file), dict(expected))
        if chance.random() < 0.4:
            order, expected[name] = play.revise(KEYS[name][0].format(value))[0], value
        else:
            if value != in_file[name]:
                in_file[name] = expected[name] = value
            order = play.revise(whole(**in_file))[0]
        if order and chance.random() < 0.2:
            play.ledger.void("a slip")
            in_file, expected = before
        elif chance.random() < 0.5:
            play("referee: end turn")
            assert {name: read(play.state) for name, (_table, _values, read) in KEYS.items()} == expected
    assert not verify(play.ledger.published).failed


def test_n40_a_whole_setup_undoes_no_order_and_says_what_it_left(tmp_path):
    play = Revised(whole(), tmp_path)
    play('referee: amend rebuy_cost to 30 because "x"', "referee: clock every sunday 8pm New York")
    play("referee: rename A to Avalon", "D: resign")
    order, notes = play.revise(whole())
    assert order is None
    assert "the clock and house rule" in notes
    play.revise(whole(grace=3))
    assert play.state.schedule.fields().items() >= {
        ("zone", "America/New_York"),
        ("every", "sunday 20:00"),
        ("grace_hours", 3),
    }


def test_n40_a_whole_setup_brings_back_only_what_an_edit_needs(tmp_path):
    play = Revised(whole(), tmp_path)
    play.revise('[map.borders]\nB9 = { remove = ["B3"] }\n[cells.A8]\nresources = ["gold"]')
    play.revise("\n".join(f"[{name}]\nremove = true" for name in ("actions.pray", "resources.iron")))
    play("referee: end turn")
    assert play.revise(whole())[0] is None
    order, _notes = play.revise(whole().replace("men = 100", 'men = 100\nrequires = ["iron"]'))
    assert [edit.name for edit in order.edits] == ["basic", "iron"]


def test_n40_a_whole_sheet_undoes_no_revision(tmp_path):
    play = Revised(setup("[units.basic]\ncost = 5\n[units.elite]\ncost = 20"), tmp_path)
    play.revise("[units.basic]\ncost = 9")
    for elite in (25, 20):
        play.revise(f"unit,cost\nbasic,5\nelite,{elite}", "units.csv")
        play("referee: end turn")
        assert (play.state.types["basic"].cost, play.state.types["elite"].cost) == (9, elite)
    assert play.revise("unit,cost\nbasic,5", "prices.csv")[0].edits[0].value["cost"] == 5


def test_n40_a_map_undoes_no_revision_alone_or_with_its_setup(cli, tmp_path):
    def revise(name, text=None):
        if text:
            (cli.folder / name).write_text(text, encoding="utf-8")
        return cli("revise", cli.folder / name, "--because", "the tide").output

    grid = ";A;B;C;D;E;F;G\n" + "".join(f"{n};{'land;' * 6}sea\n" for n in range(1, 7))
    cli.folder.mkdir(exist_ok=True)
    (cli.folder / "map.csv").write_text(grid, encoding="utf-8")
    cli("new", cli.folder, "--rules", "nations", "--map", cli.folder / "map.csv", "--nations", "North,South")
    cli("new", cli.folder)
    revise("dry.toml", "[cells.G6]\nsea = false")
    told = revise("map.csv", grid.replace("sea", "land", 1))
    assert (told.count("From turn"), "G1 is sea, yes → no" in told) == (1, True)
    revise("wet.toml", "[cells.G1]\nsea = true")
    assert "nothing was recorded" in revise("campaign.toml")


@pytest.mark.parametrize(("written", "stored"), [("EST", "EST"), ("GMT+1", "Etc/GMT+1"), ("Etc/GMT-2",) * 2])
def test_n40_a_whole_setup_leaves_a_fixed_zone_as_it_was_stored(written, stored, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("ledger.inputs.clock.zone_named", lambda text: stored)
        play = Revised(whole(zone=written), tmp_path)
    play.revise(whole(zone=written, grace=3))
    assert (play.state.schedule.zone, play.state.schedule.grace_hours) == (stored, 3)
