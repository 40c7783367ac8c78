"""What the operations game adds to a report: battles, towers, supply and promises."""

from collections.abc import Iterator

from ledger.core.model import Json
from ledger.i18n import N_, _, ngettext
from projections.reports import promises
from projections.reports.document import Item, Section, listed
from projections.reports.period import Period
from projections.reports.reporter import BATTLE_OUTCOMES, Reporter

_OUTCOMES = BATTLE_OUTCOMES | {
    "taken": N_("the cell is taken"),
    "truce": N_("a truce ends it"),
    "annihilation": N_("neither side is left standing"),
}
_TOLLS = """SELECT side, troop, engaged, coalesce(sum(dead), 0), coalesce(sum(wounded), 0)
FROM battle_troops LEFT JOIN losses USING (battle, side, troop)
WHERE battle = ? GROUP BY side, troop ORDER BY min(battle_troops.id)"""


class OperationsReporter(Reporter):
    ENDED_TURN = N_("{name}: report on day {turn}")
    OPEN_TURN = N_("{name}: day {turn} so far")
    TOLD_ELSEWHERE = Reporter.TOLD_ELSEWHERE | {"turn.started", "troop.fed"}
    DETAILS = frozenset(
        {
            "day.dawned", "afternoon.began", "dusk.fell", "initiative.given", "order_of_play.set",
            "side.passed", "stealth.rolled", "moves.given", "attack.spent", "place.served", "assets.dropped",
            "assets.taken", "asset.yielded", "assets.given", "penalty.blocked", "step.failed",
            "troop.sighted", "troop.hidden", "assets.sighted", "troop.fed", "wounded.returned",
            "encounter.began", "choice.made", "choice.given", "choice.shown", "tower.used", "choices.met",
            "side.stayed", "volley.ordered", "score.favoured", "equipment.worn", "encounter.ended",
            "withdrawal.begun", "withdrawal.tested", "soldiers.fell", "fog.lifted",
        }
    )  # fmt: skip
    KEY_FIGURES = ("soldiers",)

    def changes(self, period: Period) -> list[Section]:
        outside = [
            told
            for event, told in period.events()
            if event["type"] == "soldiers.fell" and not event.get("battle")
        ]
        return [
            listed(
                _("Battles"),
                [Item(line, list(self._tolls(battle))) for battle, line in self.battles(period, _OUTCOMES)],
            ),
            listed(_("Losses outside battles"), list(map(Item, outside))),
            listed(_("Towers"), period.told("tower.held")),
            listed(_("Supply"), period.told("troop.fed", "troop.went_hungry", "wounded.returned")),
            *promises.verdicts(period),
            promises.standing(period, None),
            listed(_("Victory"), period.told("victory.decided")),
        ]

    def briefly(self, period: Period, event: Json, told: str) -> str | None:
        is_open = event["type"] == "battle.began" and self.is_open(event["battle"])
        return told if is_open or event["type"] == "battle.ended" else super().briefly(period, event, told)

    def worded(self, row: Json) -> Json:
        """Two sides may each have a troop of one name."""
        figures = {key: value for key, value in row.items() if key not in ("name", "side", "cell", "hidden")}
        cell = _("{cell}, when last seen", cell=row["cell"]) if row["hidden"] else row["cell"]
        return {"troop": f"{row['name']} ({row['side']})", "cell": cell, **figures}

    def _tolls(self, battle: int) -> Iterator[str]:
        for side, troop, engaged, dead, wounded in self.db.execute(_TOLLS, [battle]):
            yield ngettext(
                "{troop} ({side}): {count} soldier engaged. Dead: {dead}. Wounded: {wounded}.",
                "{troop} ({side}): {count} soldiers engaged. Dead: {dead}. Wounded: {wounded}.",
                engaged,
                troop=troop,
                side=side,
                dead=dead,
                wounded=wounded,
            )


REPORTER = OperationsReporter
