"""Putting a report together, and what a game adds to it."""

from collections.abc import Iterator, Mapping
from typing import ClassVar

from sqlite_utils import Database

from ledger.core.model import Json
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.i18n.naming import naming
from ledger.i18n.terminal import terminal_or_page
from ledger.public import PublicLedger
from projections.database.projector import projector_of
from projections.reports import narrative, promises, sections, short
from projections.reports.document import Report, Section, listed
from projections.reports.period import Period, turn_entries, usual_turn
from projections.view import view_of

BATTLE_OUTCOMES = {"open": N_("the battle goes on"), "repelled": N_("the attack is repelled")}


class Reporter(narrative.Narrator):
    """A game's subclass is `REPORTER`, in its package's module `report`."""

    ENDED_TURN: ClassVar[str] = N_("{name}: report on turn {turn}")
    OPEN_TURN: ClassVar[str] = N_("{name}: turn {turn} so far")
    DETAILS: ClassVar[frozenset[str]] = frozenset()  # the game's own events that the short form leaves out
    KEY_FIGURES: ClassVar[tuple[str, ...]] = ()  # the columns of the standings that it keeps

    def __init__(self, ledger: PublicLedger, db: Database) -> None:
        self.ledger, self.db = ledger.public, db

    def period(self, turn: int | None, battle: int | None) -> Period:
        if battle is None:
            turn = usual_turn(self.db) if turn is None else turn
            return Period(self.ledger, self.db, turn_entries(self.db, turn), turn, None)
        numbers = self.battle_entries(battle)
        if not numbers:
            raise Refusal(self.no_battle(battle))
        (fought,) = self.db.execute("SELECT turn FROM entries WHERE n = ?", [numbers[-1]]).fetchone()
        if turn not in (None, fought):
            raise Refusal(_("Battle {battle} belongs to turn {turn}.", battle=battle, turn=fought))
        return Period(self.ledger, self.db, numbers, fought, battle)

    def report(self, period: Period) -> Report:
        with naming(period.game.state):
            story, changes = narrative.story(period, self), self.changes(period)
            standings = [] if period.battle else [self.standings(period)]
            closing = [
                self._awaited(period),
                sections.referees_word(period),
                sections.dice_and_hashes(period),
            ]
            return Report(self._title(period), [story, *changes, *standings, *closing])

    def short_report(self, period: Period) -> Report:
        with naming(period.game.state):
            figures = {} if period.battle else short.moved(*self._standings(period), self.KEY_FIGURES)
            sentences = (self.briefly(period, event, told) for event, told in period.events())
            told = [*filter(None, sentences), *promises.in_short(period)]
            actors = [passage.entry.actor for passage in period.passages.values()]  # some may have left since
            items = short.by_player([*dict.fromkeys([*period.game.state.players(), *actors])], told, figures)
            return Report(
                self._title(period),
                [
                    listed("", items, _("Nothing to report.")),
                    self._awaited(period, in_short=True),
                    sections.referees_word(period, short=True),
                    sections.dice_and_hashes(period, short=True),
                ],
            )

    def briefly(self, period: Period, event: Json, told: str) -> str | None:
        """An event's sentence in the short form, if it has one. A game tells each battle once, as it ends."""
        if event["type"] in self.DETAILS or "battle" in event:
            return None
        return promises.briefly(event, short.briefly(period, event, told))

    def changes(self, period: Period) -> list[Section]:
        """What the period changed, in the game's own terms."""
        raise NotImplementedError

    def standings(self, period: Period) -> Section:
        return sections.standings(*self._standings(period))

    def _title(self, period: Period) -> str:
        name = period.campaign["name"]
        if period.battle is not None:
            return _("{name}: battle {battle}", name=name, battle=period.battle)
        return _(self.ENDED_TURN if period.is_over else self.OPEN_TURN, name=name, turn=period.turn)

    def _awaited(self, period: Period, *, in_short: bool = False) -> Section:
        if period.battle is None:
            return sections.awaited(period, short=in_short)
        if self.is_open(period.battle):
            return sections.awaited(self.period(period.turn, None), short=in_short)
        return Section("", [])

    def _standings(self, period: Period) -> tuple[list[Json], list[Json]]:
        with naming(period.game.state):  # loading an earlier state would bring its names
            before = self.standings_before(period)
        after = projector_of(period.game.rules_name).standings(period.game.state)
        return list(map(self.worded, before)), list(map(self.worded, after))

    def worded(self, row: Json) -> Json:
        """A row of the standings, as the forum should read it."""
        return row

    def standings_before(self, period: Period) -> list[Json]:
        game = self.ledger.public_game(period.start)
        return projector_of(game.rules_name).standings(game.state)

    def battles(self, period: Period, outcomes: Mapping[str, str]) -> Iterator[tuple[int, str]]:
        """Each battle's id, and a line that says how it ended."""
        column, value = ("turn", period.turn) if period.battle is None else ("id", period.battle)
        for battle in self.db.query(f"SELECT * FROM battles WHERE {column} = ? ORDER BY id", [value]):
            words = battle | {"outcome": _(outcomes[battle["outcome"]])}
            yield (
                battle["id"],
                _("Battle {id}, cell {cell}, {attacker} against {defender}: {outcome}", **words),
            )

    def battle_entries(self, battle: int) -> list[int]:
        sql = "SELECT entry FROM battle_entries WHERE battle = ? ORDER BY entry"
        return [n for (n,) in self.db.execute(sql, [battle])]

    def is_open(self, battle: int) -> bool:
        return bool(
            self.db.execute("SELECT outcome = 'open' FROM battles WHERE id = ?", [battle]).fetchone()[0]
        )

    def no_battle(self, battle: int) -> str:
        return terminal_or_page(
            _("There is no battle {battle}. “campaign show battles” lists them.", battle=battle),
            _("There is no battle {battle}.", battle=battle),
        )


def reporter_of(ledger: PublicLedger, db: Database) -> Reporter:
    reporter: Reporter = view_of(ledger.opened.rules).report(ledger, db)
    return reporter
