"""No column, cell or scale of a sheet is dropped or misread in silence."""

import pytest
from openpyxl import load_workbook

from ledger.errors import Refusal
from ledger.inputs.drafting import draft_setup
from ledger.inputs.maps.files import read_map
from ledger.inputs.setup import read_setup
from ledger.inputs.starters import StarterOptions
from tests.ledger.inputs.spreadsheets import rows_of, write_xlsx

FIGURES = "Nation;Capitale;Trésor;Population;Bonheur;Revenu"
LAND = "Case;Propriétaire;Ressources\nC3 C2 C4 B2 B3 D2 D3;Ardel;\nF5;Ardel;{}"


@pytest.fixture
def draft(tmp_path):
    def write(**sheets):
        paths = [tmp_path / f"{name}.csv" for name in sheets]
        for path, text in zip(paths, sheets.values(), strict=True):
            path.write_text(text, encoding="utf-8")
        return draft_setup("nations", StarterOptions(tmp_path, grid="14x10", sheets=paths))

    return write


def nations(drafted):
    assert [str(fault) for fault in drafted.faults] == []
    return read_setup(drafted.setup).setup["nations"]


def troops(drafted):
    return {(part["unit"], part["count"], part.get("cell", "")) for part in nations(drafted)[0]["troops"]}


def fault_of(drafted):
    (fault,) = drafted.faults
    return str(fault)


@pytest.mark.parametrize(
    ("headers", "cells"),
    [
        ("Army", "10 basic, 2 elite"),
        ("Armée", "10 unités basiques et 2 élites."),
        ("Soldats", "10 basiques, 2 élites"),
        ("Troupes", "basique x10 + élite (2)"),
        ("Units", '"- Basic: 10\n- Elite: 2"'),
        ("Réserve;Flotte;Garnison", "4× basique,6 basiques;aucune;2 élites"),
        ("Élites;Moyennes;Basiques;Milices;Improvisées", "2;;10;0;-"),
        ("Nb d'élites;Armée", "2;10 basiques"),
    ],
)
def test_a_sheet_of_nations_gives_their_armies(draft, headers, cells):
    drafted = draft(sheet=f"Nation;Capitale;{headers}\nArdel;C3;{cells}")
    assert troops(drafted) == {("basic", 10, ""), ("elite", 2, "")}
    assert not [line for line in drafted.notices if "not used" in line]


def test_an_army_may_be_placed(draft):
    drafted = draft(nations="Nation;Capitale;Armée\nArdel;C3;3 basiques en C2, 2 élites (capitale), 1 milice")
    assert troops(drafted) == {("basic", 3, "C2"), ("elite", 2, "C3"), ("militia", 1, "")}


def test_columns_for_the_campaigns_own_types(draft):
    drafted = draft(
        nations=f"{FIGURES};Mille-pattes;Cavalry;Milices (milliers)\nArdel;C3;1;1;1;1;3;4;1,5",
        units="Unité;Type;Attaque;Défense\nMille-pattes;basique;1;1",
    )
    assert troops(drafted) == {("Mille-pattes", 3, ""), ("Cavalry", 4, ""), ("militia", 1500, "")}
    assert "“Cavalry”, so they are a guess" in drafted.notices[0]
    assert not [line for line in drafted.notices if "not used" in line]


@pytest.mark.parametrize(
    ("army", "cause"),
    [
        ("12", "not a number and a unit type"),
        ("3 dragons", "no unit type “dragons”"),
        ("1 élite en H8", "hold"),
    ],
)
def test_an_army_that_cannot_be_read(draft, army, cause):
    fault = fault_of(draft(nations=f"Nation;Capitale;Armée\nArdel;C3;{army}"))
    assert "row 2, column “Armée”" in fault and cause in fault


