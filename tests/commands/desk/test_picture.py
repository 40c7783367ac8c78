"""The referee's own drawing: how it is read, kept, changed and handed to the pages."""

import random
import shutil
import struct
import zlib
from contextlib import closing
from io import BytesIO

import pytest
from PIL import ExifTags, Image

from campaigns import shipped
from ledger import limits
from ledger.campaign import Ledger
from ledger.errors import Refusal
from ledger.inputs.pictures import KEPT_BYTES, SIDE, read_picture
from ledger.store.going_back import go_back
from projections.database.read_only import reading
from projections.database.reader import Reader
from tests.conftest import Cli
from tests.ledger.store.conftest import postgres, store  # noqa: F401


def drawing(colour="red", size=(60, 40), kind="PNG", mode="RGB", **options):
    Image.new(mode, size, colour).save(file := BytesIO(), kind, **options)
    return file.getvalue()


def kept(tmp_path, data):
    (tmp_path / "map.png").write_bytes(data)
    return read_picture(tmp_path / "map.png").jpeg


def colour_of(jpeg, at=(5, 5)):
    return pytest.approx(Image.open(BytesIO(jpeg)).getpixel(at), abs=8)


def shown(folder):
    """The colour that the pages get, if any."""
    with closing(reading(folder / "public.db")) as connection:
        return colour_of(reader.picture_bytes()) if (reader := Reader(connection)).picture else None


RED, BLUE, WHITE = (255, 0, 0), (0, 0, 255), (255, 255, 255)


def setup_with_picture(tmp_path, example="first-war"):
    folder = shutil.copytree(shipped()[example], tmp_path / "files")
    text = (folder / "campaign.toml").read_text(encoding="utf-8")
    text += "" if "[map]" in text else "\n[map]"
    (folder / "campaign.toml").write_text(text.replace("[map]", '[map]\npicture = "a.png"'), encoding="utf-8")
    (folder / "a.png").write_bytes(drawing())
    return folder / "campaign.toml"


@pytest.mark.parametrize(
    ("data", "colour"),
    [
        (drawing((0, 0, 0, 0), mode="RGBA"), WHITE),
        (drawing((0, 0), mode="LA"), WHITE),
        (drawing("red", transparency=RED), WHITE),
        (drawing("red", mode="P"), RED),
        (drawing(0, mode="1"), (0, 0, 0)),
        (drawing(2**15, mode="I;16"), (127, 127, 127)),
        (drawing((0, 255, 255, 0), kind="JPEG", mode="CMYK"), RED),
        (drawing("blue", kind="JPEG", progressive=True, icc_profile=b"none", exif=b"Exif\0\0junk"), BLUE),
        (drawing("blue", exif=b"Exif\0\0" + b"junk" * 4), BLUE),
        (drawing("blue", kind="JPEG", exif=b"Exif\0\0II*\0\xff\xff\xff\xffzz"), BLUE),
    ],
    ids=range(10),
)
@pytest.mark.filterwarnings("error")
def test_every_kind_of_picture_keeps_its_colours(tmp_path, data, colour):
    assert colour_of(kept(tmp_path, data)) == colour


def test_a_photo_is_turned_upright_and_loses_its_metadata(tmp_path):
    photo, exif = Image.new("RGB", (3000, 1500), "red"), Image.Exif()
    photo.paste("blue", (0, 0, 1500, 1500))
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSMapDatum: "my home"}
    photo.save(file := BytesIO(), "JPEG", exif=exif, comment="my home")
    jpeg = kept(tmp_path, file.getvalue())
    assert file.getvalue().count(b"my home") == 2 and b"my home" not in jpeg and b"Exif" not in jpeg
    assert Image.open(BytesIO(jpeg)).size == (SIDE // 2, SIDE)
    assert (colour_of(jpeg), colour_of(jpeg, (5, SIDE - 5))) == (BLUE, RED)


def test_even_noise_is_kept_small(tmp_path):
    noise = Image.frombytes("L", (1800, 1200), random.Random(1).randbytes(1800 * 1200))
    noise.save(file := BytesIO(), "JPEG", quality=95)
    assert len(kept(tmp_path, file.getvalue())) <= KEPT_BYTES < len(file.getvalue())


def claiming(width, height):
    header = b"IHDR" + struct.pack(">II", width, height) + drawing()[24:29]
    return drawing()[:12] + header + struct.pack(">I", zlib.crc32(header)) + drawing()[33:]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not a PNG or JPEG"),
        (drawing(kind="GIF"), "not a PNG or JPEG"),
        (drawing()[:60], "cut short"),
        (drawing(kind="JPEG")[:300], "cut short"),
        (claiming(30_000, 30_000), "30000 × 30000 pixels, over the limit of 70 million"),
        (bytes(2**20 + 1), "over the limit of 1 MB"),
    ],
    ids=range(6),
)
def test_a_bad_picture_is_refused_with_its_cause(tmp_path, monkeypatch, data, cause):
    monkeypatch.setattr(limits, "PICTURE_BYTES", 2**20)
    with pytest.raises(Refusal, match=f"map.png: .*{cause}"):
        kept(tmp_path, data)


