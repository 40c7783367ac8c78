"""The defender's key, and for the attacker only what they know."""

from collections import Counter

from ledger.i18n import N_, _, listing, ngettext
from ledger.rules.civil_war.deploying import all_contents, unplaced
from ledger.rules.civil_war.notation import CIVILIANS, DECOY, content_text, inches, place_text
from ledger.rules.civil_war.scenario import Scenery
from ledger.rules.civil_war.scoring import verdict
from ledger.rules.civil_war.state import Tabletop, Token, Unit

_SCENERY = {"building": N_("building"), "ruin": N_("ruin"), "cover": N_("cover")}


def brief(state: Tabletop, actor: str) -> list[str]:
    has_key = actor != state.attacker
    lines = [verdict(state).tell()] if state.ended else []
    lines += [_token_line(state, token, has_key) for token in state.numbered_tokens()]
    lines += secrets_of(state) if has_key else still_to_find(state)
    for role, side in state.sides.items():
        lines.append(_("Command points of {side}: {points}.", side=side.name, points=side.command_points))
        lines += [_unit_line(unit) for unit in state.army(role) if has_key or not unit.is_hidden]
    return [*lines, *map(_scenery_line, state.scenery)]


def _scenery_line(piece: Scenery) -> str:
    return _(
        "{name}: {kind}, from {low} to {high}.",
        name=piece.name,
        kind=_(_SCENERY[piece.kind]),
        low=place_text(piece.low),
        high=place_text(piece.high),
    )


def _token_line(state: Tabletop, token: Token, has_key: bool) -> str:
    unit = state.units.get(token.content or "")
    if unit and token.revealed and (unit.fielded or not unit.models):  # the unit's own line says where it is
        return _("Token {token} held {unit}, and is off the table.", token=token.number, unit=unit.name)
    facts = [place_text(token.at)] if token.at else []
    facts += [piece.name for piece in token.scenery]
    told = token_content(token, has_key)
    if facts and not token.rescued_by:
        return _(
            "Token {token} at {place}: {content}.", token=token.number, place=", ".join(facts), content=told
        )
    return _("Token {token}: {content}.", token=token.number, content=told)


def token_content(token: Token, has_key: bool = True) -> str:
    if token.content is None:
        secret = token.secret if has_key else None
        return _("{content}, unrevealed", content=content_text(secret)) if secret else _("unrevealed")
    if token.content != CIVILIANS:
        return content_text(token.content)
    if token.rescued_by:
        return ngettext("{count} civilian, rescued", "{count} civilians, rescued", token.civilians)
    return ngettext("{count} civilian", "{count} civilians", token.civilians)


def secrets_of(state: Tabletop) -> list[str]:
    lines = [
        _("Round {turn}: the hidden shot at {target} came from token {token}.", **shot._asdict())
        for shot in state.hidden_shots.values()
    ]
    return [*lines, *still_to_place(state)]


def still_to_place(state: Tabletop) -> list[str]:
    left = unplaced(state)
    parts = (content_text(name) + (f" × {count}" if count > 1 else "") for name, count in left.items())
    return [_("Still to place: {contents}.", contents=listing(parts))] if left else []


def still_to_find(state: Tabletop) -> list[str]:
    left = all_contents(state) - Counter(token.content for token in state.tokens.values() if token.content)
    if not left:
        return []
    return [
        _(
            "Still to find: military units {units}, civilian units {civilians}, empty tokens {decoys}.",
            units=left.total() - left[CIVILIANS] - left[DECOY],
            civilians=left[CIVILIANS],
            decoys=left[DECOY],
        )
    ]


def _unit_line(unit: Unit) -> str:
    if not unit.models:
        return _("The unit {unit} is destroyed.", unit=unit.name)
    return _("{unit}: {facts}.", unit=unit.name, facts=unit_facts(unit))


def unit_facts(unit: Unit) -> str:
    facts = [
        ngettext("{count} model", "{count} models", unit.models),
        _("Leadership {leadership}", leadership=unit.leadership),
    ]
    if unit.range is not None:
        facts.append(_("range {range}", range=inches(unit.range)))
    if unit.at:
        facts.append(_("at {place}", place=place_text(unit.at)))
    return ", ".join(facts)