@pytest.mark.parametrize("summary", ["5", "5 élites", "6 élites"])
def test_an_army_in_both_tables_never_counts_twice(draft, summary):
    drafted = draft(
        nations=f"Nation;Capitale;Armée\nArdel;C3;{summary}", armies="Nation;Unité;Nombre\nArdel;élite;5"
    )
    if summary == "6 élites":
        assert "gives Ardel other units" in fault_of(drafted)
    else:
        assert troops(drafted) == {("elite", 5, "")}
        assert ("nations.csv: columns not used: “Armée”." in drafted.notices) == (summary == "5")


@pytest.mark.parametrize(
    ("header", "cell", "people"),
    [
        ("Population (millions)", "3", 3_000_000),
        ("Population en milliers", "52,5", 52_500),
        ("Pop. (k)", "12", 12_000),
        ("Population ×1000", "12", 12_000),
        ("Population (x 1 000)", "12", 12_000),
        ("Population ('000)", "12", 12_000),
        ("Population [M hab.]", "0.25", 250_000),
        ("Millions d'habitants", "2", 2_000_000),
        ("Population (en centaines de milliers)", "2", 200_000),
        ("Population (millions)", "3 M", 3_000_000),
        ("Population", "3,5 M", 3_500_000),
        ("Population (millions)", "2.5E-01", 250_000),
        ("population_millions", "3", 3_000_000),
        ("Population (×10⁶)", "3", 3_000_000),
        ("Population", "12k", 12_000),
        ("Population", "2 millions d'habitants", 2_000_000),
        ("Population (tour 20)", "12", 12),
        ("Population (1850)", "12", 12),
    ],
)
def test_a_scale_is_applied(draft, header, cell, people):
    assert nations(draft(nations=f"Nation;Capitale;{header}\nArdel;C3;{cell}"))[0]["population"] == people


@pytest.mark.parametrize(
    ("header", "cell", "cause"),
    [
        ("Bonheur (/10)", "7", "can't be applied"),
        ("Bonheur (milliers)", "7", "can't be applied"),
        ("Population/1000", "7", "can't be applied"),
        ("Population (mill.)", "7", "can't be applied"),
        ("Revenu (%)", "7", "can't be applied"),
        ("Trésor (x25)", "7", "can't be applied"),
        ("Population (millions)", "3 k", "one scale"),
        ("Population (millions)", "1,250", "two ways"),
        ("Population (k)", "1,2345", "not a whole"),
        ("Population (milliards)", "2000", "limit"),
    ],
)
def test_a_doubtful_scale_is_refused_once(draft, header, cell, cause):
    fault = fault_of(draft(nations=f"Nation;Capitale;{header}\nArdel;C3;{cell}"))
    assert f"column “{header}”" in fault and cause in fault


def test_a_scale_in_a_title_is_refused(draft):
    assert "row 1" in fault_of(draft(nations="Chiffres en milliers\nNation;Capitale;Trésor\nArdel;C3;4"))


@pytest.mark.parametrize(
    ("text", "people"),
    [
        ('Nation,Capital,Population\nArdel,C3,"52,000"', 52_000),
        ("Nation\tCapital\tPopulation (k)\nArdel\tC3\t1.250", 1250),
        ("Nation;Capitale;Population\nArdel;C3;52 000", 52_000),
        ("Nation;Capital;Population\nArdel;C3;52,000", None),
        ('Nation,Capitale,Population\nArdel,C3,"52,000"', None),
        ('Nation,Capital,Population,Income (k)\nArdel,C3,"52,000","2,5"', None),
        ("Nation,Capital,Population\nArdel,C3,52.000", None),
    ],
)
def test_a_comma_parts_thousands_only_in_an_english_table(draft, text, people):
    drafted = draft(nations=text)
    assert nations(drafted)[0]["population"] == people if people else "two ways" in fault_of(drafted)


