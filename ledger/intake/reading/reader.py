"""Going through a post, sentence by sentence: each clause becomes an order, a question or story."""

from collections import deque
from importlib import import_module
from importlib.util import find_spec

from ledger.agreements.forming import Propose
from ledger.campaign import Ledger
from ledger.core.engine import Game
from ledger.core.later import ForLater
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.i18n.terminal import terminal_or_page
from ledger.intake.message import Message, Terms
from ledger.intake.reading import proposals, stance
from ledger.intake.reading.choosing import Option, refusal_text
from ledger.intake.reading.clauses import Clause
from ledger.intake.reading.grammar import fields_of
from ledger.intake.reading.mentions import Marker
from ledger.intake.reading.ordering import ClauseReader
from ledger.intake.reading.result import Passage, Reading
from ledger.intake.reading.scene import Scene
from ledger.intake.reading.sentences import Sentence, sentences
from ledger.intake.reading.splitting import split
from ledger.intake.reading.stance import Stance
from ledger.intake.reading.tokens import Token, sign_after
from ledger.intake.repeats import TurnSoFar
from ledger.language.order_lines import find_actor
from ledger.language.parser import parse_orders
from ledger.language.pastes import Voice, post_lines
from ledger.language.slots import name_kinds
from ledger.names import REFEREE_NAMES
from ledger.registry import loading

_MOST_LINES = 1000


def read_in(ledger: Ledger, text: str, actor: str, *, source: str | None = None) -> Reading:
    return read_post(game_for(ledger, text, actor, source), text, actor)


def game_for(ledger: Ledger, text: str, actor: str, source: str | None = None) -> Game:
    """A post that comes again this turn, by its words or its `source`, is read as the game then stood."""
    game, message = ledger.game(), Message("", actor, Terms(source=source), post=text)
    if earlier := TurnSoFar(ledger.store, game, message, [actor]).earlier_version():
        game = game if earlier.is_outlived else ledger.game(earlier.entries[0] - 1)
    return game


def read_post(game: Game, text: str, actor: str) -> Reading:
    """`game` is the full one, of which only what `actor` may know is used. It is left as it is."""
    lines = list(post_lines(text, game.state.lexicon("player").knows))
    if len(lines) > _MOST_LINES:
        message = terminal_or_page(
            _(
                "A post has at most {limit} lines. Give a longer file to “campaign submit”.",
                limit=_MOST_LINES,
            ),
            _("A post has at most {limit} lines. Paste a longer one in parts.", limit=_MOST_LINES),
        )
        raise Refusal(message)
    reader = _PostReader(game, _scene_of(game, find_actor(actor, game.state)))
    reader.found.has_code = any(line.code for line in lines)
    waiting = deque(sentences(lines, Marker(reader.scene), reader.grammar, game.state.language))
    while waiting:
        reader.read(waiting.popleft(), waiting)
    reading = reader.found.reading()
    if not reader.chooser.by_chance and not reading.questions:
        reading.warnings += [
            Passage(None, _("Still awaited after this post: {what}.", what=owed.what))
            for owed in game.rules.awaited(reader.scene.state)
            if owed.actor == reading.actor and (owed.turn or 0) <= reader.scene.state.turn
        ]
    return reading


def _scene_of(game: Game, actor: str) -> Scene:
    """The game's own `SCENE`, or else one that knows only what its orders name and count."""
    if find_spec(module := f"{game.rules.package}.reading"):
        with loading(game.rules_name):
            own: type[Scene] = import_module(module).SCENE
        return own(game.rules, game.state, actor)
    scene, orders = Scene(game.rules, game.state, actor), game.rules.orders.values()
    scene.KINDS = ("player", *name_kinds(orders), "agreement")
    scene.COUNTED = tuple(part.kinds[0] for order in orders for part in fields_of(order, "en") if part.lot)
    return scene


def _is_for_later(sentence: Sentence, scene: Scene) -> bool:
    """Whether its line is, as written, an order for a later turn (K13)."""
    try:
        text = sentence.line.text
        lines = parse_orders(text, scene.rules, scene.state, actor=scene.actor) if ":" in text else []
    except Refusal:
        return False
    return any(issubclass(line.order.phrase, ForLater) for line in lines)


