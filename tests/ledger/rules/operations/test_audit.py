"""Forgeries that must fail, though the entry that holds them reads troops that are still sealed (O11)."""

import pytest

from tests.support import Play, audit_of, rechained

CHOICES, DUSK, END = 12, 17, 18


@pytest.fixture(scope="module")
def ford():
    return Play.example("the-ford", played=True)


def test_o11_an_honest_campaign_fails_at_no_point(ford):
    lines = ford.lines
    assert {audit_of(lines[:count]).failed for count in range(1, len(lines) + 1)} == {0}


@pytest.mark.parametrize(("n", "withheld"), [(DUSK, "dice.revealed"), (END, "seal.opened")])
def test_o11_a_secret_that_is_due_cannot_be_withheld(ford, n, withheld):
    entries = ford.entries[:n]
    entries[-1]["events"] = [event for event in entries[-1]["events"] if event["type"] != withheld]
    audit = audit_of(rechained(entries))
    assert (audit.failed, audit.first_bad) == (1, n)


def test_o12_a_choice_is_checked_against_its_seal_as_soon_as_it_opens(ford):
    entries = ford.entries[:CHOICES]
    shown = [event for event in entries[-1]["events"] if event["type"] == "choice.shown"]
    shown[-1]["intent"]["stance"] = "flee"
    assert audit_of(rechained(entries)).first_bad == CHOICES
