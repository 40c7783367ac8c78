"""`FUZZ_ROUNDS=50 FUZZ_SEED=7 make test ARGS=tests/fuzz` runs fifty times as long, on other inputs."""

import os
import random
import signal
import traceback
from contextlib import contextmanager

import pytest

from ledger.errors import Refusal
from ledger.i18n import speaking
from tests.fuzz.playing import repeatable

_HANG_SECONDS = 20  # of the processor's time, so a busy machine doesn't count


class _Hang(BaseException):
    pass


def _hang(signal_number, frame):
    raise _Hang


class Fuzz:
    """Gathers one example of each fault, so that a long run tells all that it found."""

    def __init__(self, name):
        self.chance = random.Random(f"{name} {os.environ.get('FUZZ_SEED', 0)}")
        self.faults = {}
        self.cases = 0

    def rounds(self, number):
        return range(number * int(os.environ.get("FUZZ_ROUNDS", 1)))

    @contextmanager
    def case(self, shown):
        """What runs inside must end by itself, in a result or in a refusal that can be printed."""
        self.cases += 1
        signal.setitimer(signal.ITIMER_VIRTUAL, _HANG_SECONDS)
        try:
            with speaking(self.chance.choice(["en", "fr"])):
                try:
                    yield
                except Refusal as refusal:
                    assert str(refusal).strip()
        except (Exception, _Hang) as fault:
            frames = traceback.extract_tb(fault.__traceback__)
            ours = [frame for frame in frames if "/lib/python" not in frame.filename][-3:]
            where = " > ".join(f"{'/'.join(frame.filename.split('/')[-2:])}:{frame.lineno}" for frame in ours)
            self.faults.setdefault((type(fault), where), f"{fault!a:.300}\n  at {where}\n  on {shown!a:.400}")
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)

    def check(self):
        if self.faults:
            pytest.fail("\n".join(self.faults.values()), pytrace=False)
        assert self.cases


@pytest.fixture
def fuzz(request):
    previous = signal.signal(signal.SIGVTALRM, _hang)
    with repeatable(request.node.nodeid):
        yield Fuzz(request.node.name)
    signal.signal(signal.SIGVTALRM, previous)
