"""Datasette over `public.db`, and nothing else."""

from pathlib import Path
from typing import Any

from datasette.app import Datasette

from ledger.i18n import _
from ledger.model import Json
from projections.projector import projector_of
from projections.record import tables_of


def metadata(name: str, rules_name: str) -> Json:
    tables = {table.name: {"description": _(table.about)} for table in tables_of(rules_name)}
    queries = {
        query.name: {"title": _(query.title), "sql": query.sql} for query in projector_of(rules_name).QUERIES
    }
    return {"title": name, "databases": {"public": {"tables": tables, "queries": queries}}}


def site(public: Path, name: str, rules_name: str) -> Any:
    settings = {"suggest_facets": False, "default_cache_ttl": 0}
    return Datasette([str(public)], metadata=metadata(name, rules_name), settings=settings)
