"""A picture as PNG."""

import io
import math
import unicodedata
from collections.abc import Iterable
from functools import cache

from PIL import Image, ImageChops, ImageDraw, ImageFont

from projections.drawing.shapes import INKS, Area, Disc, Group, Line, Picture, Point, Ring, Shape, Text

_PIXELS = 4 / 3  # for each unit of the drawing
_OVERSAMPLING = 2  # Pillow draws shapes with hard edges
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


def png(picture: Picture) -> bytes:
    size = round(picture.width * _PIXELS), round(picture.height * _PIXELS)
    image = Image.new("RGB", (size[0] * _OVERSAMPLING, size[1] * _OVERSAMPLING), INKS["paper"])
    _Brush(image, (0, 0), image.width / picture.width).paint(picture.shapes)
    file = io.BytesIO()
    image.resize(size, Image.Resampling.LANCZOS).save(file, "PNG")
    return file.getvalue()


class _Brush:
    def __init__(self, image: Image.Image, origin: Point, scale: float) -> None:
        self.image, self.origin, self.scale = image, origin, scale
        self.draw = ImageDraw.Draw(image)

    def paint(self, shapes: Iterable[Shape]) -> None:
        for shape in shapes:
            match shape:
                case Group():
                    _Brush(self.image, self._place(shape.at), self.scale * shape.scale).paint(shape.shapes)
                case Area():
                    self._area(shape)
                case Line():
                    self._stroke(shape.points, shape.stroke, shape.width)
                case Disc():
                    radius = (shape.radius + shape.width / 2 * bool(shape.stroke)) * self.scale
                    x, y = self._place(shape.at)
                    bounds = x - radius, y - radius, x + radius, y + radius
                    self.draw.ellipse(bounds, _ink(shape.fill), _ink(shape.stroke), self._pixels(shape.width))
                case Text():
                    self._text(shape)

    def _place(self, point: Point) -> Point:
        return self.origin[0] + point[0] * self.scale, self.origin[1] + point[1] * self.scale

    def _pixels(self, length: float) -> int:
        return max(1, round(length * self.scale))

    def _stroke(self, points: Ring, colour: str, width: float) -> None:
        self.draw.line([self._place(point) for point in points], _ink(colour), self._pixels(width), "curve")

    def _area(self, area: Area) -> None:
        rings = [ring for ring in area.rings if len(ring) > 2]
        if area.fill and rings:
            self._fill(
                [[self._place(point) for point in ring] for ring in rings], INKS.get(area.fill, area.fill)
            )
        if area.stroke:
            for ring in rings:
                self._stroke([*ring, *ring[:2]], area.stroke, area.width)

    def _fill(self, rings: list[list[Point]], colour: str) -> None:
        """Through a mask, in which a ring inside another makes a hole."""
        xs, ys = zip(*(point for ring in rings for point in ring), strict=True)
        left, top = math.floor(min(xs)), math.floor(min(ys))
        mask = Image.new("1", (math.ceil(max(xs)) - left + 1, math.ceil(max(ys)) - top + 1))
        for ring in rings:
            layer = Image.new("1", mask.size)
            ImageDraw.Draw(layer).polygon([(x - left, y - top) for x, y in ring], 1)
            mask = ImageChops.logical_xor(mask, layer)
        self.image.paste(colour, (left, top), mask)

    def _text(self, text: Text) -> None:
        size, file = round(text.size * self.scale), _font_file(text.bold)
        if size < 4:
            return
        self.draw.text(
            self._place(text.at),
            " ".join((text.text if file else _unaccented(text.text)).split()),
            _ink(text.fill),
            _font(file, size),
            "mm" if text.centred else "lm",
            stroke_width=round(size / 8) if text.halo else 0,
            stroke_fill=_ink(text.halo),
        )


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
def _font(file: str | None, size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.truetype(file, size) if file else ImageFont.load_default(size)


def _unaccented(text: str) -> str:
    """Pillow's own font, which serves when the machine has none, lacks accented letters."""
    return "".join(
        c for c in unicodedata.normalize("NFKD", text.translate(_LIGATURES)) if not unicodedata.combining(c)
    )