@pytest.mark.parametrize(
    "error",
    ["#N/A", "#REF!", "#VALEUR!", "#DIV/0!", "#NOM ?", "#¡VALOR!", "#NV", "#Н/Д", "Err:502", "Err :508"],
)
def test_an_error_value_is_refused_in_a_csv_file(draft, tmp_path, error):
    fault = fault_of(draft(nations="Nation;Capitale\nArdel;C3", land=LAND.format(error)))
    assert f"land.csv, row 3, column “Ressources”: “{error}” is a spreadsheet's error" in fault
    for grid in (f";A;B\n1;mer;terre\n2;terre;{error}", f"mer;terre\nterre;{error}"):
        (tmp_path / "map.csv").write_text(grid, encoding="utf-8")
        with pytest.raises(Refusal, match=r"cell B2: .* error"):
            read_map(tmp_path / "map.csv")


def test_a_formula_that_was_never_worked_out_is_no_name(tmp_path):
    sheets = {"Nations": rows_of("Nation;Capitale\nArdel;C3"), "Cases": rows_of(LAND.format("=A1"))}
    book = write_xlsx(tmp_path / "m.xlsx", sheets)
    assert "no result yet" in fault_of(
        draft_setup("nations", StarterOptions(tmp_path, grid="9x9", sheets=[book]))
    )


def test_every_unused_column_is_named(draft):
    drafted = draft(
        nations=f"Édition;3\n{FIGURES};Prestige;;Notes;Or;Culture;Cases;Vide\nArdel;C3;1;1;1;1;a;b;c;d;e;7;",
        land=LAND.format("fer"),
    )
    assert drafted.faults == [] and drafted.notices == [
        "nations.csv: rows above the header are not used: 1.",
        "nations.csv: columns not used: “Prestige”, “H”, “Notes”, “Or” and “Culture”.",
        "nations.csv: columns not used: “Cases”.",
    ]


def test_a_markdown_table(draft):
    table = (
        "## Nations\n\n| **Nation** | Capital | Treasury |\n|:--|:-:|--:|\n| **Ardel** | C3 | 1,200 |\n\nEnd."
    )
    (ardel,) = nations(draft(nations=table))
    assert (ardel["name"], ardel["treasury"]) == ("Ardel", 1200)


def test_a_page_of_markdown_tables_is_a_workbook(draft):
    page = (
        "# Nations\nNation | Capital | Army\n--- | --- | ---\nArdel | C3 | 2 Pikes\n\n## Units\nOurs:\n"
        "|Unit|Tier|Attack|Defence|\n|-|-|-|-|\n|Pike|basic|1|1|\n## Scores\n|Who|Points|\n|-|-|\n|Ardel|3|"
    )
    drafted = draft(rules=page)
    assert troops(drafted) == {("Pike", 2, "")}
    assert drafted.notices[-1] == "rules.csv: sheets not used: “Scores”."


def test_a_markdown_map_has_no_gap_at_its_ruling(tmp_path):
    (tmp_path / "m.md").write_text("# Map\nBy me\n\n| sea | land |\n|---|---|\n| sea | land |\nThe end")
    assert list(read_map(tmp_path / "m.md").cells) == ["A1", "B1", "A2", "B2"]


def test_thousands_typed_with_no_quotes_are_not_two_cells(draft):
    assert "between quotes" in str(draft(nations="Nation,Capital,Population,Notes\nA,C3,52,000,").faults[0])


@pytest.mark.parametrize(
    "sheet",
    [
        "Population,Notes\nA,C3,52,500",
        "Population,Notes\nA,C3,52,500,",
        "Population,Happiness,Comments\nA,C3,52,500,75",
        "Population,Player\nA,C3,52,500,",
        "Population,Player\nA,C3,52,000",
    ],
)
def test_a_number_that_spills_into_an_empty_column_is_refused(draft, sheet):
    assert "may be one number" in str(draft(nations=f"Nation,Capital,{sheet}").faults[0])


def test_a_table_on_its_side_is_refused_for_that(draft):
    with pytest.raises(Refusal, match="run down its first column"):
        draft(sheet="Nation;Ardel;Borsk\nCapitale;C3;K7\nTrésor;10;20")


