"""The referee's own drawing of the map. It is kept beside the entries, and is no part of the chain."""

from typing import NamedTuple

from ledger.core.model import Json
from ledger.core.state import CampaignOpened

MEDIA_TYPE = "image/jpeg"


class Picture(NamedTuple):
    digest: str  # of its bytes, which are kept apart since they are seldom needed
    width: int
    height: int


class PictureFile(NamedTuple):
    picture: Picture
    jpeg: bytes


class OpeningWithPicture(CampaignOpened):
    """What a setup gives if it names a drawing, which goes to the store and not into the first entry."""

    picture: PictureFile

    def stored(self) -> Json:
        return {key: value for key, value in super().stored().items() if key != "picture"}


def with_picture(opened: CampaignOpened, picture: PictureFile) -> CampaignOpened:
    return OpeningWithPicture(**opened.stored(), picture=picture)
