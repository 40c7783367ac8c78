from pathlib import Path

import click

from commands.console.output import print_json, say
from commands.console.session import Session, json_option, subcommand
from ledger.i18n import N_, _, ngettext


@subcommand("publish", N_("Write the site as static files, with the export and the public tables."))
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--url",
    default="",
    metavar="URL",
    help=N_("Where the folder will be online, for the feed and for links' previews."),
)
@json_option
def command(session: Session, folder: Path, url: str, as_json: bool) -> None:
    from projections.database.public import public_path
    from projections.site.publishing import publish

    session.service.refresh()
    pages, written = publish(public_path(session.ledger), folder, url, session.ledger.words_at)
    if as_json:
        print_json({"folder": str(folder), "pages": pages, "written": written})
        return
    say(
        ngettext(
            "The site has {count} page. Open {index}, or put the folder on any web host.",
            "The site has {count} pages. Open {index}, or put the folder on any web host.",
            pages,
            index=folder / "index.html",
        )
    )
    say(_("Files that are new or changed: {count}.", count=written))
    if not url:
        say(_("For a shared link to show the map, say where the site will be: --url https://…"))