def test_two_figures_side_by_side_stay_two(draft):
    (nation,) = nations(draft(nations="Nation,Capital,Treasury,Happiness,Notes\nA,C3,52,100,rich"))
    assert (nation["treasury"], nation["happiness"]) == (52, 100)


def test_a_map_names_the_words_that_it_takes_for_land(cli, tmp_path):
    (tmp_path / "m.csv").write_text(
        ";A;B;C\n1;Océan;Forêts;mre\n2;mare;récif;mre\n3;Étang;eau;plaine", "utf-8"
    )
    assert "taken for land: “mre” and “récif”." in cli("map", tmp_path / "m.csv").stderr
    assert read_map(tmp_path / "m.csv").seas == 4


@pytest.mark.parametrize(
    ("header", "cell"),
    [("Army", "4 basic"), ("Armée", "5000 hommes"), ("Population (millions)", "3"), ("Bonheur (/10)", "7")],
)
def test_an_opening_that_lacks_a_sheets_armies_or_scales_is_revised(cli, tmp_path, header, cell):
    sheet, setup = tmp_path / "n.csv", cli.folder / "campaign.toml"
    sheet.write_text(f"Nation;Capitale;Revenu;{header.split()[0] if '(' in header else '#'}\nA;C3;5;{cell}")
    cli("new", "--rules", "nations", "--map", "9x9", "--sheet", sheet)
    cli("new")
    sheet.write_text(f"Nation;Capitale;Revenu;{header}\nA;C3;5;{cell}", "utf-8")
    setup.write_text(setup.read_text("utf-8").replace("cost = 15\nmen", "cost = 16\nmen"), "utf-8")
    told = cli("revise", setup, "--because", "prices", "--yes").output
    assert "cost 15 → 16" in told
    assert f"opened without the armies or the scales of “{header}”" in told
    sheet.write_text(f"Nation;Capitale;Revenu;{header}\nA;C3;6;{cell}", "utf-8")
    cli("revise", setup, "--because", "prices", "--yes", status=1)


def test_an_opening_that_counted_a_merged_figure_twice_is_revised(cli, tmp_path):
    def save(merged):
        armies = rows_of("Nation;Unité;Nombre\nA;milice;9\nA;élite;9")
        book = load_workbook(
            write_xlsx(tmp_path / "w.xlsx", {"Nations": rows_of("Nation;Capitale\nA;C3"), "Armées": armies})
        )
        if merged:
            book["Armées"].merge_cells(merged)
        book.save(tmp_path / "w.xlsx")

    save(None)
    cli("new", "--rules", "nations", "--map", "9x9", "--sheet", tmp_path / "w.xlsx")
    cli("new")
    save("C2:C3")
    assert "changes nothing" in cli("revise", cli.folder / "campaign.toml", "--because", "x").output


def test_with_no_territory_each_metropole_is_offered(draft):
    drafted = draft(nations="Nation;Capitale;Colonies\nArdel;C3;H8\nBorsk;A1;\nCyr;D3;")
    ardel, borsk, cyr = (set(nation["metropole"]) for nation in nations(drafted))
    assert ardel > {"C3", "C2", "C4", "B2", "B3", "D2"} and "A1" in borsk and "D3" in cyr
    assert len(ardel | borsk | cyr) == 21 and nations(drafted)[0]["cells"] == ["H8"]
    assert "no métropole is given for Ardel" in drafted.notices[0]


@pytest.mark.parametrize("rows", ["", "Ardel;Z99", "Ardel;Tessel", "Ardel;C3\nBorsk;C3", "MJ;C3"])
def test_no_fault_is_blamed_on_a_setup_that_the_referee_did_not_write(draft, rows):
    assert "campaign.toml" not in fault_of(draft(nations=f"Nation;Capitale\n{rows}"))


