import re
from contextlib import suppress

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from campaigns import shipped
from commands.main import campaign
from ledger.errors import Refusal
from ledger.inputs.text import decode
from ledger.language.parser import parse_orders
from tests.fuzz import mutations
from tests.fuzz.playing import ledger_of, play_on, records_of, script_of
from tests.support import ROOT

every_game = pytest.mark.parametrize("name", shipped())
ANY_TEXT = st.text(
    st.characters(exclude_categories=()) | st.sampled_from(mutations.MARKS).map(lambda m: m[0])
)


def examples_for(game, chance):
    """One of each order of the rules, given by this campaign's players and naming them."""
    players = game.state.players()
    for order in game.rules.orders.values():
        actor, _colon, rest = order.EXAMPLE.partition(":")
        rest = re.sub(r"\b[A-Z][a-z]+", lambda found: chance.choice([found[0], *players]), rest)
        yield f"{actor if actor == 'referee' else chance.choice(players)}:{rest}"


@pytest.mark.long_sample
@every_game
def test_a_mutated_order_is_refused_or_leaves_a_sound_campaign(fuzz, name):
    script, records, chance = script_of(name)[:60], records_of(name), fuzz.chance
    words = re.findall(r"\w+", " ".join(script))
    for _ in fuzz.rounds(12):
        done = chance.randrange(len(script))
        with ledger_of(records[: done + 1]) as ledger:
            examples, taken = list(examples_for(ledger.game(), chance)), []
            for _attempt in range(12):
                order = mutations.text(
                    chance, chance.choice(chance.choice([[script[done]], script, examples])), words
                )
                with fuzz.case((done, taken, order)):
                    ledger.order(order)
                    taken.append(order)
            with fuzz.case((done, taken)):
                play_on(ledger, script[done : done + 10])
    fuzz.check()


@every_game
def test_a_mutated_file_or_post_is_read_or_refused(fuzz, name):
    posts = sorted((ROOT / "tests/ledger/inputs/samples/posts").iterdir())
    originals = [path.read_bytes() for path in (*sorted(shipped()[name].glob("ord*.txt")), *posts)]
    with ledger_of(records_of(name)[:1]) as ledger:
        game = ledger.game()
    for _ in fuzz.rounds(30):
        mutant = mutations.file(fuzz.chance, b"\n".join(fuzz.chance.choice(originals).split(b"\n")[:40]))
        with fuzz.case(mutant):
            parse_orders(
                decode(mutant),
                game.rules,
                game.state,
                actor=fuzz.chance.choice([None, *game.state.players()]),
            )
    fuzz.check()


@pytest.mark.long_sample
@every_game
@settings(max_examples=10)
@given(text=ANY_TEXT, data=st.data())
def test_any_text_anywhere_in_an_order(name, text, data):
    with ledger_of(records_of(name)[:1]) as ledger:
        game = ledger.game()
        example = data.draw(st.sampled_from([order.EXAMPLE for order in game.rules.orders.values()]))
        player = game.state.players()[0]
        cut = data.draw(st.integers(0, len(example)))
        for order in (text, f'{player}: declare "{text}"', player + example[example.index(":") : cut] + text):
            with suppress(Refusal):
                ledger.order(order)
        with suppress(Refusal):
            ledger.void(text)
        play_on(ledger, [])


@pytest.mark.long_sample
@pytest.mark.parametrize(
    "odd", [*mutations.ODD_TEXTS, "9" * 30, "-1", "9" * 5_000], ids=lambda odd: ascii(odd[:9])
)
def test_odd_arguments_get_no_traceback(fuzz, war, odd):
    war("order", "Bahamut: pay Souricette 1")
    for arguments in (
        ["order", f'Bahamut: declare "{odd}"'],
        ["order", "pay Souricette 1", "--as", odd],
        ["order", "Bahamut: pay Souricette 1", "--source", f"https://forum.example/{odd}"],
        ["void", "--because", odd],
        ["void", "--because", "a slip", "--from", odd],
        ["brief", odd],
        ["orders", odd],
        ["show", odd],
        ["show", "nations", "--at", odd],
        ["show", "nations", "--turn", odd],
        ["log", "--actor", odd],
        ["log", "--last", odd],
        ["log", "--turn", odd],
        ["report", "--format", "bbcode", "--turn", odd],
        ["replay", "--to", odd],
        ["verify", "--head", odd, "--json"],
    ):
        with fuzz.case(arguments):
            CliRunner().invoke(campaign, ["-C", str(war.folder), *arguments], catch_exceptions=False)
    fuzz.check()
    assert war.json("verify")["failed"] == 0
    war("rebuild")
