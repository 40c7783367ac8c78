from collections.abc import Sequence

import click

from commands.console.model_options import model_options
from commands.console.output import one_line, print_json, print_table, say, warn
from commands.console.session import Session, json_option, subcommand
from commands.reader.choice import choice_of
from ledger.i18n import N_, _

_POST_WIDTH = 60


@subcommand(
    "score", N_("Score a language model, or the grammar, on sample posts. By default, the campaign's reader.")
)
@click.argument("model", required=False)
@click.option("--grammar", is_flag=True, help=N_("Score the grammar."))
@click.option(
    "--samples", "worlds", metavar="NAME", multiple=True, help=N_("marches (the default), ford or chapel.")
)
@model_options
@json_option
def command(
    session: Session,
    model: str | None,
    grammar: bool,
    worlds: Sequence[str],
    url: str,
    key: str,
    seconds: int | None,
    as_json: bool,
) -> None:
    from commands.reader.models import amended
    from commands.reader.trying import VERDICTS, sample_cases, scores, tally, tally_in_words

    if grammar and model:
        raise click.UsageError(_("Give a model or --grammar, not both."))
    choice = choice_of(session.ledger) if session.has_campaign and not grammar else None
    if choice or model or url:
        choice = amended(choice, model, url, key, seconds)
    cases, scored = sample_cases(worlds), []
    warn(choice.in_words() if choice else _("The grammar reads the posts, and they are sent nowhere."))
    for each in scores(cases, choice):
        scored.append(each)
        words = each.trouble or one_line(each.case.post)[:_POST_WIDTH]
        (warn if as_json else say)(f"{len(scored)}/{len(cases)} [{_(VERDICTS[each.verdict])}] {words}")
    if as_json:
        posts = [each.as_json() for each in scored]
        print_json({"model": choice and choice.model, "scores": tally(scored), "posts": posts})
    else:
        say()
        print_table(tally_in_words(scored))
