"""Slash commands and buttons. Each is acknowledged before any work, as Discord gives 3 seconds for that."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import nullcontext, suppress

import discord
from discord import app_commands

from commands.discord import answers, troubles
from commands.discord.connection import Binding, wrong_code
from commands.discord.directory import Directory, choice_among
from commands.discord.listening import Listener
from commands.discord.notes import BOX_CHARACTERS, Note, Press, cut, note
from commands.discord.sending import FAILURES, is_in_direct_messages, respond, view_of
from commands.discord.served import Served
from commands.web import limits
from ledger.core.model import Json
from ledger.errors import Refusal
from ledger.i18n import LANGUAGES, N_, _, speaking
from projections.site.live import explained

_QUESTIONS = {
    "status": N_("Your status, and what is awaited from you"),
    "map": N_("The map"),
    "promises": N_("The agreements in force"),
    "link": N_("The private link to your page"),
}
_BOX_SECONDS = 1.5  # to fetch what a box opens with: it can't be deferred
_TITLE_CHARACTERS = 45


class Interactions:
    def __init__(
        self,
        directory: Directory,
        listener: Listener,
        sending: Mapping[Served, asyncio.Lock],
        attend: Callable[[Served, str], Awaitable[None]],
    ) -> None:
        """`attend` is called after each, with the campaign and the account."""
        self._directory, self._listener, self._sending, self._attend = directory, listener, sending, attend
        self._rate = limits.RateLimit(limits.FORMS_PER_PLAYER)

    async def declare(self, tree: app_commands.CommandTree[discord.Client]) -> None:
        """Their names are the same in every language, so that any message can name them."""

        async def ask(interaction: discord.Interaction) -> None:
            assert interaction.command
            await self._ask(interaction, interaction.command.name)

        @app_commands.describe(link=N_("The private link that the referee gave you"))
        async def join(interaction: discord.Interaction, link: str) -> None:
            await self._handle(interaction, self._directory.of_link(link), ["join"], link)

        @app_commands.describe(code=N_("The code that the referee's desk shows"))
        @app_commands.default_permissions(manage_channels=True)
        @app_commands.guild_only()
        async def connect(interaction: discord.Interaction, code: str) -> None:
            await self._handle(interaction, self._directory.of_code(code), ["connect"], code)

        for name, description in _QUESTIONS.items():
            tree.command(name=name, description=description)(ask)
        tree.command(description=N_("Say which player you are"))(join)
        tree.command(description=N_("Make this a campaign's orders channel"))(connect)
        await tree.set_translator(_Translator())

    async def press(self, interaction: discord.Interaction) -> None:
        """A button, or a box that was filled in."""
        data = dict(interaction.data or {})
        channel, *action = str(data["custom_id"]).split()
        served = next(iter(self._directory.at(int(channel))), None)
        if served and served.is_held and action[0] in ("change", "write"):
            await self._open_box(interaction, served, action)
        else:
            await self._handle(interaction, served, action, _typed(data))

    async def _ask(self, interaction: discord.Interaction, verb: str) -> None:
        own = self._directory.of_account(str(interaction.user.id))
        here = [each for each in own if each.listing.server == interaction.guild_id]
        campaigns = self._directory.at(interaction.channel_id) or here or own
        if len(campaigns) > 1:
            text, buttons = choice_among(campaigns, verb)
            with suppress(*FAILURES):  # another host has answered
                await interaction.response.send_message(text, view=view_of(buttons), ephemeral=True)
        else:
            await self._handle(interaction, next(iter(campaigns), None), [verb])

    async def _handle(
        self, interaction: discord.Interaction, served: Served | None, action: list[str], words: str = ""
    ) -> None:
        if served and not served.is_held:
            return
        language = served.listing.language if served else _language_of(interaction.locale)
        with suppress(*FAILURES), speaking(language):  # whatever was recorded is told once Discord is back
            await interaction.response.defer(ephemeral=not is_in_direct_messages(interaction))
            try:
                notes = await self._answer(interaction, served, action, words)
            except Refusal as refusal:
                notes = [note(str(refusal))]
            except Exception as fault:
                explained(fault)  # which logs where it happened
                notes = [note(_("That didn't work. Look at /status before you try again."))]
            await respond(interaction, notes, served.listing.channel if served else 0)
        if served:
            await self._attend(served, str(interaction.user.id))

    async def _answer(
        self, interaction: discord.Interaction, served: Served | None, action: list[str], words: str
    ) -> list[Note]:
        verb, press = action[0], _press(interaction, words)
        if seconds := self._rate.wait(press.account):
            raise Refusal(limits.too_many(seconds))
        if served is None:
            unknown = answers.WRONG_LINK if verb == "join" else answers.STRANGER
            gone = _("This button belongs to a campaign that I no longer serve here.")
            other = gone if press.message else _(unknown)
            raise wrong_code() if verb == "connect" else Refusal(other)
        served.note_visit()
        if verb == "take":
            message = await (await interaction.user.create_dm()).fetch_message(int(action[1]))
            await self._listener.store(served, message)
            return [Note(note(served.listing.title).parts, replaces=True)]
        if verb == "connect":
            notes = await served.do(answers.bind, words, self._binding(interaction, served))
        elif verb == "join":
            notes = await served.do(answers.join, press)
        else:
            async with self._sending[served] if verb == "give" else nullcontext():  # which changes a card
                return await served.do(answers.answer, press, *action)
        await served.do(served.relist)
        return notes

    def _binding(self, interaction: discord.Interaction, served: Served) -> Binding:
        channel = interaction.channel
        if not interaction.permissions.manage_channels:
            raise Refusal(_("Only someone who manages this channel can give it to a campaign."))
        if not isinstance(channel, discord.TextChannel):
            raise Refusal(_("Do this in an ordinary text channel, and not in a thread or a forum."))
        if self._directory.at(channel.id) not in ([], [served]):
            raise Refusal(_("Another campaign is played in this channel. Its referee must free it first."))
        if trouble := troubles.lacking(interaction.app_permissions):
            raise Refusal(troubles.worded(trouble))
        return Binding(
            channel.guild.id, channel.id, f"#{channel.name} ({channel.guild.name})", interaction.id
        )

    async def _open_box(self, interaction: discord.Interaction, served: Served, action: list[str]) -> None:
        (verb, *arguments), words = action, ""
        with suppress(*FAILURES), speaking(served.listing.language):
            try:
                if verb == "change":
                    fetching = served.do(answers.words_in_box, _press(interaction), arguments[0])
                    with suppress(TimeoutError):
                        words = await asyncio.wait_for(fetching, _BOX_SECONDS)
                if cut(words, BOX_CHARACTERS) != words:
                    raise Refusal(_("This post is too long to change here. Edit the post itself."))
            except Refusal as refusal:
                await interaction.response.send_message(note(str(refusal)).parts[0], ephemeral=True)
                return
            then = " ".join(
                [str(served.listing.channel), "reword" if verb == "change" else "words", *arguments]
            )
            box = discord.ui.Modal(title=cut(served.listing.title, _TITLE_CHARACTERS), custom_id=then)
            text = discord.ui.TextInput[discord.ui.Modal](
                custom_id="words",
                style=discord.TextStyle.long,
                default=words or None,
                max_length=BOX_CHARACTERS,
            )
            box.add_item(discord.ui.Label(text=_("Your orders, in your own words"), component=text))
            box.stop()  # so that discord.py keeps none in memory
            await interaction.response.send_modal(box)


class _Translator(app_commands.Translator):
    async def translate(
        self,
        string: app_commands.locale_str,
        locale: discord.Locale,
        context: app_commands.TranslationContextTypes,
    ) -> str | None:
        if not context.location.name.endswith("description") or _language_of(locale) == "en":
            return None
        with speaking(_language_of(locale)):
            return _(string.message)


def _language_of(locale: discord.Locale) -> str:
    return locale.value if locale.value in LANGUAGES else "en"


def _press(interaction: discord.Interaction, words: str = "") -> Press:
    user, message = interaction.user, interaction.message.id if interaction.message else 0
    return Press(
        str(user.id), user.display_name, interaction.id, message, is_in_direct_messages(interaction), words
    )


def _typed(data: Json) -> str:
    return "".join(each["component"]["value"] for each in data.get("components", ()))
