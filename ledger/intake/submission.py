"""Taking a file of orders: all or nothing, never twice, and with no free look at dice or secrets."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256

from ledger.core.act import Act, Command, DependsOnSecret
from ledger.core.engine import Game
from ledger.core.entry import Record
from ledger.core.private import write_private
from ledger.core.state import Awaited, GameState, Submission
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.intake import reposts, signatures
from ledger.intake.timeliness import admitted, consequences
from ledger.language.cautions import Caution
from ledger.language.drafts import Draft
from ledger.names import REFEREE

Progress = Callable[[range], Iterable[int]]


@dataclass
class Outcome:
    records: list[Record] = field(default_factory=list, repr=False)
    already: list[tuple[int, int]] = field(default_factory=list)  # the entries it became before, as spans
    refusal: Refusal | None = None  # a refusal that came after entries which must stay
    kept_to_line: int | None = None
    stopped: str | None = None  # why a dry run went no further
    awaited: list[Awaited] = field(default_factory=list)  # after a dry run
    submission: Submission | None = field(default=None, repr=False)
    warnings: list[Caution] = field(default_factory=list)

    @property
    def lines(self) -> list[bytes]:
        """The new entries, as published."""
        return [record.line for record in self.records]


@dataclass(frozen=True)
class Terms:
    """How a file is to be taken."""

    file: str | None = None  # its name, for messages
    source: str | None = None
    dry_run: bool = False
    again: bool = False
    remembered: bool = True  # False for a single order, which may well be repeated
    ticket: str | None = None  # stands for a single order's fingerprint, when it comes from a form
    added: bool = False  # of a post that was edited since it was taken, take only the new orders
    with_luck: bool = False  # a single order comes after its author's luck phrase
    allow_late: bool = False  # the referee lets in what the deadline would keep out


def play_again(
    game: Game, drafts: list[Draft], taken: list[reposts.Taken], terms: Terms, progress: Progress = iter
) -> Outcome:
    """As `play`, for a post whose address has brought orders before."""
    spans = reposts.spans_of(taken)
    earlier = _earlier_submission(game.state, _fingerprints(drafts, game.state))
    edit = reposts.edit_of(taken, drafts, game.state)
    if earlier:
        gave_nothing_else = spans[0][0] >= earlier.entries[0][0] and spans[-1][1] <= earlier.entries[-1][1]
        if gave_nothing_else or (earlier.whole and not edit.added):
            return play(game, drafts, terms, progress)  # the same post, or one that resumes after a refusal
    if (edit.added or edit.removed) and not terms.added:
        raise reposts.held(edit, game).at(terms.file)
    if edit.added:
        outcome = play(game, edit.added, replace(terms, again=True), progress)
    else:
        outcome = Outcome(already=spans, awaited=game.rules.awaited(game.state))
    if edit.removed:
        outcome.warnings.append(Caution(None, reposts.still_recorded(edit)))
    return outcome


def play(game: Game, drafts: list[Draft], terms: Terms, progress: Progress = iter) -> Outcome:
    """Decide the drafts, using them up to free memory. The caller stores the records, and drops the game."""
    tickets = [terms.ticket] * len(drafts) if terms.ticket else []
    prints = _fingerprints(drafts, game.state) if terms.remembered else tickets
    earlier = None if terms.again else _earlier_submission(game.state, prints)
    skipped = earlier.orders if earlier else 0
    outcome = Outcome(already=earlier.entries if earlier else [])
    must_stay = 0
    preimages: list[bytes] = []
    turn, before = game.state.turn, game.n
    waiting = deque(drafts[skipped:])
    drafts.clear()
    for _position in progress(range(len(waiting))):
        draft = waiting.popleft()
        given_in = game.state.turn
        try:
            command = draft.bind(game.state)
            if swap := signatures.swap_under(command, game.state):
                is_replayed = terms.again and swap.proposed_in > before  # the file brings the new text too
                if terms.remembered and not is_replayed:
                    raise signatures.held(swap)
                outcome.warnings.append(Caution(draft.line, swap.told))
            act = take(game, command, terms, outcome)
        except DependsOnSecret as secret:
            outcome.stopped = str(_stop_notice(secret).at(terms.file, draft.line))
            return outcome
        except Refusal as refusal:
            refusal.at(terms.file, draft.line)
            if not must_stay:
                raise
            outcome.refusal = refusal
            break
        looked = act.met_secret or any(roll["source"] == "seed" for roll in act.rolls)
        if looked or not waiting:
            must_stay, preimages, turn = len(outcome.records), act.preimages, given_in
            outcome.kept_to_line = draft.line
    del outcome.records[must_stay:]
    if terms.dry_run:
        outcome.awaited = [] if outcome.refusal else game.rules.awaited(game.state)
    elif prints and must_stay:
        first, last = outcome.records[0], outcome.records[-1]
        taken = skipped + must_stay
        spans = [*outcome.already, (first.n, last.n)]
        outcome.submission = Submission(prints[taken - 1], taken, spans, turn, whole=not outcome.refusal)
        outcome.records[-1] = last._replace(private=write_private(preimages, outcome.submission))
    return outcome


def take(game: Game, command: Command, terms: Terms, outcome: Outcome) -> Act:
    """Decide one order, if the clock lets it in, and add its entry to the outcome."""
    state = game.state
    before = state.turn, state.deadline, state.schedule
    line, act = game.take(
        admitted(command, state, terms.allow_late), source=terms.source, dry_run=terms.dry_run
    )
    outcome.records.append(Record(game.n, line, write_private(act.preimages)))
    if command.actor == REFEREE:
        outcome.warnings += [Caution(None, text) for text in consequences(command, state, *before)]
    return act


def _stop_notice(secret: DependsOnSecret) -> Refusal:
    return Refusal(
        _("The dry run stops here: what happens next depends on a secret of {owner}.", owner=secret.owner)
    )


def _fingerprints(drafts: Sequence[Draft], state: GameState) -> list[str]:
    """One for each beginning of the file, so that a corrected file can resume."""
    running, prints, made = sha256(), [], set[str]()
    previous, identity = None, b""
    for draft in drafts:
        if draft.order is not previous:  # the parser gives a repeated line the same order
            previous, identity = draft.order, draft.identity(state, made).encode(errors="replace") + b"\n"
        running.update(identity)
        prints.append(running.hexdigest())
    return prints


def _earlier_submission(state: GameState, prints: list[str]) -> Submission | None:
    """The same file, or the longest beginning of it that had to stay."""
    for fingerprint in reversed(prints):
        taken = state.submissions.get(fingerprint)
        if taken and _still_counts(taken, state) and (taken.orders == len(prints) or not taken.whole):
            return taken
    return None


def _still_counts(taken: Submission, state: GameState) -> bool:
    return taken.turn == state.turn or taken.entries[-1][1] == state.entry
