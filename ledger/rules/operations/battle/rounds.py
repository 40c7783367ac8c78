"""One round of battle: strategists, archers, the melee and morale (O15–O19)."""

from ledger.core.act import Act
from ledger.i18n import N_, _, ngettext
from ledger.rules.operations.battle.battles import BattleEvent, settle
from ledger.rules.operations.battle.losses import fell
from ledger.rules.operations.reasons import CRITICAL_FAILURE, CRITICAL_SUCCESS, WORDS, Score, Scored, Trial
from ledger.rules.operations.scores import army_combat, battle_score
from ledger.rules.operations.state import Battle, Theatre

DIE = 100
RUN_THAT_SHAKES = 2


class _Tested(BattleEvent):
    def trials(self) -> dict[str, Trial]:
        raise NotImplementedError

    def apply(self, state: Theatre) -> None:
        battle = state.battle_at(self.cell)
        battle.fought = True
        battle.fumbled += [
            side for side, trial in self.trials().items() if trial.fumble and side not in battle.fumbled
        ]


class StrategistsVied(_Tested):
    TYPE = "strategists.vied"
    tests: dict[str, Trial]  # none when a strategist is alone
    winner: str | None = None
    favour: Scored | None = None

    def trials(self) -> dict[str, Trial]:
        return self.tests

    def apply(self, state: Theatre) -> None:
        super().apply(state)
        if self.winner and self.favour:
            state.battle_at(self.cell).edge = self.winner, self.favour

    def verdict(self) -> str:
        if not (self.winner and self.favour):
            return _("Neither strategist prevails.")
        return _(
            "The strategist of {side} prevails: +5 {score} for the battle.",
            side=self.winner,
            score=_(WORDS[self.favour]),
        )

    def tell(self) -> str:
        if not self.tests:
            return self.verdict()
        return _("Mind test. {rolls}. {verdict}", rolls=_opposed_text(self.tests), verdict=self.verdict())


class VolleyLoosed(_Tested):
    TYPE = "volley.loosed"
    side: str
    troop: str
    test: Trial
    hits: str | None = None  # the side that the arrows fall on
    felled: int

    def trials(self) -> dict[str, Trial]:
        return {self.side: self.test}

    def tell(self) -> str:
        if self.hits is None:
            sentence = N_("{troop} shoots and misses: {roll}.")
        elif self.hits == self.side:
            sentence = N_("{troop} shoots into the melee and hits its own side: {roll}.")
        else:
            sentence = N_("{troop} shoots and hits: {roll}.")
        return _(sentence, troop=self.troop, roll=self.test)


class RoundFought(_Tested):
    TYPE = "round.fought"
    round: int
    tests: dict[str, Trial]  # the attacker's first
    loser: str | None = None
    hit_points: int
    deciding: list[str]

    def trials(self) -> dict[str, Trial]:
        return self.tests

    def apply(self, state: Theatre) -> None:
        super().apply(state)
        battle = state.battle_at(self.cell)
        battle.run = (battle.run if self.loser == battle.loser else 0) + bool(self.loser)
        battle.rounds, battle.loser = self.round, self.loser
        battle.deciding, battle.shooting = list(self.deciding), []

    def tell(self) -> str:
        verdict = _("A tie: nothing happens.")
        if self.loser:
            verdict = ngettext(
                "{side} loses {count} hit point.",
                "{side} loses {count} hit points.",
                self.hit_points,
                side=self.loser,
            )
        return _(
            "Round {round} at {cell}. {rolls}. {verdict}",
            round=self.round,
            cell=self.cell,
            rolls=_opposed_text(self.tests),
            verdict=verdict,
        )


class MoraleTested(_Tested):
    TYPE = "morale.tested"
    side: str
    test: Trial
    routed: bool

    def trials(self) -> dict[str, Trial]:
        return {self.side: self.test}

    def apply(self, state: Theatre) -> None:
        super().apply(state)
        if self.routed:
            state.battle_at(self.cell).routed = self.side

    def tell(self) -> str:
        sentence = (
            N_("{side} tests morale, and is routed: {roll}.")
            if self.routed
            else N_("{side} tests morale, and holds: {roll}.")
        )
        return _(sentence, side=self.side, roll=self.test)


