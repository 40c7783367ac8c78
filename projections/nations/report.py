"""What the nation game adds to a report: battles, land, happiness, upkeep and promises."""

from collections import defaultdict
from collections.abc import Iterator

from ledger.core.model import Json
from ledger.i18n import N_, _, ngettext
from ledger.i18n.naming import shown
from ledger.rules.nations.actions.effects import ActionTookEffect
from ledger.rules.nations.state import World
from ledger.rules.nations.units import Troops, troops_text
from projections.nations import gazette
from projections.reports import promises
from projections.reports.document import Item, Section, listed
from projections.reports.gazette import Fact, Rubric
from projections.reports.period import Period
from projections.reports.places import Places
from projections.reports.reporter import BATTLE_OUTCOMES, Reporter
from projections.reports.sections import signed

_OUTCOMES = BATTLE_OUTCOMES | {
    "abandoned": N_("the cell is abandoned"),
    "conquered": N_("the cell is conquered"),
    "stalemate": N_("a stalemate"),
    "cancelled": N_("the attack is called off"),
}

_WORLD_NEWS = (
    *("campaign.won", "nation.founded", "nation.leaves", "nation.renamed", "capital.moved"),
    *("house_rule.amended", "revision.edit", "revision.took_hold", "revision.lapsed"),
    *("revision.places", "agreement.renamed"),
)

_Holders = tuple[str | None, str | None]  # a cell's owner and occupier


class NationsReporter(Reporter):
    TOLD_ELSEWHERE = Reporter.TOLD_ELSEWHERE | {"upkeep.paid", "turn.ended"}
    HEADINGS = Reporter.HEADINGS | {"resolve": N_("The battle of {cell} is fought out.")}
    DETAILS = Reporter.DETAILS - {"secret.sealed"} | gazette.DETAILS
    RUBRICS = Reporter.RUBRICS | gazette.RUBRICS
    KEY_FIGURES = ("treasury",)
    MINOR_FIGURES = ("upkeep", "partners")

    def changes(self, period: Period) -> list[Section]:
        # A turn's report says when nothing changed. A battle's keeps to what it did change.
        unchanged = _("No change.") if period.battle is None else None
        paid = [Item(period.cause(row)[1]) for row in period.rows("upkeep")]
        return [
            listed(_("The world"), period.told(*_WORLD_NEWS)),
            listed(
                _("Battles"),
                [Item(line, list(self._armies(battle))) for battle, line in self.battles(period, _OUTCOMES)],
            ),
            listed(_("Territory"), list(_territory(period)), unchanged),
            listed(_("Resources and holdings"), [] if period.battle else list(_possessions(period))),
            listed(_("Happiness"), list(_explained(period, "happiness")), unchanged),
            listed(_("Upkeep"), [*_explained(period, "upkeep_changes"), *paid], unchanged),
            *promises.verdicts(period),
            promises.standing(period, unchanged),
        ]

    def retold(self, event: Json, told: str) -> str:
        if event["type"] == ActionTookEffect.TYPE:
            return _("Result: {effects}", effects=ActionTookEffect.read(event).result())
        return super().retold(event, told)

    def facts(self, period: Period, places: Places) -> Iterator[Fact]:
        yield from super().facts(period, places)
        yield from gazette.cessions(period, places)
        yield from gazette.raised(period)
        yield from gazette.actions(period, places)
        yield from gazette.peace_made(period)
        yield from gazette.payments(period)

    def news(self, period: Period, event: Json, told: str, places: Places) -> Iterator[Fact]:
        if event["type"] == "attack.declared":
            yield Fact(
                Rubric.WAR, " ".join(gazette.battle(period, event, places)), ("battle", event["battle"])
            )
        elif "battle" not in event:
            own = gazette.own_news(period, event, places)
            yield from super().news(period, event, told, places) if own is None else own

    def places(self, period: Period) -> Places:
        state = period.game.state
        assert isinstance(state, World)
        return Places({name: cell.label for name, cell in state.board.cells.items()}, state.battles)

    def figures(self, period: Period) -> dict[str, str]:
        accounts = gazette.accounts(period)
        return {name: accounts.get(name, "") + text for name, text in super().figures(period).items()}

    def standings_before(self, period: Period) -> list[Json]:
        sql = "SELECT nation AS name, * FROM nation_turns WHERE turn = ?"
        return list(self.db.query(sql, [period.turns[0] - 1])) or super().standings_before(period)

    def _armies(self, battle: int) -> Iterator[str]:
        armies: defaultdict[tuple[str, str], list[Json]] = defaultdict(list)
        for row in self.db.query(
            "SELECT * FROM battle_units WHERE battle = ? ORDER BY side, rowid", [battle]
        ):
            armies[row["side"], row["owner"]].append(row)
        for (side, owner), rows in armies.items():
            engaged, lost = (
                troops_text(Troops(count=row[key], unit=row["unit"], owner=owner) for row in rows if row[key])
                for key in ("engaged", "lost")
            )
            sentence = (
                N_("Attacking, units of {owner}: {engaged}. Losses: {lost}.")
                if side == "attacker"
                else N_("Defending, units of {owner}: {engaged}. Losses: {lost}.")
            )
            if not any(row["lost"] for row in rows):
                lost = _("no unit")
            elif lost == engaged:
                lost = _("all of them")
            yield _(sentence, owner=owner, engaged=engaged, lost=lost)


