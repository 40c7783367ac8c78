"""Opening a campaign from sheets as a referee wrote them."""

import json
import shutil

import pytest

from ledger.errors import Refusal
from ledger.inputs.drafting import draft_setup
from ledger.inputs.setup import read_setup
from ledger.inputs.sheets.files import read_grids
from ledger.inputs.starters import StarterOptions
from tests.ledger.inputs.spreadsheets import SAMPLES, rows_of, write_ods, write_xlsx
from tests.support import Play

AELYS = SAMPLES / "aelys"
TABLES = ("nations", "territoire", "unites", "armees", "accords")
LEAGUE, ELVES = "Ligue des Cités-Franches", "Sylvains d'Émeraude"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(AELYS, tmp_path / "aelys")


def draft(folder, **changed):
    """With some tables written anew, or left out."""
    for name, text in changed.items():
        (folder / f"{name}.csv").write_text(text or "", encoding="utf-8")
    sheets = [
        folder / f"{name}.csv" for name in dict.fromkeys((*TABLES, *changed)) if changed.get(name, True)
    ]
    return draft_setup("nations", StarterOptions(folder, map=folder / "carte.csv", sheets=sheets, turn=20))


def played(drafted):
    assert [str(fault) for fault in drafted.faults] == []
    return Play(drafted.setup.read_text(encoding="utf-8"), drafted.setup.parent)


def edited(name, old, new):
    text = (AELYS / f"{name}.csv").read_text(encoding="utf-8")
    assert old in text
    return {name: text.replace(old, new)}


def world(setup):
    """What both spellings of Aëlys must agree on. Its two Archers had to be renamed."""
    units = {}
    for key, kind in setup["units"].items():
        name = {ELVES: "Archer sylvestre", LEAGUE: "Archer franc"}[kind["nation"]] if is_twin(key) else key
        units[key] = name, {field: value for field, value in kind.items() if field != "nation"}
    nations = [
        nation
        | {"aliases": None}
        | {
            "troops": sorted(
                (units[part["unit"]][0], part["count"], part.get("cell", "")) for part in nation["troops"]
            )
        }
        for nation in setup["nations"]
    ]
    cells = {name: (cell["neighbours"], cell.get("sea")) for name, cell in setup["board"]["cells"].items()}
    return dict(units.values()), nations, cells, setup["resources"], setup["agreements"]


def is_twin(key):
    return key.partition(' "')[0] == "Archer"


def test_aelys_opens_as_written_and_is_the_reworked_world(cli):
    sheets = [part for path in AELYS.glob("*.csv") for part in ("--sheet", path)]
    assert not cli.json("new", "--rules", "nations", "--turn", 20, "--map", AELYS / "carte.csv", *sheets)[
        "faults"
    ]
    cli("new")
    opened, reworked = (
        read_setup(cli.folder / "campaign.toml"),
        read_setup(SAMPLES / "aelys-reworked/campaign.toml"),
    )
    assert opened.turn == 20 and world(opened.setup) == world(reworked.setup)
    assert LEAGUE in cli("order", "Marco_P: recrute 1 Archer").stdout
    assert {row["name"]: row["treasury"] for row in cli.json("show", "nations")}[LEAGUE] == 390
    cli("verify")


@pytest.mark.long_sample
@pytest.mark.parametrize(("write", "name"), [(write_xlsx, "m.xlsx"), (write_ods, "m.ods")])
@pytest.mark.parametrize("titled", [True, False])
def test_one_workbook_holds_the_map_and_every_table(folder, tmp_path, write, name, titled):
    sheets = {
        table if titled else f"Feuille{number}": rows_of((AELYS / f"{table}.csv").read_text(encoding="utf-8"))
        for number, table in enumerate(("carte", *TABLES))
    }
    book = write(tmp_path / name, sheets | {"Scores": rows_of("Peuple;Points\nYs;3")})
    drafted = draft_setup("nations", StarterOptions(tmp_path, map=book, sheets=[book], turn=20))
    assert read_setup(drafted.setup) == read_setup(draft(folder).setup)


