"""One sitting at the table: each line is an order or a command, and nothing sealed is printed."""

import shlex
from collections.abc import Callable

import click

from commands.console.output import say, warn
from commands.console.receipts import show_receipt
from commands.console.session import Session
from commands.play.screening import OWN_COMMANDS, SHARED_COMMANDS, Screen, TypedLine
from ledger.core.entry import read_entry
from ledger.core.history import sealed_order_of
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.intake.message import Message
from ledger.language.writer import actor_name

Whisper = Callable[[list[str]], None]


class TableSession:
    def __init__(self, session: Session, actor: str | None, whisper: Whisper | None = None) -> None:
        """`whisper` shows lines to one player and then wipes them. Piped input has no such way."""
        self.session, self.actor, self.whisper = session, actor, whisper
        self.game = session.public_game()
        self.screen = Screen(self.game)
        self.over = False
        self.refusals = 0
        self._withheld: str | None = None

    def take(self, text: str, number: int | None = None) -> bool:
        """Carry out a line, and return whether it may be kept in the history."""
        if not text.strip() or text.lstrip().startswith("#"):
            return False
        line = self.screen.read(text)
        is_public = line.shown is None
        try:
            if not line.start and line.verb in OWN_COMMANDS:
                self._own_command(OWN_COMMANDS[line.verb], text.strip().partition(" ")[2])
            elif not line.start and line.verb in SHARED_COMMANDS:
                self._shared_command(line.verb, text)
            else:
                receipt = self.session.service.record(Message(text, self.actor, is_deliberate=True))
                show_receipt(receipt)
                entries = map(read_entry, receipt.outcome.lines)
                is_public = not (receipt.outcome.left or any(map(sealed_order_of, entries)))
        except Refusal as refusal:
            self._refuse(refusal, line, number)
        self.game = self.session.public_game()
        self.screen = Screen(self.game)
        return is_public

    def _refuse(self, refusal: Refusal, line: TypedLine, number: int | None) -> None:
        self.refusals += 1
        reason = str(refusal)
        if line.discreet:
            self._withheld = reason
            message = (
                _("This order is refused, for a reason that may be secret: type “why” to read it in private.")
                if self.whisper
                else _(
                    "This order is refused, for a reason that may be secret: "
                    "“campaign order --dry-run” gives it."
                )
            )
            reason = str(Refusal(message, refusal.rule))
        warn(str(Refusal(reason).at(_("standard input"), number)) if number else reason)

    def _own_command(self, name: str, argument: str) -> None:
        if name == "quit":
            self.over = True
        elif name == "help":
            _print_help()
        elif self.whisper is None:
            raise Refusal(_("Secrets are shown only at a terminal. Use “campaign brief” in private."))
        elif name == "why":
            if self._withheld is None:
                raise Refusal(_("No reason is waiting to be read."))
            self.whisper([self._withheld])
            self._withheld = None
        else:
            self.whisper(self._brief(argument.strip(' "«»') or self.actor))

    def _brief(self, name: str | None) -> list[str]:
        if name is None:
            raise Refusal(_("Say whose brief: “brief NAME”."))
        brief = self.session.service.brief(name, with_left_orders=True)
        heading = _("For {actor} alone, turn {turn}", actor=actor_name(brief.actor), turn=brief.turn)
        return [heading, "", *brief.lines]

    def _shared_command(self, name: str, text: str) -> None:
        root = click.get_current_context().find_root()
        assert isinstance(root.command, click.Group)
        words = shlex.shlex(text, posix=True)
        words.whitespace_split, words.quotes, words.commenters = True, '"', ""  # an apostrophe is a letter
        try:
            arguments = list(words)[1:]
        except ValueError:
            raise Refusal(_("A quotation mark is opened and not closed.")) from None
        try:
            _name, command, arguments = root.command.resolve_command(root, [name, *arguments])
            assert command is not None
            with command.make_context(name, arguments, parent=root) as context:
                if context.params.get("asker"):
                    raise Refusal(
                        _("With --as the answer rests on a secret: ask for it away from the table.")
                    )
                command.invoke(context)
        except click.ClickException as error:
            raise Refusal(error.format_message()) from None
        except click.exceptions.Exit as ending:
            self.refusals += bool(ending.exit_code)


def _print_help() -> None:
    say(_("Type an order as “NAME: order”. Tab completes it, and the arrows recall earlier ones."))
    say(_("An order that may be sealed is hidden as you type. Ctrl-T shows it, if the others look away."))
    commands = {
        _("orders [VERB]"): _("the orders of this game"),
        _("status, show TABLE, log"): _("the public state, and the story so far"),
        _('void --because "…"'): _("cancel the newest entry"),
        _("brief NAME"): _("one player's secrets, on a screen that is then wiped"),
        _("why"): _("the reason why a sealed order was refused, in the same way"),
        _("quit"): _("leave; every order is already saved"),
    }
    width = max(map(len, commands))
    for usage, about in commands.items():
        say(f"    {usage:{width}}  {about}")
