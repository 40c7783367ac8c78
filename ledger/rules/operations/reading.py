"""What a side's post may leave unsaid: that its steps make one order."""

from collections.abc import Mapping, Sequence

from ledger.core.model import Order, Phrase
from ledger.intake.reading.scene import Fields, Lot, Scene, counts_losses
from ledger.intake.reading.tokens import Token, has, naming, says
from ledger.rules.operations.battle.encounters import Choose
from ledger.rules.operations.battle.plans import Always, MakePlan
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
        found |= {troop.commander for troop in self.state.truth.of(self.actor)} - {None}
        return found | {
            t.cell for t in self.state.truth.of(self.actor) if t.name == getattr(said, "troop", None)
        }

    def complete(self, phrase: type[Phrase], fields: Fields, said: Sequence[Token]) -> list[Fields]:
        if phrase is Always:  # « nous attendons toujours » may only mean that they are still waiting
            is_habit = (
                has(said, "meeting")
                or says(said, "always")
                or (says(said, "toujours") and fields.get("stance") != "wait")
            )
            return [fields] if is_habit and not (self.state.encounters and _is_about_this_one(said)) else []
        if phrase is Choose and has(said, "meeting", "always") and not _is_about_this_one(said):
            return [] if self.complete(Always, fields, said) else [fields]
        if phrase is MakePlan and "withdraw_below" in fields and counts_losses(said):
            return [{**fields, "withdraw_below": 100 - fields["withdraw_below"]}]
        if phrase is Move and naming(said, "troop", "cell"):
            return []  # its steps are read one by one
        return [fields]

    def orders(self, said: Phrase, unused: list[Token], last: Order | None) -> list[Order]:
        order = Move(steps=[said]) if isinstance(said, Go) else said
        assert isinstance(order, Order)
        return [order]

    def holding(self, condition: Sequence[Token]) -> list[type[Phrase]]:
        words = [
            t for t in condition if not (t.is_small or t.has("if", "self", "foreign") or t.kind == "cell")
        ]
        if len(words) != 1 or not has(words, "meeting"):
            return []
        return [MakePlan if naming(condition, "cell") else Always]

    def merged(self, earlier: Order, later: Order) -> Order | None:
        if (
            isinstance(earlier, MakePlan)
            and isinstance(later, MakePlan)
            and later.cell in (None, earlier.cell)
        ):
            return earlier.model_copy(update=later.model_dump(exclude_defaults=True))
        if isinstance(earlier, Always) and isinstance(later, MakePlan) and not (later.cell or later.stance):
            return later.model_copy(update={"stance": None if earlier.stance == "ask" else earlier.stance})
        if isinstance(earlier, Split | Merge | Block) or not (_steps(earlier) and _steps(later)):
            return None
        steps = [*_steps(earlier), *_steps(later)]
        return Move.model_validate({"steps": [step.fields() for step in steps]})

    def _troops(self) -> list[str]:
        return [troop.name for troop in self.state.truth.of(self.actor)]


def _is_about_this_one(said: Sequence[Token]) -> bool:
    return not says(said, "always toujours chaque each every toute toutes all any encounters rencontres")


def _steps(order: Order) -> Sequence[Step]:
    if isinstance(order, Move):
        return order.steps or ()
    return [order] if isinstance(order, Step) and not getattr(order, "then", None) else ()


SCENE = SideScene
