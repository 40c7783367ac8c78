"""The referee's corrections, and changes of house rule."""

from typing import Annotated, Literal

from ledger import limits
from ledger.core import amend
from ledger.core.act import Act, Ahead
from ledger.core.amend import french_with_reason
from ledger.core.model import Event, Order
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.language.slots import PLAYER, Amount, Choice, Text
from ledger.names import spelled, suggesting
from ledger.rules.operations.changes import PlaceServed, Placing, TroopEvent
from ledger.rules.operations.ending import judge_last_standing
from ledger.rules.operations.forces import Asset, Forces, Troop, assets_text, without
from ledger.rules.operations.movement.march import carried
from ledger.rules.operations.movement.travel import service
from ledger.rules.operations.sight import in_plain_sight, look, read_truth
from ledger.rules.operations.slots import Cell, Lots, TroopName
from ledger.rules.operations.state import TROOPS, HouseRules, Theatre
from ledger.rules.operations.unseen import require

Figure = Literal["soldiers", "combat", "morale", "hunger", "fatigue", "worn"]

_FIGURES = Choice(
    {
        "soldiers": ("soldiers", "soldats"),
        "combat": ("combat", "combat"),
        "morale": ("morale", "moral"),
        "hunger": ("hunger", "faim"),
        "fatigue": ("fatigue", "fatigue"),
        "worn": ("wear|worn", "usure"),
    }
)
_HIGHEST = {"combat": 100, "morale": 100, "worn": 1}


class AdjustmentMade(Event):
    TYPE = "adjustment.made"
    side: str
    because: str

    def apply(self, state: Theatre) -> None:
        state.living.pop(self.side, None)

    def tell(self) -> str:
        return _("The referee adjusts a troop of {side}: “{because}”", side=self.side, because=self.because)


class FigureAdjusted(TroopEvent):
    TYPE = "figure.adjusted"
    figure: Figure
    before: int
    after: int

    def change(self, troop: Troop, forces: Forces) -> None:
        setattr(troop, self.figure, bool(self.after) if self.figure == "worn" else self.after)

    def tell(self) -> str:
        return _(
            "{troop}, {figure}: from {before} to {after}.",
            troop=self.troop,
            figure=_FIGURES.write(self.figure),
            before=self.before,
            after=self.after,
        )


class TroopPlaced(Placing):
    TYPE = "troop.placed"
    origin: str

    def change(self, troop: Troop, forces: Forces) -> None:
        troop.cell, troop.came_from, troop.consolidated = self.cell, None, False

    def tell(self) -> str:
        return _(
            "{troop} is taken from {origin} and put at {cell}.",
            troop=self.troop,
            origin=self.origin,
            cell=self.cell,
        )


class AssetsAdjusted(TroopEvent):
    TYPE = "assets.adjusted"
    gained: bool
    assets: list[Asset]

    def change(self, troop: Troop, forces: Forces) -> None:
        troop.assets = (*troop.assets, *self.assets) if self.gained else without(troop.assets, self.assets)

    def tell(self) -> str:
        sentence = N_("{troop} gains {assets}.") if self.gained else N_("{troop} loses {assets}.")
        return _(sentence, troop=self.troop, assets=assets_text(self.assets))


class _Adjust(Order):
    """The reason is always public. The rest is sealed, unless the troop is in plain sight."""

    GIVEN_BY = "referee"
    SEALED_AS = "adjust"
    troop: TroopName
    side: Annotated[str | None, PLAYER] = None
    because: Text

    def events(self, state: Theatre, troop: Troop) -> list[TroopEvent]:
        raise NotImplementedError

    def decide(self, state: Theatre, act: Act) -> None:
        read_truth(state, act)
        if state.hearsay and (ahead := act.ahead()):
            self._on_hearsay(state, act, ahead)
            return
        troop = self._troop(state)
        _check_no_encounter(state, troop.cell)
        events, facing = self.events(state, troop), state.truth.shared_cells()
        act.emit(AdjustmentMade(side=troop.side, because=self.because))
        if is_seen := in_plain_sight(state, troop):
            act.emit(*events)
        else:
            act.seal(TROOPS, *events, owner=troop.side, with_order=True)
        look(state, act, [troop] if is_seen or in_plain_sight(state, troop) else [], facing)
        if not state.encounters:
            judge_last_standing(state, act)

    @classmethod
    def stand_in(cls, state: Theatre, ahead: Ahead) -> Order:
        return _Adjust(troop="", because=ahead.first(AdjustmentMade)["because"])

    def _on_hearsay(self, state: Theatre, act: Act, ahead: Ahead) -> None:
        """For the audit, which takes the troop as it was from the adjustment itself."""
        assert state.hearsay
        side = self.side or ahead.first(AdjustmentMade)["side"]
        require(side in state.players())
        act.emit(AdjustmentMade(side=side, because=self.because))
        state.hearsay.lose_track_of(side)
        if act.standing_in:
            act.seal(TROOPS, owner=side, with_order=True)
        else:
            told = (act.ahead() or ahead).events[0]
            require(spelled(self.troop, {told["troop"]: told}))
            troop = Troop(
                side=side, name=told["troop"], cell=told.get("origin", ""), soldiers=0, combat=0, morale=0
            )
            if told["type"] == FigureAdjusted.TYPE:
                setattr(troop, told["figure"], told["before"])
            troop.assets = tuple(map(Asset.model_validate, told.get("assets", ())))
            adjusted, *_served = self.events(state, troop)
            act.emit(adjusted)
            if isinstance(adjusted, TroopPlaced) and (served := (act.ahead() or ahead).read(PlaceServed)):
                troop.worn = served.repairs
                act.emit(*service(state, troop, adjusted.cell))
        state.hearsay.look()

    def _troop(self, state: Theatre) -> Troop:
        if self.side:
            return state.truth.named(self.side, self.troop)
        found = [troop for troop in state.truth.troops.values() if spelled(self.troop, {troop.name: troop})]
        if not found:
            names = [name for _side, name in state.truth.troops]
            raise Refusal(suggesting(_("There is no troop “{name}”.", name=self.troop), self.troop, names))
        if len(found) > 1:
            raise Refusal(_("Several sides have a troop “{name}”: write “{name} of SIDE”.", name=self.troop))
        return found[0]


