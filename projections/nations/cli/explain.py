from collections.abc import Sequence

import click

from commands.console.completing import CompletedText, players
from commands.console.output import print_json, print_table, say
from commands.console.session import Session, json_option, subcommand
from ledger.agreements.standing import ROLES
from ledger.core.model import Json
from ledger.errors import Refusal
from ledger.i18n import N_, _, ngettext
from projections.database.lookup import turn_end
from projections.nations import explain
from projections.nations.explain import Change, StandingChange

_HEADINGS = {
    "standing": N_("Standing of {nation}: {total}"),
    "happiness": N_("Happiness of {nation}: {total}"),
    "upkeep": N_("Upkeep of {nation}: {total} UM a turn"),
    "treasury": N_("Treasury of {nation}: {total} UM"),
}


@subcommand("explain", N_("The entries that add up to a nation's standing, happiness, upkeep or treasury."))
@click.argument("nation", type=CompletedText(players))
@click.argument(
    "name", metavar="standing|happiness|upkeep|treasury", type=CompletedText(lambda ctx: _HEADINGS)
)
@click.option("--turn", type=int, metavar="T", help=N_("As it was when turn T ended."))
@json_option
def command(session: Session, nation: str, name: str, turn: int | None, as_json: bool) -> None:
    if session.ledger.opened.rules != "nations":
        raise Refusal(_("Only the nation game has these figures."))
    figure, db = explain.find_figure(name), session.public_tables()
    subject = explain.find_subject(db.conn, nation, None if turn is None else turn_end(db, turn), turn)
    rows = explain.standing_changes(subject) if figure == "standing" else explain.changes(subject, figure)
    held = explain.roles(subject) if figure == "standing" else []
    roles = {role: explain.standing_changes(subject, role) for role in held}
    items = []
    if figure == "upkeep":
        sql = "SELECT kind, name, count, each, amount FROM upkeep_items WHERE nation = ?"
        items = list(session.public_tables(turn=turn, only="upkeep_items").query(sql, [subject.nation]))
        if sum(item["amount"] for item in items) != rows[-1].total:  # the turn's end brought new prices
            items = list(
                session.public_tables(at=subject.upto - 1, only="upkeep_items").query(sql, [subject.nation])
            )
    if as_json:
        mercenary = {"roles": {role: _as_json(found) for role, found in roles.items()}}
        about = {"nation": subject.nation, "figure": figure, "turn": turn} | (
            {"items": items} if items else {}
        )
        print_json(about | _as_json(rows) | (mercenary if figure == "standing" else {}))
        return
    heading = _(_HEADINGS[figure], nation=subject.nation, total=rows[-1].total)
    say(heading if turn is None else _("{heading} (turn {turn})", heading=heading, turn=turn), bold=True)
    for item in items:
        say(f"{explain.charge_name(item)} × {item['each']} = {item['amount']}")
    _print_rows(rows)
    for role, found in roles.items():
        say()
        say(_("Standing {role}: {total}", role=_(ROLES[role]), total=found[-1].total), bold=True)
        _print_rows(found)


def _as_json(rows: Sequence[Change | StandingChange]) -> Json:
    last = rows[-1]
    terms = {}
    if isinstance(last, StandingChange):
        terms = {"kept": last.kept, "blame": last.blame, "partners": last.partners}
    return {"total": last.total, **terms, "entries": [row._asdict() for row in rows]}


def _print_rows(rows: Sequence[Change | StandingChange]) -> None:
    if isinstance(last := rows[-1], StandingChange):
        say(explain.formula(last))
        say(
            ngettext(
                "K = {kept} for agreements kept, B = {blame} for breaches. It rests on {count} partner.",
                "K = {kept} for agreements kept, B = {blame} for breaches. It rests on {count} partners.",
                last.partners,
                kept=last.kept,
                blame=last.blame,
            )
        )
    say()
    print_table([_shown(row) for row in rows])


def _shown(row: Change | StandingChange) -> dict[str, object]:
    shown: dict[str, object] = {_("entry"): row.entry, _("turn"): row.turn}
    if isinstance(row, StandingChange):
        shown |= {_("agreement"): row.agreement, "K": row.kept, "B": row.blame}
    return shown | {_("change"): _Signed(row.change), _("total"): row.total, _("reason"): row.reason}


class _Signed(int):
    """Still a number to the table, which aligns it as one."""

    def __str__(self) -> str:
        return f"{int(self):+}" if self else "0"
