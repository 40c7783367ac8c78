"""The entries, newest first, and voiding the last of them."""

from dataclasses import replace

from starlette.responses import Response

from commands.desk.visit import Page, Redirect, Visit, done
from commands.receipts import DICE_HASHES, referees_receipt
from ledger.core.ruleset import RuleSet
from ledger.core.void import check_void
from ledger.intake.staleness import moved_on
from ledger.language.writer import entry_prose
from projections.story import Hindsight, Passage

_ENTRIES_A_PAGE = 40


def _passages(visit: Visit, after: int, upto: int) -> list[Passage]:
    game, ledger = visit.game, visit.ledger
    hindsight = Hindsight(ledger.published(after, game.n))
    told = (hindsight.tell(line, game.rules) for line in ledger.published(after, upto))
    return [
        replace(
            each,
            text=entry_prose(each.entry, game.rules, hindsight.opened),
            events=_without_hashes(each, game.rules),
        )
        for each in told
        if each.entry.n not in hindsight.repeated
    ]


def _without_hashes(passage: Passage, rules: RuleSet) -> list[str]:
    hashes = {rules.event(event).tell() for event in passage.entry.events if event["type"] in DICE_HASHES}
    return [line for line in passage.events if line not in hashes]


def show(visit: Visit) -> Response:
    upto = min(visit.number("upto") or visit.game.n, visit.game.n)
    after = max(upto - _ENTRIES_A_PAGE, 0)
    return visit.render("history", passages=_passages(visit, after, upto)[::-1], older=after)


def show_void(visit: Visit) -> Response:
    game = visit.game
    first = visit.number("from") or game.state.entry
    check_void(game.state, first, because="…")
    passages = [passage for passage in _passages(visit, first - 1, game.n) if passage.is_an_order]
    return visit.render("void", first=first, passages=passages)


def void(visit: Visit) -> Redirect:
    if visit.text("head") != visit.game.head:
        raise moved_on()
    receipt = visit.service.void(" ".join(visit.text("because").split()), visit.number("first"))
    return done("history", receipt=referees_receipt(visit.service, receipt))


PAGES = [Page("history", show), Page("void", show_void, void)]
