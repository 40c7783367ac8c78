import click

from commands.console.output import print_json, say
from commands.console.session import Session, json_option, subcommand
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.names import suggesting
from ledger.registry import rule_set
from projections.order_guide import guide, matching, with_parts_once
from projections.view import view_of


@subcommand("orders", N_("List the orders of this rule set, with examples."))
@click.argument("verb", nargs=-1)
@click.option("--rules", metavar="NAME", help=N_("Those of another rule set; no campaign is needed."))
@json_option
def command(session: Session, verb: tuple[str, ...], rules: str | None, as_json: bool) -> None:
    game_rules = rule_set(rules) if rules else session.ledger.rules
    pages = guide(game_rules)
    if not rules and (view := view_of(game_rules.NAME)).has("guide"):
        pages = view.part("guide").in_campaign(pages, session.ledger.public_game().state)
    if wanted := " ".join(verb):
        spellings = [word for page in pages for word in page.spellings]
        if not (pages := matching(pages, wanted)):
            raise Refusal(suggesting(_("There is no order “{verb}”.", verb=wanted), wanted, spellings))
    if as_json:
        print_json([page.as_json() for page in pages])
        return
    for page in with_parts_once(pages):
        for usage in page.usages:
            say(usage, bold=True)
        say(
            "    "
            + (_("{message} (rule {rule})", message=page.help, rule=page.rule) if page.rule else page.help)
        )
        for part in page.parts:
            say(f"      {part}")
        say(f"    > {page.example}")
