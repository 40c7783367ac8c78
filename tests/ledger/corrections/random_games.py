"""Random games of the three rule sets, in which the referee corrects and reopens."""

from contextlib import suppress
from itertools import count, permutations
from random import Random

from ledger.core.entry import read_entry
from ledger.core.history import is_void
from ledger.errors import Refusal
from tests.fuzz.playing import repeatable
from tests.ledger.rules.civil_war import tabletop
from tests.ledger.rules.civil_war.test_secrecy import random_order as civil_war_order
from tests.ledger.rules.nations.random_orders import RandomOrders
from tests.ledger.rules.nations.realm import Realm
from tests.ledger.rules.nations.test_random_games import ARMY, EXTRA, SWITCHES
from tests.ledger.rules.operations.random_play import random_field, random_order, rare_order


def nations(random, seed):
    return Realm(EXTRA + SWITCHES * (seed % 2), **dict.fromkeys("ABCD", ARMY)), RandomOrders(random).next


def operations(random, seed):
    names = count()

    def order(state):
        return (rare_order if random.random() < 0.15 else random_order)(random, state, names)

    return random_field(random, three_sides=seed % 2), order


def civil_war(random, seed):
    key = dict(zip(tabletop.KEY, random.choice(list(permutations(tabletop.KEY.values()))), strict=True))

    def order(state):
        text = civil_war_order(random, state)
        return text.partition(" dice ")[0] if random.random() < 0.7 else text

    return tabletop.begun(key=key, rounds=99), order


GAMES = {"nations": nations, "operations": operations, "civil-war": civil_war}


def counting(ledger, after=0):
    gone = ledger.voided(ledger.head()[0])
    return [
        each for each in map(read_entry, ledger.published(after)) if each.n not in gone and not is_void(each)
    ]


def right_orders(random, ledger, wrong, order):
    """None, or one or two that its author might have given then."""
    before, found = ledger.game(wrong.n - 1).state, []
    for _try in range(30):
        with suppress(IndexError, TypeError):  # no order is made up while the table is being laid
            if (text := order(before)).startswith(f"{wrong.actor}:") and " dice " not in text:
                found.append(text)
    return found[: random.choice([0, 1, 1, 1, 2])]


def played(game, seed, steps, check=lambda play, outcome: None, watch=lambda play: None):
    """`check` is called after each correction of the open turn, and `watch` before each step."""
    random = Random(seed)
    with repeatable(seed):
        play, order = GAMES[game](random, seed)
        ledger = play.ledger
        for _step in range(steps):
            watch(play)
            state, luck = play.state, random.random()
            if state.ended:
                break
            with suppress(Refusal):
                if luck < 0.13 and (recent := counting(ledger, state.void_floor)):
                    wrong = random.choice(recent[-12:])
                    orders = right_orders(random, ledger, wrong, order)
                    ledger.correct(wrong.n, *orders, because="a slip", dry_run=True)
                    outcome = ledger.correct(wrong.n, *orders, because="a slip", drop=random.random() < 0.8)
                    if not outcome.refusal:
                        check(play, outcome)
                elif luck < 0.16 and (
                    older := [each for each in counting(ledger, 1) if each.n <= state.void_floor]
                ):
                    wrong = random.choice(older)
                    ledger.correct(wrong.n, *right_orders(random, ledger, wrong, order), because="seen late")
                elif luck < 0.21:
                    ledger.reopen("a post was missed", drop=True)
                elif luck < 0.23:
                    ledger.void("a slip")
                elif luck < 0.28:
                    ledger.order(
                        f"{random.choice(state.players())}: {random.choice(['roll 2d6', 'luck oak'])}"
                    )
                else:
                    ledger.order(order(state))
    return play
