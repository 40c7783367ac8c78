from commands.console.output import print_json, say
from commands.console.session import Session, json_option, subcommand
from ledger.i18n import N_, ngettext


@subcommand("rebuild", N_("Build the public tables again from the ledger."))
@json_option
def command(session: Session, as_json: bool) -> None:
    game = session.service.refresh(rebuild=True)
    assert game is not None
    if as_json:
        print_json({"entries": game.n, "head": game.head})
    else:
        say(
            ngettext(
                "The public tables are rebuilt from {count} entry.",
                "The public tables are rebuilt from {count} entries.",
                game.n,
            )
        )
