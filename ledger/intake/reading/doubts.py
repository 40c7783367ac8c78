"""What may be wrong with a reading that the rules allow."""

from ledger.i18n import _
from ledger.intake.reading import stance
from ledger.intake.reading.choosing import Verdict
from ledger.intake.reading.clauses import Clause, Subject
from ledger.intake.reading.filling import Filling
from ledger.intake.reading.inflection import VerbForm
from ledger.intake.reading.scene import Scene
from ledger.intake.reading.tokens import has, naming, says


def doubt_about(clause: Clause, verdict: Verdict, scene: Scene) -> str:
    if not verdict.chosen or not (filling := verdict.chosen.filling):
        return ""
    if _names_another_agreement(filling, scene):
        return _("It can be read in more than one way.")
    is_bare = all(token in filling.unused for token in clause.mentions)
    if clause.subject is Subject.THEY or (is_bare and _has_unknown_doer(clause, filling)):
        return _(stance.WHO)
    calls = [call for call in clause.calls if call.cue.phrase is filling.phrase]
    is_hint = all(call.cue.weak and call.tokens[0] is calls[0].tokens[0] for call in calls)
    is_hint &= not (naming(clause.core, "agreement") or says(clause.tokens, "always default toujours defaut"))
    is_hint &= issubclass(filling.phrase, scene.WEIGHTY)
    is_told = is_bare and clause.form in (VerbForm.PAST, VerbForm.PARTICIPLE) and not clause.is_own
    return _(stance.UNSURE) if is_told or is_hint else ""


def _names_another_agreement(filling: Filling, scene: Scene) -> bool:
    """As when a player thanks one nation for its offer, and only another's is pending."""
    named = [t for t in filling.unused if t.kind in ("player", "agreement") and scene.actor not in t.values]
    if "name" not in filling.implied or not named:
        return False
    related = scene.related(filling.built())
    return all(related.isdisjoint(token.values) for token in named)


def _has_unknown_doer(clause: Clause, filling: Filling) -> bool:
    """With nothing named, “the minister passes” and “the prisoner agrees” are as likely to be story."""
    others = [token for token in clause.core if token is not clause.head]
    has_object = has(others, "agreement", "cell", "there") or not clause.cued.isdisjoint(others)
    return not (clause.is_own or (filling.fields and (has_object or clause.leader)))
