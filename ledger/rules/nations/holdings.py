"""Who holds what, and where (N43)."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field

from ledger.rules.nations.actions.definitions import Holding


@dataclass
class Holdings:
    """Every holding, oldest first. A long campaign has thousands, so no order goes through them all."""

    _ranks: dict[tuple[str, str], dict[str, int]] = field(
        default_factory=dict
    )  # by nation and name, then cell
    _added: int = 0

    def __iter__(self) -> Iterator[Holding]:
        return iter(self._in_order(self._ranks))

    def __contains__(self, holding: tuple[str, str | None, str]) -> bool:
        return holding[2] in self._ranks.get((holding[0], holding[1] or ""), ())

    def of(self, nation: str) -> list[Holding]:
        return self._in_order(kind for kind in self._ranks if kind[0] == nation)

    def on(self, cell: str) -> list[Holding]:
        """In no order."""
        return [Holding(*kind, cell) for kind, ranks in self._ranks.items() if cell in ranks]

    def counts(self, names: Container[str]) -> list[tuple[str, str, int]]:
        """How many each nation has, of each of these names."""
        return [(*kind, len(ranks)) for kind, ranks in self._ranks.items() if kind[1] in names and ranks]

    def add(self, holding: Holding) -> None:
        self._added += 1
        self._ranks.setdefault(holding[:2], {})[holding.cell] = self._added

    def discard(self, holding: Holding) -> None:
        self._ranks.get(holding[:2], {}).pop(holding.cell, None)

    def pass_on(self, holding: Holding, nation: str) -> None:
        """It keeps its rank. If the nation has the same there, the older one stays."""
        rank = self._ranks[holding[:2]].pop(holding.cell)
        ranks = self._ranks.setdefault((nation, holding.name), {})
        ranks[holding.cell] = min(rank, ranks.get(holding.cell, rank))

    def _in_order(self, kinds: Iterable[tuple[str, str]]) -> list[Holding]:
        ranked = {rank: Holding(*kind, cell) for kind in kinds for cell, rank in self._ranks[kind].items()}
        return [ranked[rank] for rank in sorted(ranked)]
