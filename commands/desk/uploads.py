"""Files that the referee sends from his browser."""

import re
import shutil
import unicodedata
from pathlib import Path, PureWindowsPath

from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import Message

from commands.desk.visit import Visit

_NAME_BYTES = 150


class TooLarge(HTTPException):
    def __init__(self, most_bytes: int) -> None:
        super().__init__(413)
        self.most_bytes = most_bytes


def within_limit(request: Request, most_bytes: int) -> Request:
    """Its body is refused unread if it claims to be too large, and else as soon as it proves to be.

    Starlette's own limit would answer with a bare line of English, in place of a page.
    """
    received = 0

    async def receive() -> Message:
        nonlocal received
        message = await request.receive()
        received += len(message.get("body", b""))
        if received > most_bytes:
            raise TooLarge(most_bytes)
        return message

    if int(request.headers.get("content-length", 0)) > most_bytes:
        raise TooLarge(most_bytes)
    return Request(request.scope, receive)


def save_uploads(visit: Visit, field: str, folder: Path) -> list[Path]:
    """Each under its own name, by which a setup or another file may call it."""
    paths = []
    for upload in visit.form.getlist(field):
        if isinstance(upload, UploadFile) and upload.filename:
            paths.append(folder / _plain_name(upload.filename))
            with paths[-1].open("wb") as file:
                shutil.copyfileobj(upload.file, file)
    return paths


def without_folder(message: object, folder: Path) -> str:
    """He knows his files by their names alone."""
    return re.sub(re.escape(str(folder)) + r"[/\\]", "", str(message))


def _plain_name(name: str) -> str:
    """One that every system takes, and that leads nowhere else."""
    name = unicodedata.normalize("NFC", re.split(r"[/\\]", name)[-1])
    name = re.sub(r'[\x00-\x1f<>:"|?*#]', "_", name)
    name = name.encode(errors="ignore")[-_NAME_BYTES:].decode(errors="ignore").strip(". ")
    is_device = re.fullmatch(r"(?i)con|prn|aux|nul|(com|lpt)\d|", PureWindowsPath(name).stem)
    return f"_{name}" if is_device else name
