"""The tables that every game has, and the loop that fills them and the game's own."""

from collections.abc import Iterable
from itertools import count

from pydantic_core import to_json
from sqlite_utils import Database

from ledger.engine import Game
from ledger.entry import Entry, read_entry
from ledger.errors import Damaged
from ledger.history import MALFORMED, advance, damaged, is_void
from ledger.i18n import N_
from ledger.language.writer import entry_text
from ledger.model import Event, Json
from projections.projector import projector_of
from projections.story import summary
from projections.tables import ENTRY, Rows, Table

_BATCH = 2_000

TABLES = (
    Table(
        "entries",
        N_("One row for each order that was accepted. Voided ones stay, marked."),
        {
            "n": int,
            "turn": int,
            "actor": str,
            "verb": str,
            "text": str,
            "hash": str,
            "source": str,
            "voided": int,
            "absent": str,
            "at": str,
        },
        key=("n",),
        indexes=[("turn", "actor"), ("actor",)],
        shown=("n", "turn", "voided", "text"),
    ),
    Table(
        "events",
        N_("What each entry caused, in words and as data."),
        {"entry": int, "turn": int, "type": str, "summary": str, "data": str},
        links={"entry": ENTRY},
        indexes=[("entry",), ("type",)],
        shown=("entry", "turn", "type", "summary"),
    ),
    Table(
        "rolls",
        N_("Every die, from the turn's seed or from the table."),
        {"entry": int, "stream": str, "n": int, "sides": int, "value": int, "source": str, "luck": str},
        links={"entry": ENTRY},
        indexes=[("entry",)],
        shown=("entry", "stream", "n", "sides", "value", "source"),
    ),
    Table(
        "turns",
        N_("Each turn that has ended, with the seed of its dice."),
        {"turn": int, "ended_by": int, "commitment": str, "seed": str},
        key=("turn",),
        links={"ended_by": ENTRY},
    ),
    Table(
        "awaited",
        N_("Who owes which answer or payment, and by the end of which turn."),
        {"actor": str, "what": str, "turn": int},
    ),
    Table("house_rules", N_("The house rules in force."), {"name": str, "value": str}, key=("name",)),
    Table(
        "lines",
        N_("The export: each entry's exact line, whose SHA-256 is its hash."),
        {"n": int, "line": str},
        key=("n",),
        links={"n": ENTRY},
    ),
    Table(
        "campaign",
        N_("The campaign, and the newest entry that these tables show."),
        {
            "name": str,
            "rules": str,
            "language": str,
            "turn": int,
            "ended": int,
            "deadline": str,
            "commitment": str,
            "entries": int,
            "head": str,
            "built_by": str,
        },
        shown=("name", "rules", "language", "turn", "ended", "deadline", "entries", "head"),
    ),
)


def tables_of(rules_name: str) -> list[Table]:
    return [*TABLES, *projector_of(rules_name).TABLES]


class Projection:
    """Carries a public game on through published lines, and the tables with it."""

    def __init__(self, db: Database, game: Game) -> None:
        self.game = game
        self.rows = Rows(db, tables_of(game.rules_name))
        self.projector = projector_of(game.rules_name)(self.rows, game.state)

    def run(self, lines: Iterable[bytes], voided: set[int], built_by: str) -> None:
        for n, line in zip(count(self.game.n + 1), lines, strict=False):
            try:
                self._take(read_entry(line), line, n in voided)
            except Damaged as fault:
                raise damaged(n, fault) from None
            except MALFORMED:
                raise damaged(n) from None
            if n % _BATCH == 0:
                self._flush()
        game, state = self.game, self.game.state
        self.rows.replace_all("awaited", game.rules.awaited(state))
        house_rules = game.rules.house_rules(state).items()
        self.rows.replace_all("house_rules", [(name, to_json(value).decode()) for name, value in house_rules])
        commitment = None if state.ended else state.dice.commitment
        heading = state.name, game.rules_name, state.language, state.turn, state.ended, state.deadline
        self.rows.replace_all("campaign", [(*heading, commitment, game.n, game.head, built_by)])
        self._flush()

    def _flush(self) -> None:
        self.projector.flush(self.game.state)
        self.rows.write()

    def _take(self, entry: Entry, line: bytes, voided: bool) -> None:
        game, put, n, turn = self.game, self.rows.put, entry.n, entry.turn
        commitment, absent = game.state.dice.commitment, entry.absent

        def note(event: Event, stored: Json) -> str:
            nonlocal absent
            told = summary(event, game.rules)
            put("events", n, turn, event.TYPE, told, to_json(stored).decode())
            if event.TYPE == "dice.revealed":
                put("turns", turn, n, commitment, stored["seed"])
            elif event.TYPE == "player.absent":
                absent = stored["player"]
            return told

        def watch(event: Event, stored: Json) -> None:
            self.projector.see(game.state, entry, event, note(event, stored))

        advance(game, entry, line, {}, voided=voided, watch=watch)
        if voided or is_void(entry):
            for stored in entry.events:
                note(game.rules.event(stored), stored)
        text = entry_text(entry, game.rules)
        put(
            "entries",
            n,
            turn,
            entry.actor,
            entry.order["verb"],
            text,
            game.head,
            entry.source,
            voided,
            absent,
            entry.at,
        )
        put("lines", n, line.decode())
        for roll in entry.rolls:
            put(
                "rolls",
                n,
                roll["stream"],
                roll["n"],
                roll["sides"],
                roll["value"],
                roll["source"],
                roll["luck"],
            )
