"""Backups, the public export, the site as files, and the audit."""

import shlex
import shutil
import sys
from pathlib import Path

from starlette.responses import Response

from commands.desk.visit import Page, Redirect, Visit, done, download, go
from ledger.audit import verify
from ledger.audit.warnings import grouped, heading
from ledger.i18n import _
from ledger.store.backup import back_up
from projections.database.public import public_path
from projections.site.publishing import publish

_BACKUPS_SHOWN = 5


def show(visit: Visit) -> Response:
    assert visit.ledger.folder
    backups = sorted(visit.ledger.folder.glob("backups/*.backup"), key=lambda path: -path.stat().st_mtime)
    return visit.render("files", backups=backups[:_BACKUPS_SHOWN])


def take(visit: Visit) -> Redirect:
    if visit.text("rebuild"):
        visit.service.refresh(rebuild=True)
        return done("files", notice=_("The public tables are built again."))
    if visit.text("launcher"):
        path = write_launcher(visit.desk.folder or visit.desk.root)
        return done("files", notice=_("From now on, a double click on {file} opens this desk.", file=path))
    audit = verify(visit.ledger.published)
    return go("files#audit", audit=audit, caveats=grouped(audit.warnings), caveats_heading=heading())


def backup(visit: Visit) -> Response:
    path = visit.desk.scratch_folder() / "backup"
    n, head = back_up(visit.ledger, path)
    return _handed_over(path, f"campaign-{n}-{head[:8]}.backup")


def export(visit: Visit) -> Response:
    return download(b"".join(line + b"\n" for line in visit.ledger.published()), "export.jsonl")


def site(visit: Visit) -> Response:
    visit.service.refresh()
    folder = visit.desk.scratch_folder() / "site"
    publish(public_path(visit.ledger), folder)
    return _handed_over(Path(shutil.make_archive(str(folder), "zip", folder)), "site.zip")


def _handed_over(path: Path, name: str) -> Response:
    data = path.read_bytes()
    shutil.rmtree(path.parent)
    return download(data, name)


PAGES = [Page("files", show, take), Page("backup", backup), Page("export", export), Page("site.zip", site)]


def write_launcher(folder: Path) -> Path:
    """It finds the campaign beside itself, so that the folder may be moved."""
    if sys.platform == "win32":
        path, python = folder / "desk.cmd", sys.executable.replace("%", "%%")
        lines = ["@echo off", "chcp 65001 >nul", f'"{python}" -P -m commands -C "%~dp0." desk || pause']
    else:
        path, python = folder / "desk.command", shlex.quote(sys.executable)
        lines = ["#!/bin/sh", f'exec {python} -P -m commands -C "$(dirname "$0")" desk']
    path.write_text("\n".join([*lines, ""]), encoding="utf-8")
    path.chmod(0o755)
    return path
