from pathlib import Path

import click

from commands.output import print_json, say
from commands.session import Session, json_option, subcommand
from ledger.i18n import N_, _
from ledger.maps.files import read_map


@subcommand("map", N_("Check a map file, and count its cells and borders."))
@click.argument("file", type=click.Path(path_type=Path))
@json_option
def command(session: Session, file: Path, as_json: bool) -> None:
    board = read_map(file)
    neighbours = {name: cell.neighbours for name, cell in board.cells.items()}
    if as_json:
        print_json({"cells": len(board.cells), "borders": board.borders, "neighbours": neighbours})
        return
    say(_("Cells: {cells}. Borders: {borders}.", cells=len(board.cells), borders=board.borders))
    if alone := [name for name, near in neighbours.items() if not near]:
        say(_("With no neighbour: {cells}.", cells=", ".join(alone[:20]) + " …" * (len(alone) > 20)))
