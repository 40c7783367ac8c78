"""The answers that a nation leaves for the attacks it isn't there to see (N49, K12)."""

from typing import Annotated, ClassVar

from ledger.core.act import Act, Ahead
from ledger.core.model import Event, Order
from ledger.core.state import PlayerAbsent
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.language.slots import PLAYER, Choice
from ledger.rules.nations.battle.aftermath import end_battle
from ledger.rules.nations.battle.defence import ALL_AROUND, BattleEngaged, Defend, defending_force, engage
from ledger.rules.nations.battle.plans import check_battlefield
from ledger.rules.nations.battle.stages import BattleEvent
from ledger.rules.nations.battle.state import AnswerScope, Battle, Stance
from ledger.rules.nations.state import World
from ledger.rules.nations.units import CELL, troops_of

# The one topic of their seals, and the one published verb: neither tells a cell, an attacker or a withdrawal.
SEALED_ANSWER = "standing answer"

_STANCES = {
    "defend": N_("defend the cell alone"),
    "defend from all": N_("defend from all adjacent cells"),
    "abandon": N_("abandon the cell"),
}
_SECRETLY = Choice({True: ("secretly|in secret", "en secret|secrètement")})
_EVERY = Choice({True: ("all", "toutes")})


class _ScopedEvent(Event):
    nation: str
    cell: str | None = None
    against: str | None = None
    secret: bool | None = None  # it is then in a seal

    @property
    def scope(self) -> AnswerScope:
        return AnswerScope(self.nation, self.cell, self.against)


class AnswerLeft(_ScopedEvent):
    """A sealed answer hides a public one of the same scope. A public one replaces both."""

    TYPE = "answer.left"
    answer: Stance

    def apply(self, state: World) -> None:
        state.sealed_answers.pop(self.scope, None)
        (state.sealed_answers if self.secret else state.standing_answers)[self.scope] = self.answer

    def tell(self) -> str:
        sentence = (
            N_("Sealed answer of {nation} to {attacks}: {answer}.")
            if self.secret
            else N_("Standing answer of {nation} to {attacks}: {answer}.")
        )
        return _(
            sentence, nation=self.nation, attacks=attacks_text(self.scope), answer=_(_STANCES[self.answer])
        )


class AnswerWithdrawn(_ScopedEvent):
    TYPE = "answer.withdrawn"

    def apply(self, state: World) -> None:
        state.sealed_answers.pop(self.scope, None)
        if not self.secret:
            state.standing_answers.pop(self.scope, None)

    def tell(self) -> str:
        return _(
            "{nation} withdraws the standing answer to {attacks}.",
            nation=self.nation,
            attacks=attacks_text(self.scope),
        )


class AllAnswersWithdrawn(Event):
    TYPE = "answer.all_withdrawn"
    nation: str

    def apply(self, state: World) -> None:
        state.forget_answers(lambda scope: scope.nation == self.nation)

    def tell(self) -> str:
        return _("{nation} has no standing answer any more.", nation=self.nation)


class AnswerFollowed(BattleEvent):
    TYPE = "answer.followed"
    nation: str

    def tell(self) -> str:
        return _("The standing answer of {nation} applies at {cell}.", nation=self.nation, cell=self.cell)


def attacks_text(scope: AnswerScope) -> str:
    if scope.cell and scope.against:
        return _("attacks by {attacker} on {cell}", attacker=scope.against, cell=scope.cell)
    if scope.cell:
        return _("attacks on {cell}", cell=scope.cell)
    return _("attacks by {attacker}", attacker=scope.against) if scope.against else _("attacks")


def answers_of(state: World, nation: str, *, with_sealed: bool) -> list[AnswerLeft]:
    """In the order in which they win over each other. The sealed are for the nation's own eyes."""
    piles = [(True, state.sealed_answers)] * with_sealed + [(None, state.standing_answers)]
    answers = [
        AnswerLeft(**scope._asdict(), answer=stance, secret=secret)
        for secret, pile in piles
        for scope, stance in pile.items()
        if scope.nation == nation
    ]
    return sorted(answers, key=lambda answer: (not answer.cell, not answer.against))


