"""A picture as PNG."""

import io
import math
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache

from PIL import Image, ImageChops, ImageColor, ImageDraw, ImageFont

from projections.drawing.shapes import (
    INKS,
    ROOM,
    Area,
    Backdrop,
    Disc,
    Group,
    Line,
    Picture,
    Point,
    Ring,
    Shape,
    Stamps,
    Symbol,
    Text,
    bounds_of,
)

PIXELS = 4 / 3  # for each unit of the drawing
_MOST_SMOOTHED = 2_500_000  # pixels. Pillow draws hard edges, unless it draws twice as large
_SMALLEST_TEXT = 5  # pixels
_SYMBOL_REACH = 1.3 * ROOM
# Pillow's own font has no accents, which French names would miss. These come with Linux, Windows and macOS.
_FONTS = {
    False: ("DejaVuSans.ttf", "arial.ttf", "Arial.ttf", "LiberationSans-Regular.ttf", "NotoSans-Regular.ttf"),
    True: (
        "DejaVuSans-Bold.ttf",
        "arialbd.ttf",
        "Arial Bold.ttf",
        "LiberationSans-Bold.ttf",
        "NotoSans-Bold.ttf",
    ),
}
_LIGATURES = str.maketrans({"œ": "oe", "Œ": "OE", "æ": "ae", "Æ": "AE", "ß": "ss", "–": "-", "×": "x"})

_Font = ImageFont.FreeTypeFont | ImageFont.ImageFont


