import click

from commands.console.model_options import model_options
from commands.console.output import print_json, say, warn
from commands.console.session import Session, json_option, subcommand
from commands.reader.choice import choice_of, keep_choice
from ledger.i18n import N_, _


@subcommand("reader", N_("Have posts read by a language model, or say who reads them."))
@click.argument("model", required=False)
@click.option("--off", is_flag=True, help=N_("Go back to the grammar, and forget the key."))
@model_options
@json_option
def command(
    session: Session, model: str | None, off: bool, url: str, key: str, seconds: int | None, as_json: bool
) -> None:
    from commands.reader.models import amended, lack_of

    ledger, choice = session.ledger, choice_of(session.ledger)
    is_changed = model is not None or bool(url or key) or seconds is not None
    if off and is_changed:
        raise click.UsageError(_("Give a model or --off, not both."))
    if off or is_changed:
        keep_choice(ledger, choice := None if off else amended(choice, model, url, key, seconds))
    if as_json:
        print_json(choice.as_json() if choice else {"model": None})
    elif choice:
        say(choice.in_words())
        say(_("With each post goes what its author knows of the game, their own secrets included."))
    else:
        say(_("The grammar reads the posts, and they are sent nowhere."))
    if choice and (lack := lack_of(choice)):
        warn(_("Warning: {text}", text=lack))
