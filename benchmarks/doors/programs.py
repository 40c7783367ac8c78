"""The command line, as whole processes, and the Python API."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path
from subprocess import DEVNULL, Popen

from benchmarks.doors.feature import Feature, Features
from benchmarks.subject import Subject
from benchmarks.timing import campaign
from ledger import Ledger, read_entry, verify
from projections.database.public import current_tables

MOST_SECONDS = 45  # after which a command is stopped


def command_line(subject: Subject) -> Features:
    folder, player = subject.folder, subject.players[0]
    post, out = folder / "post.txt", folder / "out"

    def command(*words: str | Path) -> None:
        # A wait with a timeout of its own polls, and so would notice the end up to 50 ms late.
        with ThreadPoolExecutor() as thread, Popen(campaign(folder, *words), stdout=DEVNULL) as process:
            try:
                if thread.submit(process.wait).result(MOST_SECONDS):
                    raise SystemExit(f"This failed: {words}")
            finally:
                process.kill()

    def write_post() -> None:
        post.write_text(subject.post(), encoding="utf-8")

    def clear() -> None:
        shutil.rmtree(out, ignore_errors=True)
        out.mkdir()

    def correct() -> None:
        command("correct", str(subject.ledger.head()[0]), "--to", subject.order(-1), "--because", "a slip")

    past = str(subject.turn // 2)
    looks = {
        "status": ["status"],
        "brief": ["brief", player],
        "orders": ["orders"],
        "log": ["log"],
        "replay": ["replay"],
        "show --turn": ["show", subject.players_table, "--turn", past],
        "report": ["report"],
        "export": ["export"],
        "verify": ["verify"],
        "rebuild": ["rebuild"],
    }
    if subject.game == "nations":
        looks |= {"explain": ["explain", player, "treasury"], "odds": ["odds", "6 elite", "9 basic"]}
    for name, words in looks.items():
        yield Feature(name, partial(command, *words))
    yield Feature("map --png", partial(command, "map", "--png", out / "map.png"), clear)
    yield Feature("backup", partial(command, "backup", out / "backup"), clear)
    yield Feature("publish", partial(command, "publish", out / "site"), clear)
    yield Feature("order", lambda: command("order", subject.line()))
    yield Feature("read --record", partial(command, "read", post, "--as", player, "--record"), write_post)
    yield Feature("void", partial(command, "void", "--because", "a slip"), subject.move_on)
    yield Feature("correct", correct, subject.move_on)
    yield Feature("tick", partial(command, "tick"))


def api(subject: Subject) -> Features:
    ledger = subject.ledger

    def open_and_look() -> None:
        with closing(Ledger.open(subject.folder)) as other:
            other.public_game()

    def order() -> None:
        ledger.order(subject.line(-1))

    yield Feature("open, and the public game", open_and_look)
    yield Feature("order", order)
    yield Feature("a dry run", lambda: ledger.order(subject.line(), dry_run=True))
    yield Feature("the tables, after an order", lambda: current_tables(ledger).close(), order)
    yield Feature("void", partial(ledger.void, "a slip"), order)
    yield Feature(
        "correct", lambda: ledger.correct(ledger.head()[0], subject.order(-1), because="a slip"), order
    )
    yield Feature("read every entry", lambda: list(map(read_entry, ledger.published())))
    yield Feature("verify", partial(verify, ledger.published))
    yield Feature("end a turn", subject.end_turn)
    subject.service.back_up()
