"""The agreements and past verdicts of a campaign already under way, from its sheets."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial

from ledger import limits
from ledger.agreements.signing import Duty, duties_of
from ledger.agreements.terms import BREACHES, Agreement, Kind, Promise, Status, Terms
from ledger.core.act import Act
from ledger.errors import Refusal
from ledger.i18n import N_, _, listing
from ledger.inputs.sheets.tables import Row
from ledger.inputs.sheets.values import TURNS, listed, one_of
from ledger.names import Lexicon, check_name, fold
from ledger.rules.nations.setup.sheet_clauses import SheetNames, named_clause, read_clauses
from ledger.rules.nations.setup.sheet_tables import Tables
from ledger.rules.nations.state import World
from ledger.rules.nations.treaties.attested import Attestation, PastVerdict, attest

_KINDS: dict[Kind, str] = {
    "treaty": "traité|vassalité|protectorat|paix|traité de paix|trêve|armistice|"
    "cessez-le-feu|pacte|non-agression|"
    "pacte de non-agression|traité de non-agression|pna|peace|peace treaty|truce|pact|non-aggression|"
    "non-aggression pact|nap",
    "alliance": "alliance|alliance défensive|alliance militaire|pacte défensif|pacte de défense|"
    "défense mutuelle|defensive alliance|military alliance|defence pact|defense pact",
    "contract": "contrat|accord commercial|traité commercial|commerce|commercial|échange|location|"
    "mercenariat|contrat de mercenaires|prêt|tribut|trade|trade agreement|trade deal|lease|loan|tribute",
}
_ENDLESS = re.compile(
    r"∞|(illimite|indetermine|indefini|permanent|infini|aucun)e?|perpetuel(le)?"
    r"|sans (terme|fin|limite)|jamais|none|never|no term|unlimited|indefinite"
)
_STATUSES: dict[Status, str] = {
    "open": "ouverte|ouvert|en cours",
    "kept": "tenue|tenu|respectée|respecté",
    "broken": "rompue|rompu|violée|violé",
    "repaired": "réparée|réparé",
    "forgiven": "pardonnée|pardonné",
    "waived": "levée|levé|dispensée|remise",
    "untested": "non éprouvée|non éprouvé|non testée",
    "void": "caduque|caduc|nulle|nul",
}


@dataclass
class _AgreementRow:
    row: Row
    terms: Terms
    signed_turn: int
    last_turn: int | None
    duties: list[Duty]
    by_breach: bool = False
    verdicts: dict[int, PastVerdict] = field(default_factory=dict)

    def is_over(self, turn: int) -> bool:
        return self.by_breach or (self.last_turn is not None and self.last_turn < turn)


def read_agreements(tables: Tables, world: World | None, turn: int) -> list[Attestation]:
    """Check them on `world`, a throwaway opening. Without one, only what needs no name is checked."""
    drafts: dict[str, _AgreementRow | None] = {}
    for row in tables["agreements"] or ():
        name = row.read("name", lambda text: _new_name(text, drafts))
        draft = _agreement(row, name, world, turn)
        if name:
            drafts[name] = draft
    names = Lexicon(N_("There is no agreement “{name}”."), drafts)
    for row in tables["verdicts"] or ():
        name = None if tables["agreements"] is None else row.read("agreement", names.find)
        _verdict(row, drafts.get(name or ""), world, turn)
    attestations = []
    # Alliances first, since stationed troops rest on them.
    for draft in sorted(filter(None, drafts.values()), key=lambda draft: draft.terms.kind != "alliance"):
        assert world is not None
        past = Attestation(
            terms=draft.terms,
            signed_turn=draft.signed_turn,
            last_turn=draft.last_turn,
            by_breach=draft.by_breach,
            promises=draft.duties,
            verdicts=list(draft.verdicts.values()),
        )
        with draft.row.checking("clauses"):
            for number, clause in enumerate(draft.terms.clauses, start=1):
                judged = any(draft.duties[promise - 1].clause == number for promise in draft.verdicts)
                if clause.PROMISE in ("lease", "station") and not judged and not draft.is_over(turn):
                    clause.check(world, draft.terms)
            attest(world, Act(world, None), past)
        attestations.append(past)
    return attestations


def _new_name(text: str, taken: Mapping[str, object]) -> str:
    name = check_name(" ".join(text.split()))
    if fold(name) in map(fold, taken):
        raise Refusal(_("The name “{name}” is already taken.", name=name))
    return name


def _agreement(row: Row, name: str | None, world: World | None, turn: int) -> _AgreementRow | None:
    kind = row.read("kind", one_of(_KINDS))
    signed = row.whole("signed_turn", least=max(1, turn - limits.TERM_TURNS), unit=TURNS)
    last, turns = (
        None if _ENDLESS.fullmatch(fold(row[key])) else row.whole(key, least, TURNS, optional=True)
        for key, least in (("last_turn", signed or 1), ("turns", 1))
    )
    if signed and signed > turn:
        row.refuse(
            "signed_turn",
            _("Turn {turn} is still to come: the campaign opens in turn {now}.", turn=signed, now=turn),
        )
    if signed and turns:
        if last not in (None, end := signed + turns - 1):
            row.refuse("last_turn", _("With this duration, the last turn is {turn}.", turn=end), "N27")
        last = end
    if signed and last and last - signed >= limits.TERM_TURNS:
        row.refuse(
            "turns" if turns else "last_turn", _("A term is at most {limit} turns.", limit=limits.TERM_TURNS)
        )
    if world is None:
        return None
    names = SheetNames(world)
    parties = row.read("parties", lambda text: _parties(f"{text}\n{row['other_party']}", names.nations))
    implied = None if row["clauses"] else named_clause(row["kind"])
    clauses = (
        read_clauses(implied, names) if implied else row.read("clauses", partial(read_clauses, names=names))
    )
    if not (name and kind and signed and parties and clauses and row.is_sound):
        return None
    terms = Terms(name=name, kind=kind, parties=parties, turns=last and last - signed + 1, clauses=clauses)
    with row.checking("clauses"):
        return _AgreementRow(row, terms, signed, last, duties_of(world, terms, checked=False))
    return None


def _parties(text: str, names: Lexicon) -> list[str]:
    parts = [
        name
        for part in listed(text)
        for name in ([part] if names.knows(part) else re.split(r" (?:and|et|&|-|–) ", part))
    ]
    parties = [names.find(part.strip('"«»“”\xa0 ')) for part in parts]
    if len(parties) < 2 or len(set(parties)) < len(parties):
        raise Refusal(_("Name two parties or more, each once, with commas between them."), "N27")
    return parties


def _verdict(row: Row, draft: _AgreementRow | None, world: World | None, turn: int) -> None:
    number = row.whole("clause", least=1)
    status = row.read("status", one_of(_STATUSES))
    arrears = row.amount("arrears", 0, "UM", optional=True) or 0
    when = row.whole("turn", least=draft.signed_turn if draft else 1, unit=TURNS, optional=True)
    if when and when > turn:
        row.refuse(
            "turn", _("Turn {turn} is still to come: the campaign opens in turn {now}.", turn=when, now=turn)
        )
    if world is None:
        return
    debtor, beneficiary = (
        row.optional(key, SheetNames(world).nations.find) for key in ("debtor", "beneficiary")
    )
    if not (draft and number and status and row.is_sound):
        return
    if number > len(draft.terms.clauses):
        row.refuse(
            "clause", _("{agreement} has no clause {clause}.", agreement=draft.terms.name, clause=number)
        )
        return
    meant = {
        promise: duty
        for promise, duty in enumerate(draft.duties, start=1)
        if duty.clause == number and debtor in (None, duty.debtor) and beneficiary in (None, duty.beneficiary)
    }
    debtors = sorted({duty.debtor for duty in meant.values()})
    if not meant:
        row.refuse("debtor", _("There is no such promise in {agreement}.", agreement=draft.terms.name))
    elif status in BREACHES and len(debtors) > 1:
        row.refuse(
            "debtor",
            _("That clause binds {debtors}: name the debtor who broke it.", debtors=listing(debtors)),
        )
    elif meant.keys() & draft.verdicts.keys():
        row.refuse("clause", _("This promise already has a verdict, in an earlier row."))
    elif arrears and (status != "broken" or not _may_owe(draft, number, arrears, turn)):
        row.refuse(
            "arrears", _("Arrears go with a broken promise of money, and can't exceed what has fallen due.")
        )
    else:
        draft.verdicts |= {
            promise: PastVerdict(promise=promise, status=status, arrears=arrears) for promise in meant
        }
        if status in BREACHES and draft.terms.clauses[number - 1].BREACH_ENDS_AGREEMENT:
            ended = when or max(turn - 1, draft.signed_turn)
            draft.by_breach, draft.last_turn = True, min(ended, draft.last_turn or ended)


def _may_owe(draft: _AgreementRow, number: int, arrears: int, turn: int) -> bool:
    clause = draft.terms.clauses[number - 1]
    agreement = Agreement(draft.terms, 0, signed_turn=draft.signed_turn, last_turn=draft.last_turn)
    promise = Promise(0, number, clause.PROMISE, "", "")
    return clause.PROMISE == "repay" or arrears <= clause.owed(agreement, promise, turn - 1)
