"""K5: the clock waits one grace for the posts of the inbox that were written in time."""

import json
from datetime import datetime, timedelta
from typing import NamedTuple

from ledger.core import times
from ledger.core.lateness import is_in_time
from ledger.core.timetable import Timetable
from ledger.store import Store
from ledger.store.shelves import WAITING_POSTS, Shelf

_SETTING = "clock waits for posts"


class Wait(NamedTuple):
    posts: list[int]  # their numbers
    until: datetime


def wait_for_posts(store: Store, timetable: Timetable, now: datetime, *, begin: bool = True) -> Wait | None:
    """The grace begins when the clock first finds that it must wait. With `begin` False, it only looks."""
    game, tables = timetable.game, store.private.for_play
    state, is_closing = game.state, game.state.is_closing(now.isoformat())
    if not (state.schedule and state.schedule.grace_hours) or state.ended or state.paused_at:
        return None
    if not (is_closing or timetable.early_step()):
        return None
    posts = [
        post["number"]
        for post in map(json.loads, Shelf(tables, WAITING_POSTS).all().values())
        if post["turn"] == state.turn and is_in_time(post["at"], state) and not post["is_deleted"]
    ]
    if not posts:
        return None
    occasion = f"turn {state.turn}, {state.deadline if is_closing else game.head}"
    since, _space, noted = (tables.setting(_SETTING) or "").partition(" ")
    if noted != occasion:
        if not begin:
            return None
        tables.set(_SETTING, f"{(since := now.isoformat())} {occasion}")
    until = timetable.after(times.instant(since), timedelta(hours=state.schedule.grace_hours))
    return Wait(posts, until) if now < until else None
