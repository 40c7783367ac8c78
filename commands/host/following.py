"""Keeping a host's folders level with its PostgreSQL server, on which other hosts act too."""

import shutil
from contextlib import closing, suppress
from functools import partial
from secrets import token_hex

from commands.console.output import warn
from commands.host import OWN_FOLDER
from commands.host.apart import apart
from commands.host.campaigns import Campaign
from commands.host.state import Host
from ledger.campaign import Ledger
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.store.backup import BACKUPS
from ledger.store.founding import join
from ledger.store.going_back import back_up_before_restoring, move_to_server


def follow_all(host: Host) -> dict[str, object]:
    """Returns the mark of each campaign on the server, by stream."""
    records, marks = host.records.campaigns(), host.records.marks()
    for name in records.keys() | host.campaigns.keys():
        campaign, record = host.campaigns.get(name), records.get(name)
        if campaign and record and record.stream in marks and campaign.stream == record.stream:
            campaign.learn(record, marks[record.stream])
        elif (campaign and campaign.stream in marks) or (record and record.stream in marks):
            try:
                follow(host, name)
            except (Refusal, OSError) as fault:  # the others go on
                host.warn_once(f"{name}: {fault}")
    return marks


def follow(host: Host, name: str) -> None:
    """For one folder. Before a request, it makes sure that what another host has just done is seen."""
    campaign, record = host.campaigns.get(name), host.records.campaign(name)
    if not (record.stream and campaign and campaign.stream == record.stream):
        with host.lock:
            _mend_folder(host, name)
        campaign, record = host.campaigns.get(name), host.records.campaign(name)
    if campaign and record.stream and campaign.stream == record.stream:
        campaign.learn(record, host.records.marks(record.stream).get(record.stream, campaign.server_mark))


def share(host: Host, campaign: Campaign) -> None:
    """Move a campaign that is in its own folder to the server, where every host finds it."""
    if host.records.address and not campaign.stream:
        with campaign.in_use(), campaign.shut(by_a_user=True):
            apart(partial(move_to_server, campaign.folder, host.records.address))


def _mend_folder(host: Host, name: str) -> None:
    campaign, former = host.find(name), None
    if campaign and campaign.is_namesake:
        (aside := host.root / OWN_FOLDER / "namesakes").mkdir(exist_ok=True)
        host.take_out(campaign, aside := aside / f"{name}-{token_hex(4)}")
        message = _(
            "Another host already serves a campaign as {name}, so this host's folder of that name is moved "
            "to {folder}. To serve it too, move it back under another name.",
            name=name,
            folder=aside,
        )
        warn(message)
    elif campaign and campaign.stream in host.records.removed_streams():
        if host.records.campaign(name).opening == campaign.record.opening:  # a backup has taken its place
            former = host.set_aside(campaign) / name
        else:
            host.forget(campaign)
    elif campaign:
        return
    if host.records.is_on_server(stream := host.records.campaign(name).stream):
        join(host.root / name, str(host.records.address), stream)
        if former:  # so that both desks offer the same backups
            with suppress(Refusal, OSError):
                with closing(Ledger.open(former)) as ledger:
                    back_up_before_restoring(ledger)
                shutil.move(former / BACKUPS, host.root / name / BACKUPS)
        host.scan()
