"""A campaign's own actions, listed among its orders, and the facts that a language model is told."""

from collections.abc import Iterator

from ledger.i18n import _, language
from ledger.language.slots import PLAYER
from ledger.rules.nations.actions.doing import Do
from ledger.rules.nations.actions.wording import action_text
from ledger.rules.nations.state import World
from projections.order_guide import OrderPage

_MOST_CELLS = 30


def in_campaign(pages: list[OrderPage], state: World) -> list[OrderPage]:
    """Each action has a page of its own, after that of `do`."""
    after = next(index for index, page in enumerate(pages) if page.verb == Do.VERB) + 1
    return [*pages[:after], *(_page(state, name) for name in state.actions), *pages[after:]]


def _page(state: World, name: str) -> OrderPage:
    action, nation = state.actions[name], next(iter(state.players() or state.nations))
    verbs = list(dict.fromkeys([name, *action.verbs]))
    usages = [f"{verb} {_('CELL')}" if action.target else verb for verb in verbs]
    held = state.nations[nation].held
    around = {near for cell in held for near in state.board.cells[cell].neighbours if near not in state.land}
    around = {cell for cell in around if bool(state.board.cells[cell].sea) == (action.near == "sea")}
    cell = min(around, default=None) if action.target == "unowned" else None
    target = f" {cell or state.nations[nation].capital}" if action.target else ""
    colon, terms = " :" if language() == "fr" else ":", action_text(action)
    return OrderPage(
        verb=name,
        given_by=Do.GIVEN_BY,
        usages=usages,
        parts=[],
        help=f"{terms[0].upper()}{terms[1:]}.",
        rule=Do.RULE,
        example=f"{PLAYER.write(nation)}{colon} {name}{target}",
        spellings=verbs,
    )


def facts(state: World) -> Iterator[str]:
    """For a language model, in English: what a post may mean by “our capital” or “build a fort”."""
    yield "New units go to the reserve. To raise them on a cell, recruit them, then garrison them there."
    for name in state.players():
        nation = state.nations[name]
        cells = (
            ", ".join(sorted(nation.held)) if len(nation.held) <= _MOST_CELLS else f"{len(nation.held)} cells"
        )
        yield f"{name}: capital {nation.capital}; holds {cells}."
    for name, action in state.actions.items():
        yield f"do {name}{' on CELL' if action.target else ''} -- {action_text(action)}."
