"""What is new, and any reminder, goes to wait in the outbox. Time arrives as input."""

from datetime import datetime, timedelta
from functools import cache, cached_property

from commands.news import letters
from commands.news.outbox import NEWS, REMINDER, Address, Outbox
from commands.service import Service
from ledger.core import entry
from ledger.core.state import Awaited
from ledger.core.timetable import Timetable
from ledger.i18n import N_, _, speaking
from ledger.intake.left_orders import LeftOrders
from ledger.names import REFEREE
from projections.news import News, news_between

REMINDER_HOURS = (2, 24)


def gather(service: Service, now: datetime | None = None) -> None:
    """Queue the news and the reminders. Calls may repeat and overlap: each message is queued once."""
    outbox = Outbox(service.ledger)
    if addresses := outbox.every_address():  # before the game, so that none has seen further
        with speaking(service.ledger.opened.language):
            gathering = _Gathering(service, outbox, now or datetime.fromisoformat(entry.now()))
            for address in addresses:
                gathering.serve(address)
            gathering.pass_over_the_rest()


def reminder_times(timetable: Timetable) -> list[datetime]:
    """When a reminder may become due. A grace's may as soon as the deadline has passed."""
    ends = filter(None, [timetable.game.state.due_at, *(step.at for step in timetable.graces())])
    return [end - timedelta(hours=hours) for end in ends for hours in (0, *REMINDER_HOURS)]


class _Gathering:
    def __init__(self, service: Service, outbox: Outbox, now: datetime) -> None:
        self._service, self._outbox, self._now = service, outbox, now
        self._game = game = service.ledger.public_game()
        self._timetable = service.ledger.timetable(game)
        self._news_since = cache(self._news_after)
        self._unconcerned: list[Address] = []

    def _news_after(self, seen: int) -> News:
        """Of a left order that was dropped, no word is quoted: an address may be a shared channel."""
        ledger, state = self._service.ledger, self._game.state
        news, left = news_between(ledger.public, seen, self._game.n), LeftOrders(ledger.store)
        for result in self._service.results(
            range(seen + 1, self._game.n + 1) if news.told else (), most=None
        ):
            if result.battle and any(result.headline in told for told in news.told.values()):
                lines = result.in_words()
                for player in {*result.players} - {ledger.public.entry(result.entry).actor}:
                    news.told[player] = [*lines, *(each for each in news.told[player] if each not in lines)]
        for player in state.players():
            for turn in {each.turn for each in left.dropped(player, state) if (each.entry or 0) > seen}:
                message = N_(
                    "An order that you left for turn {turn} was refused, and is dropped. "
                    "Your page or your brief says which, and why."
                )
                news.told[player].append(_(message, turn=turn))
        return news

    def serve(self, address: Address) -> None:
        service, outbox, game = self._service, self._outbox, self._game
        reminder = self._reminder(address.actor)
        if address.waiting and reminder != address.reminded:
            outbox.drop(address, REMINDER)
        news = self._news_for(address)
        is_to_remind = reminder not in (None, address.reminded)
        if address.actor is None:
            texts = letters.for_everyone(service, address, news)
        else:
            is_idle = is_to_remind and not self._owes(address.actor)  # a pass settles nothing that is owed
            texts = letters.for_player(service, address, news, reminds=is_to_remind, is_idle=is_idle)
        if is_to_remind or (texts and address.head != game.head):
            kind = NEWS if news.concerns(address.actor) else REMINDER
            reminded = reminder or address.reminded
            outbox.put(address, kind, texts, seen=game.n, head=game.head, reminded=reminded)
        elif address.head != game.head:
            self._unconcerned.append(address)

    def pass_over_the_rest(self) -> None:
        """Most entries concern few players, and each write waits for the disk."""
        if self._unconcerned:
            self._outbox.pass_over(self._unconcerned, self._game.n, self._game.head)

    def _news_for(self, address: Address) -> News:
        game = self._game
        if address.head == game.head:
            return News(game)
        if self._service.ledger.head(address.seen) == (address.seen, address.head):
            return self._news_since(address.seen)
        # A backup was restored, so what this address was last told may no longer hold.
        is_ahead = game.state.due_at is not None and game.state.due_at > self._now
        return News(game, asked=set(self._owed), is_retimed=is_ahead or bool(game.state.paused_at))

    def _reminder(self, actor: str | None) -> str | None:
        """A name for the reminder whose time it is, if the player needs one."""
        state = self._game.state
        if actor in (None, REFEREE) or state.paused_at or not state.due_at:  # the referee's part comes after
            return None
        moments = [state.due_at, *(step.at for step in self._timetable.graces(actor))]
        moment = min((each for each in moments if each > self._now), default=None)
        near = [hours for hours in REMINDER_HOURS if moment and moment - self._now <= timedelta(hours=hours)]
        if not (near and (self._owes(actor) or self._is_idle(actor))):
            return None
        return f"{near[0]} hours before {state.deadline if moment == state.due_at else moment}"

    def _owes(self, actor: str | None) -> bool:
        return any(owed.actor == actor for owed in self._owed)

    @cached_property
    def _owed(self) -> list[Awaited]:
        return self._game.rules.owed_now(self._game.state)

    def _is_idle(self, actor: str | None) -> bool:
        """Whether the player has yet to give an order. Where players take turns, only what is owed counts."""
        return self._game.state.referee_ends_turns and actor in self._silent

    @cached_property
    def _silent(self) -> list[str]:
        return self._service.silent(self._game)
