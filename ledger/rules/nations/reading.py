"""What a nation's post may leave unsaid: the battle at hand, the units that it has, the debt that it pays."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, ClassVar

from ledger.agreements.forming import Denounce, Propose, Withdraw
from ledger.core.model import Order, Phrase
from ledger.intake.reading.scene import Fields, Lot, Scene, counts_losses
from ledger.intake.reading.tokens import Token, has, naming, says
from ledger.rules.nations.actions.doing import Do
from ledger.rules.nations.armies import Garrison, Muster
from ledger.rules.nations.battle.allies import Call, Join, RefuseCall
from ledger.rules.nations.battle.attack import Attack
from ledger.rules.nations.battle.defence import Abandon, Defend
from ledger.rules.nations.battle.orders import Lose, Retreat
from ledger.rules.nations.battle.plans import MakePlan
from ledger.rules.nations.battle.standing_answers import AlwaysAbandon, AlwaysDefend
from ledger.rules.nations.end_of_turn import Pass
from ledger.rules.nations.leaving import Resign
from ledger.rules.nations.moving import Disband, Move
from ledger.rules.nations.recruiting import Rebuy, Recruit
from ledger.rules.nations.state import World
from ledger.rules.nations.treaties.clauses import Cedes, MutualDefence
from ledger.rules.nations.treaties.diplomacy import DeclareWar
from ledger.rules.nations.treaties.payments import Autopay, Pay
from ledger.rules.nations.units import TIERS, Force, type_name

# The words that stand for all the units that an order could take.
_WHOLE: dict[type[Phrase], str] = {
    Muster: "garnison troupes vide vidons degarnis degarnissons garrison troops",
    Rebuy: "pertes morts losses casualties dead",
}
_USED: dict[type[Phrase], tuple[str, ...]] = {
    Pay: ("due", "gift", "help"),
    MakePlan: ("last",),
    AlwaysDefend: ("always", "alone", "attacked"),
    AlwaysAbandon: ("always", "attacked"),
    Defend: ("alone", "without"),
    Rebuy: ("fallen", "losing", "earlier"),
    Lose: ("fallen",),
    Retreat: ("fallen",),
}

_ON_A_GRID = re.compile(r"[A-Z]{1,2}[0-9]+")


class NationScene(Scene):
    KINDS = ("player", "cell", "unit", "agreement", "resource")
    COUNTED = ("unit",)
    HAS_ARMIES = True
    WEIGHTY = (*Scene.WEIGHTY, Resign, Disband, Abandon, AlwaysAbandon, AlwaysDefend, Cedes, RefuseCall)
    STANDING: ClassVar = {Defend: AlwaysDefend, Abandon: AlwaysAbandon}
    IDLE, LEAVING = Pass, Resign
    state: World

    def phrases(self) -> list[type[Phrase]]:
        """Without `Do`, which only an action's verbs call up, or `Resign`, which is always asked about.

        A “no” refuses a call only while one waits.
        """
        unsaid = (Do, Resign) if self.at_hand("cell", RefuseCall) else (Do, Resign, RefuseCall)
        return [phrase for phrase in super().phrases() if phrase not in unsaid]

    def verbs(self) -> Iterator[tuple[str, type[Phrase], Fields]]:
        for words, action in self.state.lexicon("action").spellings.items():
            noun = self.state.actions[action].holding or words.split()[-1].removesuffix("ner")
            yield f"~{noun}", Do, {"action": action}  # “a fort at D2”, « un espion »
        for words, action in self.state.lexicon("action").spellings.items():
            yield words, Do, {"action": action}

    def needs(self, preset: Fields) -> tuple[str, ...]:
        return ("cell",) if "action" in preset and self.state.actions[preset["action"]].target else ()

    def usual(self) -> list[tuple[type[Phrase], Fields]]:
        actions = [(Do, {"action": action}) for action in self.state.actions]
        before = Defend, Join, Lose, Move, Recruit, Garrison, Attack, Pay, Rebuy, Muster, MakePlan
        after = Disband, Withdraw, Denounce, Autopay
        return [*((phrase, {}) for phrase in before), *actions, *((phrase, {}) for phrase in after)]

    def answers(self) -> list[Order]:
        answers = super().answers()
        for cell, battle in self.state.battles.items():
            if self.actor in battle.allies_awaited:
                answers.append(RefuseCall(cell=cell))
            elif self.awaits_answer("cell", cell):
                answers += [Defend(cell=cell), Defend(cell=cell, all_around=True), Abandon(cell=cell)]
                answers += [Call(ally=ally, cell=cell) for ally in self._protectors(self.actor)]
        return answers

    def words_used(self, phrase: type[Phrase], fields: Fields) -> tuple[str, ...]:
        is_helped = phrase in (Join, Call, RefuseCall) or not fields.keys().isdisjoint(
            ("all_around", "called")
        )
        used = (*super().words_used(phrase, fields), *_USED.get(phrase, ()))
        return (*used, "help", "coming", "foreign", "around") if is_helped else used

    def names(self, kind: str) -> Mapping[str, str]:
        if kind != "cell":
            return super().names(kind)
        return {label: cell for label, cell in self._labels() if not self._gives_way(label, cell)}

    def places(self) -> Mapping[str, str]:
        return {label: cell for label, cell in self._labels() if self._gives_way(label, cell)}

    def _labels(self) -> Iterator[tuple[str, str]]:
        """A name that several cells share, such as a sea's, is only scenery."""
        cells = self.state.lexicon("cell")
        return (pair for pair in cells.spellings.items() if pair[0] == pair[1] or cells.only(pair[0]))

    def _gives_way(self, label: str, cell: str) -> bool:
        """Players already have a word for a grid's cell, and for one that was named during play."""
        return label != cell and bool(cell in self.state.former_labels or _ON_A_GRID.fullmatch(cell))

    def cell(self, text: str) -> str | None:
        """Without the search for a near name that a refusal makes, through the whole map."""
        return super().cell(text) if self.state.lexicon("cell").knows(text) else None

    def at_hand(self, kind: str, phrase: type[Phrase]) -> list[str]:
        if kind == "player" and phrase is Call:
            return self._protectors(self.actor)
        if kind != "cell":
            return super().at_hand(kind, phrase)
        if phrase is RefuseCall:
            return [
                cell for cell, battle in self.state.battles.items() if self.actor in battle.allies_awaited
            ]
        return [
            cell
            for cell, battle in self.state.battles.items()
            if phrase is Join or any(self.actor in side.nations for side in battle.sides.values())
        ]

    def awaits_answer(self, kind: str, name: str) -> bool:
        battle = self.state.battles.get(name) if kind == "cell" else None
        if battle and not battle.engaged:
            return self.actor in (battle.sides["defender"].nation, *battle.allies_awaited)
        return super().awaits_answer(kind, name)

    def holding(self, condition: Sequence[Token]) -> list[type[Phrase]]:
        return [AlwaysDefend, AlwaysAbandon] if has(condition, "attacked", "always") else []

    def likeliest(self, kind: str, names: Sequence[str]) -> Sequence[str]:
        if kind != "unit":
            return names
        own = {type_name(key) for key, unit in self.state.types.items() if unit.nation == self.actor}
        own |= {type_name(group.unit) for group, _count in self.state.all_units() if self.actor in group[:2]}
        return [name for name in names if name in own] or names

    def stock(self, phrase: type[Phrase], fields: Fields, source: str | None) -> list[Lot]:
        if self.actor not in self.state.nations or phrase in (Recruit, Defend):
            return []
        if phrase is Rebuy:
            fallen = self.state.nations[self.actor].rebuyable
            return [Lot(count, type_name(unit)) for unit, count in fallen.items() if count]
        force: Force = self.state.free_units(self.actor)
        if phrase is Lose and (battle := self.state.battles.get(fields.get("cell", ""))):
            force = next((side.force for side in battle.sides.values() if self.actor in side.nations), {})
            source = None
        elif phrase is Garrison:
            source = ""
        elif phrase in (Muster, Move, Disband):
            source = fields.get("cell")
        totals: dict[tuple[str, str | None], int] = {}
        for group, count in force.items():
            if source in (None, group.cell):
                key = type_name(group.unit), None if group.owner == self.actor else group.owner
                totals[key] = totals.get(key, 0) + count
        return [Lot(count, *key) for key, count in totals.items()]

    def related(self, said: Phrase) -> set[Any]:
        found = super().related(said)
        cell = getattr(said, "cell", None)
        found |= {cell, self.state.holder(cell or "")}
        if battle := self.state.battles.get(cell or ""):
            for side in battle.sides.values():
                found |= side.nations | {type_name(unit) for unit in side.army}
            found |= {(count, type_name(unit)) for unit, count in battle.sides["attacker"].army.items()}
        if isinstance(said, Attack | Join | Call | RefuseCall | DeclareWar):  # “as the Pact requires”
            deals = self.agreements().items()
            found |= {name for name, deal in deals if deal.promises and self.actor in deal.terms.parties}
        if isinstance(said, Attack | Join):
            found |= {("from", held) for held in self.state.nations[self.actor].held}
        if getattr(said, "all_around", None) or getattr(said, "called", None):
            found.add("army")
        if isinstance(said, Recruit):
            found |= {
                kind.cost * times
                for key, kind in self.state.types.items()
                for lot in said.units
                if kind.cost and type_name(key) == lot.unit
                for times in (1, lot.count)
            }
        return found

    def complete(self, phrase: type[Phrase], fields: Fields, said: Sequence[Token]) -> list[Fields]:
        if phrase is Join:
            return self._with_side(fields, said)
        if phrase is RefuseCall and (battle := self.state.battles.get(fields.get("cell", ""))):
            snubbed = {name for t in said if t.kind == "player" and t.role != "against" for name in t.values}
            return [] if snubbed & battle.sides["attacker"].nations else [fields]
        if phrase is Pay:
            return self._with_debt(fields, said)
        if phrase in (Garrison, Muster) and _reserve_is(said) == ("from" if phrase is Muster else "to"):
            return []
        if phrase in (Defend, AlwaysDefend) and not fields.keys() & {"called", "units"}:
            is_all = has(said, "around") or naming(said, "army")
            fields = {**fields, "all_around": True} if is_all and not has(said, "without", "not") else fields
        if phrase in (AlwaysDefend, AlwaysAbandon):
            foes = {name for t in said if t.kind == "player" for name in t.values} - {self.actor}
            is_standing = has(said, "always", "if", "attacked") or (
                "cell" in fields and not self.at_hand("cell", Defend)
            )
            return ([{"against": foe, **fields} for foe in sorted(foes)] or [fields]) if is_standing else []
        if phrase is Move and fields.keys() == {"units", "to"}:
            return [{**fields, "cell": cell} for cell in self._whence(fields["units"])]
        if phrase is Garrison and says(said, "achete achetons achat buy buys bought"):
            return []  # units that are bought for a garrison don't come out of the reserve
        if "units" not in fields and phrase in _WHOLE and says(said, _WHOLE[phrase]):
            is_counted = any(t.kind in ("unit", "number") or t.has("vague", "some", "one") for t in said)
            lots = [] if is_counted else self.stock(phrase, fields, None)
            units = [{"count": lot.count, "unit": lot.name} for lot in lots if not lot.owner]
            return [{**fields, "units": units}] if units else []
        if phrase is MakePlan:
            if "losing" in fields and has(said, "last"):
                first = [name for name in self._own_types() if name not in fields["losing"]]
                fields = {**fields, "losing": first + fields["losing"]}
            if "retreat_below" in fields and counts_losses(said):
                return [{**fields, "retreat_below": 100 - fields["retreat_below"]}]
            return [fields] if fields.keys() - {"cell"} else []
        if phrase is Defend and fields.get("cell") in fields.get("called", ()):
            return []
        if phrase is Defend and fields.keys() == {"cell"} and has(said, "help"):
            if any(token.kind == "cell" and fields["cell"] not in token.values for token in said):
                return []
            is_alone = has(said, "without", "not")
            return [fields] if is_alone else [fields, {**fields, "all_around": True}]
        return [fields]

    def orders(self, said: Phrase, unused: list[Token], last: Order | None) -> list[Order]:
        orders = super().orders(said, unused, last)
        places = [token for token in unused if token.kind == "cell" and len(token.values) == 1]
        if isinstance(said, Rebuy):  # where they fell
            unused[:] = [token for token in unused if token not in places]
        elif isinstance(said, Disband) and not said.cell and [token.role for token in places] == ["from"]:
            unused.remove(places[0])
            return [Disband(units=said.units, cell=places[0].values[0])]
        elif isinstance(said, Recruit) and [t.role in ("at", "to") and not t.aside for t in places] == [True]:
            unused.remove(places[0])
            orders.append(Garrison(cell=places[0].values[0], units=said.units))
        return orders

    def terms(self, said: list[Phrase], kind: str | None, name: str) -> list[Phrase]:
        return super().terms(said, kind, name) or ([MutualDefence()] if kind == "alliance" else [])

    def variants(self, order: Order) -> list[Order]:
        if isinstance(order, Defend | AlwaysDefend) and not order.fields().keys() & {"called", "units"}:
            return [order.model_copy(update={"all_around": None if order.all_around else True})]
        if isinstance(order, Propose) and order.kind == "alliance" and MutualDefence() not in order.clauses:
            mutual = order.model_copy(update={"clauses": [*order.clauses, MutualDefence()]})
            return [mutual, *super().variants(order)]
        return super().variants(order)

    def goes_on(self, last: Order, said: Sequence[Token]) -> bool:
        if not isinstance(last, Defend):
            return False
        cells = [token.values[0] for token in said if token.kind == "cell"]
        is_help = has(said, "help", "around") or (
            (not cells or has(said, "coming")) and has(said, "cell", "troops")
        )
        return is_help and all(self.state.holder(cell) == self.actor for cell in cells)

    def merged(self, earlier: Order, later: Order) -> Order | None:
        if isinstance(earlier, Muster) and isinstance(later, Garrison) and earlier.units == later.units:
            return Move(units=later.units, cell=earlier.cell, to=later.cell)
        if type(earlier) is not type(later) or not isinstance(earlier, Defend | MakePlan):
            return None
        one, other = earlier.fields(), later.fields()
        is_same = one.get("cell") == other.get("cell") and one.keys() & other.keys() <= {"cell"}
        if not is_same or (isinstance(earlier, Defend) and min(len(one), len(other)) > 1):
            return None
        return type(earlier)(**{**one, **other})

    def _own_types(self) -> list[str]:
        """Those that the nation has or may buy, in the order in which they fall by default."""
        held = {group.unit for group, _count in self.state.all_units() if self.actor in group[:2]}
        types = sorted(
            (TIERS.index(kind.tier), kind.attack, key, kind) for key, kind in self.state.types.items()
        )
        own = (
            key
            for *_rank, key, kind in types
            if key in held or (kind.cost and kind.nation in (None, self.actor))
        )
        return list(dict.fromkeys(map(type_name, own)))

    def _whence(self, lots: list[Fields]) -> list[str]:
        """The garrisons that hold all these units, unless the reserve does."""
        cells = [
            cell
            for cell in sorted({group.cell for group in self.state.free_units(self.actor)})
            if (held := {lot.name: lot.count for lot in self.stock(Attack, {}, cell)})
            if all(held.get(lot["unit"], 0) >= lot["count"] for lot in lots)
        ]
        return [] if "" in cells else cells

    def _protectors(self, nation: str) -> list[str]:
        promises = (promise for agreement in self.agreements().values() for promise in agreement.promises)
        wanted = "defend", nation, "open"
        return sorted({one.debtor for one in promises if (one.kind, one.beneficiary, one.status) == wanted})

    def _with_side(self, fields: Fields, said: Sequence[Token]) -> list[Fields]:
        """The side is that of the nation that is helped, or the other one than the enemy's."""
        if not (battle := self.state.battles.get(fields.get("cell", ""))):
            return [fields]
        sides = {
            role
            for token in said
            for role, side in battle.sides.items()
            for other in battle.sides.values()
            if token.kind == "player"
            and self.actor not in token.values
            and not other.nations.isdisjoint(token.values)
            if (other is side) != (token.role == "against")
        }
        if "side" in fields:
            return [fields] if len(sides) != 1 or fields["side"] in sides else []
        is_ally = self.actor in self._protectors(battle.sides["defender"].nation)
        is_ally = is_ally and has(said, "help", "foreign", "agreement")
        if not sides and (is_ally or self.actor in battle.called):
            sides = {"defender"}
        return [{**fields, "side": role} for role in battle.sides if role in sides or not sides]

    def _with_debt(self, fields: Fields, said: Sequence[Token]) -> list[Fields]:
        """Money for a creditor settles a debt if the post says so, or if it is just what is due."""
        named = {name for token in said if token.kind == "player" for name in token.values} - {self.actor}
        is_due, is_gift = has(said, "due", "agreement"), has(said, "gift")
        found = []
        for name, agreement in self.agreements().items():
            for promise in agreement.promises:
                clause = agreement.clause_of(promise)
                is_owed = promise.debtor == self.actor and clause.owed(agreement, promise)
                if (
                    is_owed
                    and name == fields.get("name", name)
                    and promise.beneficiary == fields.get("payee", promise.beneficiary)
                ):
                    due = clause.owed(agreement, promise, self.state.turn) or clause.owed(agreement, promise)
                    is_named = "payee" in fields or "name" in fields or promise.beneficiary in named
                    if is_named or is_due or due == fields.get("amount"):
                        is_due = is_due or "name" in fields or (due == fields.get("amount") and not is_gift)
                        is_figure_said = any(
                            t.kind in ("money", "number") or t.has("vague", "money") for t in said
                        )
                        amount = {} if is_figure_said or not is_due else {"amount": due}
                        found.append({**amount, **fields, "name": name, "payee": promise.beneficiary})
        if not found or (is_gift and not is_due):
            return [fields]
        return found if is_due else [fields, *found]


def _reserve_is(said: Sequence[Token]) -> str:
    """Whether the units go “to” the reserve or come “from” it, if that is said."""
    words = [token for token in said if not token.has("definite", "mine") or token.has("of")]
    for before, word in pairwise(words):
        if says([word], "reserve") and (before.has("of", "from") or says(said, "pris prises quittent leave")):
            return "from"
        if says([word], "reserve") and before.has("to", "at"):
            return "to"
    return ""


SCENE = NationScene