class _PostReader(ClauseReader):
    def read(self, sentence: Sentence, waiting: deque[Sentence]) -> None:
        """A proposal takes from `waiting` the sentences that give its terms."""
        tokens, turn = sentence.tokens, self.scene.state.turn
        if not sentence.is_own:
            self.found.tell(tokens)
            return
        framed = stance.of_place(sentence, self.scene.actor, turn)
        if framed == stance.MEANT and self.memory.supposes == sentence.line.number:
            framed = Stance(why=stance.UNSURE)
        is_meant = framed == stance.MEANT or _is_for_later(sentence, self.scene)
        if sentence.is_whole_line and is_meant and self._read_as_written(sentence):
            return
        if any(token.kind == "quoted" and "[code" in token.text.lower() for token in tokens):
            self.found.ask(tokens, _("A code block stands inside quotation marks."), [])
            return
        if stance.takes_back(tokens) and self.found.take_back(tokens):
            return
        clauses = split(tokens, self.grammar(sentence.language), self.scene.actor)
        for index, clause in enumerate(clauses):
            self.memory.settle_subject(clause)
            own = stance.of_clause(clause, sentence, turn, looks_back=self.memory.looks_back)
            worth = own if own == stance.STORY or framed == stance.MEANT else framed
            if framed == stance.MEANT and self.adds_to_last_order(clause, sentence):
                continue
            if worth == stance.STORY:
                self.read_story(clause, sentence)
            elif order := proposals.proposed_in(clause) or proposals.described_in(clause, self.scene):
                rest = [token for later in clauses[index:] for token in later.tokens]
                is_about_terms = own.why in (stance.CONDITIONAL, stance.CHOICE)
                self._read_proposal(
                    order, clause, rest, sentence, waiting, framed if is_about_terms else worth
                )
                break
            elif clause.calls:
                self.read_clause(clause, sentence, worth)
            else:
                self.read_without_cue(clause, sentence, worth)
            self.memory.note(clause.tokens)
        self.memory.note_time(tokens, clauses)

    def _read_as_written(self, sentence: Sentence) -> bool:
        """A line that is already an order keeps its dice and its “anyway”."""
        first, line, scene = sentence.tokens[0], sentence.line, self.scene
        is_formal = line.code or scene.actor in first.values or first.key in (*REFEREE_NAMES, "for", "pour")
        is_formal = is_formal or first.key in ("secretly", "secretement") or _is_for_later(sentence, scene)
        if line.voice is not Voice.OWN or not (is_formal or self.grammar(sentence.language).knows(first.key)):
            return False
        if sentence.tokens[-1].key == ";":  # its clauses go on below
            return False
        try:
            command = parse_orders(line.text, scene.rules, scene.state, actor=scene.actor)[0].bind(
                scene.state
            )
        except Refusal:
            return False
        is_plain = not (command.anyway or command.dice or command.absent)
        option: Option = self.chooser.option([command.order]) if is_plain else self.chooser.as_given(command)
        if not option.trial.refusal or (self.chooser.by_chance and is_formal):
            self.accept(option, sentence.tokens, sentence)
        elif is_plain and not line.code:
            return False
        else:
            self.found.ask(sentence.tokens, refusal_text(option), [option])
        self.memory.note(sentence.tokens)
        return True

    def _read_proposal(
        self,
        order: type[Propose],
        clause: Clause,
        tokens: list[Token],
        sentence: Sentence,
        waiting: deque[Sentence],
        worth: Stance,
    ) -> None:
        head = clause.head or next(token for token in clause.tokens if token.has("agreement"))
        reader = proposals.ProposalReader(order, self.scene, sentence.language)
        is_listed = tokens[-1].key in (":", ";")
        while waiting and waiting[0].is_own and waiting[0].line.number - tokens[-1].line <= 1 + is_listed:
            after = waiting[0]
            is_item = is_listed and (after.line.item or tokens[-1].key in (":", ";"))
            if not (is_item or reader.goes_on(after.tokens)) or self._is_new_proposal(after):
                break
            tokens += [sign_after(tokens[-1], ":"), *waiting.popleft().tokens]
        addressed = self.memory.recalled(clause, sentence, None).get("player")
        proposal = reader.read(tokens, head, addressed[0].values[0] if addressed else None)
        self.memory.note(tokens)
        if proposal is None:
            why = _("A proposal needs a name, its parties and its clauses.")
            self.found.ask(tokens, why, [], understood={"verb": order.VERB, **reader.understood})
            return
        option = self.chooser.option([proposal])
        if why := refusal_text(option) or (_(worth.why) if worth.why else reader.doubt):
            self.found.ask(tokens, why, [option])
        else:
            self.accept(option, tokens, sentence)

    def _is_new_proposal(self, sentence: Sentence) -> bool:
        clauses = split(sentence.tokens, self.grammar(sentence.language), self.scene.actor)
        return any(
            proposals.proposed_in(clause) and any(t.has("agreement") for t in clause.core)
            for clause in clauses
        )
