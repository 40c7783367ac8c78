"""The application that `campaign serve` runs."""

from pathlib import Path
from typing import Any

from commands.web.freshness import Freshness
from commands.web.gate import Gate
from commands.web.routes import PLAY_PAGE, PlayerRoutes
from ledger.campaign import Ledger
from ledger.intake.invitations import Invitations
from projections.database.public import public_path
from projections.site.plugin import site


def application(ledger: Ledger, *, players: bool = False) -> Gate:
    """Datasette is given `public.db` alone. The ledger stays with the code around it."""
    options: dict[str, Any] = {}
    if players:
        options = {
            "pages": [PLAY_PAGE],
            "templates": [Path(__file__).parent / "templates"],
            "secret": Invitations(ledger).cookie_key(),
        }
    datasette = site(public_path(ledger), ledger.opened.name, ledger.opened.rules, **options)
    datasette.live_site.stated_origin = Invitations(ledger).public_address
    if players:
        PlayerRoutes(ledger).open_on(datasette)
    return Gate(datasette, ledger.opened.language, Freshness(ledger, datasette.live_site))
