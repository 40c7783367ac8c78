"""What a side's post may leave unsaid: that it plays, and that its steps make one order."""

from collections.abc import Mapping, Sequence

from ledger.core.model import Order, Phrase
from ledger.intake.reading.scene import Fields, Lot, Scene, counts_losses
from ledger.intake.reading.tokens import Token
from ledger.rules.operations.battle.plans import MakePlan
from ledger.rules.operations.day import Play
from ledger.rules.operations.movement.handling import Block, Merge, Split, Take
from ledger.rules.operations.movement.march import Step
from ledger.rules.operations.movement.orders import Move
from ledger.rules.operations.movement.steps import Go
from ledger.rules.operations.state import Theatre


class SideScene(Scene):
    KINDS = ("troop", "player", "cell", "asset", "commander", "agreement")
    COUNTED = ("asset",)
    COUNTS_ARE_OPTIONAL = True
    state: Theatre

    def phrases(self) -> list[type[Phrase]]:
        return [*super().phrases(), Go]

    def names(self, kind: str) -> Mapping[str, str]:
        if kind == "troop":
            seen = [name for _side, name in self.state.seen]
            return {name: name for name in (*self._troops(), *seen)}
        return {} if kind == "cell" else super().names(kind)

    def is_foreign(self, token: Token) -> bool:
        return token.kind == "troop" and not set(token.values) & set(self._troops())

    def at_hand(self, kind: str, phrase: type[Phrase]) -> list[str]:
        if kind == "troop":
            return troops if len(troops := self._troops()) == 1 else []
        return super().at_hand(kind, phrase)

    def stock(self, phrase: type[Phrase], fields: Fields, source: str | None) -> list[Lot]:
        troop = next((t for t in self.state.truth.of(self.actor) if t.name == fields.get("troop")), None)
        if troop is None:
            return []
        assets = self.state.seen_piles.get(troop.cell, []) if issubclass(phrase, Take) else troop.assets
        kinds = [asset.kind for asset in assets]
        return [Lot(kinds.count(kind), kind) for kind in dict.fromkeys(kinds)]

    def related(self, said: Phrase) -> set[object]:
        found = super().related(said)
        if not isinstance(said, Step):
            for encounter in self.state.encounters.values():
                if self.actor in encounter.sides:
                    found |= {encounter.cell, *encounter.sides}
                    found |= {
                        name
                        for (_side, name), seen in self.state.seen.items()
                        if seen.view.cell == encounter.cell
                    }
                    found |= {troop.name for troop in self.state.truth.at(encounter.cell, self.actor)}
        return found | {
            t.cell for t in self.state.truth.of(self.actor) if t.name == getattr(said, "troop", None)
        }

    def complete(self, phrase: type[Phrase], fields: Fields, said: Sequence[Token]) -> list[Fields]:
        if phrase is MakePlan and "withdraw_below" in fields and counts_losses(said):
            return [{**fields, "withdraw_below": 100 - fields["withdraw_below"]}]
        if phrase is Move and any(token.kind in ("troop", "cell") for token in said):
            return []  # its steps are read one by one
        return [fields]

    def orders(self, said: Phrase, unused: list[Token], last: Order | None) -> list[Order]:
        order = Move(steps=[said]) if isinstance(said, Go) else said
        assert isinstance(order, Order)
        takes_the_turn = isinstance(order, Move | Step) and not isinstance(order, Split | Merge | Block)
        if takes_the_turn and self.state.stealthy is None and not (last and self.merged(last, order)):
            return [Play(), order]
        return [order]

    def merged(self, earlier: Order, later: Order) -> Order | None:
        if isinstance(earlier, Split | Merge | Block) or not (_steps(earlier) and _steps(later)):
            return None
        steps = [*_steps(earlier), *_steps(later)]
        return Move.model_validate({"steps": [step.fields() for step in steps]})

    def _troops(self) -> list[str]:
        return [troop.name for troop in self.state.truth.of(self.actor)]


def _steps(order: Order) -> Sequence[Step]:
    return (
        (order.steps or ())
        if isinstance(order, Move)
        else [order]
        if isinstance(order, Step) and not getattr(order, "then", None)
        else ()
    )


SCENE = SideScene
