"""A cell's text, and what a workbook knows of it besides."""

import re

from ledger.i18n import _

# Each language has its own words, as in #VALEUR!, #¿NOMBRE?, #N/D and Err:502. A narrow column shows ###.
_ERROR = re.compile(
    r"#[¡¿]?[^\W\d][^\sa-z]{1,30} ?[!?]|#[^\W\d][/.][^\W\d]\.?|#(NV|YOK|GETTING_DATA)|#{3,}"
    r"|(Err|Erreur|Error|Fehler|Errore|Erro|Fout)\.?\s?:\s?[57][0-9]{2}"
)


class ErrorCell(str):
    """The result of a formula that failed."""


class DateCell(str):
    """A date or a time, which no table asks for."""


class Covered(str):
    """A merged cell's value, in a place other than its first."""


class CoveredAcross(Covered):
    """The same, to the right of its first column."""


def own(cells: list[str]) -> list[str]:
    """The values that are written in a row, a merged one only where it starts."""
    return [cell for cell in cells if cell and not isinstance(cell, Covered)]


def flaw(cell: str) -> str | None:
    """Why a cell can't be taken at its word, whatever its column."""
    if isinstance(cell, Covered):
        return None
    if isinstance(cell, ErrorCell) or _ERROR.fullmatch(cell):
        return _(
            "“{value}” is a spreadsheet's error. Correct the formula, or type the value.", value=cell[:40]
        )
    if isinstance(cell, DateCell):
        return _(
            "The spreadsheet has made a date or a time of this: “{value}”. "
            "Set the cell's format to number or text, and type it again.",
            value=cell[:40],
        )
    if re.match(r"=[^\s=>]", cell):
        return _("This formula has no result yet. Open the file in a spreadsheet, and save it.")
    return None


def number_text(value: float, unit: str = "") -> str:
    """A workbook's number, with the per cent sign or the scale that its cell shows."""
    value = value * 100 if unit == "%" else value
    if abs(value - round(value)) < 1e-9:
        return f"{round(value)}{unit}"
    digits = f"{value:.9f}".rstrip("0")
    return digits + "0" * (digits[-4:-3] == ".") + unit  # 1.125 must not look like a thousand


def column_letters(index: int) -> str:
    """A for 0, AA for 26."""
    return (column_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)
