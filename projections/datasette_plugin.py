"""What Datasette loads through the entry point, so that `datasette public.db` shows the site.

Its plugins are global, and load while it is itself being imported. So each hook leaves alone an instance
that serves no campaign, and the site is imported late.
"""

from collections.abc import Generator
from functools import partial
from typing import Any

from datasette import hookimpl


def _data_pages(datasette: Any) -> Any:
    return getattr(datasette, "campaign_data", None)


@hookimpl  # type: ignore[untyped-decorator]
def register_output_renderer(datasette: Any) -> list[Any]:
    """The first hook that an instance calls once it has its databases."""
    if not _data_pages(datasette) and "public" in datasette.databases:
        from projections.site.adopting import adopt

        adopt(datasette)
    return [data.install(datasette)] if (data := _data_pages(datasette)) else []


@hookimpl  # type: ignore[untyped-decorator]
def asgi_wrapper(datasette: Any) -> Any:
    return getattr(datasette, "campaign_site", lambda app: app)


@hookimpl  # type: ignore[untyped-decorator]
def get_metadata(datasette: Any) -> Any:
    return data.metadata if (data := _data_pages(datasette)) else {}


@hookimpl  # type: ignore[untyped-decorator]
def extra_css_urls(datasette: Any) -> list[str]:
    return ["/static/datasette.css"] if _data_pages(datasette) else []


@hookimpl(wrapper=True)  # type: ignore[untyped-decorator]
def handle_exception(datasette: Any, request: Any, exception: Exception) -> Generator[None, Any, Any]:
    """In place of Datasette's own handler, which may log local variables."""
    handlers = yield
    return [partial(data.apology, request, exception)] if (data := _data_pages(datasette)) else handlers