class AdjustFigure(_Adjust):
    VERB = "adjust"
    ENGLISH = ("adjust {troop} [of {side}] {figure} {change} because {because}",)
    FRENCH = french_with_reason("ajuste {troop} [de {side}] {figure} {change}")
    HELP = N_("Correct a troop's soldiers, base scores, days of hunger, extra actions or wear.")
    EXAMPLE = 'referee: adjust Loups soldiers +10 because "stragglers rejoin"'
    figure: Annotated[Figure, _FIGURES]
    change: Annotated[int, Amount(least=-limits.NUMBER)]

    def events(self, state: Theatre, troop: Troop) -> list[TroopEvent]:
        before, highest = int(getattr(troop, self.figure)), _HIGHEST.get(self.figure, limits.NUMBER)
        if not 0 <= before + self.change <= highest:
            raise Refusal(
                _("It is {value} now, and must stay from 0 to {highest}.", value=before, highest=highest)
            )
        return [
            FigureAdjusted(
                side=troop.side,
                troop=troop.name,
                figure=self.figure,
                before=before,
                after=before + self.change,
            )
        ]


class AdjustCell(_Adjust):
    VERB = "adjust cell"
    ENGLISH = ("adjust {troop} [of {side}] cell|to (to) {cell} because {because}",)
    FRENCH = french_with_reason("ajuste {troop} [de {side}] case|en|vers ((la) case) {cell}")
    HELP = N_("Put a troop on another cell, at no cost and with no encounter.")
    EXAMPLE = 'referee: adjust Loups cell D2 because "the order was misread"'
    cell: Cell

    def events(self, state: Theatre, troop: Troop) -> list[TroopEvent]:
        state.grid.check_passable(self.cell)
        state.grid.check_way_out(self.cell)
        _check_no_encounter(state, self.cell)
        placed = TroopPlaced(
            side=troop.side,
            troop=troop.name,
            origin=troop.cell,
            cell=self.cell,
            day=state.turn,
            half=state.half,
        )
        return [placed, *service(state, troop, self.cell)]


class AdjustAssets(_Adjust):
    VERB = "adjust assets"
    ENGLISH = ("adjust {troop} [of {side}] {gained} {assets} because {because}",)
    FRENCH = french_with_reason("ajuste {troop} [de {side}] {gained} {assets}")
    HELP = N_("Give a troop assets, or take some away.")
    EXAMPLE = 'referee: adjust Loups gains 2 grain because "a farm is plundered"'
    gained: Annotated[bool, Choice({True: ("gains|gain", "gagne|reçoit"), False: ("loses|lose", "perd")})]
    assets: Lots

    def events(self, state: Theatre, troop: Troop) -> list[TroopEvent]:
        if self.gained:
            assets = [state.setup.new_asset(lot.kind) for lot in self.assets for _one in range(lot.count)]
        else:
            assets = carried(troop, self.assets)
        return [AssetsAdjusted(side=troop.side, troop=troop.name, gained=self.gained, assets=assets)]


class HouseRulesAmended(Event):
    TYPE = "house_rules.amended"
    house_rule: str
    house_rules: HouseRules
    from_day: int
    because: str

    def apply(self, state: Theatre) -> None:
        state.next_house_rules = self.house_rules

    def tell(self) -> str:
        value = _("on") if getattr(self.house_rules, self.house_rule) else _("off")
        return _(
            "From day {day}, the house rule {rule} is {value}: “{because}”",
            day=self.from_day,
            rule=self.house_rule,
            value=value,
            because=self.because,
        )


class Amend(amend.Amend):
    HELP = N_("Turn a house rule on or off, from the next dawn.")
    EXAMPLE = 'referee: amend literal_stealth to true because "we play the text as written"'
    house_rule: Annotated[str, amend.HouseRuleName({"literal_stealth": "discrétion littérale"})]

    def decide(self, state: Theatre, act: Act) -> None:
        rules = self.amended(state.next_house_rules)
        act.emit(
            HouseRulesAmended(
                house_rule=self.house_rule, house_rules=rules, from_day=state.turn + 1, because=self.because
            )
        )


def _check_no_encounter(state: Theatre, cell: str) -> None:
    if cell in state.encounters:
        raise Refusal(_("Adjust once the encounter at {cell} is over.", cell=cell))
