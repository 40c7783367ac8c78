"""The texts of messages, each in its address's markup and cut to its length."""

from commands.news.outbox import Address
from commands.service import Service
from commands.web import PLAY_PATH
from ledger.core.deadlines import due_by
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


def reports(service: Service, address: Address, news: News) -> list[str]:
    return [
        part
        for turn in news.ended_turns
        for part in service.report(turn=turn, markup=address.markup, short=True, limit=address.room).parts
    ]


def news(service: Service, address: Address, news: News) -> list[str]:
    actor = address.actor or ""
    told, owed = news.told[actor], news.awaited_from(actor)
    return (
        _letter(service, address, news.game, N_("{name}: news for {player}"), told, owed)
        if told or owed
        else []
    )


def reminder(service: Service, address: Address, game: Game, owed: list[Awaited]) -> list[str]:
    return _letter(service, address, game, N_("{name}: a reminder for {player}"), [], owed)


def trial(service: Service, address: Address) -> list[str]:
    told = [_("This is a test: the campaign's news will come here.")]
    title = N_("{name}: news for {player}") if address.actor else "{name}"
    return _letter(service, address, service.ledger.public_game(), title, told, [])


def _letter(
    service: Service, address: Address, game: Game, title: str, told: list[str], owed: list[Awaited]
) -> list[str]:
    state = game.state
    with naming(state):
        deadline = state.deadline if state.paused_in is None else None
        sections = [
            listed("", [Item(sentence) for sentence in told]),
            listed(_("Awaited from you"), [Item(_owed(each)) for each in owed]),
            Section("", [due_by(state.turn, deadline, state.deadline_zone)] if deadline else []),
        ]
        report = Report(_(title, name=state.name, player=actor_name(address.actor or "")), sections)
    site = address.actor not in (None, REFEREE) and Invitations(service.ledger).public_address()
    link = f"\n\n{site}{PLAY_PATH}" if site else ""
    *first, last = split(report, FOR_CHAT[address.markup], address.room - len(link))
    return [*first, last + link]


def _owed(owed: Awaited) -> str:
    return _("{line}, by the end of turn {turn}", line=owed.what, turn=owed.turn) if owed.turn else owed.what
