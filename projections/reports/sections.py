"""The sections that every game's report has."""

from collections import defaultdict

from ledger.audit import warnings
from ledger.core.dice import DiceRevealed
from ledger.core.entry import digest
from ledger.core.model import Json
from ledger.core.state import Automatic
from ledger.i18n import N_, _, column_heading
from ledger.i18n.naming import naming, shown
from ledger.language.writer import actor_name
from projections.reports.document import Block, HashLine, Item, Section, Table, listed
from projections.reports.period import Period
from projections.reports.places import Places

_WARNINGS_IN_SHORT = {
    "referee_luck": N_("a luck phrase of the referee's"),
    "no_luck": N_("dice with no player's phrase"),
    "void_after_dice": N_("a void after dice"),
    "void_of_luck": N_("a voided luck phrase"),
    "corrected_after_dice": N_("a correction after dice"),
    "table_dice": N_("dice rolled at the table"),
    "other_revision": N_("older rules"),
    "attested": N_("what was played elsewhere"),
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


def awaited(period: Period, places: Places | None = None) -> Section:
    """With `places`, it is the gazette's: only what somebody has to do by the end of the coming turn."""
    state, campaign, short = period.game.state, period.campaign, places is not None
    owed: defaultdict[tuple[str, str], list[str]] = defaultdict(list)  # by sentence and player
    for each in period.game.rules.awaited(state):
        actor, what, turn = each
        if places and (isinstance(each, Automatic) or turn not in (None, state.turn)):
            continue
        if places and turn is None:
            what = places.in_awaited(what)
        elif not places and turn is not None:
            what = _("{line}, by the end of turn {turn}", line=what, turn=turn)
        owed[N_("{actor}: {what}"), actor].append(what)
    for actor, what, instalments in period.game.rules.overdue(state):
        owed[N_("{actor}, overdue: {what}"), actor].append(what if short else f"{what} ({instalments})")
    items = [
        Item(_(sentence, actor=actor_name(actor), what=what))
        for (sentence, actor), things in owed.items()
        for what in ([_("; ").join(things)] if short else things)
    ]
    blocks: list[Block] = [items] if items else [] if short else [_("Nobody owes an answer or a payment.")]
    if (campaign["deadline"] or campaign["paused"]) and campaign["turn"] == state.turn:
        with naming(state):  # the deadline is often set after the turn has ended, so it is today's
            today = period.ledger.public_game()
        blocks += period.ledger.timetable(today).in_words()
    if state.ended:
        blocks = [] if short else [_("The campaign is over.")]
    return Section(_("What is awaited"), blocks)


def referees_word(period: Period) -> Section:
    """What is legal, but can't be checked."""
    return listed(warnings.heading(), list(map(Item, warnings.grouped(period.warnings))))


def referees_word_in_short(period: Period) -> list[str]:
    """Without the corrections and adjustments, which are news of their own."""
    kinds = {each.kind for each in period.warnings}
    told = [_(words) for kind, words in _WARNINGS_IN_SHORT.items() if kind in kinds]
    return [_("On the referee's word: {what}.", what=_("; ").join(told))] if told else []


def dice_and_hashes(period: Period) -> Section:
    """What lets anyone check the dice, and pins the history once it is on the forum."""
    campaign = period.campaign
    dice = {row["turn"]: row for row in period.db.query("SELECT * FROM turns")}
    dice.setdefault(campaign["turn"], {"commitment": campaign["commitment"]})
    blocks: list[Block] = []
    for turn in period.turns:
        blocks += [*_before_reopenings(period, turn), _commitment(turn, dice[turn])]
        if seed := dice[turn].get("seed"):
            blocks.append(HashLine(_("Seed of turn {turn}, now revealed:", turn=turn), seed))
        else:
            blocks.append(_("The seed will be revealed when the turn ends."))
    if following := dice.get(period.turn + 1):
        blocks.append(_commitment(period.turn + 1, following))
    if period.last != campaign["entries"]:
        head = period.ledger.head(period.last)[1]
        blocks.append(HashLine(_("Hash of entry {n}, the last of this report:", n=period.last), head))
    return Section(_("Dice and ledger"), [*blocks, newest_hash(period)])


def newest_hash(period: Period) -> HashLine:
    """It pins every entry before it, and so the seeds and commitments too."""
    campaign = period.campaign
    return HashLine(_("Hash of the ledger, at entry {n}:", n=campaign["entries"]), campaign["head"])


def _commitment(turn: int, dice: Json) -> HashLine:
    return HashLine(_("Commitment to the dice of turn {turn}:", turn=turn), dice["commitment"])


def _before_reopenings(period: Period, turn: int) -> list[Block]:
    """The seed that each undone end of the turn revealed, on which the dice before it were rolled."""
    sql = """SELECT n, json_extract(data, '$.seed') FROM entries JOIN events ON entry = n
    WHERE entries.turn = ? AND entries.voided AND type = ? ORDER BY n"""
    blocks: list[Block] = []
    for n, seed in period.db.execute(sql, [turn, DiceRevealed.TYPE]):
        blocks += [
            HashLine(
                _("Commitment to the dice of turn {turn}, up to entry {n}:", turn=turn, n=n),
                digest(bytes.fromhex(seed)),
            ),
            HashLine(_("Their seed, revealed before the turn was reopened:"), seed),
        ]
    return blocks


def figure(before: object, after: object) -> str:
    if isinstance(after, int) and isinstance(before, int) and after != before:
        return f"{after} ({signed(after - before)})"
    return "" if after is None else str(after)
