"""Putting a report together, and what a game adds to it."""

from collections.abc import Iterator, Mapping
from textwrap import shorten
from typing import ClassVar

from sqlite_utils import Database

from ledger.core.model import Json
from ledger.errors import Refusal
from ledger.i18n import N_, _, column_heading
from ledger.i18n.naming import naming
from ledger.i18n.terminal import terminal_or_page
from ledger.language.writer import entry_prose
from ledger.names import REFEREE
from ledger.public import PublicLedger
from projections.database.projector import projector_of
from projections.reports import diplomacy, narrative, sections
from projections.reports.document import Report, Section
from projections.reports.gazette import Fact, Rubric, rubrics
from projections.reports.period import Period, turn_entries, usual_turn
from projections.reports.places import Places
from projections.view import view_of

BATTLE_OUTCOMES = {"open": N_("the battle goes on"), "repelled": N_("the attack is repelled")}

_LONGEST_QUOTATION = 300
_MOST_STRUCK = 3  # orders that the gazette quotes under a void or a correction


class Reporter(narrative.Narrator):
    """A game's subclass is `REPORTER`, in its package's module `report`."""

    ENDED_TURN: ClassVar[str] = N_("{name}: report on turn {turn}")
    OPEN_TURN: ClassVar[str] = N_("{name}: turn {turn} so far")
    TURNS: ClassVar[str] = N_("{name}: report on turns {first} to {turn}")
    # For the gazette, by the type of an event. One that is in neither goes in its player's line.
    DETAILS: ClassVar[frozenset[str]] = frozenset(
        {
            "dice.committed", "dice.revealed", "luck.added", "secret.sealed", "seal.opened", "turn.started",
            "deadline.set", "clock.set", "clock.paused", "clock.resumed", "player.absent", "alias.added",
            "standing.marked", "promise.voided", "promise.untested", "order.written",
        }
    )  # fmt: skip
    RUBRICS: ClassVar[dict[str, Rubric]] = {
        "campaign.ended": Rubric.FRONT,
        "agreement.renamed": Rubric.WORLD,
        "seat.vacated": Rubric.WORLD,
        "seat.taken": Rubric.WORLD,
        "declaration.made": Rubric.VOICES,
    }
    KEY_FIGURES: ClassVar[tuple[str, ...]] = ()  # the standings' columns that are given even if unchanged
    MINOR_FIGURES: ClassVar[tuple[str, ...]] = ()  # and those that never are

    def __init__(self, ledger: PublicLedger, db: Database) -> None:
        self.ledger, self.db = ledger.public, db

    def period(self, turn: int | None, battle: int | None, since: int | None = None) -> Period:
        if battle is None:
            turn = usual_turn(self.db) if turn is None else turn
            if not (turns := range(turn if since is None else since, turn + 1)):
                raise Refusal(_("Turn {first} comes after turn {turn}.", first=since, turn=turn))
            return Period(self.ledger, self.db, turn_entries(self.db, turns), turns, None)
        numbers = self.battle_entries(battle)
        if not numbers:
            raise Refusal(self.no_battle(battle))
        (fought,) = self.db.execute("SELECT turn FROM entries WHERE n = ?", [numbers[-1]]).fetchone()
        if {turn, since} - {None, fought}:
            raise Refusal(_("Battle {battle} belongs to turn {turn}.", battle=battle, turn=fought))
        return Period(self.ledger, self.db, numbers, range(fought, fought + 1), battle)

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

    def gazette(self, period: Period) -> Report:
        with naming(period.game.state):
            figures = {} if period.battle else self.figures(period)
            places = self.places(period)
            news = rubrics(self.facts(period, places), figures)
            proof = Section("", [*sections.referees_word_in_short(period), sections.newest_hash(period)])
            return Report(self._title(period), [*news, self._awaited(period, places), proof])

    def facts(self, period: Period, places: Places) -> Iterator[Fact]:
        """All that the gazette tells."""
        if period.first == 1:
            yield Fact(Rubric.FRONT, period.passages[1].events[0])
        for event, told in period.events():
            if event["type"] not in self.DETAILS and event["type"] not in diplomacy.TYPES:
                yield from self.news(period, event, told, places)
        yield from diplomacy.facts(period, places)

    def news(self, period: Period, event: Json, told: str, places: Places) -> Iterator[Fact]:
        """What the gazette makes of one event. A game tells each battle once, and none of its blows."""
        kind, entry = event["type"], period.entry_of(event)
        if kind == "declaration.made":
            told = self.sentence(
                event | {"text": shorten(event["text"], _LONGEST_QUOTATION, placeholder="…")}
            )
        elif (named := places.put_in(event)) != event:
            told = self.sentence(named)
        player = next((event[key] for key in ("nation", "side", "actor") if key in event), entry.actor)
        if rubric := self.RUBRICS.get(kind):
            yield Fact(rubric, told, entry.n, entry.source if rubric is Rubric.VOICES else None)
        elif entry.actor == REFEREE and not entry.absent and entry.order["verb"] not in self.HEADINGS:
            yield from (Fact(Rubric.REFEREE, text, entry.n) for text in (told, *self._struck(event)))
        else:
            yield Fact(Rubric.PLAYERS, told, player if player in period.game.state.players() else None)

    def sentence(self, event: Json) -> str:
        return self.ledger.rules.event(event).tell()

    def places(self, period: Period) -> Places:
        return Places({})

    def figures(self, period: Period) -> dict[str, str]:
        """By player, the figures that end their line in the gazette."""
        before, after = self._standings(period)
        earlier = {next(iter(row.values())): row for row in before}
        figures = dict.fromkeys(period.game.state.players(), "")
        for row in after:
            (_key, name), *columns = row.items()
            old = earlier.get(name, row)
            figures[name] = ", ".join(
                f"{column_heading(key).replace('_', ' ')} {sections.figure(old.get(key), value)}"
                for key, value in columns
                if key in self.KEY_FIGURES or (old.get(key, value) != value and key not in self.MINOR_FIGURES)
            )
        return figures

    def _struck(self, event: Json) -> Iterator[str]:
        """The orders that a void or a correction takes back, since readers don't know entries by number."""
        numbers = range(event["first"], event["last"] + 1) if event["type"] == "entries.voided" else range(0)
        struck = [*event["entries"], *event["dropped"]] if event["type"] == "entries.corrected" else numbers
        for n in struck if len(struck) <= _MOST_STRUCK else ():
            yield _(
                "This order no longer counts: “{order}”.",
                order=entry_prose(self.ledger.entry(n), self.ledger.rules),
            )

    def changes(self, period: Period) -> list[Section]:
        """What the period changed, in the game's own terms."""
        raise NotImplementedError

    def standings(self, period: Period) -> Section:
        return sections.standings(*self._standings(period))

    def _title(self, period: Period) -> str:
        name = period.campaign["name"]
        if period.battle is not None:
            return _("{name}: battle {battle}", name=name, battle=period.battle)
        if len(period.turns) > 1:
            return _(self.TURNS, name=name, first=period.turns[0], turn=period.turn)
        return _(self.ENDED_TURN if period.is_over else self.OPEN_TURN, name=name, turn=period.turn)

    def _awaited(self, period: Period, places: Places | None = None) -> Section:
        if period.battle is None:
            return sections.awaited(period, places)
        if self.is_open(period.battle):
            return sections.awaited(self.period(period.turn, None), places)
        return Section("", [])

    def _standings(self, period: Period) -> tuple[list[Json], list[Json]]:
        before = self.standings_before(period)
        after = projector_of(period.game.rules_name).standings(period.game.state)
        return list(map(self.worded, before)), list(map(self.worded, after))

    def worded(self, row: Json) -> Json:
        """A row of the standings, as the forum should read it."""
        return row

    def standings_before(self, period: Period) -> list[Json]:
        with naming(period.game.state):  # loading an earlier state would bring its names
            game = self.ledger.public_game(period.start)
        return projector_of(game.rules_name).standings(game.state)

    def battles(self, period: Period, outcomes: Mapping[str, str]) -> Iterator[tuple[int, str]]:
        """Each battle's id, and a line that says how it ended."""
        column, span = ("turn", period.turns) if period.battle is None else ("id", [period.battle])
        sql = f"SELECT * FROM battles WHERE {column} BETWEEN ? AND ? ORDER BY id"
        for battle in self.db.query(sql, [span[0], span[-1]]):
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
