import click

from commands.console.output import print_json, print_table, say
from commands.console.session import Session, json_option, subcommand
from ledger.i18n import N_, _


@subcommand("author", N_("Say which player writes under a forum name. With no name, list them."))
@click.argument("name", required=False)
@click.option("--plays", "actor", metavar="ACTOR", help=N_("The player."))
@click.option("--ignore", is_flag=True, help=N_("They don't play: their posts won't wait."))
@click.option("--forget", is_flag=True, help=N_("Ask again at their next post."))
@json_option
def command(
    session: Session, name: str | None, actor: str | None, ignore: bool, forget: bool, as_json: bool
) -> None:
    from commands.inbox.authors import IGNORED
    from commands.inbox.inbox import Inbox

    inbox = Inbox(session.service)
    if sum((bool(actor), ignore, forget)) != (name is not None):
        raise click.UsageError(_("Give a name, and one of --plays, --ignore and --forget."))
    authors = inbox.authors.all()
    if name is not None:
        kind, account, name = inbox.author_named(name)
        inbox.match(kind, account, name, IGNORED if ignore else actor)
        actor = inbox.authors.actor_of(kind, account)
        if as_json:
            print_json({"author": name, "kind": kind, "actor": actor or None, "ignored": actor == IGNORED})
        elif actor:
            say(_("{name} plays {player}.", name=name, player=actor))
        else:
            say(_("{name} is forgotten.", name=name) if forget else _("{name} is ignored.", name=name))
    elif as_json:
        print_json(
            [
                {
                    "author": each.name,
                    "kind": each.kind,
                    "actor": each.actor or None,
                    "ignored": not each.actor,
                }
                for each in authors
            ]
        )
    elif authors:
        print_table([{_("author"): each.name, _("player"): each.actor or _("ignored")} for each in authors])
    else:
        say(_("No author is known yet."))
