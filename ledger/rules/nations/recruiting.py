"""Rebuying the fallen, and recruiting (N21)."""

from collections.abc import Mapping, Sequence

from ledger.core.act import Act
from ledger.core.model import Order
from ledger.errors import Refusal
from ledger.i18n import N_, _, listing
from ledger.names import fold
from ledger.rules.nations.accounts import Accounted, Change, check_funds
from ledger.rules.nations.actions.wording import price_text
from ledger.rules.nations.founding import own_troops
from ledger.rules.nations.state import World
from ledger.rules.nations.treaties.clauses import Grants
from ledger.rules.nations.units import Troops, Units, people_text, troops_text, unit_name


def men_from_cells(state: World, nation: str, men: int) -> dict[str, int]:
    """What the undivided population can't give comes from the cells with a figure, in name order."""
    population = state.nations[nation].population
    if men > population:
        raise Refusal(
            _(
                "{nation} has {people}, and this takes {men}.",
                nation=nation,
                people=people_text(population),
                men=men,
            )
        )
    short, drawn = men - state.undivided_population(nation), {}
    for cell in sorted(state.nations[nation].held, key=lambda cell: (fold(cell), cell)) if short > 0 else ():
        if taken := min(short, state.figures.get(cell, 0)):
            drawn[cell] = taken
            short -= taken
    return drawn


def take_men(state: World, nation: str, men: int, from_cells: Mapping[str, int]) -> None:
    state.nations[nation].population -= men
    for cell, taken in from_cells.items():
        state.figures[cell] -= taken


class UnitsBought(Accounted):
    nation: str
    troops: list[Troops]
    cost: int
    men: int
    from_cells: dict[str, int]

    def changes(self) -> Sequence[Change]:
        return [Change(self.nation, "treasury", -self.cost)]

    def apply(self, state: World) -> None:
        super().apply(state)
        take_men(state, self.nation, self.men, self.from_cells)
        for part in self.troops:
            state.station(part.group, part.count)

    def words(self, sentence: str) -> str:
        price = price_text(self.cost, self.men) or "0 UM"
        return _(sentence, nation=self.nation, units=troops_text(self.troops), price=price)


class UnitsRebought(UnitsBought):
    TYPE = "units.rebought"

    def apply(self, state: World) -> None:
        super().apply(state)
        for part in self.troops:
            state.nations[self.nation].rebuyable[part.unit] -= part.count

    def tell(self) -> str:
        return self.words(N_("{nation} rebuys {units} for {price}."))


class UnitsRecruited(UnitsBought):
    TYPE = "units.recruited"

    def tell(self) -> str:
        return self.words(N_("{nation} recruits {units} for {price}."))


def _buy(state: World, act: Act, event: type[UnitsBought], troops: list[Troops], cost: int, men: int) -> None:
    if cost:
        check_funds(state, act.actor, cost)
    act.emit(
        event(
            nation=act.actor,
            troops=troops,
            cost=cost,
            men=men,
            from_cells=men_from_cells(state, act.actor, men),
        )
    )


class Rebuy(Order):
    VERB = "rebuy"
    ENGLISH = ("rebuy {units}",)
    FRENCH = ("rachète|racheter|ré-achète|ré-acheter|réachète {units}",)
    WORDS = (
        "buy back, repurchase, replace, recover, restore, ~rebuild",
        "rachat, récupérer, remplacer, reconstituer, ressusciter, rééquiper, ~reformer, ~relever, ~repayer, "
        "remettre pied, réengager, réenrôler, ranimer, renflouer, ~refaire, ~soigner, ~reconstruire, "
        "~reprendre, ~revenir, ~ramener, réarmer",
    )
    HELP = N_("Buy back units of yours that fell last turn. By default each takes 10 UM and 200 men.")
    EXAMPLE = "Brume: rebuy 2 medium"
    RULE = "N21"
    units: Units

    def decide(self, state: World, act: Act) -> None:
        fallen = {key: kind for key, kind in state.types.items() if key in state.nations[act.actor].rebuyable}
        troops = own_troops(act.actor, self.units, types=fallen)
        for part in troops:
            if part.count > (most := state.nations[act.actor].rebuyable.get(part.unit, 0)):
                raise Refusal(
                    _(
                        "Only units that fell last turn can be rebought: {most} {unit} for {nation}.",
                        most=most,
                        unit=unit_name(part.unit, most),
                        nation=act.actor,
                    )
                )
        count, rules = sum(part.count for part in troops), state.house_rules
        _buy(state, act, UnitsRebought, troops, rules.rebuy_cost * count, rules.rebuy_men * count)


class Recruit(Order):
    VERB = "recruit"
    ENGLISH = ("recruit {units}",)
    FRENCH = ("recrute|recruter {units}",)
    WORDS = (
        "raise, enlist, hire, levy, train, buy, purchase, build, conscript, draft, ~muster, ~form, "
        "~produce, ~order, ~commission, ~spend, ~add, ~get, call up, call arms",
        "lever, levée, ~engager, engagement, enrôler, embaucher, acheter, achat, former, entraîner, "
        "construire, construction, ~mobiliser, grossir rangs, rejoindre rangs, rejoindre armée, "
        "mettre pied, mettre chantier, appeler drapeaux, ~forger, ~ajouter, ~sortir, ~offrir, ~procurer, "
        "~doter, produire, production, fabriquer, ~armer, ~créer, ~équiper, ~commander, ~acquérir, ~bâtir, "
        "recrue, adouber, conscription, appeler armes, passer commande, commande, emplette, acquisition, "
        "~dépenser, ~investir, ~financer, ~payer, ~solder, ~instruire, ~élever, ~dresser, ~assembler, "
        "~constituer, ~monter, ~livrer nouveau, ~étoffer, ~agrandir, appeler service, incorporer",
    )
    HELP = N_("Buy units of a type that has a cost, if you hold or are granted the resources it requires.")
    EXAMPLE = "Avalon: recruit 3 basic"
    RULE = "N21"
    units: Units

    def decide(self, state: World, act: Act) -> None:
        troops = own_troops(act.actor, self.units, types=state.types)
        needs_resources = any(state.types[part.unit].requires for part in troops)
        at_hand = resources_at_hand(state, act.actor) if needs_resources else set()
        cost = men = 0
        for part in troops:
            kind = state.types[part.unit]
            if kind.nation not in (None, act.actor):
                message = _(
                    "Only {nation} recruits the type {unit}.", nation=kind.nation, unit=unit_name(part.unit)
                )
                raise Refusal(message, "N38")
            if kind.cost is None:
                raise Refusal(
                    _(
                        "The type {unit} has no cost in this campaign, so it can't be recruited.",
                        unit=unit_name(part.unit),
                    )
                )
            if missing := [resource for resource in kind.requires if resource not in at_hand]:
                raise Refusal(
                    _(
                        "The type {unit} requires {resources}, which {nation} lacks.",
                        unit=unit_name(part.unit),
                        resources=listing(missing),
                        nation=act.actor,
                    )
                )
            cost, men = cost + kind.cost * part.count, men + kind.men * part.count
        _buy(state, act, UnitsRecruited, troops, cost, men)


def resources_at_hand(state: World, nation: str) -> set[str]:
    granted = {
        clause.resource
        for agreement, promise in state.agreements.open_promises("grant", None, nation)
        if isinstance(clause := agreement.clause_of(promise), Grants)
    }
    return granted.union(state.resources_held(nation))
