"""What may be wrong with a reading that the rules allow, and which unread clauses deserve a question."""

from itertools import takewhile

from ledger.i18n import _
from ledger.intake.reading import stance
from ledger.intake.reading.choosing import Verdict, stray_text
from ledger.intake.reading.clauses import Clause, Subject
from ledger.intake.reading.filling import Filling
from ledger.intake.reading.inflection import VerbForm, is_french_infinitive
from ledger.intake.reading.scene import Scene
from ledger.intake.reading.tokens import ALL, Token
from ledger.intake.reading.vocabulary import DETERMINERS

_NARRATIVE_ENDINGS = ("ait", "aient", "erent", "ed")
_OBJECT_IS_OVER = ("agreement", "cell", "troops", "turn", "with", "without", "for", "against")


def doubt_about(clause: Clause, sentence: list[Token], verdict: Verdict, scene: Scene) -> str:
    if is_vague(clause):
        return _("It gives no exact figure.")
    if not verdict.chosen or not (filling := verdict.chosen.filling):
        return ""
    if unread := _unread_item(clause, sentence):
        return stray_text(unread)
    if _names_another_agreement(filling, scene):
        return _("It can be read in more than one way.")
    if "cell" in filling.fields and _qualifies_a_denial(clause):
        return _(stance.UNSURE)
    used = [token for token in clause.mentions if token not in filling.unused]
    if clause.subject is Subject.THEY or (not used and _has_unknown_doer(clause, filling)):
        return _(stance.WHO)
    if used and (not filling.implied or any(t.is_quantity or t.kind == "cell" for t in used)):
        return ""
    is_spelt_out = (
        not filling.implied and filling.fields and not any(call.cue.preset for call in clause.calls)
    )
    if is_spelt_out and clause.is_own:
        return ""
    is_told = clause.form in (VerbForm.PAST, VerbForm.PARTICIPLE) and not clause.is_own
    return _(stance.UNSURE) if is_told or _has_other_object(clause) else ""


def is_vague(clause: Clause) -> bool:
    tokens = clause.tokens
    return any(token.key in ("sauf", "except", "hormis") for token in tokens) or any(
        (near.is_quantity and near.kind != "notation")
        or near.kind == "number"
        or near.has("troops", "money")
        or near.role == "of"
        for index, token in enumerate(tokens)
        if token.has("vague")
        for near in tokens[max(index - 1, 0) : index + 4]
    )


def is_narrated(clause: Clause) -> bool:
    return any(
        not t.kind and t.key.endswith(_NARRATIVE_ENDINGS) and not t.has("carrier") for t in clause.tokens
    )


def is_statement(clause: Clause) -> bool:
    """Of a clause with no cue: whether it only says how things stand, or what people say."""
    if any(token.has("hearsay") for token in clause.tokens):
        return True
    has_participle = any(token.text.endswith(("é", "ed")) for token in clause.tokens if not token.kind)
    states = any(t.has("stating", "was", "unreal") or t.key in ("ai", "avons") for t in clause.tokens)
    return states and not has_participle and not _says_what_is_done(clause)


def _says_what_is_done(clause: Clause) -> bool:
    """“4 archers stay to guard A6” and “the treasury is 50 UM lighter, for Avalon” are no mere accounts."""
    verb = next((token for token in clause.tokens if token.has("stating")), None)
    if verb is None or any(token.has("was", "unreal") for token in clause.tokens):
        return False
    kinds = {token.kind for token in clause.mentions}
    is_subject = any(token.count for token in clause.tokens[: clause.tokens.index(verb)])
    return (is_subject and verb.key.startswith("rest")) or (
        verb.has("money") and {"money", "player"} <= kinds and ":" not in (t.key for t in clause.tokens)
    )


def touches_the_game(clause: Clause, mentions: list[Token], scene: Scene) -> bool:
    """Of a clause with no cue and no quantity: whether it may yet be an order, in words that aren't known."""
    tokens = clause.tokens
    if any(scene.awaits_answer(token.kind, name) for token in mentions for name in token.values):
        return True
    is_doer = clause.subject is Subject.NONE or any(
        t.has("self", "troops") or scene.actor in t.values or t.kind == "unit" for t in tokens
    )
    if (
        clause.is_own
        and is_doer
        and any(t.kind in ("cell", "agreement", "unknown", "troop", "unit") for t in mentions)
    ):
        return True
    if clause.is_own and mentions and any(t.has("agreement") or t.key in ("guerre", "war") for t in tokens):
        return True
    piece = next((token for token in tokens if not token.is_small), tokens[0])
    if not scene.HAS_ARMIES and piece.kind in ("troop", "unit") and not scene.is_foreign(piece):
        return len(mentions) > 1 and not is_narrated(clause)
    is_carried = any(token.has("carrier") for token in tokens)
    is_aimed = any(t.kind == "cell" and (is_carried or t.role in ("to", "at", "against")) for t in mentions)
    return is_aimed and not is_narrated(clause)


