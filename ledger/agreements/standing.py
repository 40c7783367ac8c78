"""Standing (N32)."""

from ledger.agreements.book import OVERALL, AgreementState, Figure, Reputation
from ledger.agreements.terms import BREACHES, Agreement, Mark
from ledger.core.act import Act
from ledger.core.model import Event, Value
from ledger.i18n import N_, _, ngettext

CREDITS_PER_PARTNER = 2
MENDED_BLAME = 1
NO_MARK = Mark()
ROLES = {OVERALL: N_("overall"), "supplier": N_("as supplier"), "employer": N_("as employer")}


class RoleFigure(Value):
    role: str
    standing: int
    kept: int  # K
    broken: int  # agreements with a breach
    blame: int  # B
    partners: int


class StandingMarked(Event):
    TYPE = "standing.marked"
    player: str
    agreement: str
    credited: list[str]
    wronged: list[str]
    blame: int
    figures: list[RoleFigure]

    def apply(self, state: AgreementState) -> None:
        book = state.agreements
        marks = book[self.agreement].marks
        mark = Mark(tuple(self.credited), tuple(self.wronged), self.blame)
        for figure in self.figures:
            key = self.player, figure.role
            _swap(book.reputations.setdefault(key, Reputation()), marks.get(self.player, NO_MARK), mark)
            book.figures[key] = Figure(
                figure.standing, figure.kept, figure.broken, figure.blame, figure.partners
            )
        marks[self.player] = mark

    def tell(self) -> str:
        figures = [
            ngettext(
                "{standing} {role} (kept {kept}, blame {blame}, {count} partner)",
                "{standing} {role} (kept {kept}, blame {blame}, {count} partners)",
                figure.partners,
                standing=figure.standing,
                role=_(ROLES[figure.role]),
                kept=figure.kept,
                blame=figure.blame,
            )
            for figure in self.figures
        ]
        return _("Standing of {player}: {figures}.", player=self.player, figures=_("; ").join(figures))


def roles_in(agreement: Agreement, player: str) -> list[str]:
    """A party's mercenary roles under one agreement."""
    roles = {
        role
        for promise in agreement.promises
        for role, holder in zip(
            agreement.clause_of(promise).ROLES or (), (promise.debtor, promise.beneficiary), strict=False
        )
        if holder == player
    }
    return sorted(roles)


def update_standing(state: AgreementState, act: Act, agreement: Agreement) -> None:
    for party in agreement.terms.parties:
        old, mark = agreement.marks.get(party, NO_MARK), _mark(agreement, party)
        if mark == old:
            continue
        figures = []
        for role in (OVERALL, *roles_in(agreement, party)):
            held = state.agreements.reputations.get((party, role)) or Reputation()
            reputation = Reputation(dict(held.credits), dict(held.wronged), held.breaches, held.blame)
            _swap(reputation, old, mark)
            figures.append(_figure(role, reputation))
        act.emit(
            StandingMarked(
                player=party,
                agreement=agreement.name,
                credited=list(mark.credited),
                wronged=list(mark.wronged),
                blame=mark.blame,
                figures=figures,
            )
        )


def _mark(agreement: Agreement, party: str) -> Mark:
    credited, wronged, blame = set(), set(), 0
    for promise in agreement.promises:
        if promise.debtor != party:
            continue
        clause = agreement.clause_of(promise)
        if promise.status in BREACHES:
            wronged.add(promise.beneficiary)
            blame = max(blame, clause.BLAME if promise.status == "broken" else MENDED_BLAME)
        elif promise.status == "kept" and clause.COSTLY and agreement.is_over:
            credited.add(promise.beneficiary)
    return Mark((), tuple(sorted(wronged)), blame) if blame else Mark(tuple(sorted(credited)))


def _swap(reputation: Reputation, old: Mark, new: Mark) -> None:
    for mark, step in ((old, -1), (new, 1)):
        if mark == NO_MARK:
            continue
        if mark.credited:
            reputation.credits[mark.credited] = reputation.credits.get(mark.credited, 0) + step
        for partner in mark.wronged:
            reputation.wronged[partner] = reputation.wronged.get(partner, 0) + step
        reputation.breaches += step * bool(mark.blame)
        reputation.blame += step * mark.blame


def _figure(role: str, reputation: Reputation) -> RoleFigure:
    # An agreement counts once, against one of its partners. Those with the least choice are placed first.
    used: dict[str, int] = {}
    for partners in sorted(reputation.credits, key=lambda partners: (len(partners), partners)):
        if len(partners) == 1:
            used[partners[0]] = min(reputation.credits[partners], CREDITS_PER_PARTNER)
            continue
        for _agreement in range(min(reputation.credits[partners], CREDITS_PER_PARTNER * len(partners))):
            partner = min(partners, key=lambda name: used.get(name, 0))
            used[partner] = min(used.get(partner, 0) + 1, CREDITS_PER_PARTNER)
    kept, blame = sum(used.values()), reputation.blame
    return RoleFigure(
        role=role,
        standing=100 * (kept + 2) // (kept + blame + 4),
        kept=kept,
        broken=reputation.breaches,
        blame=blame,
        partners=len({name for name, count in (*used.items(), *reputation.wronged.items()) if count}),
    )
