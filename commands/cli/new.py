import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import click

from commands.console.output import print_json, say, warn
from commands.console.receipts import show_receipt
from commands.console.session import Session, json_option, subcommand
from commands.console.shipped import example_folder
from commands.console.storing import store_option
from commands.console.wording import setup_language
from ledger import limits
from ledger.campaign import Ledger
from ledger.i18n import N_, _
from ledger.inputs.drafting import SETUP_FILE, Starter, draft_setup
from ledger.inputs.maps.spreadsheet import is_size
from ledger.inputs.setup import read_setup
from ledger.inputs.sheets.notices import noticing
from ledger.inputs.starters import StarterOptions
from ledger.inputs.text import composed
from ledger.intake.message import Outcome
from ledger.language.cautions import Caution
from projections.view import views


def _players_options(function: Callable[..., None]) -> Callable[..., None]:
    """Add an option for each game's word for its players."""
    helps = {option.name: option.help for view in views().values() if (option := view.players_option)}
    for name, help in helps.items():
        function = click.option(f"--{name}", metavar="A,B,C", help=help)(function)
    return function


@subcommand(
    "new", N_("Open a campaign in a folder, from a setup file or an example; or write a setup to edit.")
)
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(path_type=Path))
@click.option("--setup", type=click.Path(path_type=Path), metavar="FILE", help=N_("The setup file."))
@click.option("--example", metavar="NAME", help=N_("Start from a shipped campaign's setup."))
@click.option(
    "--rules",
    metavar="|".join(views()),
    help=N_("Write a commented setup for this game."),
)
@store_option
@click.option(
    "--map",
    "map_file",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help=N_(
        "With --rules: the map, as a spreadsheet's grid, HexJSON, Tiled or GeoJSON; or a size, as in 14x10."
    ),
)
@_players_options
@click.option(
    "--sheet",
    "sheets",
    multiple=True,
    type=click.Path(path_type=Path),
    metavar="FILE",
    help=N_("With --rules: a workbook or a CSV file of a campaign under way. May be repeated."),
)
@click.option(
    "--turn",
    type=click.IntRange(1, limits.NUMBER),
    metavar="N",
    help=N_("With --rules: the turn to play next."),
)
@click.option("--name", metavar="NAME", help=N_("With --rules: the campaign's name."))
@json_option
def command(
    session: Session,
    folder: Path | None,
    setup: Path | None,
    example: str | None,
    rules: str | None,
    store: str | None,
    map_file: Path | None,
    sheets: tuple[Path, ...],
    turn: int | None,
    name: str | None,
    as_json: bool,
    **lists: str | None,
) -> None:
    folder = folder or session.folder
    if sum(choice is not None for choice in (setup, example, rules)) > 1:
        raise click.UsageError(_("Give only one of --setup, --example and --rules."))
    if rules and store is not None:
        raise click.UsageError(_("--rules only writes a setup: give --store when you open the campaign."))
    names = composed(",".join(filter(None, lists.values())))
    players = [" ".join(part.split()) for part in re.split("[,;]", names) if part.strip()]
    options = StarterOptions(folder, name and composed(name), map_file, tuple(players), sheets, turn)
    if map_file and is_size(str(map_file)) and not map_file.exists():
        options = replace(options, map=None, grid="".join(str(map_file).split()))
    if rules:
        _show(draft_setup(rules, options), as_json=as_json)
        return
    if options != StarterOptions(folder):
        raise click.UsageError(_("A map, players, sheets, a turn and a name go with --rules."))
    if example:
        setup = example_folder(example) / SETUP_FILE
    if setup is None and not (folder / SETUP_FILE).exists():
        raise click.UsageError(_("Give one of --setup, --example and --rules."))
    setup = setup or folder / SETUP_FILE
    session.speak(setup_language(setup))
    with noticing() as notices:
        opened = read_setup(setup)
    ledger = session.adopt(Ledger.create(folder, opened, store))
    outcome = Outcome([ledger.store.newest()], warnings=[Caution(None, line) for line in notices.lines()])
    show_receipt(session.service.settle(outcome), as_json=as_json)


def _show(draft: Starter, *, as_json: bool) -> None:
    path, folder = draft.setup, draft.setup.parent
    faults = [line for fault in draft.faults for line in str(fault).splitlines()]
    if as_json:
        print_json({"setup": str(path), "faults": faults, "warnings": draft.notices})
        return
    for line in draft.notices:
        warn(_("Warning: {text}", text=line))
    if faults:
        warn("\n".join([_("Before the campaign can open, put this right:"), *faults]))
    say(_("{file} is written. Edit it, then open the campaign with:", file=path))
    say(
        "    campaign new"
        + ("" if folder == Path() else f" {_argument(folder)}")
        + f" --setup {_argument(path)}"
    )


def _argument(path: Path) -> str:
    return str(path) if re.fullmatch(r"[\w./\\:-]+", str(path)) else f'"{path}"'
