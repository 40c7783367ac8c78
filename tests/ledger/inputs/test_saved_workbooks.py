"""Workbooks that LibreOffice saved, and small files that expand without bound."""

import zipfile

import pytest
from openpyxl import Workbook

from ledger.errors import Refusal
from ledger.inputs.drafting import draft_setup
from ledger.inputs.maps.files import read_map
from ledger.inputs.setup import read_setup
from ledger.inputs.sheets.files import read_grids
from ledger.inputs.starters import StarterOptions
from tests.ledger.inputs.spreadsheets import SAMPLES, write_ods, write_xlsx

SAVED = SAMPLES / "libreoffice"
each_format = pytest.mark.parametrize("suffix", ["ods", "xlsx"])


@each_format
def test_merges_formulas_formats_and_hidden_rows(tmp_path, suffix):
    book = SAVED / f"world.{suffix}"
    drafted = draft_setup("nations", StarterOptions(tmp_path, map=book, sheets=[book]))
    nations = read_setup(drafted.setup).setup["nations"]
    assert [
        [nation[key] for key in ("treasury", "population", "happiness", "income")] for nation in nations
    ] == [
        [120, 3_500_000, 90, 2000],
        [3_000_000, 125_000, 100, 1],
        [5, 1_000_000, 100, 1],
    ]
    assert [{part["unit"]: part["count"] for part in nation["troops"]} for nation in nations] == [
        {"elite": 2, "basic": 10},
        {"basic": 4},
        {"militia": 3, "elite": 1, "medium": 5},
    ]
    assert [line.partition(": ")[2] for line in drafted.notices if "métropole" not in line] == [
        "comments are not read: C4.",
        "columns not used: “Prestige”.",
        "hidden rows are read like the others: 3.",
        "sheets not used: “Calculs”.",
    ]


@each_format
def test_a_merged_terrain_covers_all_its_cells(suffix):
    board = read_map(SAVED / f"world.{suffix}")
    assert (len(board.cells), board.seas) == (60, 12)


@each_format
def test_errors_dates_per_cents_and_a_merged_count_are_refused(tmp_path, suffix):
    book = SAVED / f"faults.{suffix}"
    with pytest.raises(Refusal, match="row 4, column “J”: For the map's cell I2: “#N/A”"):
        read_map(book)
    faults = draft_setup("nations", StarterOptions(tmp_path, grid="10x6", sheets=[book])).faults
    causes = {
        ("Nations", 2, "Trésor"): "#DIV/0!",
        ("Nations", 2, "Population"): "a date",
        ("Nations", 2, "Alias"): "#NAME?",
        ("Nations", 2, "Bonheur"): "9000%",
        ("Nations", 2, "Revenu"): "10%",
        ("Nations", 3, "Trésor"): "#VALUE!",
        ("Nations", 3, "Alias"): "error",
        ("Territoire", 2, "Ressources"): "#N/A",
        ("Territoire", 3, "Ressources"): "a date",
        ("Armées", 3, "Nombre"): "merged",
    }
    assert len(faults) == len(causes)
    assert all(causes[fault.sheet, fault.row, fault.column] in fault.message for fault in faults)


def rewritten(path, old, new):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert any(old in part for part in parts.values())
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, part in parts.items():
            archive.writestr(name, part.replace(old, new))
    return path


def test_the_zero_that_a_program_saves_for_a_formula_is_not_its_result(tmp_path):
    book = write_xlsx(tmp_path / "m.xlsx", {"S": [["=1+1"]]})
    (grid,) = read_grids(rewritten(book, b"</f>", b"</f><v>0</v>"), bool)
    assert grid.lines == [(1, ["=1+1"])]


def test_a_bare_map_may_have_a_merged_title_and_a_merged_sea(tmp_path):
    book = Workbook()
    for row in (["Le monde"], ["mer"], ["terre", "terre", "terre"], ["terre", "mer", "terre"]):
        book.active.append(row)
    book.active.merge_cells("A1:C1")
    book.active.merge_cells("A2:C2")
    book.save(tmp_path / "m.xlsx")
    board = read_map(tmp_path / "m.xlsx")
    assert (len(board.cells), board.seas) == (9, 4)


@pytest.mark.parametrize(
    ("rows", "cell", "text", "limit"),
    [
        (2000, 'table:number-columns-repeated="2400"', "x", "repeated cells"),
        (200, 'table:number-columns-repeated="400"', "plain " * 2000, "64 MB of text"),
        (10**12, "", "x", "5000000 cells"),
        (1, 'table:number-columns-spanned="16384" table:number-rows-spanned="1048576"', "x", "5000000 cells"),
    ],
    ids=["repeats", "text", "rows", "merge"],
)
def test_an_ods_that_expands(tmp_path, rows, cell, text, limit):
    xml = (
        f'<table:table-row table:number-rows-repeated="{rows}"><table:table-cell {cell} '
        f'office:value-type="string"><text:p>{text}</text:p></table:table-cell></table:table-row>'
    )
    with pytest.raises(Refusal, match=limit):
        read_map(write_ods(tmp_path / "m.ods", {"Map": xml}))


@pytest.mark.parametrize(
    ("old", "new", "limit"),
    [
        (b"</sheetData>", b'</sheetData><mergeCells><mergeCell ref="A1:XFD1048576"/></mergeCells>', "cells"),
        (b'<row r="2"', b'<row r="999999999"', "1048576 rows"),
        (b"</sheetData>", b"<row/>" * 2_000_000 + b"</sheetData>", "XML elements"),
        (b"</cellXfs>", b"<xf/>" * 100_000 + b"</cellXfs>", "XML elements"),
    ],
    ids=["merge", "far row", "rows", "styles"],
)
def test_an_xlsx_that_expands(tmp_path, old, new, limit):
    book = write_xlsx(tmp_path / "m.xlsx", {"Map": [["sea", "land"], ["sea", "land"]]})
    with pytest.raises(Refusal, match=limit):
        read_map(rewritten(book, old, new))


def test_a_long_shared_text_counts_each_time(tmp_path):
    (book := tmp_path / "m.xlsx").write_bytes((SAVED / "faults.xlsx").read_bytes())
    with pytest.raises(Refusal, match="64 MB of text"):
        read_map(rewritten(book, b">terre<", b">" + b"x" * 2**21 + b"<"))


@pytest.mark.parametrize(
    ("text", "times", "cause"),
    [
        (",", 6_000_000, "5000000 cells"),
        ("\n", 6_000_000, "5000000 cells"),
        ("x", 200_000, "10000 characters"),
    ],
)
def test_a_csv_file_that_is_too_large_is_told_so(tmp_path, text, times, cause):
    (tmp_path / "m.csv").write_text(text * times)
    with pytest.raises(Refusal, match=cause):
        read_grids(tmp_path / "m.csv", bool)