def test_what_is_unused_reaches_the_referee_through_every_command(cli, tmp_path):
    sheets = {
        "Carte": [["terre"] * 5] * 5,
        "Nations": rows_of(f"{FIGURES};Prestige\nArdel;C3;1;1;1;1;9"),
        "Scores": [["Ardel", "3"]],
    }
    book = write_xlsx(tmp_path / "m.xlsx", sheets)
    assert cli.json("map", book)["warnings"] == ["m.xlsx: sheets not used: “Nations” and “Scores”."]
    warnings = cli.json("new", "--rules", "nations", "--map", book, "--sheet", book)["warnings"]
    assert "“Prestige”" in warnings[0] and warnings[-1] == "m.xlsx: sheets not used: “Scores”."
    assert "“Prestige”" in cli("new").stderr
    (units := tmp_path / "units.txt").write_text("| Unit | Cost | Count |\n|---|---|---|\n| basic | 7 | 3 |")
    for _changing_then_not in range(2):
        assert "columns not used: “Count”" in cli("revise", units, "--because", "prices").stderr
    cli("order", "referee: end turn")
    assert {row["name"]: row["cost"] for row in cli.json("show", "unit_types")}["basic"] == 7


def test_a_row_that_is_left_out_of_a_map_is_named(cli, tmp_path):
    (tmp_path / "map.csv").write_text("mer;terre;mer\nmer;terre;mer\n\n;terre")
    assert "not taken as part of the map: 4." in cli("map", tmp_path / "map.csv").stderr


def test_a_tileset_file_is_read_wherever_it_is_listed_or_the_map_is_refused(tmp_path):
    def read(earlier):
        (tmp_path / "m.tmx").write_text(
            f'<map orientation="orthogonal" width="2" height="1">{earlier}'
            '<tileset firstgid="9" source="sea.tsx"/><layer><data encoding="csv">1,9</data></layer></map>'
        )
        return read_map(tmp_path / "m.tmx")

    (tmp_path / "sea.tsx").write_text('<tileset><tile id="0" class="sea"/></tileset>')
    (tmp_path / "plain.tsx").write_text("<tileset/>")
    in_a_file = '<tileset firstgid="1" source="plain.tsx"/>'
    assert read('<tileset firstgid="1"/>' * 60 + in_a_file * 49).cells["B1"].sea
    with pytest.raises(Refusal, match="more than 50 tileset files"):
        read(in_a_file * 50)


def test_a_missing_tileset_is_named(cli, tmp_path):
    (tmp_path / "m.tmx").write_text(
        '<map orientation="orthogonal" width="2" height="1"><tileset firstgid="1" source="ground.tsx"/>'
        '<layer><data encoding="csv">1,2</data></layer></map>'
    )
    assert cli.json("map", tmp_path / "m.tmx")["warnings"][0].startswith("ground.tsx: this tileset is not")


def test_a_hexagons_type_may_be_any_word_for_sea(tmp_path):
    (tmp_path / "m.hexjson").write_text(
        '{"layout": "odd-r", "hexes": {"a": {"q": 0, "r": 0, "type": "Mer"}}}'
    )
    assert read_map(tmp_path / "m.hexjson").seas == 1


def test_the_whole_setup_revises_when_its_own_types_head_columns(cli, tmp_path):
    (tmp_path / "n.csv").write_text("Nation;Capitale;Ogres\nArdel;C3;4")
    cli("new", "--rules", "nations", "--map", "9x9", "--sheet", tmp_path / "n.csv")
    setup = cli.folder / "campaign.toml"
    text = setup.read_text(encoding="utf-8") + '[units.Ogre]\ntier = "elite"\nattack = 9\ndefence = 4\n'
    setup.write_text(text, encoding="utf-8")
    cli("new")
    assert cli.json("show", "armies")[0]["count"] == 4
    setup.write_text(text + "cost = 50\n", encoding="utf-8")
    revised = cli("revise", setup, "--because", "a price")
    assert "50" in revised.stdout and "not used" not in revised.stderr
