"""An action's definition in words, for `orders`, `brief` and revisions."""

from collections.abc import Callable, Iterator

from ledger.core.rolls import Formula
from ledger.i18n import N_, _, listing, ngettext, percent
from ledger.rules.nations.accounts import FIGURE_WORDS
from ledger.rules.nations.actions.definitions import Action, Effects, Outcome
from ledger.rules.nations.units import unit_name

_TARGETS = {
    "own": N_("on a cell that you hold"),
    "unowned": N_("on an unowned cell"),
    "any": N_("on any cell"),
}


def price_text(cost: int, men: int) -> str:
    parts = [f"{cost} UM"] * bool(cost) + [ngettext("{count} man", "{count} men", men)] * bool(men)
    return str(listing(parts))


def sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."


def action_text(action: Action) -> str:
    """As in "on an unowned cell; costs 2 UM; gives: holding survey"."""
    return _("; ").join(_terms(action))


def _terms(action: Action) -> Iterator[str]:
    if action.target:
        yield _(_TARGETS[action.target])
    if action.terrain:
        yield _("at sea only") if action.terrain == "sea" else _("on land only")
    if action.near:
        yield _("joined to your land by sea") if action.near == "sea" else _("bordering your land")
    price = price_text(action.cost, action.men)
    yield _("costs {price}", price=price) if price else _("costs nothing")
    if action.cost_step:
        yield _("{cost} UM more each time", cost=action.cost_step)
    if action.requires:
        yield _("requires {names}", names=listing(action.requires))
    if action.per_turn:
        yield _("at most {count} a turn", count=action.per_turn)
    if action.has_effects:
        yield _("gives: {effects}", effects=effects_text(action))
    if action.roll:
        yield _("rolls {dice}", dice=action.roll)
        least = Formula.read(action.roll).least
        for outcome in action.outcomes:
            totals = f"{least}–{outcome.upto}" if least < outcome.upto else outcome.upto
            yield _("{totals}: {effects}", totals=totals, effects=effects_text(outcome))
            least = outcome.upto + 1


def chances(action: Action) -> Iterator[tuple[Outcome, str]]:
    """Each outcome that the dice can give, with its chance."""
    if action.roll:
        formula, before = Formula.read(action.roll), 0
        for outcome in action.outcomes:
            if (ways := formula.ways_upto(outcome.upto)) > before:
                yield outcome, percent((ways - before) / formula.sides**formula.dice)
                before = ways


def effects_text(effects: Effects, worth: Callable[[str], str] = lambda name: "") -> str:
    """`worth` says what a resource, a holding or a type of unit brings in its turn."""

    def thing(text: str, name: str) -> str:
        return f"{text} ({more})" if (more := worth(name)) else text

    parts = [_("“{text}”", text=effects.text)] if effects.text else []
    parts += [_("the cell")] * effects.takes_cell
    parts += [thing(_("resource {name}", name=name), name)] if (name := effects.resource) else []
    parts += [thing(_("holding {name}", name=name), name)] if (name := effects.holding) else []
    parts += [thing(f"+{count} {unit_name(unit, count)}", unit) for unit, count in effects.units.items()]
    figures = ((word, getattr(effects, figure)) for figure, word in FIGURE_WORDS.items())
    parts += [f"{_(word)} {amount:+}".replace("-", "−") for word, amount in figures if amount]
    return ", ".join(parts) or _("nothing")
