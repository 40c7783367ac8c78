"""The campaign that a benchmark works on, which may be a copy of anyone's."""

import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path

from commands.discord.connection import token_in
from commands.forms.filling import offers_by_key
from commands.inbox import has_threads
from commands.news import has_news
from commands.reader.choice import choice_of
from commands.service import Service
from ledger import Ledger, speaking
from ledger.intake.invitations import Invitations
from ledger.intake.message import Message
from ledger.intake.seats import seat_of
from ledger.options.offering import offers
from ledger.options.offers import Form
from projections.view import view_of

_PASSING = {"operations": "pass", "civil-war": "end turn"}
_SPOTS = {
    "nations": "SELECT cell FROM territory WHERE owner IS NOT NULL",
    "operations": "SELECT cell FROM troops",
    "civil-war": "SELECT 'token ' || token FROM tokens ORDER BY revealed",  # the attacker may fire at it
}


class Subject:
    def __init__(self, ledger: Ledger, folder: Path) -> None:
        self.ledger, self.folder, self.service = ledger, folder, Service(ledger)
        self.players = list(self.service.public_game().state.active_players())
        self.game = ledger.opened.rules
        self.players_table = view_of(self.game).players_table
        self._numbers = count(1)

    def order(self, player: int = 0) -> str:
        """A small one that may be given at any time. No two are alike, or they would pass for repeats."""
        number = next(self._numbers)
        if self.game == "nations":
            others = [name for name in self.players if name != self.players[player]]
            return f"pay {others[number % len(others)]} {1 + number // len(others)}"
        return f'declare "We hold our ground, for day {number} of the siege."'

    def line(self, player: int = 0) -> str:
        return f"{self.players[player]}: {self.order(player)}"

    def move_on(self) -> None:
        """The last player gives an order, of which a server learns by itself."""
        self.service.record(Message(self.line(-1), is_deliberate=True))

    def post(self, player: int = 0) -> str:
        return f"The council sat late into the night, and the rain never stopped.\n{self.order(player)}\n"

    def end_turn(self) -> None:
        """In the games where players take turns, each lets theirs go by."""
        turn = self.turn
        while (state := (game := self.service.public_game()).state).turn == turn:
            if state.referee_ends_turns:
                line = "referee: end turn"
            else:
                verb = "go first" if getattr(state, "chooser", None) else _PASSING[self.game]
                line = f"{game.rules.awaited(state)[0].actor}: {verb}"
            self.service.record(Message(line, is_deliberate=True))

    @property
    def turn(self) -> int:
        return self.service.public_game().state.turn

    def form(self) -> str:
        """The key of the first that the first player is offered."""
        with speaking(self.ledger.opened.language):  # since a key is made from its words
            offered = offers_by_key(offers(seat_of(self.ledger, self.players[0])))
        return next(key for key, offer in offered.items() if isinstance(offer, Form))

    def spot(self) -> str:
        """A place on the map."""
        with closing(self.service.tables()) as db:
            return str(db.execute(_SPOTS[self.game]).fetchone()[0])

    def token(self, player: str) -> str:
        return Invitations(self.ledger).invite(player)


@contextmanager
def subject_in(folder: Path) -> Iterator[Subject]:
    with closing(Ledger.open(folder)) as ledger:
        has_bot = token_in(ledger.store.private.for_play)
        if has_bot or has_news(ledger) or has_threads(ledger) or choice_of(ledger):
            raise SystemExit("This campaign has news, a bot, a forum or a model, which its copy would reach.")
        subject = Subject(ledger, folder)
        for player in subject.players if subject.game == "nations" else ():
            ledger.order(f'referee: adjust {player} treasury +100000 because "For the timed payments."')
        subject.service.back_up()  # or a server would do it as it starts
        yield subject


def copied(folder: Path, copy: Path) -> Path:
    if not (folder / "ledger.db").is_file():  # with PostgreSQL, the copy would share its store
        raise SystemExit(f"{folder} holds no campaign in SQLite.")
    return Path(shutil.copytree(folder, copy, ignore=shutil.ignore_patterns("backups")))