def test_what_an_ods_cell_may_hold(tmp_path):
    def cell(attributes, content=""):
        return f"<table:table-cell {attributes}>{content}</table:table-cell>"

    note = "<office:annotation><text:p>a note</text:p></office:annotation>"
    text = f"{note}<text:p>a<text:s/><text:span>b</text:span></text:p><text:p>c</text:p>"
    rows = [
        cell('office:value-type="string" table:number-rows-spanned="2"', text)
        + cell('office:value-type="percentage" office:value="1" table:number-columns-repeated="2"'),
        "<table:covered-table-cell/>"
        + cell('office:value-type="currency" office:value="1250"', "<text:p>1.250 €</text:p>")
        + cell('table:formula="of:=1+1"')
        + cell('office:value-type="boolean" office:boolean-value="true"'),
    ]
    xml = '<table:table-row table:number-rows-repeated="3"/>' + "".join(
        f"<table:table-row>{row}</table:table-row>" for row in rows
    )
    (grid,) = read_grids(write_ods(tmp_path / "m.ods", {"S": xml}), bool)
    assert grid.lines == [(4, ["a b\nc", "100%", "100%"]), (5, ["a b\nc", "1250", "=1+1", "true"])]


def test_a_fault_keeps_its_place(tmp_path):
    sheets = {"Unités": rows_of("Unité;Type;Attaque;Défense\nOgre;géant;3;2")}
    book = write_xlsx(tmp_path / "m.xlsx", sheets)
    (fault,) = draft_setup("nations", StarterOptions(tmp_path, sheets=[book])).faults
    assert (fault.path, fault.sheet, fault.row, fault.column) == (str(book), "Unités", 2, "Type")


@pytest.mark.parametrize(
    ("table", "old", "new", "cause"),
    [
        ("unites", "draconique;élite", "draconique;élitte", "row 2, column “Type”: “élitte” is none of"),
        (
            "unites",
            "draconique;élite;5;4",
            "draconique;élite;5;0",
            "column “Défense”: “Défense” must be at least 1",
        ),
        ("unites", "draconique;élite;5", "draconique;élite;", "column “Attaque”: A value is missing"),
        ("unites", "non;30;200;1;obsidienne", "3;30;200;1;obsidienne", "column “Distance”: “3” is neither"),
        ("unites", "obsidienne", "obsidiene", "Did you mean “obsidienne”?"),
        (
            "unites",
            "Empire de Bahamut;Lancier",
            "Mordor;Lancier",
            "row 4, column “Peuple”: There is no nation",
        ),
        ("unites", "Lancier kobold", "Garde draconique", "already in row 2"),
        ("unites", "Entretien", "Entretient", "Did you mean “entretien”?"),
        ("accords", "à la Ligue", "à la Guilde", "row 4, column “Clauses”"),
        ("armees", "Chevalier-mulot;2;F2", "Léviathan;2;F2", "row 6, column “Case”"),
        ("armees", "Lansquenet", "Landsknecht", "There is no unit type “Landsknecht”"),
    ],
)
def test_one_slip_gives_one_message(folder, table, old, new, cause):
    (fault,) = draft(folder, **edited(table, old, new)).faults
    assert cause in str(fault) and f"{table}.csv" in str(fault)


def test_a_short_name_must_fit_one_nation(folder):
    changes = [edited(name, "Empire de Bahamut", "Ligue de Bahamut") for name in TABLES]
    (fault,) = draft(folder, **{name: text for change in changes for name, text in change.items()}).faults
    assert "“la Ligue” could mean" in str(fault)


def test_players_are_aliases_unless_shared(folder):
    nations = edited("nations", "Gimli76", "Marco_P / @Gimli76")["nations"].replace("Dahut", "MJ")
    aliases = played(draft(folder, nations=nations)).state.aliases
    assert sorted(aliases) == ["Bahamut", "Gimli76", "Lúthien", "Souricette"]


def test_a_sheet_of_units_in_english(folder):
    sheet = (
        "Unit,Nation,Tier,Attack,Defense,Domain,Ranged,Cost,Requires\n"
        "Galley,Ys,Medium units,4,3,sea,land and air,12 UM,bois & tar\nbasic,all,,,,,no,9,\n"
    )
    types = played(draft(folder, unites=sheet, armees=None)).state.types
    galley = types["Galley"]
    assert (galley.nation, galley.tier, galley.domain) == ("Thalassocratie d'Ys", "medium", "naval")
    assert (galley.reach, galley.cost, galley.requires) == (("land", "air"), 12, ("bois", "tar"))
    assert (types["basic"].cost, types["basic"].attack, types["basic"].nation) == (9, 3, None)


