from pathlib import Path

import click

from commands.output import say
from commands.receipts import print_receipt
from commands.session import Session, json_option, subcommand
from commands.shipped import example_folder
from commands.storing import store_option
from ledger.campaign import Ledger
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.registry import rule_set
from ledger.setup import read_setup
from ledger.store import STORE_FILE
from ledger.submission import Outcome

SETUP_FILE = "campaign.toml"


@subcommand(
    "new", N_("Open a campaign in a folder, from a setup file or an example; or write a setup to edit.")
)
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(path_type=Path))
@click.option("--setup", type=click.Path(path_type=Path), metavar="FILE", help=N_("The setup file."))
@click.option("--example", metavar="NAME", help=N_("Start from a shipped campaign's setup."))
@click.option(
    "--rules", metavar="NAME", help=N_("Write a commented setup for nations, operations or civil-war.")
)
@store_option
@json_option
def command(
    session: Session,
    folder: Path | None,
    setup: Path | None,
    example: str | None,
    rules: str | None,
    store: str | None,
    as_json: bool,
) -> None:
    folder = folder or session.folder
    if sum(choice is not None for choice in (setup, example, rules)) > 1:
        raise click.UsageError(_("Give only one of --setup, --example and --rules."))
    if rules and store is not None:
        raise click.UsageError(_("--rules only writes a setup: give --store when you open the campaign."))
    if rules:
        _write_starter(folder, rule_set(rules).starter())
        return
    if example:
        setup = example_folder(example) / SETUP_FILE
    if setup is None and not (folder / SETUP_FILE).exists():
        raise click.UsageError(_("Give one of --setup, --example and --rules."))
    ledger = session.adopt(Ledger.create(folder, read_setup(setup or folder / SETUP_FILE), store))
    print_receipt(session, Outcome([ledger.store.newest()]), as_json=as_json)


def _write_starter(folder: Path, text: str) -> None:
    path = folder / SETUP_FILE
    if path.exists() or (folder / STORE_FILE).exists():
        raise Refusal(_("{folder} already holds a campaign. Choose another folder.", folder=folder))
    folder.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    say(_("{file} is written. Edit it, then open the campaign with:", file=path))
    say(f"    campaign new {folder} --setup {path}")