def answer_to(state: World, battle: Battle, *, with_sealed: bool) -> AnswerLeft | None:
    attacker, defender = (side.nation for side in battle.sides.values())
    for answer in answers_of(state, defender, with_sealed=with_sealed):
        if answer.cell in (None, battle.cell) and answer.against in (None, attacker):
            return answer
    return None


def defence_by(answer: AnswerLeft | None, battle: Battle) -> Defend | None:
    """How `resolve` answers for the defender. None if the cell is abandoned."""
    stance = answer.answer if answer else "defend"
    all_around = stance == "defend from all" and not battle.is_counter_attack
    return None if stance == "abandon" else Defend(cell=battle.cell, all_around=all_around or None)


def answer_by_default(state: World, act: Act, battle: Battle) -> None:
    nation = battle.sides["defender"].nation
    ahead = act.stand_in(state.seals.select(SEALED_ANSWER, nation))
    if ahead and ahead.next(AnswerFollowed):
        answer: AnswerLeft | None = _answer_as_published(state, battle, ahead.after(1))
    else:
        answer = answer_to(state, battle, with_sealed=True)
    if answer:
        act.emit(AnswerFollowed(battle=battle.id, cell=battle.cell, nation=nation))
    else:
        act.emit(PlayerAbsent(player=nation))
    if defence := defence_by(answer, battle):
        engage(state, act, battle, defence)
    else:
        end_battle(state, act, battle, "abandoned")


def _answer_as_published(state: World, battle: Battle, ahead: Ahead) -> AnswerLeft:
    """For the audit, while the defender's answers are sealed: one that fits the next event."""
    nation = battle.sides["defender"].nation
    if not (engaged := ahead.read(BattleEngaged)):
        return AnswerLeft(nation=nation, answer="abandon")
    is_alone = engaged.troops == troops_of(defending_force(state, battle, Defend(cell=battle.cell)))
    return AnswerLeft(nation=nation, answer="defend" if is_alone else "defend from all")


class _ScopedOrder(Order):
    RULE = "N49"
    SEALED_AS, SEALED_ALONE = SEALED_ANSWER, True
    cell: Annotated[str | None, CELL] = None
    against: Annotated[str | None, PLAYER] = None


class _LeaveAnswer(_ScopedOrder):
    SPELT_OUT: ClassVar = {
        "secret": (N_("Public: everyone will see it."), N_("Secret: it is sealed.")),
        "cell": (N_("On every cell."), ""),
        "against": (N_("Against every attacker."), ""),
    }
    secret: Annotated[bool | None, _SECRETLY] = None

    def leave(self, state: World, act: Act, stance: Stance) -> None:
        check_battlefield(state, self.cell)
        if self.against == act.actor:
            raise Refusal(_("A nation never attacks itself."))
        left = AnswerLeft(
            nation=act.actor, cell=self.cell, against=self.against, secret=self.secret or None, answer=stance
        )
        if self.secret:
            act.seal(SEALED_ANSWER, left, with_order=True)
        else:
            act.emit(left)


def _secret_first(*patterns: str) -> tuple[str, ...]:
    return tuple(f"{{secret}} (,) {pattern}" for pattern in patterns)


