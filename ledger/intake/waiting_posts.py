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
    occasions: dict[str, list[int]] = {}
    for post in map(json.loads, Shelf(tables, WAITING_POSTS).all().values()):
        if post["turn"] != state.turn or post["is_deleted"]:
            continue
        if is_in_time(post["at"], state):
            occasions.setdefault(f"{state.deadline if is_closing else game.head}", []).append(post["number"])
        elif post["actor"]:  # it may be the answer for which its author had a grace
            ends = (step.at for step in timetable.graces(post["actor"]))
            if end := next((end for end in ends if times.instant(post["at"]) <= end <= now), None):
                occasions.setdefault(end.isoformat(), []).append(post["number"])
    turn, began = json.loads(tables.setting(_SETTING) or "[0, {}]") if occasions else (0, {})
    began = began if turn == state.turn else {}
    if begin and occasions.keys() - began.keys():
        tables.set(
            _SETTING, json.dumps([state.turn, began := dict.fromkeys(occasions, now.isoformat()) | began])
        )
    grace = timedelta(hours=state.schedule.grace_hours)
    waits = (
        Wait(posts, timetable.after(times.instant(began[name]), grace))
        for name, posts in occasions.items()
        if name in began
    )
    return max((wait for wait in waits if now < wait.until), key=lambda wait: wait.until, default=None)
