"""Datasette over `public.db`, and nothing else, with the campaign's pages as a plugin."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from datasette.app import Datasette
from datasette.plugins import pm

from projections import datasette_plugin
from projections.site.live import LiveSite
from projections.site.page import HTML, Page
from projections.site.visit import Site, Visit


class CampaignDatasette(Datasette):  # type: ignore[misc]
    live_site: LiveSite

    def __init__(self, public: Path, name: str, site: Site, **options: Any) -> None:
        self.site = site
        self._campaign = public, name
        super().__init__([str(public)], settings={"suggest_facets": False, "default_cache_ttl": 0}, **options)

    def app(self) -> Any:
        """Datasette calls this as it is made, before any hook has looked for a campaign."""
        if not hasattr(self, "live_site"):
            LiveSite(self, *self._campaign, self.site)
        return super().app()

    async def respond(
        self, request: Any, view: Callable[[Visit], str], *, status: int = 200, content_type: str = HTML
    ) -> Any:
        return await self.live_site.respond(request, view, status=status, content_type=content_type)

    async def read(self, request: Any, view: Callable[[Visit], str]) -> str:
        return await self.live_site.read(request, view)


def site(
    public: Path,
    name: str,
    rules_name: str,
    *,
    pages: Iterable[Page] = (),
    templates: Sequence[Path] = (),
    **options: Any,
) -> CampaignDatasette:
    """`pages` and `templates` add to the site's own; other options are Datasette's."""
    if not pm.is_registered(datasette_plugin):  # a checkout that isn't installed has no entry point
        pm.register(datasette_plugin, name="campaign-ledger")
    return CampaignDatasette(public, name, Site(rules_name, pages, templates), **options)