class AlwaysDefend(_LeaveAnswer):
    VERB = "always defend"
    ENGLISH = (
        "always defend (alone) ({secret}) [{cell}] (alone) [from {all_around}] [against {against}] "
        "(from {all_around}) (,) [{secret}]",
    )
    FRENCH = tuple(
        f"{start} ({{secret}}) (la case) (seule|seul) [{{cell}}] (seule|seul) "
        "[depuis|de {all_around} (les cases) (voisines)] [contre {against}] "
        "(depuis {all_around}) (,) [{secret}]"
        for start in ("toujours défendre|défend|défends", "défend|défends|défendre toujours")
    )
    ASKED_AS = _secret_first(*ENGLISH, *FRENCH)
    WORDS = (
        "defend default, default defend, ~defend",
        "défendre défaut, défendre systématiquement, défense systématique, défense automatique, "
        "défendre automatiquement, défendre office, ~défendre",
    )
    HELP = N_(
        "Leave an answer for attacks that are resolved before you answer them: defend. "
        "It may be for one cell or one attacker, and secret."
    )
    EXAMPLE = "Brume: always defend from all"
    SPELT_OUT: ClassVar = {"all_around": Defend.SPELT_OUT["all_around"], **_LeaveAnswer.SPELT_OUT}
    all_around: Annotated[bool | None, ALL_AROUND] = None

    def decide(self, state: World, act: Act) -> None:
        self.leave(state, act, "defend from all" if self.all_around else "defend")


class AlwaysAbandon(_LeaveAnswer):
    VERB = "always abandon"
    ENGLISH = ("always abandon ({secret}) [{cell}] [against|to {against}] (,) [{secret}]",)
    FRENCH = tuple(
        f"{start} ({{secret}}) (la case) [{{cell}}] [contre|à {{against}}] (,) [{{secret}}]"
        for start in ("toujours abandonner|abandonne", "abandonne|abandonner toujours")
    )
    ASKED_AS = _secret_first(*ENGLISH, *FRENCH)
    WORDS = (
        "abandon default, default abandon, never defend, ~abandon",
        "abandonner défaut, abandonner systématiquement, abandon systématique, abandon automatique, "
        "abandonner automatiquement, abandonner office, défendre jamais, ~abandonner",
    )
    HELP = N_(
        "Leave an answer for attacks that are resolved before you answer them: abandon. "
        "It may be for one cell or one attacker, and secret."
    )
    EXAMPLE = "Brume: always abandon"

    def decide(self, state: World, act: Act) -> None:
        self.leave(state, act, "abandon")


class WithdrawAnswer(_ScopedOrder):
    VERB = "cancel standing answer"
    ENGLISH = (
        "cancel|withdraw (the|my|our) standing answer [for|at|on {cell}] ({cell}) [against {against}]",
        "cancel|withdraw {every} (my|our) standing answers",
    )
    FRENCH = (
        "annule|annuler|retire|retirer [la] (ma|sa|notre) consigne (permanente) "
        "[pour|en|sur|de (la case) {cell}] ({cell}) [contre {against}]",
        "annule|annuler|retire|retirer {every} [les] (mes|ses|nos) consignes (permanentes)",
    )
    HELP = N_("Withdraw a standing answer, or all of them. Sealed ones open when the last is withdrawn.")
    EXAMPLE = "Brume: cancel standing answer for B8"
    every: Annotated[bool | None, _EVERY] = None

    @classmethod
    def may_be_sealed(cls, state: World) -> bool:
        return bool(state.seals.select(SEALED_ANSWER))

    def decide(self, state: World, act: Act) -> None:
        scope, seals = (
            AnswerScope(act.actor, self.cell, self.against),
            state.seals.select(SEALED_ANSWER, act.actor),
        )
        if self.every:
            if not (seals or answers_of(state, act.actor, with_sealed=False)):
                raise Refusal(_("{nation} has no standing answer.", nation=act.actor))
            act.open(seals)
            act.emit(AllAnswersWithdrawn(nation=act.actor))
            return
        if scope not in state.standing_answers:
            act.consult(seals)
            sealed = [each for each in state.sealed_answers if each.nation == act.actor]
            if scope not in sealed:
                message = N_(
                    "{nation} has no standing answer to {attacks} as such. Name the same cell and attacker "
                    "as when it was left, or write “cancel all standing answers”."
                )
                raise Refusal(_(message, nation=act.actor, attacks=attacks_text(scope)))
            if sealed != [scope]:  # to open some would tell what the others don't cover
                act.seal(SEALED_ANSWER, AnswerWithdrawn(**scope._asdict(), secret=True), with_order=True)
                return
            act.open(seals)
        act.emit(AnswerWithdrawn(**scope._asdict()))
