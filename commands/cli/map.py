import sys
from pathlib import Path

import click

from commands.console.output import print_json, say, warn
from commands.console.session import Session, json_option, subcommand
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.inputs.maps.files import read_map
from ledger.inputs.sheets.notices import noticing

_STANDARD_OUTPUT = "-"


@subcommand("map", N_("Check a map file, or draw the campaign's map for a forum post."))
@click.argument("file", required=False, type=click.Path(path_type=Path))
@click.option(
    "--svg",
    is_flag=False,
    flag_value=_STANDARD_OUTPUT,
    metavar="[PICTURE]",
    help=N_("Draw the campaign's map as SVG, in this file or on standard output."),
)
@click.option(
    "--png", is_flag=False, flag_value=_STANDARD_OUTPUT, metavar="[PICTURE]", help=N_("The same, as PNG.")
)
@click.option("--at", type=int, metavar="N", help=N_("As it was just after entry N."))
@click.option("--turn", type=int, metavar="T", help=N_("As it was when turn T ended."))
@json_option
def command(
    session: Session,
    file: Path | None,
    svg: str | None,
    png: str | None,
    at: int | None,
    turn: int | None,
    as_json: bool,
) -> None:
    targets = {kind: target for kind, target in (("svg", svg), ("png", png)) if target is not None}
    if file and not targets and at is None and turn is None:
        _check(file, as_json)
    elif file or not targets or as_json:
        raise click.UsageError(_("Give a map file to check, or else --svg or --png to draw the campaign."))
    elif at is not None and turn is not None:
        raise click.UsageError(_("Give only one of --at and --turn."))
    else:
        _draw(session, targets, at, turn)


def _draw(session: Session, targets: dict[str, str], at: int | None, turn: int | None) -> None:
    from projections.database.lookup import check_entry, turn_end
    from projections.database.reader import Reader
    from projections.drawing.poster import poster_png, poster_svg

    db = session.public_tables()
    for kind, target in targets.items():
        _check_target(kind, target, alone=len(targets) == 1)
    reader = Reader(db.conn)
    newest = reader.campaign["entries"]
    entry = turn_end(db, turn) if turn is not None else newest if at is None else at
    check_entry(entry, newest)
    for kind, target in targets.items():
        data = (
            f"{poster_svg(reader, entry, turn)}\n".encode()
            if kind == "svg"
            else poster_png(reader, entry, turn)
        )
        if target == _STANDARD_OUTPUT:
            sys.stdout.buffer.write(data)
        else:
            Path(target).write_bytes(data)
            say(_("The map is in {file}.", file=target))


def _check_target(kind: str, target: str, *, alone: bool) -> None:
    if target == _STANDARD_OUTPUT:
        if not alone or (kind == "png" and sys.stdout.isatty()):
            raise click.UsageError(_("Name the picture's file, as in: --{kind} map.{kind}", kind=kind))
    elif Path(target).suffix.lower() != f".{kind}" and Path(target).is_file():
        raise Refusal(
            _("{file} exists, and is not a .{kind} file: it is left as it is.", file=target, kind=kind)
        )


def _check(file: Path, as_json: bool) -> None:
    with noticing() as notices:
        board = read_map(file)
    neighbours = {name: cell.neighbours for name, cell in board.cells.items()}
    counts = {"land": len(board.cells) - board.seas, "sea": board.seas}
    if as_json:
        facts = {"cells": len(board.cells), **counts, "borders": board.borders, "neighbours": neighbours}
        print_json(facts | {"warnings": notices.lines()})
        return
    for line in notices.lines():
        warn(_("Warning: {text}", text=line))
    say(_("Cells: {cells}. Borders: {borders}.", cells=len(board.cells), borders=board.borders))
    say(_("Land: {land}. Sea: {sea}.", **counts))
    if alone := [name for name, near in neighbours.items() if not near]:
        say(_("With no neighbour: {cells}.", cells=", ".join(alone[:20]) + " …" * (len(alone) > 20)))
