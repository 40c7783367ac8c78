from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import click

from commands.console.output import print_json, print_table, say, warn
from commands.console.session import Session, json_option, subcommand
from ledger import limits
from ledger.errors import Refusal
from ledger.i18n import N_, _, language, listing, ngettext
from ledger.language.order_lines import find_actor
from ledger.language.parser import parse_orders
from ledger.language.tokens import quoted
from ledger.language.writer import actor_name
from ledger.rules.nations.battle.defence import Defend
from ledger.rules.nations.battle.standing_answers import answer_to
from ledger.rules.nations.battle.state import Battle, Role
from ledger.rules.nations.house_rules import HouseRules
from ledger.rules.nations.odds import BUDGET, Contender, Position, odds
from ledger.rules.nations.odds.battles import position_of
from ledger.rules.nations.odds.position import Odds
from ledger.rules.nations.odds.reading import Vocabulary
from ledger.rules.nations.state import World
from ledger.rules.nations.units import built_in_types, unit_name

_SIDES: dict[Role, str] = {"attacker": N_("Attacker"), "defender": N_("Defender")}
_HOUSE_RULES = ("initiative_each_round", "scaled_die", "combined_arms", "coasts")  # those that bear on odds


def _plan_options(function: Callable[..., Any]) -> Callable[..., Any]:
    for role in reversed(_SIDES):
        function = click.option(
            f"--{role}-retreat",
            type=_percentage,
            metavar="N%",
            help=N_("This side retreats below this share of its starting hit points."),
        )(function)
        function = click.option(
            f"--{role}-losing", metavar="TYPES", help=N_("The types that this side gives up first.")
        )(function)
    return function


def _house_rule_options(function: Callable[..., Any]) -> Callable[..., Any]:
    for name in reversed(_HOUSE_RULES):
        flag = name.replace("_", "-")
        function = click.option(
            f"--{flag}/--no-{flag}", default=None, help=N_("Turn this house rule on or off.")
        )(function)
    return function


def _percentage(text: str) -> int:
    digits = text.strip().removesuffix("%").strip()
    if not (digits.isdecimal() and len(digits) <= 3 and int(digits) <= 100):
        raise click.BadParameter(_("Here a number must be from {least} to {most}.", least=0, most=100))
    return int(digits)


@subcommand("odds", N_("The exact chances of a battle: between two lists of units, or an open one."))
@click.argument("armies", nargs=-1, metavar="[UNITS UNITS]")
@click.option("--battle", metavar="CELL", help=N_("An open battle, by its cell or its number."))
@click.option(
    "--as", "asker", metavar="ACTOR", help=N_("With --battle: follow this player's own sealed plan.")
)
@click.option(
    "--defend",
    metavar="TEXT",
    help=N_("With --battle: an answer to try, such as “from all” or “with 2 elite”."),
)
@_plan_options
@_house_rule_options
@click.option(
    "--fort",
    type=click.IntRange(0, limits.NUMBER),
    metavar="N",
    help=N_("What the holdings on the cell add to its defence."),
)
@click.option("--at-sea", is_flag=True, help=N_("The cell is at sea, where ships can win alone."))
@click.option(
    "--effort",
    type=click.IntRange(1, 10),
    default=1,
    metavar="N",
    help=N_("Work up to N times longer, to be exact or to sample more."),
)
@json_option
def command(
    session: Session,
    armies: tuple[str, ...],
    battle: str | None,
    asker: str | None,
    defend: str | None,
    effort: int,
    as_json: bool,
    **options: Any,
) -> None:
    if len(armies) != (2 if battle is None else 0):
        raise click.UsageError(
            _("Give the attacker's units and the defender's, each in quotes, or else --battle CELL.")
        )
    if battle is None and (asker is not None or defend is not None):
        raise click.UsageError(_("--as and --defend go with --battle."))
    world = _world(session, needed=battle is not None)
    words = Vocabulary(
        types=world.types if world else built_in_types(), nations=tuple(world.nations if world else ())
    )
    notes: list[str] = []
    if world and battle is not None:
        position, notes = _open_position(session, world, _find_battle(world, battle), asker, defend)
    else:
        position = Position(Contender(words.army(armies[0])), Contender(words.army(armies[1])))
        # Ships attack alone only at sea.
        afloat = all(words.types[unit].domain == "naval" for unit in position.attacker.units)
        position = replace(position, at_sea=afloat)
    attacker, defender = (
        _with_plan(side, words, options[f"{role}_losing"], options[f"{role}_retreat"])
        for role, side in position.sides.items()
    )
    position = replace(
        position,
        attacker=attacker,
        defender=defender,
        fortification=position.fortification if options["fort"] is None else options["fort"],
        at_sea=position.at_sea or options["at_sea"],
    )
    chosen = {name: options[name] for name in _HOUSE_RULES if options.get(name) is not None}
    house_rules = (world.house_rules if world else HouseRules()).model_copy(update=chosen)
    found = odds(position, words.types, house_rules, BUDGET * effort)
    if as_json:
        units = {role: side.units for role, side in position.sides.items()}
        ground = {"fortification": position.fortification, "at_sea": position.at_sea}
        print_json(found.as_json() | {"units": units, "house_rules": house_rules.fields()} | ground)
    else:
        _print_odds(found, position, house_rules, notes)


def _world(session: Session, *, needed: bool) -> World | None:
    """The public state of the nation game in the folder, if there is one."""
    if not needed and not session.has_campaign:
        if session.folder != Path():
            warn(_("There is no campaign in {folder}: these are the built-in types.", folder=session.folder))
        return None
    state = session.public_game().state
    if isinstance(state, World):
        return state
    if needed:
        raise Refusal(_("Only the battles of the nation game have odds."))
    return None


