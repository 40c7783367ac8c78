"""Unit types, holdings and actions: from a setup's keys to what the ledger stores (N1, N38, N41–N43)."""

from collections.abc import Iterable, Mapping

from ledger.core.model import Json
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.inputs.setup import under, validated
from ledger.names import Lexicon, check_name, spelled, suggesting
from ledger.rules.nations.actions.definitions import Action, HoldingType
from ledger.rules.nations.setup.keys import UnitKeys
from ledger.rules.nations.units import LEVY, UnitType, new_key, type_name, unit_lexicon


def resolve_types(
    declared: Iterable[tuple[str, UnitKeys]],
    resources: Lexicon,
    nations: Lexicon,
    known: Mapping[str, UnitType],
) -> dict[str, UnitType]:
    """The `known` types, with the declared ones merged in key by key."""
    types = dict(known)
    for name, keys in declared:
        with under("units", name):
            fields = keys.fields()
            if keys.nation is not None:
                with under("units", name, "nation"):
                    fields["nation"] = nations.find(keys.nation)
            key = declared_key(types, name, fields.get("nation"))
            fields = _starting_point(types, key) | fields
            if not fields.keys() & {"tier", "attack", "defence"}:  # most likely a slip in a name
                message = _(
                    "There is no unit type “{name}”, and a new one needs a tier, an attack and a defence.",
                    name=name,
                )
                raise Refusal(suggesting(message, name, unit_lexicon(types).spellings))
            with under("units", name, "requires"):
                fields["requires"] = list(map(resources.find, fields.get("requires", ())))
            types[key] = validated(UnitType, fields, ["units", name])
    return types


def declared_key(types: Mapping[str, UnitType], name: str, nation: str | None) -> str:
    """The type that a table describes, or the key for a new one. Without a nation, a name must be clear."""
    lexicon = unit_lexicon(types)
    name = lexicon.find(name) if lexicon.knows(name) else check_name(name)
    namesakes = {kind.nation: key for key, kind in types.items() if type_name(key) == name}
    if nation in namesakes:
        return namesakes[nation]
    if nation is None and len(namesakes) > 1:
        message = _("Several nations have a type “{name}”: say which, with the key “nation”.", name=name)
        raise Refusal(message, "N38")
    if nation is None and namesakes:
        return next(iter(namesakes.values()))
    return new_key(types, name, nation)


def _starting_point(types: Mapping[str, UnitType], key: str) -> Json:
    """A nation's own version of a common type starts from that type's figures."""
    model = types.get(key) or types.get(type_name(key))
    if model and (key in types or model.nation is None):
        return model.fields()
    return {"initiative": 0, "hit_points_per_defence": types[LEVY].hit_points_per_defence}


def resolve_holdings(declared: Mapping[str, HoldingType], resources: Lexicon) -> dict[str, HoldingType]:
    holdings: dict[str, HoldingType] = {}
    for name, kind in declared.items():
        with under("holdings", name):
            if spelled(check_name(name), holdings) or resources.knows(name):
                raise Refusal(_("The name “{name}” is already taken.", name=name), "N43")
            holdings[name] = kind
    return holdings


def resources_of(actions: Mapping[str, Action]) -> list[str]:
    """The resources that actions may bring, which need no table of their own."""
    effects = (part for action in actions.values() for part in (action, *action.outcomes))
    return [part.resource for part in effects if part.resource]
