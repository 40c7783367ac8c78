"""The sections that every game's report has."""

from ledger.audit import warnings
from ledger.core.dice import DiceRevealed
from ledger.core.entry import digest
from ledger.core.model import Json
from ledger.i18n import N_, _, column_heading
from ledger.i18n.naming import naming, shown
from ledger.language.writer import actor_name
from projections.reports.document import Block, HashLine, Item, Section, Table, listed
from projections.reports.period import Period

_WARNINGS_IN_SHORT = {
    "referee_luck": N_("a luck phrase of the referee's"),
    "no_luck": N_("dice with no player's phrase"),
    "void_after_dice": N_("a void after dice"),
    "void_of_luck": N_("a voided luck phrase"),
    "corrected": N_("a correction"),
    "corrected_after_dice": N_("a correction after dice"),
    "correction_abandoned": N_("a correction that was given up"),
    "reopened": N_("a reopened turn"),
    "table_dice": N_("dice rolled at the table"),
    "other_revision": N_("older rules"),
    "attested": N_("attested agreements"),
    "adjustment": N_("a change by hand"),
    "clock": N_("the clock went back"),
}


def signed(change: int) -> str:
    return f"{change:+}".replace("-", "−")


def standings(before: list[Json], after: list[Json]) -> Section:
    """Each figure, with its change in brackets."""
    if not after:
        return Section("", [])
    key, *columns = after[0]
    earlier = {row[key]: row for row in before}
    rows = [
        [shown(str(row[key])), *(figure(earlier.get(row[key], {}).get(name), row[name]) for name in columns)]
        for row in after
    ]
    headings = [column_heading(name).replace("_", " ") for name in after[0]]
    return Section(_("Where everyone stands"), [Table(headings, rows)])


def awaited(period: Period, *, short: bool = False) -> Section:
    state, campaign = period.game.state, period.campaign
    items = []
    for actor, what, turn in period.game.rules.awaited(state):
        line = _("{actor}: {what}", actor=actor_name(actor), what=what)
        if turn is None or (short and turn == state.turn):
            items.append(Item(line))
        elif not short:
            items.append(Item(_("{line}, by the end of turn {turn}", line=line, turn=turn)))
    for actor, what, instalments in period.game.rules.overdue(state):
        told = what if short else f"{what} ({instalments})"
        items.append(Item(_("{actor}, overdue: {what}", actor=actor_name(actor), what=told)))
    blocks: list[Block] = [items] if items else [] if short else [_("Nobody owes an answer or a payment.")]
    if (campaign["deadline"] or campaign["paused"]) and campaign["turn"] == state.turn:
        with naming(state):  # the deadline is often set after the turn has ended, so it is today's
            today = period.ledger.public_game()
        blocks += period.ledger.timetable(today).in_words()
    if state.ended:
        blocks = [] if short else [_("The campaign is over.")]
    return Section(_("What is awaited"), blocks)


def referees_word(period: Period, *, short: bool = False) -> Section:
    """What is legal, but can't be checked."""
    lines = warnings.grouped(period.warnings, _WARNINGS_IN_SHORT if short else warnings.KINDS)
    return listed(warnings.heading(), list(map(Item, lines)))


def dice_and_hashes(period: Period, *, short: bool = False) -> Section:
    """What lets anyone check the dice, and pins the history once it is on the forum."""
    turn, campaign = period.turn, period.campaign
    dice = {
        row["turn"]: row
        for row in period.db.query("SELECT * FROM turns WHERE turn IN (?, ?)", [turn, turn + 1])
    }
    dice.setdefault(campaign["turn"], {"commitment": campaign["commitment"]})
    blocks: list[Block] = [
        HashLine(_("Commitment to the dice of turn {turn}:", turn=turn), dice[turn]["commitment"])
    ]
    if seed := dice[turn].get("seed"):
        blocks.append(HashLine(_("Seed of turn {turn}, now revealed:", turn=turn), seed))
    else:
        blocks.append(_("The seed will be revealed when the turn ends."))
    if following := dice.get(turn + 1):
        blocks.append(
            HashLine(_("Commitment to the dice of turn {turn}:", turn=turn + 1), following["commitment"])
        )
    if earlier := _before_reopenings(period):
        blocks = earlier + blocks
    elif short:  # an ended turn's commitment was in the report before
        blocks = blocks[1:] if seed else blocks[:1]
    if not short and period.last != campaign["entries"]:
        head = period.ledger.head(period.last)[1]
        blocks.append(HashLine(_("Hash of entry {n}, the last of this report:", n=period.last), head))
    blocks.append(HashLine(_("Hash of the ledger, at entry {n}:", n=campaign["entries"]), campaign["head"]))
    return Section("" if short else _("Dice and ledger"), blocks)


def _before_reopenings(period: Period) -> list[Block]:
    """The seed that each undone end of the turn revealed, on which the dice before it were rolled."""
    sql = """SELECT n, json_extract(data, '$.seed') FROM entries JOIN events ON entry = n
    WHERE entries.turn = ? AND entries.voided AND type = ? ORDER BY n"""
    blocks: list[Block] = []
    for n, seed in period.db.execute(sql, [period.turn, DiceRevealed.TYPE]):
        blocks += [
            HashLine(
                _("Commitment to the dice of turn {turn}, up to entry {n}:", turn=period.turn, n=n),
                digest(bytes.fromhex(seed)),
            ),
            HashLine(_("Their seed, revealed before the turn was reopened:"), seed),
        ]
    return blocks


def figure(before: object, after: object) -> str:
    if isinstance(after, int) and isinstance(before, int) and after != before:
        return f"{after} ({signed(after - before)})"
    return "" if after is None else str(after)