def png(picture: Picture, backdrop: bytes = b"") -> bytes:
    width, height = round(picture.width * PIXELS), round(picture.height * PIXELS)
    fineness = 2 if width * height <= _MOST_SMOOTHED else 1
    image = Image.new("RGB", (width * fineness, height * fineness), INKS["paper"])
    _Brush(image, (0, 0), PIXELS * fineness, fineness, backdrop).paint(picture.layers())
    file = io.BytesIO()
    image = image.reduce(fineness)
    # 256 colours make the file a third of the size. A sample of its pixels is enough to choose them.
    palette = image.resize((width // 5 + 1, height // 5 + 1), Image.Resampling.NEAREST).quantize()
    image.quantize(palette=palette, dither=Image.Dither.NONE).save(file, "PNG")
    return file.getvalue()


class _Brush:
    def __init__(
        self, image: Image.Image, origin: Point, scale: float, fineness: int, backdrop: bytes = b""
    ) -> None:
        self.image, self.origin, self.scale = image, origin, scale
        self.fineness, self.backdrop = fineness, backdrop
        self.draw = ImageDraw.Draw(image, "RGBA")

    def paint(self, shapes: Iterable[Shape]) -> None:
        for shape in shapes:
            match shape:
                case Group(at=at, scale=scale):
                    self._moved(at, scale).paint(shape.shapes)
                case Text():
                    self._text(shape)
                case Area():
                    self._area(shape)
                case Line():
                    self._stroke(shape.points, shape.stroke, shape.width)
                case Disc():
                    radius = (shape.radius + shape.width / 2 * bool(shape.stroke)) * self.scale
                    x, y = self._place(shape.at)
                    bounds = x - radius, y - radius, x + radius, y + radius
                    self.draw.ellipse(bounds, _ink(shape.fill), _ink(shape.stroke), self._pixels(shape.width))
                case Stamps(symbol, [at], scale):
                    self._moved(at, scale).paint(symbol.shapes)
                case Stamps(symbol, points, scale):
                    sprite, (left, top) = _sprite(symbol, self.scale * scale, self.fineness)
                    for x, y in map(self._place, points):
                        self.image.paste(sprite, (round(x) + left, round(y) + top), sprite)
                case Backdrop((left, top, right, bottom)):
                    size, (x, y) = (
                        (self._pixels(right - left), self._pixels(bottom - top)),
                        self._place((left, top)),
                    )
                    drawing = Image.open(io.BytesIO(self.backdrop)).convert("RGBA").resize(size)
                    self.image.paste(drawing, (round(x), round(y)), drawing)

    def _moved(self, at: Point, scale: float) -> "_Brush":
        return _Brush(self.image, self._place(at), self.scale * scale, self.fineness, self.backdrop)

    def _place(self, point: Point) -> Point:
        return self.origin[0] + point[0] * self.scale, self.origin[1] + point[1] * self.scale

    def _pixels(self, length: float) -> int:
        return max(1, round(length * self.scale))

    def _stroke(self, points: Ring, colour: str, width: float) -> None:
        pixels = self._pixels(width)
        self.draw.line([*map(self._place, points)], _ink(colour), pixels, "curve" if pixels > 4 else None)

    def _area(self, area: Area) -> None:
        rings = [ring for ring in area.rings if len(ring) > 2]
        if (colour := _ink(area.fill)) and rings:
            placed = [[*map(self._place, ring)] for ring in rings]
            if area.hatched or rings[1:]:
                self._fill(placed, colour, hatched=area.hatched)
            else:
                self.draw.polygon(placed[0], colour)
        for ring in rings if area.stroke else ():
            self._stroke([*ring, *ring[:2]], area.stroke or "", area.width)

    def _fill(self, rings: list[list[Point]], colour: str, *, hatched: bool) -> None:
        """Through a mask, in which a ring inside another makes a hole."""
        left, top, right, bottom = map(math.floor, bounds_of(rings))
        mask = Image.new("L", (right - left + 2, bottom - top + 2))
        opacity = (*ImageColor.getrgb(colour), 255)[3]
        for ring in rings:
            x, y, far, low = map(math.floor, bounds_of([ring]))
            part = mask.crop((x - left, y - top, far - left + 2, low - top + 2))
            layer = Image.new("L", part.size)
            ImageDraw.Draw(layer).polygon([(across - x, down - y) for across, down in ring], opacity)
            mask.paste(ImageChops.difference(part, layer), (x - left, y - top))
        if hatched:
            step, eraser = 10 * math.sqrt(2) * self.scale, ImageDraw.Draw(mask)
            for k in range(int((left + top) // step), int((right + bottom) // step) + 2):
                start = k * step - left - top
                eraser.line([(start + 9, -9), (start - mask.height - 9, mask.height + 9)], 0, self._pixels(7))
        self.image.paste(colour[:7], (left, top), mask)

    def _text(self, text: Text) -> None:
        size, file = round(text.size * self.scale), _font_file(text.bold)
        if size < _SMALLEST_TEXT * self.fineness:
            return
        words, font = " ".join((text.text if file else _unaccented(text.text)).split()), _font(file, size)
        x, y = map(round, self._place(text.at))
        for colour, outline in ((text.halo, round(size / 8)), (text.fill, 0)):
            if colour:
                mask, (left, top) = _letters(words, font, "mm" if text.centred else "lm", outline)
                self.draw.bitmap((x + left, y + top), mask, _ink(colour))


@lru_cache(3_000)
def _letters(text: str, font: _Font, anchor: str, outline: int) -> tuple[Image.Image, tuple[int, int]]:
    """A mask, with the place of its corner. They are most of a crowded map's work, and seldom change."""
    left, top, right, bottom = map(int, font.getbbox(text, anchor=anchor, stroke_width=outline))
    mask = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(mask).text((-left, -top), text, 255, font, anchor, stroke_width=outline)
    return mask, (left, top)


@lru_cache(200)
def _sprite(symbol: Symbol, scale: float, fineness: int) -> tuple[Image.Image, tuple[int, int]]:
    """With the place of its corner. It is smoothed, even where the picture isn't."""
    reach = math.ceil(_SYMBOL_REACH * scale)
    image = Image.new("RGBA", (6 * reach, 6 * reach))
    _Brush(image, (3 * reach, 3 * reach), 3 * scale, 3 * fineness).paint(symbol.shapes)
    image = image.reduce(3)
    left, top, right, bottom = image.getbbox() or (0, 0, 1, 1)
    return image.crop((left, top, right, bottom)), (left - reach, top - reach)


def _ink(colour: str | None) -> str | None:
    return colour and INKS.get(colour, colour)


@cache
def _font_file(bold: bool) -> str | None:
    for name in _FONTS[bold]:
        try:
            return str(ImageFont.truetype(name).path)
        except OSError:
            continue
    return None


@cache
def _font(file: str | None, size: int) -> _Font:
    return ImageFont.truetype(file, size) if file else ImageFont.load_default(size)


def _unaccented(text: str) -> str:
    """Pillow's own font, which serves when the machine has none, lacks accented letters."""
    return "".join(
        c for c in unicodedata.normalize("NFKD", text.translate(_LIGATURES)) if not unicodedata.combining(c)
    )