def deserves_question(clause: Clause, verdict: Verdict, scene: Scene) -> bool:
    """Of a clause that has a cue, and gave no order. Story uses the same verbs."""
    kinds = {token.kind for token in clause.mentions if scene.actor not in token.values} - {
        "quoted",
        "date",
        "figure",
    }
    is_past = clause.form is VerbForm.PAST
    is_strong = any(not call.cue.weak for call in clause.calls)
    is_firm = clause.is_own and is_strong and not is_past
    if not is_strong and not verdict.is_possible and clause.head and clause.head.has("stating"):
        return False
    if not is_past and any(
        scene.awaits_answer("agreement", t.values[0]) for t in clause.mentions if t.kind == "agreement"
    ):
        return True
    if kinds == {"number"} and not (verdict.is_possible or (is_strong and clause.subject is Subject.SELF)):
        return False  # “Two attacks in one day!”
    is_counted = any(token.is_quantity and token.count != ALL for token in clause.mentions)
    if is_counted or (
        any(token.is_quantity for token in clause.mentions) and (is_firm or verdict.is_possible)
    ):
        return not is_past or verdict.is_possible or not verdict.likely
    if kinds:
        if verdict.is_possible and kinds != {"number"}:
            return True
        is_place = clause.subject is Subject.UNKNOWN and all(t.kind or t.is_small for t in clause.before_head)
        is_named = (clause.is_own or is_place) and (
            kinds != {"player"} or any(t.has("money", "troops", "vague") for t in clause.core)
        )
        return not is_past and (is_firm or is_named or (is_strong and bool(kinds & {"cell", "agreement"})))
    if any(token.has("perhaps") for token in clause.core) and not any(t.has("self") for t in clause.core):
        return False
    is_elsewhere = _has_other_object(clause)
    is_phrased = any(len(call.cue.words) > 1 and not call.cue.weak for call in clause.calls)
    is_figurative = any(token.has("mine") for token in clause.after_head)  # “war on my alarm clock”
    if is_firm and is_phrased and clause.subject is Subject.SELF and not is_figurative:
        return True
    names_a_kind = any(
        t.has("agreement", "troops", "money", "foreign", "token") or t.key == "case"
        for t in clause.after_head
    )
    if is_firm and (names_a_kind or (clause.subject is Subject.SELF and not is_elsewhere)):
        return True
    filling = verdict.chosen.filling if verdict.chosen else None
    is_answer = filling is None or bool(filling.implied)
    if is_elsewhere:
        return verdict.is_possible and is_firm and is_answer
    return verdict.is_possible and (clause.is_own or (is_strong and is_answer))


def _unread_item(clause: Clause, sentence: list[Token]) -> list[Token]:
    """The end of a list of units, when it names none: “3 archers and the rest of my cavalry”."""
    for index, token in enumerate(sentence[:-2]):
        is_listed = token.count and token in clause.tokens and sentence[index + 1].has("and")
        if is_listed and sentence[index + 2].has(*DETERMINERS, "every", "vague"):
            item = list(
                takewhile(lambda word: not (word.is_separator or word.is_stop), sentence[index + 2 :])
            )
            if not any(word.kind or word.has("be", "have") for word in item):
                return item
    return []


def _qualifies_a_denial(clause: Clause) -> bool:
    """« Je ne défends pas C5 sans mon allié » doesn't give C5 up."""
    cued = clause.cued
    others = [token for token in clause.after_head if not (token.kind or token.is_plain or token in cued)]
    return bool(others) and any(token.has("not") for token in cued)


def _names_another_agreement(filling: Filling, scene: Scene) -> bool:
    """As when a player thanks one nation for its offer, and only another's is pending."""
    named = [t for t in filling.unused if t.kind in ("player", "agreement") and scene.actor not in t.values]
    if "name" not in filling.implied or not named:
        return False
    related = scene.related(filling.built())
    return all(related.isdisjoint(token.values) for token in named)


def _has_unknown_doer(clause: Clause, filling: Filling) -> bool:
    """With nothing named, “the minister resigns” and “the prisoner agrees” are as likely to be story."""
    cued = clause.cued
    if not filling.fields:
        return any(
            not (t.is_plain or t.kind or t.has("self", "not", "have", "be") or t in cued)
            for t in clause.before_head
        )
    has_object = any(
        t.has("agreement", "cell", "there") or t in cued for t in clause.core if t is not clause.head
    ) or (clause.leader is not None and clause.form is VerbForm.NOUN)
    return not clause.is_own and not has_object


def _has_other_object(clause: Clause) -> bool:
    """Whether the verb bears on something outside the game, as in “I accept your apologies”."""
    cued, after = clause.cued, clause.after_head
    if clause.head and clause.head.has("carrier") and not cued.isdisjoint(clause.before_head):
        return False
    is_bare_noun = clause.form is VerbForm.NOUN and all(token.is_separator for token in clause.before_head)
    if (is_bare_noun and len(after) < 3) or any(t.has("not") for t in cued):
        return False
    ends = {call.tokens[-1] for call in clause.calls if len(call.tokens) > 1 and not call.cue.weak}
    for token in after[next((index for index, word in enumerate(after) if word in ends), 0) :]:
        if token.has("to") and any(
            t.key in ("la", "le") and t.has("clitic") for t in clause.before_head[-1:]
        ):
            return False  # « je la laisse au duc »
        if token.kind or token.has(*_OBJECT_IS_OVER) or token.key == "jusque":
            return any(
                t.text.istitle() and not t.kind and not t.is_plain and not t.has("self") for t in after
            )
        if not (
            token.is_plain
            or token in cued
            or token.has("foreign", "self")
            or (token.has("carrier") and not cued.isdisjoint(after[after.index(token) :]))
            or token.key.endswith(("ment", "ly"))
        ):
            return is_french_infinitive(token.key) or not any(word.has("agreement") for word in after[:4])
    return False
