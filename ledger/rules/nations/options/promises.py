"""The promises that bear on a nation's choices, with the secret ones that its seat knows."""

from ledger.rules.nations.state import World


def promised_in(state: World, kind: str, debtor: str, beneficiary: str) -> list[str]:
    """The names of the agreements in force that hold such a promise."""
    public = [agreement.name for agreement, _one in state.agreements.open_promises(kind, debtor, beneficiary)]
    return list(dict.fromkeys([*public, *promised_in_secret(state, kind, debtor, beneficiary)]))


def promised_in_secret(state: World, kind: str, debtor: str, beneficiary: str) -> list[str]:
    """A secret agreement has no promises until it is disclosed, so they are read from its clauses."""
    names = []
    for secret in state.agreements.secret.values():
        agreement, terms = secret.agreement, secret.agreement.terms
        in_force = agreement.status == "active" and state.turn <= (agreement.last_turn or state.turn)
        is_broken = terms.has("peace") and any(deed.what == "attacked" for deed in secret.deeds)
        duties = [duty for one in terms.clauses if kind == one.PROMISE for duty in one.duties(state, terms)]
        if in_force and not is_broken and (debtor, beneficiary) in duties:
            names.append(agreement.name)
    return names