def test_the_setup_completes_a_sheets_type(folder):
    setup = draft(folder).setup
    with setup.open("a", encoding="utf-8") as file:
        file.write('[units."Cheval-léger"]\nplural = "Chevau-légers"\ncost = 21\n')
    kind = read_setup(setup).setup["units"]["Cheval-léger"]
    assert (kind["plural"], kind["cost"], kind["attack"], kind["nation"]) == ("Chevau-légers", 21, 3, LEAGUE)


def armies(play):
    return sorted((row["owner"], row["unit"], row["count"], row["cell"] or "") for row in play.rows("armies"))


def test_one_sheet_gives_types_and_armies(folder):
    sheet = (
        "Faction;Nom;Catégorie;Att;Déf;PV;Nombre;Position\n"
        "Ys;Triton;Unité d'élite;4;2;6;3;capitale\nYs;Triton;;;;;2;réserve\n"
    )
    play = played(draft(folder, unites=sheet, armees=None))
    assert [row[1:] for row in armies(play)] == [("Triton", 2, ""), ("Triton", 3, "M3")]
    assert play.state.types["Triton"].tier == "elite"


def test_armies_with_a_column_for_each_type(folder):
    sheet = "Peuple;Archers;Élite;Lansquenets;Total\nla Ligue;6;;10;16\nSylvains;8;1;-;9\nTotal;14;1;10;25\n"
    play = played(draft(folder, armees=None, forces=sheet))
    assert [row[:3] for row in armies(play)] == [
        (LEAGUE, "Archer", 6),
        (LEAGUE, "Lansquenet", 10),
        (ELVES, "Archer", 8),
        (ELVES, "elite", 1),
    ]


def test_a_metropole_that_no_column_marks_is_the_capital_and_its_ring(folder, tmp_path):
    rows = rows_of((AELYS / "territoire.csv").read_text(encoding="utf-8"))
    unmarked = "\n".join(";".join([cell, owner, resources]) for cell, owner, _mark, resources in rows)
    marked = played(draft(shutil.copytree(AELYS, tmp_path / "marked")))
    assert played(draft(folder, territoire=unmarked)).rows("territory") == marked.rows("territory")


def test_a_capital_named_as_a_town_is_marked_in_the_territory(folder):
    changes = edited("nations", ";M3;", ";Ker-Is;") | edited(
        "territoire", "M3;Thalassocratie d'Ys;oui", "M3;Ys;capitale"
    )
    assert played(draft(folder, **changes)).state.nations["Thalassocratie d'Ys"].capital == "M3"


@pytest.fixture
def azgaar(tmp_path):
    """A row of 20 cells: 8 of state 1, 3 of nobody, 5 of state 2, 1 of state 3, and sea."""
    states = [1] * 8 + [0] * 3 + [2] * 5 + [3] + [0] * 3
    features = [
        {
            "properties": {"id": x, "state": state, "neighbors": [x - 1, x + 1], "population": x}
            | {"type": "ocean" if x > 16 else "island"}
        }
        for x, state in enumerate(states)
    ]
    (tmp_path / "cells.geojson").write_text(json.dumps({"features": features}))
    return tmp_path / "cells.geojson"


def territory(play):
    lands = play.state.land
    return {
        name: sorted(int(cell) for cell in lands if lands[cell].owner == name) for name in play.state.nations
    }


def test_azgaars_states_are_the_opening_territory(azgaar):
    drafted = draft_setup("nations", StarterOptions(azgaar.parent, map=azgaar))
    assert territory(played(drafted)) == {"State 1": list(range(8)), "State 2": list(range(9, 16))}
    assert "7 cells: State 3." in drafted.notices[0]
    assert "7 cells: State 3." in drafted.setup.read_text(encoding="utf-8")


