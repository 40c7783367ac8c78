"""Prints the seconds per order that `is_valid_saved_game` takes on a game of random legal orders."""

import random
from time import perf_counter

from diplomacy import Game
from diplomacy.utils.export import is_valid_saved_game, to_saved_game_format

PHASES = 120


def main() -> None:
    rng, game = random.Random(1), Game()
    for _phase in range(PHASES):
        if game.is_game_done:
            break
        possible = game.get_all_possible_orders()
        for power in game.powers:
            places = [place for place in game.get_orderable_locations(power) if possible[place]]
            game.set_orders(power, [rng.choice(sorted(possible[place])) for place in places])
        game.process()
    saved = to_saved_game_format(game)
    orders = sum(len(given or ()) for phase in saved["phases"] for given in phase["orders"].values())
    times = []
    for _round in range(3):
        start = perf_counter()
        assert is_valid_saved_game(saved)
        times.append(perf_counter() - start)
    print(min(times) / orders)


if __name__ == "__main__":
    main()
