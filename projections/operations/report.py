"""What the operations game adds to a report: battles, towers, supply and promises."""

from collections.abc import Iterator

from ledger.core.model import Json
from ledger.i18n import N_, _, listing, ngettext
from projections.database.projector import projector_of
from projections.reports import promises
from projections.reports.document import Item, Section, listed
from projections.reports.gazette import Fact, Rubric
from projections.reports.period import Period
from projections.reports.places import Places
from projections.reports.reporter import BATTLE_OUTCOMES, Reporter
from projections.reports.sections import signed

_OUTCOMES = BATTLE_OUTCOMES | {
    "taken": N_("the cell is taken"),
    "truce": N_("a truce ends it"),
    "annihilation": N_("neither side is left standing"),
}
_TOLLS = """SELECT side, troop, engaged, coalesce(sum(dead), 0), coalesce(sum(wounded), 0)
FROM battle_troops LEFT JOIN losses USING (battle, side, troop)
WHERE battle = ? GROUP BY side, troop ORDER BY min(battle_troops.id)"""
_LOSSES = "SELECT side, sum(dead), sum(wounded) FROM losses WHERE battle = ? GROUP BY side ORDER BY min(id)"


class OperationsReporter(Reporter):
    ENDED_TURN = N_("{name}: report on day {turn}")
    OPEN_TURN = N_("{name}: day {turn} so far")
    TOLD_ELSEWHERE = Reporter.TOLD_ELSEWHERE | {"turn.started", "troop.fed"}
    TURNS = N_("{name}: report on days {first} to {turn}")
    DETAILS = Reporter.DETAILS | frozenset(
        {
            "day.dawned", "afternoon.began", "dusk.fell", "initiative.given", "order_of_play.set",
            "side.passed", "stealth.rolled", "moves.given", "attack.spent", "place.served", "assets.dropped",
            "assets.taken", "asset.yielded", "assets.given", "penalty.blocked", "step.failed",
            "troop.sighted", "troop.hidden", "assets.sighted", "troop.fed", "wounded.returned",
            "encounter.began", "choice.made", "choice.given", "choice.shown", "tower.used", "choices.met",
            "side.stayed", "volley.ordered", "score.favoured", "equipment.worn", "encounter.ended",
            "withdrawal.begun", "withdrawal.tested", "fog.lifted", "troop.moved",
            "position.consolidated", "choice.planned",
        }
    )  # fmt: skip
    RUBRICS = Reporter.RUBRICS | {"victory.decided": Rubric.FRONT, "tower.held": Rubric.LAND}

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

    def news(self, period: Period, event: Json, told: str, places: Places) -> Iterator[Fact]:
        if event["type"] == "battle.began":
            yield Fact(Rubric.WAR, " ".join(self._battle(event)), ("battle", event["battle"]))
        elif not event.get("battle"):
            yield from super().news(period, event, told, places)

    def figures(self, period: Period) -> dict[str, str]:
        """Each side's troops, where they were last seen."""
        before = {(row["side"], row["name"]): row["soldiers"] for row in self.standings_before(period)}
        troops: dict[str, list[str]] = {side: [] for side in period.game.state.players()}
        for row in projector_of(period.game.rules_name).standings(period.game.state):
            count = row["soldiers"]
            soldiers = ngettext("{count} soldier", "{count} soldiers", count)
            if change := count - before.get((row["side"], row["name"]), count):
                soldiers += f" ({signed(change)})"
            where = (
                N_("{troop}, {soldiers}, last seen at {cell}")
                if row["hidden"]
                else N_("{troop}, {soldiers}, at {cell}")
            )
            troops[row["side"]].append(_(where, troop=row["name"], soldiers=soldiers, cell=row["cell"]))
        return {side: _("; ").join(told) for side, told in troops.items()}

    def _battle(self, began: Json) -> Iterator[str]:
        (outcome,) = self.db.execute("SELECT outcome FROM battles WHERE id = ?", [began["battle"]]).fetchone()
        yield _("{attacker} attacks {defender} at {cell}: {outcome}.", **began, outcome=_(_OUTCOMES[outcome]))
        for side, dead, wounded in self.db.execute(_LOSSES, [began["battle"]]):
            tolls = [
                ngettext("{count} dead", "{count} dead", dead) if dead else "",
                ngettext("{count} wounded", "{count} wounded", wounded) if wounded else "",
            ]
            yield _("{side} counts {toll}.", side=side, toll=listing(filter(None, tolls)))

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
