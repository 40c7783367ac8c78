"""The page of files: the backups, the public export, the site as files, and the audit."""

import shlex
import shutil
import sys
from functools import partial
from pathlib import Path

from starlette.responses import Response

from commands.desk.pages.backups import kept_backups
from commands.desk.visit import Page, Redirect, Visit, done, download, download_once, go
from ledger.audit import verify
from ledger.audit.findings import Audit
from ledger.audit.warnings import grouped, heading
from ledger.campaign import Ledger
from ledger.i18n import _
from projections.database.public import public_path
from projections.site.publishing import publish


def show(visit: Visit) -> Response:
    return visit.render("files", backups=kept_backups(visit))


def take(visit: Visit) -> Redirect:
    if visit.text("rebuild"):
        visit.service.refresh(rebuild=True)
        return done("files", notice=_("The public tables are built again."))
    if visit.text("launcher") and not visit.desk.is_hosted:
        path = write_launcher(visit.desk.folder or visit.desk.root)
        return done("files", notice=_("From now on, a double click on {file} opens this desk.", file=path))
    audit = visit.service.apart(_audit)
    return go("files#audit", audit=audit, caveats=grouped(audit.warnings), caveats_heading=heading())


def export(visit: Visit) -> Response:
    return download(b"".join(line + b"\n" for line in visit.ledger.published()), "export.jsonl")


def site(visit: Visit) -> Response:
    visit.service.refresh()
    folder = visit.desk.scratch_folder() / "site"
    return download_once(
        visit.service.apart(partial(_zipped_site, folder, visit.query.get("url", "").strip())), "site.zip"
    )


def _zipped_site(folder: Path, url: str, ledger: Ledger) -> Path:
    publish(public_path(ledger), folder, url, ledger.words_at)
    return Path(shutil.make_archive(str(folder), "zip", folder))


def _audit(ledger: Ledger) -> Audit:
    return verify(ledger.published)


PAGES = [Page("files", show, take), Page("export", export), Page("site.zip", site)]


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
