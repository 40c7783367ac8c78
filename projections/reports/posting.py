"""A report as it is posted: in a markup, whole or in parts."""

from typing import NamedTuple

from sqlite_utils import Database

from ledger import limits
from ledger.core.model import Json
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.public import PublicLedger
from projections.reports.markup import FOR_CHAT, FORMATS
from projections.reports.reporter import reporter_of
from projections.reports.splitting import split


class Post(NamedTuple):
    turn: int
    battle: int | None
    format: str
    text: str
    head: str
    parts: list[str]  # the text alone, unless it was to be split
    warnings: list[Json]


def post(
    ledger: PublicLedger,
    db: Database,
    *,
    turn: int | None = None,
    battle: int | None = None,
    since: int | None = None,
    markup: str = "bbcode",
    full: bool | None = None,
    limit: int | None = None,
) -> Post:
    """From the turn `since`, if any. By default, turns get the gazette and a battle its full account."""
    if max(abs(turn or 0), abs(battle or 0), abs(since or 0)) > limits.NUMBER:
        raise Refusal(_("A number here is over the limit of 10^12."))
    reporter = reporter_of(ledger, db)
    period = reporter.period(turn, battle, since)
    is_full = battle is not None if full is None else full
    report = reporter.report(period) if is_full else reporter.gazette(period)
    writer = FORMATS[markup] if limit is None else FOR_CHAT[markup]
    text = writer.write(report)
    parts = [text] if limit is None else split(report, writer, limit)
    return Post(
        period.turn,
        battle,
        markup,
        text,
        period.campaign["head"],
        parts,
        [each.fields() for each in period.warnings],
    )
