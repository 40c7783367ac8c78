"""What the Civil war scenario adds to a report: tokens, losses and the score."""

from collections.abc import Iterator

from ledger.core.model import Json
from ledger.i18n import N_, _
from ledger.i18n.terminal import terminal_or_page
from ledger.rules.civil_war.scoring import reason_text, score, total
from ledger.rules.civil_war.state import Tabletop
from projections.reports.document import Item, Section, listed
from projections.reports.gazette import Fact, Rubric
from projections.reports.period import Period
from projections.reports.places import Places
from projections.reports.reporter import Reporter
from projections.reports.sections import signed

_WHOLE_GAME = 1  # the scenario is a single battle
_FIGHTING = (
    *("token.revealed", "trap.sprung", "models.lost"),
    *("civilians.killed", "civilians.rescued", "leadership.lost"),
)


class CivilWarReporter(Reporter):
    ENDED_TURN = N_("{name}: report on round {turn}")
    OPEN_TURN = N_("{name}: round {turn} so far")
    TURNS = N_("{name}: report on rounds {first} to {turn}")
    DETAILS = Reporter.DETAILS | frozenset(
        {
            "token.placed", "token.filled", "unit.deployed", "play.began", "unit.moved", "token.shifted",
            "unit.spawned", "shot.fired_blind", "shot.fired", "shot.fired_hidden", "shot.origin_noted",
            "hits.rolled", "rescue.delayed", "stratagem.played", "moment.passed", "losses.allowed",
            "turn.handed_over", "token.disclosed", "points.scored",
        }
    )  # fmt: skip
    RUBRICS = Reporter.RUBRICS | {"game.decided": Rubric.FRONT} | dict.fromkeys(_FIGHTING, Rubric.WAR)
    KEY_FIGURES = ("score", "models")
    MINOR_FIGURES = ("units",)

    def changes(self, period: Period) -> list[Section]:
        return [
            listed(
                _("Tokens"),
                period.told("token.revealed", "token.disclosed", "civilians.rescued"),
                _("No change."),
            ),
            listed(
                _("Losses"), period.told("models.lost", "civilians.killed", "leadership.lost"), _("None.")
            ),
            _score(period),
        ]

    def facts(self, period: Period, places: Places) -> Iterator[Fact]:
        yield from super().facts(period, places)
        for side in period.game.state.players():
            if points := [
                f"{reason_text(won['reason'], won.get('about'))} ({signed(won['points'])})"
                for won in period.stored("points.scored")
                if won["side"] == side
            ]:
                yield Fact(Rubric.PLAYERS, _("Points: {reasons}.", reasons=_("; ").join(points)), side)

    def worded(self, row: Json) -> Json:
        return row | {"role": _("attacker") if row["role"] == "attacker" else _("defender")}

    def battle_entries(self, battle: int) -> list[int]:
        return [n for (n,) in self.db.execute("SELECT n FROM entries ORDER BY n")] * (battle == _WHOLE_GAME)

    def is_open(self, battle: int) -> bool:
        return not self.db.execute("SELECT ended FROM campaign").fetchone()[0]

    def no_battle(self, battle: int) -> str:
        return terminal_or_page(
            _("This scenario is a single battle: --battle 1 reports on the whole game."),
            _("This scenario is a single battle."),
        )


def _score(period: Period) -> Section:
    state = period.game.state
    assert isinstance(state, Tabletop)
    awards = score(state)
    items = [
        Item(
            _("{actor}: {what}", actor=side, what=total(awards, side)),
            [
                f"({signed(won.points)}) {reason_text(won.reason, won.about)}"
                for won in awards
                if won.side == side
            ],
        )
        for side in state.players()
    ]
    return listed(
        _("Final score") if state.ended else _("Points secured so far"),
        [*items, *period.told("game.decided")],
    )


REPORTER = CivilWarReporter