def roll_test(act: Act, stream: str, score: Score, *, reroll: bool) -> Trial:
    trial = Trial(score=score, die=act.roll(stream, DIE), criticals=(CRITICAL_SUCCESS, CRITICAL_FAILURE))
    if reroll and not trial.passed:
        return trial.model_copy(update={"die": act.roll(stream, DIE), "first_die": trial.die})
    return trial


def is_dug_in(state: Theatre, battle: Battle, side: str) -> bool:
    return side == battle.defender and any(troop.consolidated for troop in state.truth.at(battle.cell, side))


def fight_round(state: Theatre, act: Act, battle: Battle) -> None:
    if not battle.fought:
        _strategists(state, act, battle)
    _archers(state, act, battle)
    if all(state.truth.at(battle.cell, side) for side in battle.sides):
        _melee(state, act, battle)
    settle(state, act, state.encounters[battle.cell])


def _test(state: Theatre, act: Act, battle: Battle, side: str, score: Score) -> Trial:
    return roll_test(act, battle.stream, score, reroll=is_dug_in(state, battle, side))


def _better(tests: dict[str, Trial]) -> str | None:
    first, second = (trial.margin for trial in tests.values())
    return None if first == second else max(tests, key=lambda side: tests[side].margin)


def _strategists(state: Theatre, act: Act, battle: Battle) -> None:
    minds = {
        side: max(found)
        for side in battle.sides
        if (found := [t.strategist for t in state.truth.at(battle.cell, side) if t.strategist is not None])
    }
    if not minds:
        return
    tests: dict[str, Trial] = {}
    winner: str | None = next(iter(minds))
    if len(minds) > 1:
        tests = {
            side: _test(state, act, battle, side, Score(base=mind, terms=[])) for side, mind in minds.items()
        }
        winner = _better(tests)
    favour = battle.favour.get(winner, "combat") if winner else None
    act.emit(StrategistsVied(battle=battle.id, cell=battle.cell, tests=tests, winner=winner, favour=favour))


def _archers(state: Theatre, act: Act, battle: Battle) -> None:
    """All shoot at once: those who fall have already loosed their arrows."""
    volleys = []
    for side in battle.sides if battle.rounds == 0 else [s for s in battle.sides if s in battle.shooting]:
        for troop in state.lined_up(state.truth.at(battle.cell, side), VolleyLoosed):
            if troop.archers:
                test = _test(state, act, battle, side, battle_score(state, battle, [troop], "combat"))
                hits = battle.enemy_of(side) if test.passed else side if battle.rounds else None
                felled = -(-troop.soldiers // 10) if hits else 0
                volleys.append(
                    VolleyLoosed(
                        battle=battle.id,
                        cell=battle.cell,
                        side=side,
                        troop=troop.name,
                        test=test,
                        hits=hits,
                        felled=felled,
                    )
                )
    for volley in volleys:
        act.emit(volley)
        if volley.hits:
            fell(state, act, state.truth.at(battle.cell, volley.hits), volley.felled, "arrows", battle.id)


def _melee(state: Theatre, act: Act, battle: Battle) -> None:
    tests = {side: _test(state, act, battle, side, army_combat(state, battle, side)) for side in battle.sides}
    loser, points, deciding = None, 0, [battle.attacker]
    if winner := _better(tests):
        loser = battle.enemy_of(winner)
        points, deciding = 2 if tests[loser].fumble or tests[winner].triumph else 1, [loser, winner]
    act.emit(
        RoundFought(
            battle=battle.id,
            cell=battle.cell,
            round=battle.rounds + 1,
            tests=tests,
            loser=loser,
            hit_points=points,
            deciding=deciding,
        )
    )
    if loser is None:
        return
    fell(state, act, state.truth.at(battle.cell, loser), points * battle.hit_point, "melee", battle.id)
    if battle.run >= RUN_THAT_SHAKES and (army := state.truth.at(battle.cell, loser)):
        test = _test(state, act, battle, loser, battle_score(state, battle, army, "morale"))
        act.emit(
            MoraleTested(battle=battle.id, cell=battle.cell, side=loser, test=test, routed=not test.passed)
        )


def _opposed_text(tests: dict[str, Trial]) -> str:
    return _("; ").join(
        _(
            "{side}: {roll}, margin {margin}",
            side=side,
            roll=trial,
            margin=str(trial.margin).replace("-", "−"),
        )
        for side, trial in tests.items()
    )