def _territory(period: Period) -> Iterator[Item]:
    """Cells that went through the same hands share a line."""
    paths: dict[str, list[_Holders]] = {}
    for row in period.rows("territory_changes"):
        if row["cell"] not in paths:
            paths[row["cell"]] = [_holders_before(period, row)]
        if (holders := (row["owner"], row["occupier"])) != paths[row["cell"]][-1]:
            paths[row["cell"]].append(holders)
    alike: defaultdict[tuple[_Holders, ...], list[str]] = defaultdict(list)
    for cell, path in paths.items():
        if len(path) > 1:
            alike[tuple(path)].append(cell)
    for hands, cells in alike.items():
        text = " → ".join(map(_held_by, hands))
        yield Item(
            ngettext(
                "Cell {cells}: {hands}",
                "Cells {cells}: {hands}",
                len(cells),
                cells=", ".join(sorted(cells)),
                hands=text,
            )
        )


def _possessions(period: Period) -> Iterator[Item]:
    """What each nation has as the period ends, and where."""
    state = period.game.state
    assert isinstance(state, World)
    for nation in state.players():
        held = state.nations[nation].held
        things = [(name, cell) for cell, names in state.resources.items() if cell in held for name in names]
        things += [(name, "") for name in state.nations[nation].resources]
        things += [(holding.name, holding.cell) for holding in state.holdings_of(nation)]
        places: defaultdict[str, list[str]] = defaultdict(list)
        for name, cell in things:
            places[name] += [cell] if cell else []
        if told := [f"{name} ({', '.join(cells)})" if cells else name for name, cells in places.items()]:
            yield Item(_("{actor}: {what}", actor=nation, what=", ".join(told)))


def _holders_before(period: Period, change: Json) -> _Holders:
    sql = """SELECT owner, occupier FROM territory_changes WHERE cell = ? AND entry < ?
    ORDER BY entry DESC, rowid DESC LIMIT 1"""
    owner, occupier = period.db.execute(sql, [change["cell"], change["entry"]]).fetchone() or (None, None)
    return owner, occupier


def _held_by(holders: _Holders) -> str:
    owner, occupier = holders
    if occupier:
        return _("{occupier} (occupying land of {owner})", occupier=occupier, owner=owner)
    return shown(owner) if owner else _("nobody")


def _explained(period: Period, table: str) -> Iterator[Item]:
    """Each nation's net change, with its reasons."""
    changes: defaultdict[str, list[Json]] = defaultdict(list)
    players = period.game.state.players()
    for row in period.rows(table):
        if row["nation"] in players:
            changes[row["nation"]].append(row)
    sentence = N_("{actor}: {what}") if table == "happiness" else N_("{actor}: {what} UM a turn")
    for nation, rows in changes.items():
        reasons, fallen = [], 0
        for row in rows:
            event, told = period.cause(row)
            if event.get("type") == "units.fell":
                fallen += row["change"]
            else:
                reasons.append(f"({signed(row['change'])}) {told}")
        if fallen:
            reasons.append(f"({signed(fallen)}) {_('Losses in battle.')}")
        yield Item(_(sentence, actor=nation, what=signed(sum(row["change"] for row in rows))), reasons)


REPORTER = NationsReporter
