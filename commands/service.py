"""What the command line and the web do with a campaign. It returns data, and prints nothing."""

from collections.abc import Callable, Container, Iterable, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from sqlite3 import DatabaseError
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from commands.lost_entries import lost_entries
from commands.news import has_news
from commands.reader.choice import ModelChoice, choice_of
from ledger.campaign import Ledger
from ledger.core import entry
from ledger.core.engine import Game
from ledger.core.entry import digest
from ledger.core.history import void_in
from ledger.core.model import Json
from ledger.core.ruleset import RuleSet
from ledger.core.state import Awaited, CampaignEnded, Overdue
from ledger.errors import Refusal, Repeated
from ledger.i18n import _, ngettext
from ledger.i18n.naming import set_names
from ledger.intake.left_orders import LeftOrders
from ledger.intake.message import Correction, Message, Outcome, Progress
from ledger.language.cautions import Caution
from ledger.language.order_lines import find_actor
from ledger.store.hold import Hold, hold_on, set_hold
from ledger.store.shelves import WAITING_POSTS, Shelf
from projections.database import public
from projections.database.lookup import turn_end
from projections.database.past import past_tables
from projections.database.projector import projector_of
from projections.database.public import OutOfDate, current_tables
from projections.database.record import names_in
from projections.view import view_of

if TYPE_CHECKING:
    from sqlite_utils import Database

    from ledger.intake.preview import Preview
    from ledger.intake.reading import Reading
    from projections.database.reader import Kept
    from projections.reports.posting import Post
    from projections.results import Result

_Result = TypeVar("_Result")

_MOST_RESULTS = 20  # in one receipt


class Receipt(NamedTuple):
    outcome: Outcome
    rules: RuleSet
    dry_run: bool
    awaited: list[Awaited]
    n: int  # the newest entry, and its hash
    head: str
    voided: Container[int] = ()  # known only at the campaign's end, which opens their seals
    hold: Hold | None = None
    results: Sequence["Result"] = ()  # of the battles that it ended, and of its actions


class Ticked(NamedTuple):
    receipt: Receipt
    backup: Path | None
    next_at: datetime | None


class Status(NamedTuple):
    game: Game  # as the public knows it
    standings: list[Json]
    awaited: list[Awaited]
    overdue: list[Overdue]


class Brief(NamedTuple):
    actor: str
    turn: int
    lines: list[str]
    awaited: list[Awaited]


