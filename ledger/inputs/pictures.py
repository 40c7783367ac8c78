"""Reading the referee's drawing into what is kept of it: upright, on white, small, and without metadata."""

import re
import warnings
from contextlib import suppress
from hashlib import sha256
from io import BytesIO
from pathlib import Path

from PIL import ExifTags, Image, ImageCms, ImageOps
from PIL.JpegImagePlugin import JpegImageFile
from PIL.PngImagePlugin import PngImageFile

from ledger import limits
from ledger.core.picture import Picture, PictureFile
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.inputs.text import read_bytes

SIDE = 2_560  # the longest that is kept, in pixels
KEPT_BYTES = 2**20

_NAMED_AS_A_PICTURE = re.compile(
    r"(?i)\.(png|jpe?g|jfif|gif|webp|hei[cf]|avif|bmp|tiff?|svg|pdf|psd|xcf|kra)"
)
_QUALITIES = (85, 70, 50, 30, 10)
_FAULTS = (OSError, SyntaxError, ValueError, EOFError)  # as Pillow reports a damaged file


def is_picture(path: Path) -> bool:
    """By its name. Those of other formats count too, so that their refusal says what to do."""
    return bool(_NAMED_AS_A_PICTURE.fullmatch(path.suffix))


def read_picture(path: Path) -> PictureFile:
    data = read_bytes(path, limits.PICTURE_BYTES)
    try:
        with warnings.catch_warnings(action="ignore"):  # Pillow's, about metadata that is dropped anyway
            image = _on_white(_opened(data))
    except Refusal as refusal:
        raise refusal.at(str(path)) from None
    except _FAULTS:
        raise Refusal(_("This picture is damaged or cut short. Save it again.")).at(str(path)) from None
    for quality in _QUALITIES:
        image.save(file := BytesIO(), "JPEG", quality=quality, optimize=True)
        if file.tell() <= KEPT_BYTES:
            break
    return _described(file.getvalue(), image)


def kept_picture(jpeg: bytes) -> PictureFile | None:
    """One that was read before, as a backup holds it. None if these bytes can't be that."""
    with suppress(*_FAULTS):
        if max((image := JpegImageFile(BytesIO(jpeg))).size) <= SIDE:
            image.load()
            return _described(jpeg, image)
    return None


def _described(jpeg: bytes, image: Image.Image) -> PictureFile:
    return PictureFile(Picture(sha256(jpeg).hexdigest(), *image.size), jpeg)


def _opened(data: bytes) -> Image.Image:
    """Not by `Image.open`, whose own limit is below the largest photos of phones."""
    if not data.startswith((b"\x89PNG", b"\xff\xd8")):
        raise Refusal(_("This is not a PNG or JPEG picture. Save or export your drawing as one of those."))
    image = (PngImageFile if data.startswith(b"\x89") else JpegImageFile)(BytesIO(data))
    is_photo = image.format == "JPEG" and not image.info.get("progressive")  # never held at its full size
    if image.width * image.height > (limit := limits.PHOTO_PIXELS if is_photo else limits.PICTURE_PIXELS):
        message = _(
            "This picture has {width} × {height} pixels, over the limit of {limit} million. "
            "Save it at a smaller size.",
            width=image.width,
            height=image.height,
            limit=limit // 10**6,
        )
        raise Refusal(message)
    return image


def _on_white(image: Image.Image) -> Image.Image:
    """A new picture, which takes nothing but the pixels from the old one."""
    scale = min(1, SIDE / max(image.size))
    size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
    image.draft(None, size)
    image.load()
    turn, profile = 1, image.info.get("icc_profile")
    with suppress(*_FAULTS):  # damaged metadata spoils no pixel
        turn = image.getexif().get(ExifTags.Base.Orientation, 1)
    if image.mode.startswith("I"):  # grey in 16 bits, which a plain conversion would turn white
        image = image.point(lambda level: level / 257).convert("L")
    if image.mode not in ("RGB", "RGBA", "CMYK") or "transparency" in image.info:
        image = image.convert("RGBA")
    image = image.resize(size, Image.Resampling.LANCZOS, reducing_gap=2)
    opacity = image.getchannel("A") if image.mode == "RGBA" else None
    if profile:
        with suppress(ImageCms.PyCMSError):  # browsers also ignore a profile that doesn't fit
            colours = ImageCms.createProfile("sRGB")
            image = ImageCms.profileToProfile(image, BytesIO(profile), colours, outputMode="RGB") or image
    page = Image.new("RGB", size, "white")
    page.paste(image.convert("RGB"), mask=opacity)
    page.getexif()[ExifTags.Base.Orientation] = turn
    ImageOps.exif_transpose(page, in_place=True)
    return page
