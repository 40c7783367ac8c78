"""A file that opens the desk with a double click."""

import shlex
import sys
from pathlib import Path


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