def test_azgaars_tables_of_states_and_armies(azgaar):
    sheets = sorted((SAMPLES / "maps").glob("azgaar-*.csv"))
    play = played(draft_setup("nations", StarterOptions(azgaar.parent, map=azgaar, sheets=sheets)))
    assert territory(play)["Orvane"] == list(range(8)) and set(territory(play)["Kelm"]) > set(range(11, 16))
    assert play.row("nations", name="Kelm")["population"] == 61000
    assert {("Orvane", "Infantry", 300, ""), ("Kelm", "Fleet", 3, "")} < set(armies(play))
    assert play.state.types["Fleet"].domain == "naval" and play.state.aliases["Duchy of Orvane"] == "Orvane"


def test_sheets_of_nations_need_a_map(tmp_path):
    with pytest.raises(Refusal, match="with --map"):
        draft_setup("nations", StarterOptions(tmp_path, sheets=[AELYS / "nations.csv"]))


@pytest.mark.parametrize(
    ("row", "kind", "last_turn", "clauses"),
    [
        ("Pacte de non agression;Bahamut / Ys;Tour 15;T30;", "treaty", 30, ["peace"]),
        (
            "alliance;Ys et Gimli76;17;illimité;Non-agression et défense mutuelle",
            "alliance",
            None,
            ["peace", "mutual defence"],
        ),
        (
            "commerce;Khaz-Dum & Ligue;17;26;Les Clans fournissent du fer à la Ligue, "
            "Ligue verse 4 UM/tour aux Clans.",
            "contract",
            26,
            ["grant", "pay per turn"],
        ),
        (
            "location;la Ligue, l'Empire;19;22;La Ligue loue à Bahamut 3 Archers, 2 Lansquenets "
            "et Bahamut épargne la Ligue",
            "contract",
            22,
            ["lease", "spare"],
        ),
    ],
)
def test_agreements_in_a_referees_words(folder, row, kind, last_turn, clauses):
    drafted = draft(folder, accords=f"Nom;Type;Parties;Depuis;Fin;Clauses\nP;{row}")
    (past,) = read_setup(drafted.setup).setup["agreements"]
    terms = past["terms"]
    assert (terms["kind"], past.get("last_turn"), [clause["kind"] for clause in terms["clauses"]]) == (
        kind,
        last_turn,
        clauses,
    )


@pytest.mark.parametrize("heading", [False, True])
def test_a_nation_written_once_above_its_rows(folder, tmp_path, heading):
    def once(name):
        (header, *rows), lines, above = rows_of((AELYS / f"{name}.csv").read_text(encoding="utf-8")), [], None
        for nation, *rest in rows:
            start = "" if nation == above else f"{nation}\n" if heading else nation
            lines.append(";".join([start, *rest]))
            above = nation
        return "\n".join([";".join(header), *lines])

    plain = read_setup(draft(shutil.copytree(AELYS, tmp_path / "plain")).setup)
    assert read_setup(draft(folder, unites=once("unites"), armees=once("armees")).setup) == plain


def test_totals_with_no_name_are_not_the_last_nations(folder):
    (fault,) = draft(folder, armees="Peuple;Élite\nYs;1\nLigue;2\n;3").faults
    assert (fault.row, fault.column) == (4, "Peuple")


RING = "M3, M2, M4, L2, L3, N2 et N3"


@pytest.mark.parametrize(
    ("nations", "territory"),
    [
        (f"Nom du peuple;Capitale;Religion;Métropole;Autres cases\nYs;M3;Dahut;{RING};M7 M8", None),
        ("Peuple;Capitale\nYs;M3", f"Peuple;Métropole;Cases\nYs;{RING};M3, M7, M8"),
        (
            "Peuple;Capitale\nYs;M3",
            f"Cases;Peuple;Métropole;Terrain\n{RING};Ys;oui;île\nM7, M8;Ys;;île\nA1;libre",
        ),
    ],
)
def test_cells_given_as_lists(folder, nations, territory):
    drafted = draft(folder, nations=nations, territoire=territory, unites=None, armees=None, accords=None)
    land = played(drafted).state.land
    assert len(land) == 9 and [cell for cell in land if not land[cell].metropole] == ["M7", "M8"]
