"""Trying a model, or the grammar, on the shipped posts. No campaign's own data is sent."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from typing import NamedTuple

from commands.reader.choice import ModelChoice
from commands.reader.models import NoAnswer, ready_model
from commands.reader.reading import read_by_model
from commands.reader.scoring import SAMPLES, Case, Verdict, batches, cases_in, ledger_after, verdict_on
from ledger.core.model import Json
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.i18n.naming import naming
from ledger.intake.reading import Reading
from ledger.intake.reading.reader import read_post
from ledger.names import suggesting

DEFAULT_WORLD = "marches"
UNREAD = "unread"  # in place of a verdict, if the model gave no answer
VERDICTS = {
    Verdict.RIGHT: N_("right"),
    Verdict.PICKED: N_("right by picking"),
    Verdict.FORM: N_("needs a form"),
    Verdict.MISREAD: N_("misread"),
    UNREAD: N_("no answer"),
}
_KINDS = {"order": N_("with orders"), "story": N_("with no order"), "unclear": N_("that need a question")}
_MOST_FAILURES = 3  # from the first post on


class Scored(NamedTuple):
    case: Case
    verdict: str
    reading: Reading | None = None
    trouble: str = ""

    def as_json(self) -> Json:
        asked = {key: getattr(self.case, key) for key in ("actor", "kind", "post", "means")}
        reading = self.reading and self.reading.as_json()
        return {"world": self.case.world.name, **asked, "verdict": self.verdict, "reading": reading}


def sample_cases(worlds: Sequence[str] = ()) -> list[Case]:
    known = sorted(world.name for world in SAMPLES.iterdir())
    for name in worlds:
        if name not in known:
            raise Refusal(suggesting(_("There are no samples named “{name}”.", name=name), name, known, 0))
    found = (batch for name in worlds or [DEFAULT_WORLD] for batch in batches(SAMPLES / name))
    return [case for batch in found for case in cases_in(batch)]


def scores(cases: Iterable[Case], choice: ModelChoice | None) -> Iterator[Scored]:
    """The grammar never stands in for the model here. It stops at a model that answers nothing."""
    if choice:
        ready_model(choice)
    failures = 0
    for count, case in enumerate(cases, start=1):
        yield (scored := _score(case, choice))
        failures += scored.verdict == UNREAD
        if failures == count == _MOST_FAILURES:
            raise Refusal(scored.trouble)


def tally(all_scored: Iterable[Scored]) -> dict[str, dict[str, int]]:
    """By kind of post, then by verdict."""
    counts = Counter((each.case.kind, each.verdict) for each in all_scored)
    return {kind: {str(verdict): counts[kind, verdict] for verdict in VERDICTS} for kind in _KINDS}


def tally_in_words(all_scored: Iterable[Scored]) -> list[Json]:
    return [
        {_("posts"): _(_KINDS[kind]), **{_(VERDICTS[verdict]): count for verdict, count in counts.items()}}
        for kind, counts in tally(all_scored).items()
    ]


def _score(case: Case, choice: ModelChoice | None) -> Scored:
    with closing(ledger_after(case.world, case.before)) as ledger, naming((game := ledger.game()).state):
        try:
            if choice:
                reading = read_by_model(ledger, game, case.post, case.actor, choice)
            else:
                reading = read_post(game, case.post, case.actor)
        except NoAnswer as trouble:
            return Scored(case, UNREAD, trouble=str(trouble))
        return Scored(case, verdict_on(reading, case), reading)
