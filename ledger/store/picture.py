"""Where a store keeps the referee's drawing: its description in a setting, and its bytes on a shelf."""

import json
from base64 import b64decode, b64encode

from ledger.core.picture import Picture, PictureFile
from ledger.store.shelves import PICTURE, Shelf
from ledger.store.tables import Tables, Transaction

# A setting: the digest of the drawing that a whole setup last named, whatever has replaced it since.
NAMED_BY_SETUP = "picture of the setup"


def picture_in(tables: Tables | Transaction) -> Picture | None:
    described = tables.setting("picture")
    return Picture(*json.loads(described)) if described else None


def picture_file_in(tables: Tables) -> PictureFile | None:
    with tables.transaction(write=False) as db:
        picture, text = picture_in(db), Shelf(db, PICTURE).get("jpeg")
    return PictureFile(picture, b64decode(text)) if picture and text else None


def keep_picture(tables: Tables, file: PictureFile | None, *, by_setup: bool = False) -> None:
    """With no file, the drawing is removed."""
    with tables.transaction() as db:
        db.set("picture", json.dumps(file.picture) if file else None)
        Shelf(db, PICTURE).remove("jpeg")
        if file:
            Shelf(db, PICTURE).put("jpeg", b64encode(file.jpeg).decode())
        if by_setup:
            db.set(NAMED_BY_SETUP, file.picture.digest if file else None)