@dataclass
class Service:
    """Whatever it writes to the ledger is in the public tables when it returns, or `warn` is told why not."""

    ledger: Ledger
    warn: Callable[[str], None] = field(default=lambda trouble: None)
    building: Callable[[Iterable[bytes], int], Iterable[bytes]] = field(default=lambda lines, total: lines)
    written: Callable[[], object] = field(default=lambda: None)  # called after an order or a void
    drawn: "Kept" = field(default_factory=dict, init=False)  # what one map leaves for the next
    _backup_trouble: str = field(default="", init=False)

    def __post_init__(self) -> None:
        if notice := lost_entries(self.ledger):
            self.warn(notice)
        for name in list(self.ledger.store.old_files):
            try:
                self.ledger.store.move_in(name)
            except Refusal as trouble:
                self.warn(str(trouble))

    def read(
        self,
        post: str,
        actor: str,
        *,
        source: str | None = None,
        again: bool = False,
        model: ModelChoice | None = None,
        at: int | None = None,
        after: Sequence[str] = (),
    ) -> "Reading":
        """By `model`, or else the campaign's own reader. A model is slow: call it with no lock held.

        It may be read as the game stood `at` an entry, and `after` orders of its author that still wait.
        """
        from ledger.intake.reading.reader import game_for, read_post
        from ledger.intake.seats import seat_after
        from ledger.options.seat import Seat

        game = self.ledger.game(at) if again or at else game_for(self.ledger, post, actor, source)
        game.state = seat_after(Seat(game.rules, game.state, actor), after)[0].state
        if not (model := model or choice_of(self.ledger)):
            return read_post(game, post, actor)
        from commands.reader.reading import read_or_fall_back

        return read_or_fall_back(self.ledger, game, post, actor, model, after)

    def apart(self, job: Callable[[Ledger], _Result]) -> _Result:
        """Do a long job. A host does it in another process, so it must be such as can be pickled."""
        return job(self.ledger)

    def preview(self, message: Message) -> "Preview":
        from ledger.intake.preview import preview

        return preview(self.ledger, message)

    def record(self, message: Message, progress: Progress = iter) -> Receipt:
        outcome = self.ledger.take(message, progress)
        if any(b'"verb":"end turn"' in each.line for each in outcome.records) and (
            count := len(Shelf(self.ledger.store.private.for_play, WAITING_POSTS).all())
        ):
            told = ngettext(
                "{count} post still waits in the inbox. Its orders would now come in the new turn.",
                "{count} posts still wait in the inbox. Their orders would now come in the new turn.",
                count,
            )
            outcome = replace(outcome, warnings=[*outcome.warnings, Caution(None, told)])
        return self.settle(outcome, dry_run=message.terms.dry_run)

    def void(self, because: str, first: int | None = None) -> Receipt:
        return self.settle(self._struck_safely(partial(self.ledger.void, because, first)))

    def correct(self, correction: Correction) -> Receipt:
        if correction.dry_run:
            return self.settle(self.ledger.put_right(correction), dry_run=True)
        return self.settle(self._struck_safely(partial(self.ledger.put_right, correction)))

    def correct_to(self, edited: Message, correction: Correction) -> Receipt:
        """Record an edited post: what it changes or removes is corrected, and what it adds is then taken."""
        try:
            self.ledger.take(replace(edited, terms=replace(edited.terms, dry_run=True, added=True)))
        except Repeated as edit:
            if not edit.changes:
                raise
            receipt = self.correct(replace(correction, changes=edit.changes))
            if not edit.adds_orders or receipt.dry_run or receipt.outcome.refusal:
                return receipt
            return self.settle(self._with_added(receipt.outcome, edited))
        if correction.dry_run:
            return self.settle(Outcome(), dry_run=True)
        return self.record(replace(edited, terms=replace(edited.terms, added=True)))

    def _with_added(self, outcome: Outcome, edited: Message) -> Outcome:
        try:
            added = self.ledger.take(
                replace(edited, terms=replace(edited.terms, added=True), needs_same=None)
            )
        except Refusal as refusal:
            told = _("The correction is made, but what the post adds is refused: {reason}", reason=refusal)
            return replace(outcome, warnings=[*outcome.warnings, Caution(None, told)])
        return replace(outcome, records=[*outcome.records, *added.records], warnings=added.warnings)

    def _struck_safely(self, strike: Callable[[], Outcome]) -> Outcome:
        """K4: the clock waits if it would now close the turn without notice."""
        closed_at = self.ledger.public_game().state.closes_at
        void = void_in((outcome := strike()).lines[0])
        if void and self.ledger.timetable(self.ledger.public_game()).is_sudden(_now(), closed_at, void.first):
            self.hold_clock(Hold.VOIDED)
        return outcome

    def tick(self) -> Ticked:
        """Do what the clock has due, whether or not it is held."""
        from ledger.intake.clock import tick

        outcome, next_at = tick(self.ledger, _now())
        return Ticked(self.settle(outcome), self.back_up(), next_at)

    def hold(self) -> Hold | None:
        """Why a running site or desk must leave the clock alone. A new deadline lifts all but a restore's."""
        hold, deadline = hold_on(tables := self.ledger.store.private.for_play)
        if hold is Hold.RESTORED:
            return hold if has_news(self.ledger) or self.ledger.public_game().state.schedule else None
        if hold and deadline != str(self.ledger.public_game().state.closes_at):
            set_hold(tables, hold := None)
        return hold

    def hold_clock(self, hold: Hold) -> None:
        if not self.hold():
            set_hold(self.ledger.store.private.for_play, hold, str(self.ledger.public_game().state.closes_at))

    def is_closing(self) -> bool:
        """Whether the deadline of an automatic clock has passed."""
        return self.ledger.public_game().state.is_closing(entry.now())

    def back_up(self) -> Path | None:
        """The last turn that ended, if it has no backup yet. It has ended whether or not this works."""
        from ledger.store.backup import back_up_turn

        try:
            return back_up_turn(self.ledger, self.ledger.public_game())
        except Refusal as trouble:
            if str(trouble) != self._backup_trouble:  # a running site tries again at every tick
                self.warn(str(trouble))
            self._backup_trouble = str(trouble)
            return None

    def settle(self, outcome: Outcome, *, dry_run: bool = False) -> Receipt:
        """Bring the public tables up to what was just written, and give its receipt."""
        awaited = outcome.awaited if dry_run else self._awaited_after_writing()
        taken = outcome.all_records[-1] if outcome.records and not dry_run else None
        if taken:
            self.written()
        n, head = (taken.n, digest(taken.line)) if taken else self.ledger.head()
        ends = outcome.records and CampaignEnded.TYPE.encode() in outcome.records[-1].line
        voided, hold = self.ledger.voided(n) if ends else (), self.hold() if taken else None
        marks = [kind.encode() for kind in view_of(self.ledger.opened.rules).results]
        telling = [each.n for each in outcome.all_records if any(mark in each.line for mark in marks)]
        results = [each for each in self.results(telling) if each.is_over] if taken else []
        return Receipt(outcome, self.ledger.rules, dry_run, awaited, n, head, voided, hold, results)

    def results(self, entries: Sequence[int], most: int | None = _MOST_RESULTS) -> "list[Result]":
        """None if the tables can't be read: the entries' receipt is due all the same."""
        if entries and self.ledger.folder:
            from projections.database.reader import Reader
            from projections.results import results_in

            with suppress(Refusal, DatabaseError), closing(self.tables()) as db:
                return results_in(Reader(db.conn), entries, most)
        return []

    def status(self) -> Status:
        game = self.public_game()
        rules, state = game.rules, game.state
        standings = projector_of(game.rules_name).standings(state)
        return Status(game, standings, rules.awaited(state), rules.overdue(state))

    def silent(self, game: Game) -> list[str]:
        """Those who have given no order this turn, not even a pass."""
        sql = "SELECT DISTINCT actor FROM entries WHERE turn = ? AND NOT voided"
        with closing(self.tables()) as db:
            heard = {actor for (actor,) in db.execute(sql, [game.state.turn])}
        return [player for player in game.state.active_players() if player not in heard]

    def silent_turns(self, game: Game) -> dict[str, int]:
        """The turns in a row that each player has let pass, in a game whose turns can end without them."""
        with closing(self.tables()) as db:
            rows = list(db.table(view_of(game.rules_name).players_table).rows)
        return {row["name"]: row["silent_turns"] for row in rows if "silent_turns" in row}

    def report(self, **choices: Any) -> "Post":
        """`choices` are those of `projections.reports.posting.post`."""
        from projections.reports.posting import post

        with closing(self.tables()) as db:
            return post(self.ledger.public, db, **choices)

    def brief(self, name: str, *, with_left_orders: bool = False) -> Brief:
        """What one player alone may know. K13: the desk doesn't show their orders for later turns."""
        game = self.ledger.game()
        rules, state = game.rules, game.state
        actor = find_actor(name, state)
        awaited = [owed for owed in rules.awaited(state) if owed.actor == actor]
        left = LeftOrders(self.ledger.store).told_to(actor, game) if with_left_orders else []
        return Brief(actor, state.turn, [*rules.brief(state, actor), *map(str, left)], awaited)

    def refresh(self, *, rebuild: bool = False) -> Game | None:
        """Bring `public.db` up to date, or refuse. Returns the public game if there was anything to do."""
        return public.refresh(self.ledger.public, rebuild=rebuild, progress=self.building)

    def refresh_if_possible(self) -> Game | None:
        """A campaign in a read-only folder can still be read."""
        try:
            return self.refresh()
        except OutOfDate as refusal:
            self.warn(str(refusal))
            return None

    def public_game(self) -> Game:
        return self.refresh_if_possible() or self.ledger.public_game()

    def tables(self, at: int | None = None, turn: int | None = None, only: str | None = None) -> "Database":
        """The tables now, just after an entry, or as a turn ended. The caller closes them.

        The past comes much sooner to a caller who names the `only` table that they will read.
        """
        with ExitStack() as unless_shown:
            db = unless_shown.enter_context(closing(current_tables(self.ledger.public, self.building)))
            at = at if turn is None else turn_end(db, turn)
            if at is None or at == self.ledger.head()[0]:
                unless_shown.pop_all()
            else:
                db = past_tables(db, self.ledger.public, at, only, self.building)
        set_names(names_in(db))
        return db

    def _awaited_after_writing(self) -> list[Awaited]:
        try:
            game = self.public_game()
        except Refusal as refusal:  # the orders are in the ledger, so their receipt is still due
            self.warn(str(refusal))
            return []
        return game.rules.awaited(game.state)


def _now() -> datetime:
    return datetime.fromisoformat(entry.now())
