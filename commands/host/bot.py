"""The keeper's one Discord bot, which serves every campaign that has a channel."""

import time
from contextlib import AbstractContextManager

from commands.console.output import warn
from commands.discord.connection import token_in
from commands.discord.directory import Directory
from commands.discord.running import Runner
from commands.discord.served import Served, listing_of
from commands.host.campaigns import Campaign
from commands.host.state import Host
from commands.service import Service


class _Hosted(Served):
    """Its listing is in the host's records, so that it is found while it is closed, and by another host."""

    is_held = False  # until the rounds say so

    def __init__(self, campaign: Campaign) -> None:
        self._campaign, self.name = campaign, campaign.name

    def in_use(self) -> AbstractContextManager[Service]:
        return self._campaign.in_use()

    def stored_listing(self) -> str:
        return self._campaign.record.discord

    def relist(self, service: Service) -> None:
        self._campaign.remember(discord=listing_of(service.ledger))

    def note_visit(self) -> None:
        self._campaign.visited_at = time.monotonic()


class HostsBot:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._served: dict[Campaign, Served] = {}
        self.directory = Directory(lambda: map(self.served, host.campaigns.values()))
        self._runner = Runner(self.directory, warn)
        self.close = self._runner.close

    def served(self, campaign: Campaign) -> Served:
        return self._served.get(campaign) or self._served.setdefault(campaign, _Hosted(campaign))

    def follow_token(self) -> None:
        for gone in set(self._served) - set(self._host.campaigns.values()):
            del self._served[gone]
        self._runner.use(token_in(self._host.records.tables))

    def is_behind(self, campaign: Campaign) -> bool:
        served = self.served(campaign)
        return bool(
            served.listing.channel and token_in(self._host.records.tables)
        ) and self._runner.is_behind(served)

    def attend(self, campaign: Campaign, service: Service) -> None:
        (served := self.served(campaign)).relist(service)
        self._runner.wake(served)
