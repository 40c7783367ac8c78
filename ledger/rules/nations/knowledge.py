"""What a nation knows beyond the public: its plans, sealed answers and attacks, and secret agreements."""

from ledger.rules.nations.state import World


def recall(known: World, whole: World, nation: str) -> None:
    """Whatever a sealed event writes in the state must be picked here, or its player's page won't know it."""
    known.plans = {name: list(plans) for name, plans in whole.plans.items() if name == nation}
    known.sealed_answers = {
        scope: stance for scope, stance in whole.sealed_answers.items() if scope.nation == nation
    }
    known.sealed_attacks = [attack for attack in whole.sealed_attacks if attack.nation == nation]
    shared = known.agreements.recall(whole.agreements, nation)
    for seal in whole.seals.select():
        if seal.owner == nation or seal.entry in shared:
            known.seals.add(seal)
