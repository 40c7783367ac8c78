"""Files that the referee sends from their browser."""

import re
import shutil
import unicodedata
from pathlib import Path, PureWindowsPath

from starlette.datastructures import UploadFile

from commands.desk.visit import Visit

_NAME_BYTES = 150


def save_uploads(visit: Visit, field: str, folder: Path) -> list[Path]:
    """Each under its own name, by which a setup or another file may call it."""
    paths = []
    for upload in visit.form.getlist(field):
        if isinstance(upload, UploadFile) and upload.filename:
            visit.desk.make_room(upload.size or 0, folder)
            paths.append(folder / _plain_name(upload.filename))
            with paths[-1].open("wb") as file:
                shutil.copyfileobj(upload.file, file)
    return paths


def without_folder(message: object, folder: Path) -> str:
    """The referee knows the files by their names alone."""
    return re.sub(re.escape(str(folder)) + r"[/\\]", "", str(message))


def _plain_name(name: str) -> str:
    """One that every system takes, and that leads nowhere else."""
    name = unicodedata.normalize("NFC", re.split(r"[/\\]", name)[-1])
    name = re.sub(r'[\x00-\x1f<>:"|?*#]', "_", name)
    name = name.encode(errors="ignore")[-_NAME_BYTES:].decode(errors="ignore").strip(". ")
    is_device = re.fullmatch(r"(?i)con|prn|aux|nul|(com|lpt)\d|", PureWindowsPath(name).stem)
    return f"_{name}" if is_device else name
