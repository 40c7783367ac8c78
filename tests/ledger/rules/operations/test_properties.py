"""Random games: soldiers are conserved, the audit agrees, and the fog of war holds (O11)."""

import json
from contextlib import suppress
from itertools import count
from random import Random

import pytest

from ledger.core import act
from ledger.errors import Refusal
from ledger.rules.operations.game import RULES
from tests.ledger.rules.operations.field import Field, troop
from tests.ledger.rules.operations.random_play import ASSETS, random_field, random_order, random_step
from tests.support import without_hashes


@pytest.fixture
def reseed(monkeypatch):
    """The ledger's seeds and salts, made repeatable."""
    source = Random()
    monkeypatch.setattr(act, "token_bytes", source.randbytes)
    return source.seed


@pytest.mark.parametrize("seed", range(5))
def test_random_games_conserve_soldiers_and_verify(seed, reseed):
    reseed(seed)
    random, names = Random(seed), count()

    field = random_field(random, three_sides=seed % 2)

    def totals(state):
        return [
            sum(t.soldiers + t.wounded + t.dead for t in state.truth.of(side)) for side in state.players()
        ]

    state = field.state
    start = totals(state)
    for _order in range(100):
        with suppress(Refusal):
            field.ledger.order(random_order(random, state, names))
        state = field.state
        assert totals(state) == start
        assert all(troop.soldiers >= 0 for troop in state.truth.troops.values())
        assert RULES.awaited(state) == RULES.awaited(field.ledger.public_game().state)
    assert field.audit().problem is None
    assert field.brief("Red") and field.rows("losses")
    field("referee: end campaign")
    audit = field.audit()
    assert (audit.problem, audit.pending) == (None, 0)
    for side, total in zip(state.players(), start, strict=True):
        rows = field.rows("troops", side=side)
        assert sum(row["soldiers"] + row["wounded"] + row["dead"] for row in rows) == total
        assert sum(row["dead"] for row in rows) == sum(row["dead"] for row in field.rows("losses", side=side))
    assert field.tables() == field.tables(rebuilt=True)


TOWN = ["uuu#.u.", "uuu#uu.", "uu....."]
IN_TOWN = {"A1", "B1", "C1", "A2", "B2", "C2", "A3", "B3"}
PROBES = [
    *(f"move Blues to {cell}" for cell in ("C3", "D3", "B3", "E2", "Z9")),
    *(
        "move Part0x to A1",
        "move Reds to A1",
        "move Blues attacks",
        "move Blues takes grain",
        "pass",
        "play dice 2",
    ),
    *("split 10 from Blues as Part0x", "merge Part0x into Blues", "withdraw Part0x to A1", "withdraw Part0x"),
    *("choose attack at B3", "peek at A1", "fight B3", "plan B3 to B2", "move Part1 x to A1"),
]


def hidden_order(random, field, names):
    """Any order that keeps Red in its own town, where Blue never goes."""
    for _attempt in range(20):
        steps = "; ".join(
            random_step(random, field.state, "Red", names) for _step in range(random.randint(1, 3))
        )
        if "C3" not in steps:
            with suppress(Refusal):
                return field(f"Red: move {steps}")
    return field("Red: move nothing")


def as_blue_sees_it(seed, secrets):
    """One game. `seed` drives all that is public, and `secrets` all that Red hides."""
    public, private, names = Random(seed), Random(secrets), count()
    reds = {
        "Reds": troop("A1", 50, commander="Fren", assets=ASSETS),
        "Pack": troop("B2", 25, commander="Xargul", assets=ASSETS),
    }
    places = '[places]\nA2 = "granary"\nB1 = "forge"\nG1 = "tower"'
    field = Field(reds, {"Blues": troop("D3", 900), "Reserve": troop("G1", 900)}, rows=TOWN, extra=places)
    seen = []
    while (state := field.state).turn < 3:
        if state.chooser:
            seen.append(field("Red: go first"))
        elif public.random() < 0.6:
            seen.append(field(f"{state.active}: pass"))
        elif state.active == "Red":
            seen += [field(f"Red: play dice {public.randint(1, 3)}"), hidden_order(private, field, names)]
        else:
            seen.append(field("Blue: play dice 1"))
            for probe in public.sample(PROBES, 8):
                try:
                    seen.append(field(f"Blue: {probe}", dry_run=True))
                except Refusal as refusal:
                    seen.append(str(refusal))
            ways = [cell for cell in state.grid.neighbours(field.true("Blues").cell) if cell not in IN_TOWN]
            seen += [field(f"Blue: move Blues to {public.choice(ways)}"), field.brief("Blue")]
    seen += [field.entries, field.tables(), field.audit().pending]
    return without_hashes(json.dumps(seen, indent=0)), state.truth.of("Red")


@pytest.mark.parametrize("seed", range(5))
def test_o11_games_that_differ_only_in_hidden_facts_look_the_same_to_the_enemy(seed):
    (one, truth), (other, other_truth) = as_blue_sees_it(seed, 1), as_blue_sees_it(seed, 2)
    assert truth != other_truth
    assert one.splitlines() == other.splitlines()
