"""Reading a proposal's clauses, by the same grammar as orders. Each verb's subject is the debtor."""

from pydantic import ValidationError

from ledger.core.model import Phrase
from ledger.i18n import N_, _
from ledger.intake.reading.accounting import strangers, unaccounted
from ledger.intake.reading.choosing import stray_text
from ledger.intake.reading.clauses import Clause, Subject
from ledger.intake.reading.filling import Filler
from ledger.intake.reading.grammar import Cue, Grammar, words_of_order
from ledger.intake.reading.inflection import FINITE
from ledger.intake.reading.scene import Fields, Scene
from ledger.intake.reading.splitting import split
from ledger.intake.reading.stance import WHO
from ledger.intake.reading.tokens import Token, counts, has, naming, says, words_of
from ledger.intake.reading.vocabulary import LOADED


class TermsReader:
    def __init__(self, order: type[Phrase], grammar: Grammar, scene: Scene, others: list[str]) -> None:
        self.grammar, self.language, self.scene, self.others = grammar, grammar.language, scene, others
        self.order = order
        self.doubt = ""  # why the clauses that were read may not be all that was meant

    def read(self, tokens: list[Token]) -> list[Phrase]:
        found: list[Phrase] = []
        is_opened = False
        for clause in split(tokens, self.grammar, self.scene.actor, of_terms=True) if tokens else ():
            before = tokens[: tokens.index(clause.head or clause.core[0])]
            is_opened |= says(before, ":") or has(before, "if", "that", "clause")
            is_opened |= clause.core[0].line != tokens[0].line
            is_deed = clause.subject is Subject.SELF and clause.form in FINITE and clause.mentions
            if is_deed and not is_opened and not naming(clause.tokens, "rate"):
                why = N_("“{words}” may be a term of the agreement, or be done at once.")
                self.doubt = self.doubt or _(why, words=words_of(clause.core))
            for token in clause.mentions:
                token.aside = False
            left = self._read_clause(clause, found)
            self._check_all_is_read(clause, self._read_prices(clause, left, found), found)
        return list({repr(clause): clause for clause in found}.values())

    def read_loan(self, tokens: list[Token]) -> list[Phrase]:
        """One sum now, and the same or a second one back, by the turn that is named."""
        sums = [token.values[0] for token in tokens if token.kind in ("money", "number")]
        now = self.scene.state.turn
        due = [t.values[0] + now * (t.kind == "turn") for t in tokens if t.kind in ("date", "turn")]
        due += [now + 1] * has(tokens, "next")
        lender, borrower = self.scene.actor, self.others[0]
        verb = next(at for at, token in enumerate(tokens) if token.has("lending", "borrowing"))
        if tokens[verb].has("borrowing") or says(tokens[max(verb - 1, 0) : verb + 2], "me us"):
            lender, borrower = borrower, lender
        pays = next((phrase for phrase in self.grammar.phrases if "by_turn" in phrase.model_fields), None)
        if not (pays and sums and min(sums) > 0):
            return []
        back = sums[-1] + sums[0] * (sums[-1] < sums[0])  # the lesser sum is the interest
        back += sum(back * token.values[0] // 100 for token in tokens if token.kind == "percent")
        said = ("lending", "borrowing", "repaying", "terms", "secret", "next")
        odd = [t for t in tokens if t.kind not in ("", "money", "number", "date", "turn", "player", "quoted")]
        if unread := odd or [token for token in strangers(tokens) if not token.has(*said)]:
            self._doubt_about(unread)
        elif len(due) != 1 or len(sums) > 2 or sums[-1] < sums[0]:
            self.doubt = _("A loan needs the sum that is to be paid back, and the turn.")
        lent: Fields = {"debtor": lender, "beneficiary": borrower, "amount": sums[0]}
        owed: Fields = {
            "debtor": borrower,
            "beneficiary": lender,
            "amount": back,
            "by_turn": max(due, default=None),
        }
        return [pays(**lent), pays(**owed)]

    def _parties(self, clause: Clause) -> Fields:
        actor, other = self.scene.actor, self.others[0] if len(self.others) == 1 else None
        objects = (t for t in clause.before_head if not (t.has("self") and clause.subject is Subject.SELF))
        is_to_me = has(objects, "me")
        is_theirs = clause.subject in (Subject.OTHER, Subject.THEY) or is_to_me
        is_theirs |= says(clause.after_head[:1], "me us")
        debtor = clause.who or (other if is_theirs else actor)
        if clause.subject is Subject.UNKNOWN and clause.form in FINITE and not is_to_me:
            debtor = None
        parties = {"debtor": debtor, "beneficiary": other if debtor == actor else actor}
        return {role: party for role, party in parties.items() if party}

    def _payer(self, clause: Clause, found: list[Phrase]) -> Fields:
        """With no subject, as in “rent of 5 UM a turn”, it is whoever gets what comes before."""
        has_goods = counts(clause.core)  # and the sum is their price
        sums = (token for token in clause.core if not (token.role in ("against", "for") and has_goods))
        is_money = naming(sums, "money") or says(clause.core, "pertes losses")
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
        is_denied = has(clause.core, "not")
        calls = [call for call in clause.calls if call.cue.negative == is_denied or has(call.tokens, "not")]
        filler = Filler(self.scene, self.language, given=self._payer(clause, found) or self._parties(clause))
        parties = [
            t for t in clause.mentions if t.role == "with" or (t.role == "subject" and t in clause.core)
        ]
        tokens = [token for token in clause.tokens if not (token.kind == "player" and token in parties)]
        calls.sort(key=lambda call: (call.cue.weak, -len(call.cue.words)))
        if naming(tokens, "rate"):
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
        rate = next((token for token in left if token.kind == "rate"), None)
        for token in [token for token in left if token.kind in ("money", "resource")]:
            before = clause.tokens[: clause.tokens.index(token)][-4:]
            debtor = getattr(found[-1], "debtor", None) if found else None
            is_price = debtor and (
                token.role in ("for", "against", "to", "at") or has(before, "if", "terms") or rate
            )
            is_owned = has(before[-1:], "mine", "theirs")
            if len(self.others) != 1 or not (debtor or is_owned) or token.values[0] == 0:
                continue
            if not (is_price or is_owned):
                self.doubt = self.doubt or _(WHO)
            pair = [self.scene.actor, self.others[0]]
            is_theirs = before[-1].has("theirs") if is_owned else debtor == pair[0]
            given = {"debtor": pair[is_theirs], "beneficiary": pair[not is_theirs]}
            filler = Filler(self.scene, self.language, given=given)
            is_rent = token.kind == "money" and bool(rate)
            cues = (Cue((), phrase, {}) for phrase in self.grammar.phrases if _is_periodic(phrase) == is_rent)
            fillings = (filling for cue in cues for filling in filler.fillings(cue, [token]))
            if whole := next((f for f in fillings if not f.unused and "beneficiary" in f.fields), None):
                found.append(whole.built())
                left = [other for other in left if other is not token and not (other is rate and is_rent)]
        return left

    def _check_all_is_read(self, clause: Clause, left: list[Token], found: list[Phrase]) -> None:
        parties = {self.scene.actor, *self.others}
        if stray := [token for token in left if parties.isdisjoint(token.values)]:
            self.doubt = self.doubt or stray_text(stray[:1])
        phrases = (self.order, *map(type, self.scene.terms(found, "alliance", "")))
        own = [t for t in clause.tokens if any(t.key in words_of_order(p, self.language) for p in phrases)]
        used = {*clause.cued, *(token for token in own if not token.has(*LOADED))}
        used |= {token for token in clause.tokens if token.has("terms", "clause", "secret")}
        if unread := unaccounted(clause, used, self.language):
            self._doubt_about(unread)

    def _doubt_about(self, tokens: list[Token]) -> None:
        self.doubt = self.doubt or _("No clause says “{words}”.", words=words_of(tokens))


def _is_periodic(phrase: type[Phrase]) -> bool:
    return phrase.ENGLISH[0].endswith(" turn")
