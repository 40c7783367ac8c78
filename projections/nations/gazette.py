"""How the gazette tells the nation game's battles, land, deeds and accounts."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from ledger.core.model import Json
from ledger.i18n import N_, _, listing, ngettext
from ledger.rules.nations.actions.effects import ActionTookEffect
from ledger.rules.nations.state import World
from ledger.rules.nations.units import Troops, troops_text
from ledger.rules.nations.upkeep import IncomeCollected
from projections.reports.diplomacy import has_paid
from projections.reports.gazette import Fact, Rubric
from projections.reports.period import Period
from projections.reports.places import Places

# Bookkeeping, and what a battle's result, an agreement's clauses or the accounts say already.
DETAILS = frozenset(
    {
        "income.collected", "upkeep.paid", "population.grew", "units.came_home", "turn.ended",
        "cell.occupied", "cell.retaken", "garrison.withdrew", "units.mustered", "autopay.set",
        "debt.incurred", "loan.ended", "answer.left", "answer.withdrawn", "answer.all_withdrawn",
        "attacks.opened", "attack.queued", "attack.resumed", "nation.left", "action.took_effect",
        "debt.cancelled", "units.leased", "units.stationed", "war.ended", "payment.made",
        "action.done", "turn.passed", "cell.ceded", "units.recruited", "units.rebought",
    }
)  # fmt: skip
RUBRICS = {
    **dict.fromkeys(("campaign.won", "nation.leaves", "nation.renamed"), Rubric.FRONT),
    **dict.fromkeys(("war.declared", "attack.dropped", "sealed_attack.dropped"), Rubric.WAR),
    **dict.fromkeys(("cell.returned", "cell.kept", "cells.granted"), Rubric.LAND),
    **dict.fromkeys(("revision.took_hold", "revision.lapsed"), Rubric.REFEREE),
}

_TAKES = {  # by the battle's outcome, and whether the cell was the attacker's own
    ("conquered", False): N_("{attacker} takes cell {cell} from {defender}."),
    ("conquered", True): N_("{attacker} takes cell {cell} back from {defender}."),
    ("abandoned", False): N_("{attacker} takes cell {cell} from {defender}, without a fight."),
    ("abandoned", True): N_("{attacker} takes cell {cell} back from {defender}, without a fight."),
}
_RAISES = {
    "units.recruited": N_("{nation} recruits {units}."),
    "units.rebought": N_("{nation} rebuys {units}."),
}
_LOST = "SELECT side, sum(lost) FROM battle_units WHERE battle = ? GROUP BY side"


def own_news(period: Period, event: Json, places: Places) -> list[Fact] | None:
    """None for an event whose own sentence will do."""
    kind, rules = event["type"], period.ledger.rules
    if kind == "nation.founded":
        start = event["nation"] | {"capital": places.name(event["nation"]["capital"])}
        return [Fact(Rubric.FRONT, rules.event(event | {"nation": start}).tell())]
    if kind == "secret.sealed":
        told = _("{owner} gives a sealed order.", owner=event["owner"])
        return [Fact(Rubric.PLAYERS, told, event["owner"])] if event["holds_order"] else []
    if kind == "units.disbanded":
        return [Fact(Rubric.PLAYERS, rules.event(event | {"men": 0}).tell(), event["nation"])]
    if kind == "capital.moved":
        named = places.put_in(event) | {"former": places.name(event["former"])}
        return [Fact(Rubric.WORLD, rules.event(named).tell())]
    return None


def cessions(period: Period, places: Places) -> Iterator[Fact]:
    """What one nation cedes to another under one agreement shares a sentence."""
    ceded: defaultdict[tuple[str, str, str], list[str]] = defaultdict(list)
    for event in period.stored("cell.ceded"):
        signed = next(each for each in period.entry_of(event).events if "signed_turn" in each)
        ceded[event["former"], event["nation"], signed["agreement"]].append(event["cell"])
    for (former, nation, agreement), cells in ceded.items():
        told = _(
            "{former} cedes {cells} to {nation}, under {agreement}.",
            former=former,
            cells=listing(_("cell {cell}", cell=places.name(cell)) for cell in cells),
            nation=nation,
            agreement=agreement,
        )
        yield Fact(Rubric.LAND, told)


def raised(period: Period) -> Iterator[Fact]:
    """Each nation's, added up."""
    for kind, sentence in _RAISES.items():
        troops: defaultdict[str, list[Troops]] = defaultdict(list)
        for event in period.stored(kind):
            troops[event["nation"]] += [Troops(**part) for part in event["troops"]]
        for nation, units in troops.items():
            yield Fact(Rubric.PLAYERS, _(sentence, nation=nation, units=troops_text(units)), nation)


def actions(period: Period, places: Places) -> Iterator[Fact]:
    """A nation's share a sentence, but for those that win land."""
    done: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for event in period.stored("action.done"):
        named = places.put_in(event)
        effects = [
            ActionTookEffect.read(each)
            for each in period.entry_of(event).events
            if each["type"] == ActionTookEffect.TYPE
        ]
        if any(each.cell_people is not None for each in effects):
            told = _("{nation} takes possession of cell {cell}.", **named)
            yield Fact(Rubric.LAND, f"{told.removesuffix('.')}{_gains(effects)}.", event["nation"])
        else:
            name = (
                _("“{action}” at {cell}", **named) if "cell" in event else _("“{text}”", text=event["action"])
            )
            done[event["nation"]][name + _gains(effects)] += 1
    for nation, names in done.items():
        told = listing(name + f" (×{times})" * (times > 1) for name, times in names.items())
        sentence = ngettext(
            "{nation} carries out {actions}.",
            "{nation} carries out {actions}.",
            len(names),
            nation=nation,
            actions=told,
        )
        yield Fact(Rubric.PLAYERS, sentence, nation)


