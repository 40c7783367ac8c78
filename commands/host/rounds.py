"""All that a host does unasked: each campaign's clock, news and backups, and closing those that are idle.

No campaign has a thread or a timer of its own. One is attended to when it has changed, or when a moment
comes that it named the last time.
"""

import math
import sqlite3
import threading
import time
from collections.abc import Callable, Container, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from typing import TYPE_CHECKING

from commands.console.output import warn
from commands.host.backups import back_up_campaign, back_up_records
from commands.host.bot import HostsBot
from commands.host.campaigns import Campaign, bytes_in, file_mark
from commands.host.following import follow_all, share
from commands.host.state import Host
from commands.inbox import has_posts, has_threads
from commands.inbox.rounds import take_in_posts, tick_after_posts
from commands.news.courier import Courier
from commands.service import Service
from commands.ticking import CLOCK_WAITS, NEWS_SECONDS, TICK_SECONDS
from ledger.core import entry
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.store.hold import Hold
from projections.site.live import explained

if TYPE_CHECKING:
    from ledger.store.claims import Claims

ROUND_SECONDS = 1.0
IDLE_SECONDS = 60

_WORKERS = 4
_MOST_SENDERS = 3  # each is a process
_TIDY_SECONDS = 60


@dataclass
class _Attendance:
    mark: object = None  # the campaign's, when it was last attended to
    next_at: float = math.inf
    work: Future[None] | None = None
    courier: Courier | None = None
    posts: Future[None] | None = None  # the fetching and reading of them
    posts_at: float = math.inf  # when that is next due
    is_unusable: bool = False  # it couldn't be opened here, so another host had better run it