@pytest.mark.parametrize("example", ["first-war", "the-ford", "the-chapel"])
def test_every_game_takes_one_and_may_change_it(cli, tmp_path, example):
    setup = setup_with_picture(tmp_path, example)
    cli("new", cli.folder, "--setup", setup)
    assert shown(cli.folder) == RED and "picture" not in cli("export").stdout
    (tmp_path / "b.JPG").write_bytes(drawing("blue", kind="JPEG"))
    assert "Dry run" in cli("revise", tmp_path / "b.JPG", "--dry-run").stdout and shown(cli.folder) == RED
    assert "new drawing" in cli.json("revise", tmp_path / "b.JPG")["picture"]
    assert "changes nothing" in cli("revise", setup, "--because", "x").stdout and shown(cli.folder) == BLUE
    setup.with_name("a.png").write_bytes(drawing("white"))
    assert "new drawing" in cli("revise", setup, "--because", "x").stdout and shown(cli.folder) == WHITE
    (tmp_path / "none.toml").write_text('[map]\npicture = ""')
    assert "removed" in cli("revise", tmp_path / "none.toml", "--because", "x").stdout
    assert shown(cli.folder) is None and cli("export").stdout.count("\n") == 1
    cli("verify")


def test_a_drawing_in_another_format_is_told_what_to_do(war, tmp_path):
    (tmp_path / "carte.PDF").write_bytes(b"%PDF-1.7")
    assert "as one of those" in war("revise", tmp_path / "carte.PDF", status=1).stderr


def test_a_refused_setup_or_revision_changes_nothing(cli, tmp_path):
    setup = setup_with_picture(tmp_path)
    away = setup.with_name("a.png").rename(setup.with_name("b.png"))
    assert "a.png: There is no such file" in cli("new", cli.folder, "--setup", setup, status=1).stderr
    cli("new", cli.folder, "--example", "first-war")
    away.with_name("c.toml").write_text('[map]\npicture = "b.png"\n[units.basic]\ncost = "x"')
    cli("revise", away.with_name("c.toml"), "--because", "x", status=1)
    assert shown(cli.folder) is None


def test_it_outlives_its_file_a_rebuild_and_a_restore(cli, tmp_path, store):  # noqa: F811
    cli("new", cli.folder, "--setup", setup := setup_with_picture(tmp_path), *store)
    shutil.rmtree(setup.parent)
    cli("rebuild")
    cli("backup", tmp_path / "b.backup")
    (other := Cli(tmp_path / "other"))("restore", tmp_path / "b.backup", other.folder, *store)
    assert shown(cli.folder) == RED and shown(other.folder) == RED
    with closing(Ledger.open(other.folder)) as ledger:
        assert ledger.picture()[1:] == (60, 40)


def test_going_back_brings_the_drawing_of_that_day(cli, tmp_path, store):  # noqa: F811
    cli("new", cli.folder, "--setup", setup_with_picture(tmp_path), *store)
    cli("backup", tmp_path / "b.backup")
    (tmp_path / "b.png").write_bytes(drawing("blue"))
    cli("revise", tmp_path / "b.png")
    go_back(tmp_path / "b.backup", cli.folder)
    cli("status")
    assert shown(cli.folder) == RED


def test_the_desk_adds_replaces_and_removes_it(desk):
    folder = desk.state.service.ledger.folder
    desk.get("picture")
    assert "a.png: This is not a PNG" in desk.send("picture", files={"picture": ("a.png", b"text")})
    for name, colour in (("red", RED), ("blue", BLUE)):
        assert "new drawing" in desk.send("picture", files={"picture": ("a.png", drawing(name))})
        assert shown(folder) == colour
    assert "is removed" in desk.send("picture", remove="yes") and shown(folder) is None
    assert desk.entries == 1


@pytest.mark.parametrize("rules", ["nations", "operations", "civil-war"])
def test_the_desk_opens_a_campaign_with_one(open_desk, rules):
    desk = open_desk()
    desk.send("start", files={"picture": ("ma carte.png", drawing())}, rules=rules, columns="9", rows="9")
    desk.send("draft", open="yes")
    assert shown(desk.state.service.ledger.folder) == RED
