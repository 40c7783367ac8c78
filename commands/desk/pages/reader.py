"""Who reads the posts, and how well. A key is a password, so it is never shown again."""

from contextvars import copy_context
from threading import Thread

from starlette.responses import Response

from commands.desk.visit import Page, Redirect, Visit, done, go
from commands.reader import models, trying
from commands.reader.choice import ModelChoice, keep_choice
from ledger.core.model import Json
from ledger.errors import Refusal
from ledger.i18n import _

_RUN = "scoring"  # among the desk's jobs


def show(visit: Visit) -> Response:
    choice = visit.model
    try:
        names, lack = models.model_names(), choice and models.lack_of(choice)
    except Refusal as refusal:
        names, lack = [], str(refusal)
    return visit.render(
        "reader", choice=choice, names=names, lack=lack, has_run=bool(visit.desk.jobs.get(_RUN))
    )


def take(visit: Visit) -> Redirect:
    if visit.text("off"):
        keep_choice(visit.ledger, None)
        return done("reader", notice=_("The grammar reads the posts again, and the key is forgotten."))
    name, url, key = map(visit.text, ("model", "url", "key"))
    keep_choice(visit.ledger, models.choose(name, url, key, visit.number("seconds"), visit.model))
    return done("reader", notice=_("The model is chosen. Score it, to be sure that it works."))


def show_score(visit: Visit) -> Response:
    run = dict(visit.desk.jobs.get(_RUN, {}))
    scored = list(run.get("scored", ()))
    return visit.render(
        "score", run=run, scored=scored, rows=trying.tally_in_words(scored), words=trying.VERDICTS
    )


def start_scoring(visit: Visit) -> Redirect:
    """It takes minutes, so it goes on in a thread, and one at a time."""
    if visit.desk.jobs.get(_RUN, {}).get("is_over", True):
        choice, cases = visit.model, trying.sample_cases()
        run: Json = {"model": choice and choice.model, "cases": cases, "scored": [], "is_over": False}
        visit.desk.jobs[_RUN] = run
        Thread(target=copy_context().run, args=(_score, visit.desk.jobs, run, choice), daemon=True).start()
    return go("score")


def _score(jobs: dict[str, Json], run: Json, choice: ModelChoice | None) -> None:
    try:
        for scored in trying.scores(run["cases"], choice):
            run["scored"].append(scored)
            jobs[_RUN] = run  # for another host to see
    except Refusal as refusal:
        run["trouble"] = str(refusal)
    finally:
        jobs[_RUN] = run | {"is_over": True}


PAGES = [Page("reader", show, take), Page("score", show_score, start_scoring)]
