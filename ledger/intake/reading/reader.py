"""Going through a post, sentence by sentence: each clause becomes an order, a question or story."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from ledger.agreements.forming import Propose
from ledger.campaign import Ledger
from ledger.core.engine import Game
from ledger.core.later import ForLater
from ledger.core.ruleset import RuleSet
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.i18n.terminal import terminal_or_page
from ledger.intake.message import Message, Terms
from ledger.intake.reading import proposals, stance
from ledger.intake.reading.accounting import strangers
from ledger.intake.reading.afterthoughts import corrected, is_plain_correction, takes_back, weigh_afterthought
from ledger.intake.reading.choosing import refusal_text, stray_text
from ledger.intake.reading.clauses import Clause
from ledger.intake.reading.findings import Finding
from ledger.intake.reading.framing import Frame, hidden_lines, secrecy
from ledger.intake.reading.grammar import fields_of
from ledger.intake.reading.mentions import Marker
from ledger.intake.reading.ordering import ClauseReader
from ledger.intake.reading.requests import request_in
from ledger.intake.reading.result import Passage, Reading
from ledger.intake.reading.scene import Scene
from ledger.intake.reading.sentences import Sentence, sentences
from ledger.intake.reading.splitting import split
from ledger.intake.reading.stance import Stance
from ledger.intake.reading.tokens import Token, counts, has, naming, says, sign_after
from ledger.intake.repeats import TurnSoFar
from ledger.language.order_lines import find_actor
from ledger.language.parser import parse_orders
from ledger.language.pastes import PostLine, Voice, post_lines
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
    reader = _PostReader(scene_of(game.rules, game.state, find_actor(actor, game.state)), lines, text)
    while reader.waiting:
        reader.read(reader.waiting.popleft())
    reading = reader.found.reading()
    if not reader.chooser.by_chance and not reading.questions:
        reading.warnings += [
            Passage(None, _("Still awaited after this post: {what}.", what=owed.what))
            for owed in game.rules.awaited(reader.scene.state)
            if owed.actor == reading.actor and (owed.turn or 0) <= reader.scene.state.turn
        ]
    return reading


def scene_of(rules: RuleSet, state: Any, actor: str) -> Scene:
    """The game's own `SCENE`, or else one that knows only what its orders name and count."""
    if find_spec(module := f"{rules.package}.reading"):
        with loading(rules.NAME):
            own: type[Scene] = import_module(module).SCENE
        return own(rules, state, actor)
    scene, orders = Scene(rules, state, actor), rules.orders.values()
    scene.KINDS = ("player", *name_kinds(orders), "agreement")
    scene.COUNTED = tuple(part.kinds[0] for order in orders for part in fields_of(order, "en") if part.lot)
    return scene


