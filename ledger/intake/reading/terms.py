"""Reading a proposal's clauses, by the same grammar as orders. Each verb's subject is the debtor."""

import re

from pydantic import ValidationError

from ledger.core.model import Phrase
from ledger.i18n import _
from ledger.intake.reading.choosing import stray_text
from ledger.intake.reading.clauses import Clause, Subject
from ledger.intake.reading.filling import Filler
from ledger.intake.reading.grammar import Cue, Grammar
from ledger.intake.reading.inflection import FINITE
from ledger.intake.reading.scene import Fields, Scene
from ledger.intake.reading.splitting import split
from ledger.intake.reading.stance import WHO
from ledger.intake.reading.tokens import Token, words_of

GOING_ON = re.compile(
    r"duree|clauses?|termes?|conditions?|echange|contrepartie|retour|nom|terms?|duration|return|exchange|name"
)
_IDLE = re.compile(
    r"(?:dur|valabl|valid|last|suivant|follow|sign|conclu|propos|offr|offer|prix|price|tarif|rate|raison|moyenn|engag|agree|promet|promis|undertak|simpl|voici|here).*"
)


class TermsReader:
    def __init__(self, grammar: Grammar, scene: Scene, others: list[str]) -> None:
        self.grammar, self.language, self.scene, self.others = grammar, grammar.language, scene, others
        self.doubt = ""  # why the clauses that were read may not be all that was meant

    def read(self, tokens: list[Token]) -> list[Phrase]:
        found: list[Phrase] = []
        is_opened = False
        for clause in split(tokens, self.grammar, self.scene.actor, of_terms=True) if tokens else ():
            is_opened = is_opened or any(
                t.key == ":" or t.has("if", "that") or GOING_ON.fullmatch(t.key) or t.line != tokens[0].line
                for t in tokens[: tokens.index(clause.head or clause.core[0])]
            )
            if (
                clause.subject is Subject.SELF
                and clause.form in FINITE
                and clause.mentions
                and not is_opened
                and not any(t.kind == "rate" for t in clause.tokens)
            ):
                self.doubt = self.doubt or _(
                    "“{words}” may be a term of the agreement, or be done at once.",
                    words=words_of(clause.core),
                )
            for token in clause.mentions:
                token.aside = False
            left = self._read_clause(clause, found)
            self._check_all_is_read(clause, self._read_prices(clause, left, found))
        return list({repr(clause): clause for clause in found}.values())

    def _parties(self, clause: Clause) -> Fields:
        actor, other = self.scene.actor, self.others[0] if len(self.others) == 1 else None
        is_to_me = any(
            token.has("me") and not (token.has("self") and clause.subject is Subject.SELF)
            for token in clause.before_head
        )
        is_theirs = (
            clause.subject in (Subject.OTHER, Subject.THEY)
            or is_to_me
            or any(t.key in ("me", "us") for t in clause.after_head[:1])
        )
        debtor = clause.who or (other if is_theirs else actor)
        if clause.subject is Subject.UNKNOWN and clause.form in FINITE and not is_to_me:
            debtor = None
        parties = {"debtor": debtor, "beneficiary": other if debtor == actor else actor}
        return {role: party for role, party in parties.items() if party}

    def _payer(self, clause: Clause, found: list[Phrase]) -> Fields:
        """With no subject, as in “rent of 5 UM a turn”, it is whoever gets what comes before."""
        has_goods = any(token.count for token in clause.core)  # and the sum is their price
        is_money = any(
            (t.kind == "money" and not (t.role in ("against", "for") and has_goods))
            or t.key in ("pertes", "losses")
            for t in clause.core
        )
        is_said = any(t.kind == "player" or t.has("me", "self", "mine") for t in clause.core)
        if not is_money or is_said or clause.form in FINITE:
            return {}
        given = next((term.fields() for term in found if "beneficiary" in term.fields()), {})
        if not given or "amount" in given:
            self.doubt = self.doubt or _(WHO)
            return {}
        return {"debtor": given["beneficiary"], "beneficiary": given["debtor"]}

    def _read_clause(self, clause: Clause, found: list[Phrase]) -> list[Token]:
        """Returns the mentions that it leaves."""
        is_denied = any(token.has("not") for token in clause.core)
        calls = [
            call
            for call in clause.calls
            if call.cue.negative == is_denied or any(t.has("not") for t in call.tokens)
        ]
        filler = Filler(self.scene, self.language, given=self._payer(clause, found) or self._parties(clause))
        tokens = [
            token
            for token in clause.tokens
            if not (
                token.kind == "player"
                and (token.role == "with" or (token.role == "subject" and token in clause.core))
            )
        ]
        calls.sort(key=lambda call: (call.cue.weak, -len(call.cue.words)))
        if any(token.kind == "rate" for token in tokens):
            calls.sort(key=lambda call: not _is_periodic(call.cue.phrase))
        else:
            calls = [call for call in calls if not _is_periodic(call.cue.phrase)]
        fillings = [filling for call in calls for filling in filler.fillings(call.cue, tokens)]
        for filling in sorted(
            fillings, key=lambda filling: len([t for t in filling.unused if t.kind != "player"])
        ):
            is_own = "debtor" in filling.fields and filling.fields["debtor"] != filler.given.get("debtor")
            if is_own or (filling.fields.get("debtor", 0) == filling.fields.get("beneficiary")):
                continue
            try:
                found.append(filling.built())
            except ValidationError:
                continue
            return [t for t in filling.unused if not (t.kind == "rate" and _is_periodic(filling.phrase))]
        if clause.calls and not all(call.cue.weak for call in clause.calls):
            self._doubt_about(clause.core)
        return clause.mentions

    def _read_prices(self, clause: Clause, left: list[Token], found: list[Phrase]) -> list[Token]:
        """What is asked in return, as in “for 8 UM a turn”, and barter, as in “my wood for your pearls”."""
        parties = self._parties(clause)
        rate = next((token for token in left if token.kind == "rate"), None)
        for token in [token for token in left if token.kind in ("money", "resource")]:
            before = clause.tokens[: clause.tokens.index(token)][-4:]
            is_price = (
                bool(found)
                and hasattr(found[-1], "debtor")
                and (
                    token.role in ("for", "against", "to", "at")
                    or any(t.has("if") or _IDLE.fullmatch(t.key) for t in before)
                )
            )
            is_owned = any(t.has("mine", "theirs") for t in before[-1:])
            if len(parties) < 2 or not (is_price or is_owned) or any(t.has("vague") for t in clause.tokens):
                continue
            pair = [self.scene.actor, self.others[0]]
            payer = (
                pair[before[-1].has("theirs")]
                if is_owned
                else pair[getattr(found[-1], "debtor", None) == pair[0]]
            )
            filler = Filler(
                self.scene, self.language, given={"debtor": payer, "beneficiary": pair[payer == pair[0]]}
            )
            for phrase in self.grammar.phrases:
                if _is_periodic(phrase) == (token.kind == "money" and rate is not None):
                    whole = [
                        f
                        for f in filler.fillings(Cue((), phrase, {}), [token])
                        if not f.unused and "beneficiary" in f.fields
                    ]
                    if whole and (token.kind != "money" or token.values[0] > 0):
                        found.append(whole[0].built())
                        left = [
                            other
                            for other in left
                            if other is not token and not (other is rate and token.kind == "money")
                        ]
                        break
        return left

    def _check_all_is_read(self, clause: Clause, left: list[Token]) -> None:
        parties = {self.scene.actor, *self.others}
        if stray := [token for token in left if parties.isdisjoint(token.values)]:
            self.doubt = self.doubt or stray_text(stray[:1])
        cued = {token for call in clause.calls for token in call.tokens}
        unknown = [
            token
            for token in clause.tokens
            if not (
                token.kind
                or token.classes
                or token.is_small
                or token in cued
                or self.grammar.knows(token.key)
            )
            and not (_IDLE.fullmatch(token.key) or GOING_ON.fullmatch(token.key))
        ]
        is_term = any(
            token not in clause.core and clause.tokens.index(token) > clause.tokens.index(clause.core[0])
            for token in unknown
        )
        if (
            len(unknown) > 2
            or (is_term and len(unknown) > 1)
            or any(token.key in ("si", "if", "ou", "or", "sauf", "unless") for token in clause.tokens)
        ):
            self._doubt_about(unknown or clause.tokens)

    def _doubt_about(self, tokens: list[Token]) -> None:
        self.doubt = self.doubt or _("No clause says “{words}”.", words=words_of(tokens))


def _is_periodic(phrase: type[Phrase]) -> bool:
    return phrase.ENGLISH[0].endswith(" turn")
