"""What a side's post may name. No token's content is looked at: the rules alone say what it may play."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from ledger.core.model import Phrase
from ledger.intake.reading.scene import Fields, Scene
from ledger.intake.reading.tokens import Token, has, says
from ledger.rules.civil_war.deploying import Place
from ledger.rules.civil_war.losses import Losses
from ledger.rules.civil_war.notation import CONTENT_SPELLINGS, DECOY
from ledger.rules.civil_war.stratagems import Decoys


class TableScene(Scene):
    KINDS = ("unit", "player")
    SUFFERED = (Losses,)
    SAME_KIND: ClassVar[Mapping[str, str]] = {"target": "unit", "content": "unit", "side or unit": "unit"}

    def names(self, kind: str) -> Mapping[str, str]:
        if kind != "unit":
            return super().names(kind)
        held = {spelling: name for spelling, name in super().names("content").items() if name != DECOY}
        return {**held, **super().names(kind)}  # a decoy is left a word, since it is also an order

    def complete(self, phrase: type[Phrase], fields: Fields, said: Sequence[Token]) -> list[Fields]:
        if (
            phrase is Place
            and "content" not in fields
            and says(said, " ".join((DECOY, *CONTENT_SPELLINGS[DECOY])))
        ):
            return [{**fields, "content": DECOY}]
        if phrase is Decoys and has(said, "one"):
            return [{"count": 1, **fields}]
        return [fields]

    def is_foreign(self, token: Token) -> bool:
        own = self.state.army(self.state.role_of(self.actor))
        return token.kind == "unit" and all(unit.name not in token.values for unit in own)


SCENE = TableScene
