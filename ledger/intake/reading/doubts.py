"""What may be wrong with a reading that the rules allow, and which unread clauses deserve a question."""

from itertools import groupby, pairwise

from ledger.i18n import _
from ledger.intake.reading import stance
from ledger.intake.reading.accounting import strangers
from ledger.intake.reading.choosing import Verdict
from ledger.intake.reading.clauses import Clause, Subject
from ledger.intake.reading.filling import Filling
from ledger.intake.reading.inflection import VerbForm
from ledger.intake.reading.scene import Scene
from ledger.intake.reading.tokens import ALL, Token, counts, has, naming, says

_NARRATIVE_ENDINGS = ("ait", "aient", "erent", "ed")
_OF_THE_GAME = ("agreement", "troops", "money", "there", "token", "losing")
_NOT_DONE = ("not", "unreal", "earlier", "later", "hearsay", "was", "have", "foreign", "you", "or", "if")
_GAPS = (",", ";", ":", "-", "but", "mais", "so", "donc")
_AIMING = ("to", "at", "against")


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


def is_narrated(tokens: list[Token]) -> bool:
    return any(not t.kind and t.key.endswith(_NARRATIVE_ENDINGS) and t.key != "fait" for t in tokens)


def is_statement(clause: Clause, scene: Scene) -> bool:
    """Whether it only says how things stand, or what people say."""
    tokens, kinds = clause.tokens, _kinds(clause, scene)
    if clause.calls:  # a line of accounts, at most
        return kinds == {"money"} and has(tokens, "stating") and all(call.cue.weak for call in clause.calls)
    is_done = {"money", "player"} <= kinds or {"unit", "cell"} <= kinds or has(tokens, "due")
    is_done |= any(token.text.endswith(("é", "ed")) for token in tokens)
    is_stated = has(tokens, "was", "unreal", "hearsay") or (has(tokens, "stating") and not is_done)
    is_idle = says(tokens[:2], "merci thanks thank") or (kinds == {"money"} and not strangers(tokens))
    return not kinds or is_stated or is_idle


def deserves_question(clause: Clause, verdict: Verdict, scene: Scene) -> bool:
    """Of a clause that may give no order for certain. Story uses the same verbs, and the same names."""
    tokens, kinds = clause.tokens, _kinds(clause, scene)
    strong = [call for call in clause.calls if not call.cue.weak]
    is_past = clause.form is VerbForm.PAST or (not clause.calls and is_narrated(tokens))
    is_firm = clause.is_own and bool(strong) and not is_past
    lots = [token for token in tokens if token.count not in (None, ALL)]
    is_one = len(kinds) == len(lots) == 1 and lots[0].count == 1 and lots[0].text[0].isalpha()
    if is_one and not (clause.calls or clause.is_own):
        return False  # “An elephant trumpets”
    if lots or naming(tokens, "money", "notation"):
        return not is_past or verdict.is_possible or not verdict.likely
    if clause.subject is Subject.SELF and clause.calls and has(clause.core, "vague") and not is_past:
        return not has(tokens, "foreign", "if") or bool(kinds)
    if kinds and not (has(clause.before_head[:3], "weather") and clause.subject is Subject.UNKNOWN):
        return verdict.is_possible or is_firm or (not is_past and _touches_the_game(clause, kinds))
    if (is_firm or verdict.is_possible) and has(set(clause.core) - {clause.head}, *_OF_THE_GAME):
        return True
    said = [token for token in clause.after_head + clause.trailing * (not strong) if token not in clause.cued]
    is_phrased = (clause.is_own or verdict.is_possible) and any(len(call.tokens) > 1 for call in clause.calls)
    is_phrased &= bool(strong) or not has(said, "label")  # “here are my orders”
    is_elsewhere = strangers([token for token in said if not token.has("foreign")])
    if is_elsewhere and all(call.tokens[0] is clause.head for call in strong):  # “I accept your apologies”
        return bool(strong) and is_phrased and not is_past and not has(said, "mine")
    return verdict.is_possible or (is_phrased and not is_past) or (is_firm and clause.subject is Subject.SELF)


def holds_an_order(story: list[Token], actor: str) -> bool:
    """Whether some part of it has the stuff of an order, and no sign of its own that it is none."""
    if any(lead.has("mine") and word.key in ("offer", "offre") for lead, word in pairwise(story)):
        return True
    for _is_gap, words in groupby(story, key=lambda token: token.key in _GAPS):
        part = list(words)
        others = [t for t in part if t.kind == "player" and actor not in t.values]
        if counts(part) and sum(token.has("correcting") for token in part) > 1:
            return True  # “no, make it 3 archers”
        is_told = is_narrated(part) or any(token.role == "subject" for token in others)
        if is_told or has(part, *_NOT_DONE) or has((t for t in part + story[:2] if t.key != "dû"), "stating"):
            continue
        is_sum = has(part, "money", "due") or naming(part, "money")
        is_counted = any((t.count or 0) > 1 for t in part) or naming(part, "percent")
        is_more = has(part, "troops") and has(part, "vague", "adding")
        is_named = any(t.kind == "agreement" or (t.kind == "cell" and t.text[-1].isdigit()) for t in part)
        if is_counted or is_more or is_named or (is_sum and others):
            return True
    return False


def _touches_the_game(clause: Clause, kinds: set[str]) -> bool:
    tokens = clause.tokens
    is_doer = clause.subject is Subject.NONE or has(tokens, "self", "troops") or kinds & {"unit", "troop"}
    has_object = kinds - {"player", "number"} or has(tokens, "money", "vague", "agreement", "due")
    is_named = any(not call.cue.weak for call in clause.calls)
    is_cued = has(tokens, "carrier") or is_named
    is_aimed = any(t.kind in ("cell", "agreement") and (is_cued or t.role in _AIMING) for t in tokens)
    is_aimed |= is_named and any(t.kind == "player" and t.role == "to" for t in tokens)
    is_own = (clause.is_own and (is_doer or clause.calls) and has_object) or (
        "cell" in kinds and has(tokens, "self")
    )
    is_counted = "number" in kinds and (
        len(kinds) > 1 or (clause.subject is Subject.SELF and bool(clause.calls))
    )
    return bool(is_own) or is_aimed or is_counted


def _kinds(clause: Clause, scene: Scene) -> set[str]:
    return {t.kind for t in clause.mentions if scene.actor not in t.values} - {"quoted", "date", "figure"}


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