class _PostReader(ClauseReader):
    def __init__(self, scene: Scene, lines: list[PostLine], text: str) -> None:
        super().__init__(scene, has_code=any(line.code for line in lines))
        self.waiting = deque(sentences(lines, Marker(scene), self.grammar_of, scene.state.language))
        self._hidden = dict(hidden_lines(text))
        self._to_referee = {s.line.number for s in self.waiting if has(s.tokens, "referee", "aside")}
        self._heading = Frame()  # what an earlier sentence said of all those that follow
        self._futures: dict[int, tuple[Any, ...]] = {}  # by later turn, the game with the orders left for it

    def read(self, sentence: Sentence) -> None:
        self.sentence, tokens = sentence, sentence.tokens
        if not sentence.is_own:
            return self.found.tell(tokens)
        self.found.begin_sentence(self._heading.hiding(self._hidden.get(sentence.line.number, False)))
        framed = stance.of_place(sentence, self.scene.actor, self.scene.state.turn)
        if framed == stance.MEANT and self.memory.supposes >= sentence.line.number:
            framed = Stance(why=stance.UNSURE)
        if sentence.is_whole_line and framed == stance.MEANT and self._read_as_written():
            return self.memory.note(tokens)
        if any(token.kind == "quoted" and "[code" in token.text.lower() for token in tokens):
            self.found.add(Finding(tokens, [], _("A code block stands inside quotation marks.")))
        elif not (self._read_request(tokens) or self._read_edit(tokens)):
            self._read_clauses(tokens, framed)
        return None

    def _read_clauses(self, tokens: list[Token], framed: Stance) -> None:
        found, turn, frame = self.found, self.scene.state.turn, self.found.frame
        clauses = split(tokens, self.grammar_of(self.sentence.language), self.scene.actor)
        for index, clause in enumerate(clauses):
            self.memory.settle_subject(clause)
            worth = stance.of_clause(clause, self.sentence, turn, looks_back=self.memory.looks_back)
            if order := proposals.proposed_in(clause, self.scene):
                worth = stance.of_proposal(clause, self.sentence, worth)
            worth = worth if worth == stance.STORY or framed == stance.MEANT else framed
            frame = frame.timed(clause, turn, is_proposal=bool(order))
            found.frame, earlier = frame.hiding(secrecy(clause.tokens)), found.last_given
            with self._in_turn(frame.turn):
                if order and worth != stance.STORY:
                    self._read_proposal(order, clauses[index:], worth)
                    break
                if framed == stance.MEANT and self.adds_to_last_order(clause):
                    pass
                elif worth == stance.STORY:
                    self.read_story(clause, may_answer=stance.may_answer(clause, tokens))
                else:
                    self.read_clause(clause, worth)
            if found.last_given is earlier and not (clause.calls and counts(clause.core)):
                weigh_afterthought(clause.tokens, found)
            self.memory.note(clause.tokens)
        self.read_standing(tokens)
        if found.since or not any(item.readings for item in found.recent):
            self._heading = self._heading.under(tokens, frame.turn, is_title=not found.items)
        self.memory.note_time(tokens, clauses)

    @contextmanager
    def _in_turn(self, turn: int | None) -> Iterator[None]:
        """Orders for a later turn follow each other, and leave today's game as it is."""
        today = self.chooser.saved()
        if turn:
            self.chooser.restore(self._futures.get(turn, (today[0], None, today[2])))
        yield
        if turn:
            self._futures[turn] = self.chooser.saved()
            self.chooser.restore(today)

    def _read_request(self, tokens: list[Token]) -> bool:
        """Returns whether the sentence is done with: it may also hold an order."""
        if not (kind := request_in(tokens, calls_referee=tokens[0].line in self._to_referee)):
            return False
        if kind == "departure" and all(note.kind != kind for note in self.found.for_referee):
            readings = [self.chooser.option([self.scene.LEAVING()])] if self.scene.LEAVING else []
            self.found.add(Finding(tokens, readings, _("The player may be leaving. To resign is for good.")))
        self.found.request(tokens, kind)
        if kind == "question":
            return has(tokens[:5], "if", "asking", "rules")
        return kind == "newcomer" or not naming(tokens)

    def _read_edit(self, tokens: list[Token]) -> bool:
        """A plain correction of the last order is made. Any other, or a “just kidding”, puts it in doubt."""
        about = (self.found.about(tokens) or self.found.recent[-1:]) if takes_back(tokens) else []
        if not (about and about[0].readings) or (has(tokens, "adding") and naming(tokens)):
            return False
        item, why = about[0], _("The post seems to take this back or to correct it.")
        if orders := corrected(item.readings[0].orders, item.tokens, tokens):
            item.readings.insert(0, item.readings[0].with_orders(orders))
            is_last = item is self.found.last_given and not (item.frame.turn or item.readings[0].replaces)
            if is_last and is_plain_correction(tokens):
                self.chooser.restore(self.before_last)
                self.chooser.accept(option := self.chooser.option(orders))
                why = refusal_text(option)
        item.tokens, item.why = [*item.tokens, *tokens], item.why or why
        return bool(orders) or not naming(tokens)

    def _read_as_written(self) -> bool:
        """A line that is already an order keeps its dice and its “anyway”."""
        tokens, line, scene = self.sentence.tokens, self.sentence.line, self.scene
        first, grammar = tokens[0], self.grammar_of(self.sentence.language)
        is_formal = line.code or scene.actor in first.values or first.key in (*REFEREE_NAMES, "for", "pour")
        may_parse = is_formal or ":" in line.text or first.has("secret") or grammar.knows(first.key)
        if line.voice is not Voice.OWN or not may_parse or says(tokens[-1:], ";"):
            return False
        try:
            parsed = parse_orders(line.text, scene.rules, scene.state, actor=scene.actor)
            command = parsed[0].bind(scene.state)
        except Refusal:
            return False
        if isinstance(command.order, ForLater):
            self.found.frame = Frame()
        with self._in_turn(self.found.frame.turn):
            option = self.chooser.as_given(command)
            if not option.trial.refusal or (self.chooser.by_chance and is_formal):
                self.accept([option], tokens)
            elif option.command or line.code:
                self.found.add(Finding(tokens, [option], refusal_text(option)))
            else:
                return False
        return True

    def _read_proposal(self, order: type[Propose], clauses: list[Clause], worth: Stance) -> None:
        """It takes the rest of its sentence, and those that follow if they give its terms."""
        waiting, tokens = self.waiting, [token for clause in clauses for token in clause.tokens]
        head = clauses[0].head or next((token for token in tokens if token.has("agreement")), tokens[0])
        reader = proposals.ProposalReader(order, self.scene, self.sentence.language, self.found.last_told)
        is_listed = says(tokens[-1:], ": ;") or (says(tokens, ":") and not self.sentence.line.item)
        while waiting and waiting[0].is_own and waiting[0].line.number - tokens[-1].line <= 1 + is_listed:
            after = waiting[0]
            is_item = is_listed and (after.line.item or tokens[-1].key in (":", ";"))
            if not (is_item or reader.goes_on(after.tokens)) or self._is_new_proposal(after):
                break
            tokens += [sign_after(tokens[-1], ":"), *waiting.popleft().tokens]
        addressed = [token.values[0] for token in self.memory.recent.get("player", ())]
        readings = reader.read(tokens, head, addressed)
        lacking = "" if readings else _("A proposal needs a name, its parties and its clauses.")
        understood = {"verb": order.VERB, **reader.understood}
        for other in [] if reader.others else self.scene.others()[:5]:
            readings += reader.read(tokens, head, [other])
        if odd := [token for token in strangers(clauses[0].fronted) if not token.has("secret", "note")]:
            reader.doubt = reader.doubt or stray_text(odd)  # they may ask for secrecy in words of their own
        if not self._to_referee.isdisjoint(range(head.line - 2, head.line + 1)):
            self.found.frame = self.found.frame.hiding(None)
        self.memory.note(tokens)
        self.found.frame = self.found.frame.hiding(secrecy(tokens))
        options = [self.chooser.option([proposal]) for proposal in readings] or self.chooser.answers(tokens)
        if why := lacking or refusal_text(options[0]) or (worth.why and _(worth.why)):
            self.found.add(Finding(tokens, options, why, understood))
        else:
            self.accept(options, tokens, reader.doubt)

    def _is_new_proposal(self, sentence: Sentence) -> bool:
        clauses = split(sentence.tokens, self.grammar_of(sentence.language), self.scene.actor)
        return any(c.calls and has(c.core, "agreement") and proposals.is_said_in(c) for c in clauses)
