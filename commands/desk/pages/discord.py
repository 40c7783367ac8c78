"""Making the Discord bot, and giving it a channel. Its token is a password, so it is never shown again."""

from starlette.responses import Response

from commands.desk.visit import Page, Redirect, Visit, done, go
from commands.discord import connection, troubles
from commands.discord.accounts import players_of
from commands.discord.setting_up import check_bot, take_token
from ledger.errors import Refusal
from ledger.i18n import _

PATH = "discord"


def show(visit: Visit) -> Response:
    token, own = connection.token_in(visit.desk.bot_settings), _connection(visit)
    return visit.render(
        "discord",
        invitation=token and connection.invitation_link(token),
        keeps_the_bot=_keeps_the_bot(visit),
        binding=own and own.binding(),
        lasting=own.troubles.in_words() if own and token else [],
        matched=set(players_of(visit.ledger).values()) if own else (),
        permissions=map(_, troubles.PERMISSIONS.values()),
        code=visit.carried.get("code"),
        minutes=connection.CODE_MINUTES,
    )


def take(visit: Visit) -> Redirect:
    settings, own = visit.desk.bot_settings, _connection(visit)
    token = connection.token_in(settings)
    if "token" in visit.form and _keeps_the_bot(visit):
        try:
            return _told(take_token(settings, visit.text("token")))
        except Refusal as refusal:  # or what was typed would be carried back to the form
            return go(PATH, refusal=str(refusal))
    if visit.text("forget") and _keeps_the_bot(visit):
        connection.keep_token(settings, None)
        return done(PATH, notice=_("The bot is stopped, and its token is forgotten."))
    if visit.text("code") and own:
        return done(f"{PATH}#channel", code=own.new_code())
    if visit.text("free") and own:
        own.unbind()
        return done(PATH, notice=_("The bot no longer reads that channel, or writes to the players."))
    return _told(check_bot(token, own.binding() if own else None)) if token else go(PATH)


def _told(checked: troubles.Checked) -> Redirect:
    if checked.troubles:
        return go(PATH, refusal="\n".join(map(troubles.worded, checked.troubles)))
    return go(PATH, notice=checked.in_words())


def _connection(visit: Visit) -> connection.Connection | None:
    return connection.Connection(visit.ledger) if visit.desk.service else None


def _keeps_the_bot(visit: Visit) -> bool:
    """On a host, only the keeper does, whose desk has no campaign."""
    return not (visit.desk.is_hosted and visit.desk.service)


PAGES = [Page(PATH, show, take, waits_its_turn=False)]
KEEPERS_PAGE = Page(PATH, show, take, needs_campaign=False)
