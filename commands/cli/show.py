from collections.abc import Iterable
from pathlib import Path

import click

from commands.console.output import json_list, print_json_list, print_table
from commands.console.saving import output_option, save
from commands.console.session import Session, json_option, subcommand
from ledger.core.model import Json
from ledger.i18n import N_, _
from projections.database.lookup import find_table, rows_of
from projections.database.record import tables_of
from projections.readable import readable


@subcommand("show", N_("Print a public table, now or as it was. With no name, list the tables."))
@click.argument("name", metavar="[TABLE]", required=False)
@click.option("--at", type=int, metavar="N", help=N_("As it was just after entry N."))
@click.option("--turn", type=int, metavar="T", help=N_("As it was when turn T ended."))
@click.option("--csv", "as_csv", is_flag=True, help=N_("Print CSV."))
@click.option(
    "--excel", is_flag=True, help=N_("CSV as Excel opens it in French: with semicolons, and its accents.")
)
@output_option
@json_option
def command(
    session: Session,
    name: str | None,
    at: int | None,
    turn: int | None,
    as_csv: bool,
    as_json: bool,
    excel: bool,
    output: Path | None,
) -> None:
    as_csv = as_csv or excel or (output is not None and not as_json)
    if (at is not None and turn is not None) or (as_csv and as_json):
        raise click.UsageError(_("Give only one of --at and --turn, and only one of --csv and --json."))
    rules_name = session.ledger.opened.rules
    rows: Iterable[Json]
    if name is None:
        columns = shown = ["table", "about"]
        rows = [{"table": table.name, "about": _(table.about)} for table in tables_of(rules_name)]
    else:
        table = find_table(rules_name, name)
        columns, shown = list(table.columns), list(table.shown)
        rows = rows_of(session.public_tables(at, turn, only=table.name), table)
    if as_json and output:
        save(output, (part.encode() for part in json_list(rows)))
    elif as_json:
        print_json_list(rows)
    elif as_csv:
        from commands.console.spreadsheets import csv_lines

        save(output, csv_lines(columns, rows, excel=excel))
    else:
        print_table(
            [
                readable(
                    rules_name,
                    table.name if name else "",
                    {column: row[column] for column in shown or columns},
                )
                for row in rows
            ]
        )
