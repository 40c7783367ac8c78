"""The starter's actions and holdings: a peaceful game for a referee to change (N41–N43)."""

from collections.abc import Sequence
from itertools import cycle, islice

from ledger.i18n import _, language
from ledger.inputs.starters import comment, toml_key, toml_list, toml_text
from ledger.names import fold

# These names end up in orders and in the ledger, so each language has its own and no catalogue changes them.
_NAMES = {
    "en": {
        "explore": ("explore", "scout", "survey"),
        "sail": ("sail", "explore by sea", "sail to"),
        "annex": ("annex", "claim"),
        "colonise": ("colonise", "colonize", "found a colony"),
        "fortify": ("fortify", "build a fort"),
        "mine": ("mine", "build a mine", "dig a mine"),
        "research": ("research", "study"),
    },
    "fr": {
        "explore": ("explorer", "explore", "pars explorer", "exploration"),
        "sail": ("naviguer", "navigue", "explore par la mer", "explore la mer", "prends la mer"),
        "annex": ("annexer", "annexe", "annexion", "revendique"),
        "colonise": ("coloniser", "colonise", "colonisation", "fonde une colonie"),
        "fortify": ("fortifier", "fortifie", "construis un fort", "construction d'un fort", "bâtis un fort"),
        "mine": (
            "creuser",
            "creuse une mine",
            "construis une mine",
            "construction d'une mine",
            "ouvre une mine",
        ),
        "research": ("rechercher", "recherche", "étudie", "lance une recherche"),
    },
}
_HOLDINGS = {"en": ("survey", "fort", "mine", "invention"), "fr": ("relevé", "fort", "mine", "invention")}
_FINDS = {"en": {"iron": 1, "gold": 3, "pearls": 2}, "fr": {"fer": 1, "or": 3, "perles": 2}}


def resources(own: Sequence[str]) -> str:
    """A world's `own` resources bring nothing until the referee says so."""
    tables = [comment(f"[resources.{toml_key(name)}]") + "\n# income = 1" for name in own] or [
        f"[resources.{name}]\nincome = {income}" for name, income in _FINDS[language()].items()
    ]
    return "\n".join([comment(_("What each cell with a resource brings its holder every turn.")), *tables])


def actions(own_resources: Sequence[str], *, has_sea: bool) -> str:
    """Explorers find the world's own resources, if it has any."""
    taken = set(map(fold, own_resources))
    survey, fort, mine, invention = (name + "_" * (fold(name) in taken) for name in _HOLDINGS[language()])
    common, rare, marine = islice(cycle(own_resources or _FINDS[language()]), 3)
    surveyed = f"requires = {toml_list([survey])}"
    return "\n\n".join(
        [
            "\n".join(
                [
                    comment(
                        _("Holdings are what actions leave behind. A built one changes hands with its cell.")
                    ),
                    f"[holdings.{toml_key(survey)}]",
                    f"[holdings.{fort}]\nbuilt = true\ndefence = 5\nupkeep = 1",
                    f"[holdings.{mine}]\nbuilt = true\nincome = 3",
                    f"[holdings.{invention}]\nincome = 2",
                ]
            ),
            "\n".join(
                [
                    comment(_("Actions are your own orders: change their figures, remove some, add others.")),
                    comment(_("Players give one by its name or by one of its verbs, as in “explore G4”.")),
                ]
            ),
            _action(
                "explore",
                _("Explore by land: an unowned cell that borders the nation's, once a turn."),
                f'target = "unowned"\nnear = true\ncost = 2\nper_turn = 1\nholding = {toml_text(survey)}',
                comment(_("The first outcome whose “upto” is at or above the roll applies.")),
                _roll(
                    "1d100",
                    (60, _("Nothing but empty country."), ""),
                    (85, _("The scouts make a useful find."), f"resource = {toml_text(common)}"),
                    (100, _("The scouts make a rare find."), f"resource = {toml_text(rare)}"),
                ),
            ),
            _action(
                "sail",
                _("Explore by sea: an unowned cell that sea cells join to the nation's land."),
                *(
                    []
                    if has_sea
                    else [comment(_("This map has no sea yet: write “sea = true” under [cells.NAME]."))]
                ),
                f'target = "unowned"\nnear = "sea"\ncost = 5\nper_turn = 1\nholding = {toml_text(survey)}',
                _roll(
                    "1d100",
                    (15, _("A storm: the ships come home battered."), "happiness = -1"),
                    (75, _("The crew charts the place."), ""),
                    (100, _("The crew comes back with full holds."), f"resource = {toml_text(marine)}"),
                ),
            ),
            _action(
                "annex",
                _("Annex an unowned cell that borders the nation's. Each one costs 5 UM more than the last."),
                'target = "unowned"\nterrain = "land"\nnear = true\ncost = 15\ncost_step = 5\nper_turn = 1',
                "happiness = -2\ntakes_cell = true",
            ),
            _action(
                "colonise",
                _("Colonise a cell that the nation has explored, near or far. It takes settlers."),
                f'target = "unowned"\nterrain = "land"\n{surveyed}',
                "cost = 10\ncost_step = 5\nmen = 200\ntakes_cell = true",
            ),
            _action(
                "fortify",
                _("Build a fort, which adds to the defence of its cell."),
                f'target = "own"\nterrain = "land"\ncost = 15\nholding = "{fort}"',
            ),
            _action(
                "mine",
                _("Dig a mine, which pays every turn."),
                f'target = "own"\nterrain = "land"\ncost = 20\nper_turn = 1\nholding = "{mine}"',
            ),
            _action(
                "research",
                _("Research needs no cell. Other actions may require what it brings."),
                "cost = 10\ncost_step = 2\nper_turn = 1",
                _roll(
                    "1d6",
                    (3, _("The scholars find nothing this turn."), ""),
                    (5, _("Better tools: the income rises."), "income = 1"),
                    (6, _("A great invention!"), f'holding = "{invention}"'),
                ),
            ),
        ]
    )


def _action(key: str, explanation: str, *lines: str) -> str:
    name, *verbs = _NAMES[language()][key]
    # Orders may be in either language.
    verbs += [other for names in _NAMES.values() if (other := names[key][0]) not in (name, *verbs)]
    return "\n".join([comment(explanation), f"[actions.{name}]", f"verbs = {toml_list(verbs)}", *lines])


def _roll(dice: str, *outcomes: tuple[int, str, str]) -> str:
    rows = (
        f"    {{ upto = {upto}, text = {toml_text(text)}{effect and ', ' + effect} }},"
        for upto, text, effect in outcomes
    )
    return "\n".join([f'roll = "{dice}"', "outcomes = [", *rows, "]"])
