"""The prompt itself, at a terminal."""

from collections.abc import Iterator

from prompt_toolkit import PromptSession
from prompt_toolkit.application import Application
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import HSplit, Layout
from prompt_toolkit.layout.processors import Processor, Transformation, TransformationInput
from prompt_toolkit.widgets import Label, TextArea

from commands.console.output import plain, say
from commands.console.receipts import print_awaited
from commands.console.session import Session
from commands.play.sitting import TableSession
from commands.play.suggesting import suggestions
from ledger.core.entry import read_entry
from ledger.core.history import is_void, sealed_order_of
from ledger.i18n import _
from ledger.language.writer import actor_name, entry_text

_RECALLED_ENTRIES = 200


class _PublicHistory(InMemoryHistory):
    """Kept in memory only. A line enters it once it is known to be public."""

    def append_string(self, string: str) -> None:
        """Keep nothing: the prompt calls this for every line, before anyone knows whether it is sealed."""

    def keep(self, string: str) -> None:
        super().append_string(string)


class Prompt(Processor, Completer):
    def __init__(self, session: Session, actor: str | None) -> None:
        self.sitting = TableSession(session, actor, whisper)
        self.history = _PublicHistory(list(_earlier_orders(session)))
        self._peeking = False

    def run(self) -> None:
        sitting = self.sitting
        say(_("{name}: type an order, “help” or “quit”.", name=sitting.game.state.name), bold=True)
        print_awaited(sitting.game.rules.awaited(sitting.game.state))
        while not sitting.over:
            try:
                text = self._ask()
            except KeyboardInterrupt:
                continue
            except EOFError:
                return
            self._take(text)

    def _ask(self) -> str:
        # A new session each time, so that neither undo nor the clipboard can bring a sealed line back.
        self._peeking = False
        keys = KeyBindings()
        keys.add("c-t")(self._toggle_peeking)
        prompt: PromptSession[str] = PromptSession(
            f"{plain(actor_name(self.sitting.actor or ''))}> ",
            history=self.history,
            completer=self,
            complete_while_typing=False,
            input_processors=[self],
            key_bindings=keys,
            bottom_toolbar=self._toolbar,
            erase_when_done=True,
        )
        return prompt.prompt()

    def _take(self, text: str) -> None:
        """Carry out a line, or those of a paste up to the first that is refused."""
        sitting, refusals = self.sitting, self.sitting.refusals
        lines = [line for line in text.split("\n") if line.strip()]
        for index, line in enumerate(lines, start=1):
            say()
            say(f"> {self._masked(line)}")
            if sitting.take(line):
                self.history.keep(line)
            if index < len(lines) and (sitting.over or sitting.refusals > refusals):
                say(_("The rest of the pasted lines were not taken."))
                return

    def _masked(self, line: str) -> str:
        """The line with its secret part masked, at one size: a length would tell “decoy” from “civilians”."""
        shown = self.sitting.screen.read(line).shown
        return line if shown is None else f"{line[:shown]} {_('[hidden]')}"

    def _toggle_peeking(self, event: KeyPressEvent) -> None:
        self._peeking = not self._peeking

    def _toolbar(self) -> str:
        game = self.sitting.game
        owed = [
            _("{actor}: {what}", actor=actor_name(actor), what=what)
            for actor, what, _turn in game.rules.awaited(game.state)
        ]
        keys = _("Ctrl-T hides the line again") if self._peeking else _("Ctrl-T shows a hidden line")
        return plain(" | ".join([*owed[:1], keys]))

    def apply_transformation(self, transformation_input: TransformationInput) -> Transformation:
        line = transformation_input.document.lines[transformation_input.lineno]
        shown = self.sitting.screen.read(line).shown
        if shown is None or self._peeking:
            return Transformation(transformation_input.fragments)
        mask = self._masked(line)
        return Transformation(
            [("", mask[: shown + 1]), ("reverse", mask[shown + 1 :])],
            source_to_display=lambda position: position if position <= shown else len(mask),
            display_to_source=lambda position: position if position <= shown else len(line),
        )

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        text, sitting = document.current_line_before_cursor, self.sitting
        replaced, words = suggestions(sitting.game, text, sitting.actor)
        if self._peeking or sitting.screen.read(text).shown is None:
            yield from (Completion(word + " ", -replaced, display=plain(word)) for word in words)
        elif len(words) == 1:  # a menu would show what is being typed
            yield Completion(words[0] + " ", -replaced, display="…")


def _earlier_orders(session: Session) -> Iterator[str]:
    ledger = session.ledger
    for entry in map(read_entry, ledger.published(max(ledger.head()[0] - _RECALLED_ENTRIES, 1))):
        if not is_void(entry) and not sealed_order_of(entry):
            yield entry_text(entry, ledger.rules)


def whisper(lines: list[str]) -> None:
    """Show lines on the terminal's other screen, which leaves nothing in the scrollback."""
    page = TextArea(
        _("Turn the screen away from the others, then press Enter."), read_only=True, scrollbar=True
    )
    secret = "\n".join([*map(plain, lines), "", _("Press Enter to wipe the screen.")])
    keys = KeyBindings()

    @keys.add("enter")
    def turn_the_page(event: KeyPressEvent) -> None:
        if page.text == secret:
            event.app.exit()
        page.text = secret

    @keys.add("c-c")
    @keys.add("c-d")
    @keys.add("escape")
    def leave(event: KeyPressEvent) -> None:
        event.app.exit()

    layout = Layout(HSplit([Label(_("In private"), style="reverse"), page]))
    Application[None](layout, key_bindings=keys, full_screen=True, erase_when_done=True).run()
