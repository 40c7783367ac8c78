"""The chapel's table, at the moments from which the rule tests start."""

import json

from campaigns import shipped
from tests.support import Play

SETUP = (shipped()["the-chapel"] / "campaign.toml").read_text(encoding="utf-8")
SPOTS = {1: "12 12", 2: "34 24", 3: "60 12", 4: "60 38", 5: "12 38"}
KEY = {1: "Snipers", 2: "civilians", 3: "civilians", 4: "Militants", 5: "decoy"}
HEDGE = '[scenery.Hedge]\nkind = "cover"\nfrom = [56, 7]\nto = [64, 8]\n'


def opened(*, kind="building", scenery="", trap=True, **house_rules):
    """`kind` is what the chapel is. Without `trap`, the defender can pay only for his decoy."""
    setup = SETUP.replace('kind = "building"', f'kind = "{kind}"')
    if not trap:
        setup = setup.replace('"Rebels"\ncommand_points = 3', '"Rebels"\ncommand_points = 1')
    rules = "".join(f"{name} = {json.dumps(value)}\n" for name, value in house_rules.items())
    return Play(f"{setup}\n{scenery}\n[house_rules]\n{rules}")


def placed(key=KEY, **options):
    play = opened(**options)
    at = {token: f"at {spot}" if options.get("measured", True) else "" for token, spot in SPOTS.items()}
    play("Rebels: decoys 1", *(f"Rebels: place {token} {at[token]} as {key[token]}" for token in SPOTS))
    return play


def begun(alpha="34 46", bravo="46 2", **options):
    """Round 1, in the attacker's turn."""
    play = placed(**options)
    if options.get("measured", True):
        play(f"Relief: deploy Alpha at {alpha}", f"Relief: deploy Bravo at {bravo}")
    else:
        play("Relief: deploy Alpha", "Relief: deploy Bravo")
    return play


def defending(**options):
    play = begun(**options)
    play("Relief: end turn")
    return play


def token(play, number):
    return play.row("tokens", token=number)


def unit(play, name):
    return play.row("forces", name=name)


def points(play, side):
    return sorted((row["kind"], row["points"]) for row in play.rows("scores", side=side))
