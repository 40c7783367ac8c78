"""What only a player may know, and answering in his place. Neither is sent until it is asked for."""

from starlette.responses import Response

from commands.desk.pages.recording import propose
from commands.desk.visit import Go, Page, Visit
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.intake.seats import seat_of
from ledger.options.offering import offers
from ledger.options.offers import Answer, Matter


def show_answers(visit: Visit) -> Response:
    player, game = visit.player("player"), visit.game
    owed = [*game.rules.awaited(game.state), *game.rules.overdue(game.state)]
    is_folded = "unfold" not in visit.query and bool(game.state.seals.select())
    answers: list[Answer] = []
    if not is_folded:
        found = offers(seat_of(visit.ledger, player))
        answers = [offer for offer in found if isinstance(offer, Answer) and offer.about]
    matters: dict[str, tuple[Matter, list[tuple[int, Answer]]]] = {}
    for index, answer in enumerate(answers):
        assert answer.about
        matters.setdefault(answer.about.title, (answer.about, []))[1].append((index, answer))
    return visit.render(
        "answer",
        player=player,
        awaited=[each for each in owed if each.actor == player],
        is_folded=is_folded,
        matters=matters.values(),
        key=visit.keep({"answers": answers}),
    )


def take_answer(visit: Visit) -> Go:
    answers, index = visit.kept("answers"), visit.number("answer")
    if index is None or index >= len(answers):
        raise Refusal(_("This form can't be read. Nothing was changed."))
    return propose(visit, answers[index].order, absent=visit.player("player"))


def show_brief(visit: Visit) -> Response:
    return visit.render("brief", brief=visit.service.brief(visit.query.get("player", "")))


PAGES = [Page("answer", show_answers, take_answer), Page("brief", show_brief)]
