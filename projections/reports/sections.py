"""The sections that every game's report has."""

from itertools import groupby

from ledger.core.dice import DiceCommitted, DiceRevealed
from ledger.core.entry import Roll
from ledger.core.model import Json
from ledger.i18n import _, column_heading, ngettext
from ledger.language.writer import actor_name
from projections.reports.document import Block, Item, Proof, Section, Table, listed
from projections.reports.period import Period
from projections.story import Passage

_TOLD_AS_PROOFS = (DiceCommitted.TYPE, DiceRevealed.TYPE)


def signed(change: int) -> str:
    return f"{change:+}".replace("-", "−")


def story(period: Period) -> Section:
    items = [_told(passage) for passage in period.passages.values()]
    return listed(_("What happened"), items, _("No order has been given yet."))


def standings(before: list[Json], after: list[Json]) -> Section:
    """Each figure, with its change in brackets."""
    if not after:
        return Section("", [])
    key, *columns = after[0]
    earlier = {row[key]: row for row in before}
    rows = [
        [str(row[key]), *(_figure(earlier.get(row[key], {}).get(name), row[name]) for name in columns)]
        for row in after
    ]
    headings = [column_heading(name).replace("_", " ") for name in after[0]]
    return Section(_("Where everyone stands"), [Table(headings, rows)])


def awaited(period: Period) -> Section:
    state, campaign = period.game.state, period.campaign
    items = []
    for actor, what, turn in period.game.rules.awaited(state):
        line = _("{actor}: {what}", actor=actor_name(actor), what=what)
        items.append(
            Item(line if turn is None else _("{line}, by the end of turn {turn}", line=line, turn=turn))
        )
    for actor, what, _turn in period.game.rules.overdue(state):
        items.append(Item(f"{_('Overdue:')} {_('{actor}: {what}', actor=actor_name(actor), what=what)}"))
    blocks: list[Block] = [items or _("Nobody owes an answer or a payment.")]
    if campaign["deadline"] and campaign["turn"] == state.turn:
        deadline = campaign["deadline"].replace("T", " ", 1)
        blocks.append(_("Orders for turn {turn} are due by {deadline}.", turn=state.turn, deadline=deadline))
    return Section(_("What is awaited"), [_("The campaign is over.")] if state.ended else blocks)


def proofs(period: Period) -> Section:
    """What lets anyone check the dice, and pins the history once it is on the forum."""
    turn, campaign = period.turn, period.campaign
    dice = {
        row["turn"]: row
        for row in period.db.query("SELECT * FROM turns WHERE turn IN (?, ?)", [turn, turn + 1])
    }
    dice.setdefault(campaign["turn"], {"commitment": campaign["commitment"]})
    blocks: list[Block] = [
        Proof(_("Commitment to the dice of turn {turn}:", turn=turn), dice[turn]["commitment"])
    ]
    if seed := dice[turn].get("seed"):
        blocks.append(Proof(_("Seed of turn {turn}, now revealed:", turn=turn), seed))
    else:
        blocks.append(_("The seed will be revealed when the turn ends."))
    if following := dice.get(turn + 1):
        blocks.append(
            Proof(_("Commitment to the dice of turn {turn}:", turn=turn + 1), following["commitment"])
        )
    if period.last != campaign["entries"]:
        head = period.ledger.head(period.last)[1]
        blocks.append(Proof(_("Hash of entry {n}, the last of this report:", n=period.last), head))
    blocks.append(Proof(_("Hash of the ledger, at entry {n}:", n=campaign["entries"]), campaign["head"]))
    return Section(_("Dice and ledger"), blocks)


def _told(passage: Passage) -> Item:
    entry = passage.entry
    heading = f"#{entry.n} {passage.text}"
    if passage.voided:
        details = [_("This entry is void, and counts for nothing.")]
    else:
        events = zip(entry.events, passage.events, strict=True)
        details = [told for event, told in events if event["type"] not in _TOLD_AS_PROOFS]
    return Item(heading, [*details, *_dice(entry.rolls)], entry.source)


def _dice(rolls: list[Roll]) -> list[str]:
    if not rolls:
        return []
    runs = groupby(rolls, key=lambda roll: roll["sides"])
    dice = _("; ").join(f"{', '.join(str(roll['value']) for roll in run)} (D{sides})" for sides, run in runs)
    if any(roll["source"] == "table" for roll in rolls):
        return [
            ngettext(
                "Die rolled at the table: {dice}.", "Dice rolled at the table: {dice}.", len(rolls), dice=dice
            )
        ]
    return [ngettext("Die: {dice}.", "Dice: {dice}.", len(rolls), dice=dice)]


def _figure(before: object, after: object) -> str:
    if isinstance(after, int) and isinstance(before, int) and after != before:
        return f"{after} ({signed(after - before)})"
    return "" if after is None else str(after)
