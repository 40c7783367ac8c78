"""Deciding a message's orders: all or nothing, never twice, and with no free look at dice or secrets."""

from collections import deque

from ledger.core.act import Act, Command, DependsOnSecret, DryAct
from ledger.core.common_orders import Luck
from ledger.core.engine import Game, decide
from ledger.core.entry import Record, read_entry
from ledger.core.later import ForLater, Later
from ledger.core.private import read_private, write_private
from ledger.core.vacancy import SeatVacated, Vacate
from ledger.errors import NeedsAnyway, Refusal, Refusals
from ledger.i18n import _
from ledger.i18n.terminal import terminal_or_page
from ledger.intake import signatures
from ledger.intake.left_orders import LeftOrders
from ledger.intake.message import Message, Outcome, Progress, ReadyOrder, Terms
from ledger.intake.repeats import Line, Plan, check_none_removed, plan_for, spans_of
from ledger.intake.staleness import check_fresh
from ledger.intake.timeliness import admitted, consequences
from ledger.language.cautions import Caution
from ledger.language.diagnosis import pointing_to_read
from ledger.language.parser import parse_post
from ledger.language.patterns import Parsed
from ledger.names import REFEREE
from ledger.store import Store
from ledger.store.departure import shut_out

LUCK_CHARACTERS = 200


def decide_message(store: Store, game: Game, message: Message, progress: Progress) -> Outcome:
    """The caller stores the records, and drops the game."""
    if message.post and not message.orders:
        if not message.terms.again:
            check_none_removed(store, game, message)
        return Outcome()
    lines, warnings = _lines_of(message, game)
    if message.for_turn:
        lines = [_for_turn(line, message.for_turn) for line in lines]
    if message.is_deliberate and len(lines) > 1:
        raise Refusal(
            terminal_or_page(
                _("Give one order at a time, or use “campaign submit” for several."),
                _("Give one order at a time."),
            )
        )
    if message.from_player and any(line.absent is not None for line in lines):
        # Before the search for repeats, which would show that player's sealed orders.
        raise Refusal(_("Only the referee answers for an absent player."))
    plan = plan_for(store, game, message, lines)
    if plan.to_take:
        check_fresh(store, game, message, [lines[position] for position in plan.to_take])
    outcome = Outcome(already=plan.already, is_resent=plan.is_resent, warnings=[*warnings, *plan.warnings])
    waiting = deque((position, lines[position]) for position in plan.to_take)
    lines.clear()  # a long file frees its memory as it is taken
    _play(game, message, waiting, plan, outcome, progress, LeftOrders(store))
    for player in () if message.terms.dry_run else vacated_in(outcome):
        shut_out(store, player)
    return outcome


def take(game: Game, command: Command, terms: Terms, outcome: Outcome) -> Act:
    """Decide one order, if the clock lets it in, and add its entry to the outcome."""
    state = game.state
    before = state.turn, state.deadline, state.schedule
    command = admitted(command, state, terms.allow_late, terms.written_at)
    line, act = game.take(command, source=terms.source, dry_run=terms.dry_run)
    outcome.records.append(Record(game.n, line, write_private(act.preimages)))
    if command.actor == REFEREE:
        outcome.warnings += [Caution(None, text) for text in consequences(command, state, *before)]
    return act


def give_left_orders(game: Game, left: LeftOrders, outcome: Outcome) -> bool:
    """To be called as a turn begins, and never in a dry run. Returns whether any were given or dropped."""
    given, turn, were_any = Outcome(), 0, False
    while turn != game.state.turn and not game.state.ended:  # one of them may begin yet another turn
        turn = game.state.turn
        were_any |= left.give(game, lambda command: take(game, command, Terms(), given))
    outcome.given += given.records
    return were_any


def vacated_in(outcome: Outcome) -> list[str]:
    """Not by an entry that a correction only repeats: that seat may have its successor."""
    entries = (read_entry(line) for line in outcome.lines if SeatVacated.TYPE.encode() in line)
    return [
        each.order["player"] for each in entries if each.order["verb"] == Vacate.VERB and not each.repeats
    ]