def _find_battle(world: World, text: str) -> Battle:
    """A cell with an open battle comes first: a cell's name can be a number too."""
    cells, battles = world.lexicon("cell"), world.battles
    if cells.knows(text) and cells.find(text) in battles:
        return battles[cells.find(text)]
    number = text.strip().removeprefix("#")
    for battle in battles.values():
        if number == str(battle.id):
            return battle
    if not number.isdecimal():
        cells.find(text)
    if not battles:
        raise Refusal(_("No battle is open."))
    named = listing(f"{battle.cell} (#{battle.id})" for battle in battles.values())
    raise Refusal(_("“{name}” is not an open battle. Open now: {battles}.", name=text, battles=named))


def _open_position(
    session: Session, world: World, battle: Battle, asker: str | None, defend: str | None
) -> tuple[Position, list[str]]:
    attacker, defender = (side.nation for side in battle.sides.values())
    notes = [
        _(
            "Battle {number}, at {cell}: {attacker} against {defender}, if it were resolved now.",
            number=battle.id,
            cell=battle.cell,
            attacker=attacker,
            defender=defender,
        )
    ]
    answer = None if defend is None else _answer(session, world, battle, defend)
    if asker is not None:
        asker, whole = find_actor(asker, world), cast(World, session.ledger.game().state)
        own_answers = {scope: each for scope, each in whole.sealed_answers.items() if scope.nation == asker}
        world = replace(world, plans={asker: whole.plans.get(asker, [])}, sealed_answers=own_answers)
    standing = answer_to(world, battle, with_sealed=asker == defender)
    if not battle.engaged and answer is None and standing:
        notes.append(standing.tell())
    elif not battle.engaged and answer is None:
        notes.append(
            _(
                '{nation} hasn\'t answered, and is taken to call no other cell. Try --defend "from all".',
                nation=defender,
            )
        )
    if asker is None:
        notes.append(_("No sealed plan is taken into account."))
    else:
        notes.append(
            _("For {actor} alone: nobody else's sealed plan is taken into account.", actor=actor_name(asker))
        )
    return position_of(world, battle, asker=asker, answer=answer), notes


def _answer(session: Session, world: World, battle: Battle, text: str) -> Defend:
    if battle.engaged:
        raise Refusal(
            _(
                "The battle at {cell} is engaged: nobody adds units or leaves without a retreat.",
                cell=battle.cell,
            ),
            "N14",
        )
    line = f"defend {quoted(battle.cell)} {' '.join(text.split())}"
    draft, *_more = parse_orders(line, session.ledger.rules, world, actor=battle.sides["defender"].nation)
    return cast(Defend, draft.bind(world).order)


def _with_plan(side: Contender, words: Vocabulary, losing: str | None, retreat: int | None) -> Contender:
    return replace(
        side,
        losing=side.losing if losing is None else words.losing(losing),
        retreat_below=side.retreat_below if retreat is None else retreat,
    )


def _print_odds(found: Odds, position: Position, house_rules: HouseRules, notes: list[str]) -> None:
    in_force = [name for name in _HOUSE_RULES if getattr(house_rules, name)]
    if in_force:
        notes = [*notes, _("House rules: {names}.", names=listing(in_force))]
    if house_rules.coasts and position.at_sea:
        notes = [*notes, _("The fight is at sea, where ships can win alone.")]
    if position.fortification:
        notes = [*notes, _("Holdings add {bonus} to the defence.", bonus=position.fortification)]
    for line in [*notes, ""] if notes else ():
        say(line)
    say(_("The attacker wins: {chance}", chance=_chance(found.attacker, found.exact)), bold=True)
    say(_("The defender wins: {chance}", chance=_chance(found.defender, found.exact)), bold=True)
    if found.stalemate:
        say(_("Stalemate: {chance}", chance=_chance(found.stalemate, found.exact)), bold=True)
    if found.samples is None:
        say(_("These chances are exact."))
    else:
        say(
            ngettext(
                "This fight is too large to be exact. From {count} sampled battle: ± {error}, "
                "19 times out of 20.",
                "This fight is too large to be exact. From {count} sampled battles: ± {error}, "
                "19 times out of 20.",
                found.samples,
                error=_chance(found.error, exact=True),
            )
        )
    for role in _SIDES:
        say()
        _print_side(role, position.sides[role], found)


def _print_side(role: Role, side: Contender, found: Odds) -> None:
    say(_(_SIDES[role]), bold=True)
    if side.losing:
        say("  " + _("Loses first: {types}.", types=", ".join(unit_name(unit, 2) for unit in side.losing)))
    if side.retreat_below or found.retreats[role]:
        chance = _chance(found.retreats[role], found.exact)
        say(
            "  "
            + (
                _(
                    "Retreats below {percent}%. Chance of a retreat: {chance}.",
                    percent=side.retreat_below,
                    chance=chance,
                )
                if side.retreat_below
                else _("Is retreating.")
            )
        )
    rows = [
        {
            _("type"): unit_name(unit),
            _("units"): count,
            _("expected losses"): _decimal(found.losses[role][unit], 2),
        }
        for unit, count in side.units.items()
    ]
    print_table(rows, indent="  ")


def _chance(share: float, exact: bool) -> str:
    """A share as a percentage, never rounded to a certainty that it isn't."""
    if share in (0, 1):
        return (
            _("{number}%", number=int(share * 100))
            if exact
            else _("about {number}%", number=int(share * 100))
        )
    bound = "< " if share < 0.0001 else "> " if share > 0.9999 else ""
    return bound + _("{number}%", number=_decimal(100 * min(max(share, 0.0001), 0.9999), 2))


def _decimal(number: float, places: int) -> str:
    text = f"{number:.{places}f}"
    return text.replace(".", ",") if language() == "fr" else text