class Rounds:
    def __init__(self, host: Host, changed: Callable[[Campaign], None] = lambda campaign: None) -> None:
        """`changed` is called, on another thread, once a campaign has been attended to."""
        self._host, self._changed = host, changed
        self._attendances: dict[Campaign, _Attendance] = {}
        self._workers = ThreadPoolExecutor(_WORKERS, "rounds")
        # After an upgrade each first look builds tables again, which no deadline should wait for.
        self._first_looks = ThreadPoolExecutor(1, "first-looks")
        self._fetchers = ThreadPoolExecutor(_WORKERS, "posts")  # so that no slow forum holds up a clock
        self._records_mark: object = None
        self._tidied_at = -math.inf
        self._claims = _claims_on(host.records.address) if host.records.address else None
        self._on_server: Container[str | None] = ()  # streams
        self._held: Container[Campaign] = ()
        self.bot = HostsBot(host)

    def holds(self, campaign: Campaign) -> bool:
        """Whether this host runs the campaign's clock and sends its news. It is asked at every round."""
        return not self._claims or campaign in self._held or campaign.stream not in self._on_server

    @contextmanager
    def running(self) -> Iterator[None]:
        stop = threading.Event()
        thread = threading.Thread(target=copy_context().run, args=(self._repeat, stop), daemon=True)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join()
            self.close()

    def close(self) -> None:
        for workers in (self._first_looks, self._workers, self._fetchers):
            workers.shutdown(cancel_futures=True)
        self.bot.close()
        if self._claims:
            self._claims.close()
        _fault_of(partial(back_up_records, self._host.root, self._host.records))

    def go_round(self) -> list[Future[None]]:
        """Returns the work that it has started."""
        host = self._host
        host.scan()
        self._follow_server()
        known, now = self._attendances, _now().timestamp()
        self._attendances = {
            each: known.get(each) or _Attendance(next_at=each.record.next_at or math.inf)
            for each in host.campaigns.values()
        }
        for gone in known.keys() - self._attendances.keys():
            self._changed(gone)
        started = [work for pair in self._attendances.items() if (work := self._start_if_due(*pair, now))]
        for campaign in host.campaigns.values():
            campaign.close_if_idle(IDLE_SECONDS)
        started += [work for pair in self._attendances.items() if (work := self._fetch_if_due(*pair, now))]
        self._look_after_itself()
        return started

    def _repeat(self, stop: threading.Event) -> None:
        told = ""
        while not stop.is_set():
            if (fault := _fault_of(self.go_round)) and fault != told:
                warn(fault)
            told = fault
            stop.wait(ROUND_SECONDS)

    def _start_if_due(self, campaign: Campaign, attendance: _Attendance, now: float) -> Future[None] | None:
        is_due, work = attendance.next_at <= now, attendance.work
        is_first = attendance.mark is None
        if work and not (work.done() or (is_due and is_first and work.cancel())):
            return None
        is_held = self.bot.served(campaign).is_held = self.holds(campaign)
        if not is_due and attendance.mark == (campaign.mark(), is_held):
            return None
        attendance.next_at = math.inf
        workers = self._first_looks if is_first and not is_due else self._workers
        attendance.work = workers.submit(copy_context().run, self._attend, campaign, attendance, is_held)
        return attendance.work

    def _attend(self, campaign: Campaign, attendance: _Attendance, is_held: bool) -> None:
        attendance.mark, moments, faults = (campaign.mark(), is_held), [], []

        def do_jobs() -> None:
            faults.append(_fault_of(partial(share, self._host, campaign)))
            with campaign.in_use() as service:
                if_held = (self._run_clock, self._send_news, self._notice_inbox, self.bot.attend)
                jobs = if_held if self.holds(campaign) else ()
                for job in (*jobs, self._back_up):  # each whatever befalls the others
                    faults.append(_fault_of(lambda: moments.append(job(campaign, service))))  # noqa: B023
                campaign.glance()

        faults.append(_fault_of(do_jobs))
        attendance.is_unusable = bool(faults[-1])
        campaign.size = bytes_in(campaign.folder)
        campaign.fault = next(filter(None, faults), "")
        if campaign.fault and campaign.folder.exists():
            campaign.note(campaign.fault)
            moments.append(_now() + timedelta(seconds=TICK_SECONDS))
        attendance.next_at = min((each.timestamp() for each in moments if each), default=math.inf)
        campaign.close_if_idle(IDLE_SECONDS)
        self._changed(campaign)

    def _fetch_if_due(self, campaign: Campaign, attendance: _Attendance, now: float) -> Future[None] | None:
        if attendance.posts_at > now or (attendance.posts and not attendance.posts.done()):
            return None
        is_first, attendance.posts_at = attendance.posts is None, math.inf

        def take_in() -> None:
            with campaign.in_use() as service:
                if self.holds(campaign) and (next_at := take_in_posts(service, now_all=is_first)):
                    attendance.posts_at = min(attendance.posts_at, next_at.timestamp())

        def attend() -> None:
            if fault := _fault_of(take_in):
                campaign.note(fault)
                attendance.posts_at = now + TICK_SECONDS

        attendance.posts = self._fetchers.submit(copy_context().run, attend)
        return attendance.posts

    # The jobs. Each returns when it must be done again even if nothing changes.

    def _run_clock(self, campaign: Campaign, service: Service) -> datetime | None:
        if self.bot.is_behind(campaign):
            return _now() + timedelta(seconds=NEWS_SECONDS)
        next_at = None
        if not service.hold():  # which its desk asks about
            receipt, _backup, next_at = tick_after_posts(service)
            if refusal := receipt.outcome.refusal:
                campaign.note(_(CLOCK_WAITS, reason=refusal))
        turn = service.ledger.public_game().state.turn
        campaign.remember(turn=turn, next_at=next_at and next_at.timestamp())
        return next_at

    def _send_news(self, campaign: Campaign, service: Service) -> datetime | None:
        attendances = self._attendances
        if campaign not in attendances or service.hold() is Hold.RESTORED:
            return None
        courier = attendances[campaign].courier = attendances[campaign].courier or Courier(service)
        courier.service = service  # the campaign may have been closed since
        senders = sum(each.courier.is_sending for each in attendances.values() if each.courier)
        courier.go_round(may_send=senders < _MOST_SENDERS)
        next_at = courier.next_round(now := _now())
        return next_at and max(next_at, now + timedelta(seconds=NEWS_SECONDS))

    def _notice_inbox(self, campaign: Campaign, service: Service) -> None:
        if campaign in self._attendances and (has_threads(service.ledger) or has_posts(service.ledger)):
            self._attendances[campaign].posts_at = 0

    def _back_up(self, campaign: Campaign, service: Service) -> datetime | None:
        if self._claims and not self.holds(campaign):
            service.back_up()  # as the clock does, so that both desks offer the same backups
        return back_up_campaign(service, _now())

    def _follow_server(self) -> None:
        """Learn what other hosts have done. A campaign on another server is looked at now and again."""
        host, marks = self._host, {}
        if self._claims:
            try:
                self._on_server = marks = follow_all(host)
                self._claim(self._claims)
            except Refusal:
                self._held = ()
                for attendance in self._attendances.values():
                    attendance.mark, attendance.is_unusable = None, False
                raise
        for campaign in host.campaigns.values():
            if (stream := campaign.record.stream) and stream not in marks:
                campaign.server_mark = time.monotonic() // TICK_SECONDS

    def _claim(self, claims: "Claims") -> None:
        unusable = {campaign for campaign, each in self._attendances.items() if each.is_unusable}
        campaigns = (each for each in self._host.campaigns.values() if each not in unusable)
        wanted = {stream: each for each in campaigns if (stream := each.stream) and stream in self._on_server}
        self._held = {wanted[stream] for stream in claims.renew(wanted.keys())}

    def _look_after_itself(self) -> None:
        host, mark = self._host, file_mark(str(self._host.records.path))
        is_time = time.monotonic() - self._tidied_at >= _TIDY_SECONDS
        if is_time or host.records.address or mark != self._records_mark:
            host.read_settings()
            self.bot.follow_token()
        if is_time or mark != self._records_mark:
            self._records_mark = mark
            back_up_records(host.root, host.records)
        if is_time:
            self._tidied_at = time.monotonic()
            host.tidy()


def _claims_on(address: str) -> "Claims":
    from ledger.store.claims import Claims  # which needs the extra

    return Claims(address)


def _fault_of(job: Callable[[], object]) -> str:
    """Do a job, and say why it failed if it did. Nothing that one campaign holds may stop the rounds."""
    try:
        job()
    except (Refusal, OSError, sqlite3.Error) as fault:
        return str(fault)
    except Exception as fault:
        explained(fault)  # which logs where it happened
        return _("The host met a fault of its own ({kind}).", kind=type(fault).__name__)
    return ""


def _now() -> datetime:
    return datetime.fromisoformat(entry.now())