def _for_turn(line: Line, turn: int) -> Line:
    if isinstance(line, ReadyOrder):
        order = line.command.order
        is_dated = isinstance(order, ForLater)
        return line if is_dated else ReadyOrder(line.command._replace(order=Later(turn=turn, order=order)))
    is_dated = issubclass(line.order.phrase, ForLater)
    return line if is_dated else line._replace(order=Parsed(Later, {"turn": turn, "order": line.order}))


def _lines_of(message: Message, game: Game) -> tuple[list[Line], list[Caution]]:
    if message.from_player and message.author not in game.state.players():
        raise Refusal(_("{name} doesn't play in this campaign.", name=message.author))
    if not isinstance(message.orders, str):
        return [ReadyOrder.of(message.orders, message.author or REFEREE, game.rules)], []
    try:
        post = parse_post(
            message.orders, game.rules, game.state, actor=message.author, file=message.terms.file
        )
    except Refusals as refusals:
        raise refusals if message.token else pointing_to_read(refusals) from None  # a page has no commands
    return [*post.order_lines], post.warnings


def _play(
    game: Game,
    message: Message,
    waiting: deque[tuple[int, Line]],
    plan: Plan,
    outcome: Outcome,
    progress: Progress,
    left: LeftOrders,
) -> None:
    terms, began_after = message.terms, game.n
    if waiting and (phrase := " ".join(message.luck.replace('"', "'").split())[:LUCK_CHARACTERS]):
        take(game, Command(message.author or REFEREE, Luck(phrase=phrase)), terms, outcome)
    first = len(outcome.records)
    must_stay, left_to_stay, last_position, turn = 0, 0, 0, game.state.turn
    for _step in progress(range(len(waiting))):
        (position, line), given_in = waiting.popleft(), game.state.turn
        try:
            command = _checked(line.bind(game.state), game, message, position)
            if swap := signatures.swap_under(command, game.state):
                is_replayed = (
                    terms.again and swap.proposed_in > began_after
                )  # the file brings the new text too
                if not (message.is_deliberate or message.from_player or is_replayed):
                    raise signatures.held(swap)
                outcome.warnings.append(Caution(line.line, swap.told))
            if isinstance(command.order, ForLater):
                act: Act = DryAct(game.state, command)
                decide(game.rules, command, act)
                outcome.left.append(left.take(command, game.state, message))
            else:
                act = take(game, command, terms, outcome)
        except DependsOnSecret as secret:
            notice = _(
                "The dry run stops here: what happens next depends on a secret of {owner}.",
                owner=secret.owner,
            )
            outcome.stopped, outcome.waits_for = str(Refusal(notice).at(terms.file, line.line)), secret.owner
            outcome.acts.append(secret.act)
            return
        except Refusal as refusal:
            if isinstance(refusal, NeedsAnyway):
                refusal.position = position
            refusal.at(terms.file, line.line)
            if not must_stay:
                raise
            outcome.refusal = refusal
            break
        if isinstance(act, DryAct) and message.token:  # a page's preview
            outcome.acts.append(act)
        if isinstance(command.order, Vacate):
            left.forget(command.order.player)
        if game.state.turn != given_in and not terms.dry_run:
            act.met_secret |= give_left_orders(game, left, outcome)
        if act.met_secret or any(roll["source"] == "seed" for roll in act.rolls) or not waiting:
            must_stay, last_position, turn = len(outcome.records), position, given_in
            outcome.kept_to_line, left_to_stay = line.line, len(outcome.left)
            left.settle()
    del outcome.records[must_stay:], outcome.left[left_to_stay:]
    if terms.dry_run:
        outcome.awaited = [] if outcome.refusal else game.rules.awaited(game.state)
        return
    left.save()
    if must_stay > first and not message.is_deliberate:
        last, spans = outcome.records[-1], spans_of(record.n for record in outcome.records[first:])
        keys = plan.keys(message, spans, turn, cut_after=last_position if outcome.refusal else None)
        preimages = list(read_private(last.private).preimages.values())
        outcome.records[-1] = last._replace(private=write_private(preimages, keys))


def _checked(command: Command, game: Game, message: Message, position: int) -> Command:
    if message.from_player:
        if command.dice is not None:
            raise Refusal(
                _("Here the ledger rolls the dice. Only the referee enters dice rolled at a table.")
            )
        command.order.check_from_page(game.state, command.actor)
    return command._replace(anyway=True) if position in message.anyway else command