def _gains(effects: list[ActionTookEffect]) -> str:
    """In brackets. The figures at the end of the nation's line have its money and people."""
    gains = [_("“{text}”", text=each.text.removesuffix(".")) for each in effects if each.text]
    gains += [
        name for each in effects for name in (each.resource, each.holding) if name and name != each.action
    ]
    told = {"cell_people": None, "resource": None, "holding": None, "treasury": 0, "population": 0}
    gains += [gain for each in effects for gain in each.but(**told).gains()]
    return f" ({', '.join(gains)})" if gains else ""


def battle(period: Period, declared: Json, places: Places) -> Iterator[str]:
    """Its result first, then who took part and who wouldn't."""
    rules, events = period.ledger.rules, period.by_battle[declared["battle"]]
    if end := next((each for each in events if each["type"] == "battle.ended"), None):
        yield _result(period, end, places)
    else:
        yield rules.event(places.put_in(declared) | {"war_declared": True}).tell()
    if any(each["type"] == "attack.cancelled" and each["by_referee"] for each in events):
        yield _("The referee has decided so.")
    if not declared["war_declared"] and declared is _first_attack(period, declared):
        yield _("No war had been declared.")
    joined = [each for each in events if each["type"] == "battle.joined"]
    for side in ("attacker", "defender"):
        if allies := dict.fromkeys(each["nation"] for each in joined if each["side"] == side):
            yield ngettext(
                "{allies} sides with {nation}.",
                "{allies} side with {nation}.",
                len(allies),
                allies=listing(allies),
                nation=declared[side],
            )
    for each in events:
        if each["type"] == "call.refused" and all(each["ally"] != came["nation"] for came in joined):
            yield _("{ally} refuses to come to the aid of {nation}.", **each)
        elif each["type"] == "battle.settled":
            yield _("It was fought elsewhere, and the referee attests its result: “{because}”", **each)


def _first_attack(period: Period, declared: Json) -> Json:
    """In the period, by the same nation on the same enemy, with no war declared."""
    keys = ("attacker", "defender", "war_declared")
    attacks = period.stored("attack.declared")
    return next(each for each in attacks if all(each[key] == declared[key] for key in keys))


def _result(period: Period, end: Json, places: Places) -> str:
    named, outcome = places.put_in(end), end["outcome"]
    is_retaken = any(
        each["type"] == "cell.retaken" and each["cell"] == end["cell"] for each in period.entry_of(end).events
    )
    takes = _TAKES.get((outcome, is_retaken))
    told = _(takes, **named) if takes else period.ledger.rules.event(named).tell()
    lost = defaultdict(int, period.db.execute(_LOST, [end["battle"]]).fetchall())
    if not any(lost.values()):
        return told
    # The sentence begins with the defender only if they won.
    own, enemy = ("defender", "attacker") if outcome == "repelled" else ("attacker", "defender")
    return _(
        "{result} (units lost: {own} against {enemy}).",
        result=told.rstrip("."),
        own=lost[own],
        enemy=lost[enemy],
    )


def peace_made(period: Period) -> Iterator[Fact]:
    """Wars that one nation ends at once share a sentence."""
    wars = [event["nations"] for event in period.stored("war.ended")]
    while wars:
        ((nation, _count),) = Counter(name for pair in wars for name in pair).most_common(1)
        others = dict.fromkeys(name for pair in wars if nation in pair for name in pair if name != nation)
        yield Fact(
            Rubric.WAR, _("{nation} makes peace with {others}.", nation=nation, others=listing(others))
        )
        wars = [pair for pair in wars if nation not in pair]


def payments(period: Period) -> Iterator[Fact]:
    """Each payer's, added up. A sum that is promised and paid in the same period is in its clause already."""
    state, paid = period.game.state, defaultdict[str, Counter[str]](Counter)
    assert isinstance(state, World)
    for event in period.stored("payment.made"):
        under = state.agreements.get(event.get("agreement", ""))
        is_new = under and (under.signed_in or 0) > period.start
        if not (under and is_new and has_paid(under, event["payer"])):
            paid[event["payer"]][event["payee"]] += event["amount"]
    for payer, sums in paid.items():
        told = listing(
            _("{amount} UM to {payee}", amount=amount, payee=payee) for payee, amount in sums.items()
        )
        yield Fact(Rubric.PLAYERS, _("{payer} pays {sums}.", payer=payer, sums=told), payer)


def accounts(period: Period) -> dict[str, str]:
    """By nation, the words that come before its treasury, once a turn's end has paid it."""
    income, upkeep = Counter[str](), Counter[str]()
    for event, _told in period.events():
        if event["type"] == "income.collected":
            income[event["nation"]] += IncomeCollected.read(event).amount
        elif event["type"] == "upkeep.paid":
            upkeep[event["nation"]] += event["amount"]
    return {
        nation: _("income {amount}, ", amount=amount)
        + _("upkeep {amount}, ", amount=upkeep[nation]) * bool(upkeep[nation])
        for nation, amount in income.items()
    }
