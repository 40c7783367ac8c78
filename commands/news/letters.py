"""The texts of messages, each in its address's markup and cut to its length."""

import re
from collections.abc import Sequence

from commands.news.outbox import BOT, Address
from commands.service import Service
from commands.web import PLAY_PATH
from ledger.core.engine import Game
from ledger.core.state import Awaited
from ledger.i18n import N_, _
from ledger.i18n.naming import naming
from ledger.intake.invitations import Invitations
from ledger.language.writer import actor_name
from ledger.names import REFEREE
from projections.news import News
from projections.reports.document import Item, Report, Section, listed
from projections.reports.markup import FOR_CHAT
from projections.reports.splitting import split

MAP_OF_TURN = re.compile(r"\[map ([0-9]+)\]")  # a message that the bot draws. Markdown escapes any bracket


def for_everyone(service: Service, address: Address, news: News) -> list[str]:
    """The common channel's messages: a report for each ended turn, and what else changed on the clock."""
    reports = []
    for turn in news.ended_turns:
        reports += service.report(turn=turn, markup=address.markup, limit=address.room).parts
        reports += [f"[map {turn}]"] if address.url.startswith(BOT) else []
    if not news.is_retimed or (reports and not news.clock):
        return reports
    return reports + _letter(service, address, news.game, "{name}", news.clock)


def for_player(
    service: Service, address: Address, news: News, *, reminds: bool = False, is_idle: bool = False
) -> list[str]:
    """One letter for the news and the reminder, if there is either."""
    actor, rules, state = address.actor or "", news.game.rules, news.game.state
    has_news = news.concerns(actor)
    if not (has_news or reminds):
        return []
    told, owed = [*news.told[actor], *news.clock], news.awaited_from(actor)
    if reminds or news.is_retimed:
        owed = [each for each in rules.awaited(state) if each.actor == actor]
    if is_idle and not news.ended_turns:
        told.append(_("You have given no order in this turn. If you have none to give, pass."))
    if owed or reminds:
        late = [each for each in rules.overdue(state) if each.actor == actor]
        owed += [Awaited(actor, f"{each.what} ({each.instalments})") for each in late]
    title = N_("{name}: news for {player}") if has_news else N_("{name}: a reminder for {player}")
    return _letter(service, address, news.game, title, told, owed)


def notice(service: Service, address: Address, told: list[str]) -> list[str]:
    """For a player or the referee, of what is no entry."""
    return _letter(
        service, address, service.ledger.shared_game(private=False), N_("{name}: news for {player}"), told
    )


def trial(service: Service, address: Address) -> list[str]:
    told = [_("This is a test: the campaign's news will come here.")]
    title = N_("{name}: news for {player}") if address.actor else "{name}"
    return _letter(service, address, service.ledger.shared_game(private=False), title, told)


def _letter(
    service: Service, address: Address, game: Game, title: str, told: list[str], owed: Sequence[Awaited] = ()
) -> list[str]:
    state = game.state
    with naming(state):
        sections = [
            listed("", [Item(sentence) for sentence in told]),
            listed(_("Awaited from you"), [Item(_owed(each)) for each in owed]),
            Section("", [*service.ledger.timetable(game).in_words(address.actor)]),
        ]
        report = Report(_(title, name=state.name, player=actor_name(address.actor or "")), sections)
    site = address.actor not in (None, REFEREE) and Invitations(service.ledger).public_address()
    link = f"\n\n{site}{PLAY_PATH}" if site else ""
    *first, last = split(report, FOR_CHAT[address.markup], address.room - len(link))
    return [*first, last + link]


def _owed(owed: Awaited) -> str:
    return _("{line}, by the end of turn {turn}", line=owed.what, turn=owed.turn) if owed.turn else owed.what
