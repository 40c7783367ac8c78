"""A campaign that isn't open yet: the referee's files, the setup that names them, and what is wrong."""

import re
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from commands.desk.uploads import without_folder
from ledger import limits
from ledger.campaign import Ledger
from ledger.core.picture import with_picture
from ledger.core.state import CampaignOpened
from ledger.errors import Refusal, Refusals
from ledger.i18n import _
from ledger.inputs.documents import parse_toml
from ledger.inputs.drafting import SETUP_FILE
from ledger.inputs.maps.files import read_map
from ledger.inputs.pictures import is_picture, read_picture
from ledger.inputs.setup import parse_setup, picture_name
from ledger.inputs.sheets.finding import NoTable
from ledger.inputs.sheets.grid import SheetFault
from ledger.inputs.sheets.notices import noticing
from ledger.inputs.starters import StarterOptions, UnwantedOption
from ledger.inputs.text import read_text
from ledger.names import fold
from ledger.registry import rule_set
from projections.story import tell

_MAP_PARTS = (".tsx", ".tsj")  # Tiled's tilesets, which its maps name
_TILED = (".tmx", ".tmj", *_MAP_PARTS)  # the pictures that come with these are tiles
_MAP_NAME = re.compile("(?<![a-z])(map|carte|grid|grille)(?![a-z])")


class Fault(NamedTuple):
    place: str
    row: int | None
    column: str | None
    message: str


@dataclass
class SetupDraft:
    rules: str
    options: StarterOptions  # its folder holds the files, and its sheets are all but the map
    own_setup: str = ""  # as the referee wrote or edited it; empty while the starter will do
    picture: Path | None = None  # the drawing that was sent, which a setup need not name
    setup: str = ""
    opened: CampaignOpened | None = None
    events: list[str] = field(default_factory=list)  # what its opening would tell
    faults: list[Fault] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)

    @property
    def files(self) -> list[Path]:
        return list(dict.fromkeys(filter(None, (self.options.map, *self.options.sheets))))

    @property
    def follows_options(self) -> bool:
        """Whether its setup is still written for the referee."""
        return not (self.own_setup or self._setups)

    def with_files(
        self, maps: list[Path], others: list[Path], pictures: list[Path], dropped: list[str]
    ) -> "SetupDraft":
        """A file takes the place of its namesake."""
        if not any(path.suffix.lower() in _TILED for path in (*self.files, *maps, *others)):
            pictures = [*pictures, *filter(is_picture, others)]
        others = [path for path in others if not is_picture(path)]
        picture = self.picture if self.picture and self.picture.name not in dropped else None
        kept = [path for path in self.files if path.name not in dropped]
        drawn = next(iter(maps), self.options.map if self.options.map in kept else None)
        sheets = tuple(dict.fromkeys([*(path for path in kept if path != self.options.map), *others]))
        own_setup = "" if any(path.suffix.lower() == ".toml" for path in others) else self.own_setup
        return SetupDraft(
            self.rules,
            replace(self.options, map=drawn, sheets=sheets),
            own_setup,
            next(iter(pictures), picture),
        )

    def checked(self) -> "SetupDraft":
        draft, folder = (
            SetupDraft(self.rules, self.options, self.own_setup, self.picture),
            self.options.folder,
        )
        try:
            with noticing() as notices:
                draft.setup = self.own_setup or self._given_setup() or self._starter()
                draft.opened = parse_setup(draft.setup, folder, self.setup_name)
            if self.picture and picture_name(parse_toml(draft.setup)) != self.picture.name:
                draft.opened = with_picture(draft.opened, read_picture(self.picture))
            draft.events = _opening_in_words(draft.opened)
            draft.notices = notices.lines(given=self.files)
        except UnwantedOption:
            message = _("This game takes no such files. Leave them out, or send a setup that names them.")
            draft.faults = [Fault("", None, None, message)]
        except Refusal as refusal:
            faults = refusal.faults if isinstance(refusal, Refusals) else [refusal]
            draft.faults = [_fault(fault, folder) for fault in faults]
        return draft

    @property
    def setup_name(self) -> str:
        """What its faults are blamed on: nothing, if the referee neither sent nor edited it."""
        return "" if self.follows_options else SETUP_FILE if self.own_setup else self._setups[-1].name

    @property
    def _setups(self) -> list[Path]:
        return [path for path in self.files if path.suffix.lower() == ".toml"]

    def _given_setup(self) -> str:
        return read_text(self._setups[-1], limits.MAP_BYTES) if self._setups else ""

    def _starter(self) -> str:
        sheets = [path for path in self.options.sheets if path.suffix.lower() not in _MAP_PARTS]
        drawn = self.options.map or _only_map(sheets)
        if sheets and not drawn:
            raise Refusal(_("No map is recognised among these files. Send it below, as the map."))
        starter, options = rule_set(self.rules).starter, replace(self.options, map=drawn, sheets=())
        if set(sheets) - {drawn}:
            return starter(replace(options, sheets=tuple(sheets), players=()))
        if drawn:
            with suppress(NoTable, UnwantedOption):  # a workbook may hold the tables beside the map
                return starter(replace(options, sheets=(drawn,), players=()))
        return starter(options)


def _opening_in_words(opened: CampaignOpened) -> list[str]:
    """Without its commitment to dice, which the real campaign draws afresh."""
    with closing(Ledger.in_memory(opened)) as ledger:
        passage = tell(next(ledger.published()), ledger.rules)
    told = zip(passage.entry.events, passage.events, strict=True)
    return [words for event, words in told if not event["type"].startswith(("dice.", "secret."))]


def _only_map(paths: list[Path]) -> Path | None:
    """For a referee who selects all the files at once. A faulty map is known by its name."""
    maps = []
    for path in paths:
        try:
            with noticing():  # only a trial
                read_map(path)
        except Refusal:
            continue
        maps.append(path)
    maps = maps or [path for path in paths if _MAP_NAME.search(fold(path.stem))]
    return maps[0] if len(maps) == 1 else None


def _fault(fault: Refusal, folder: Path) -> Fault:
    message = without_folder(Refusal(fault.message, fault.rule), folder)
    if isinstance(fault, SheetFault):
        name = Path(fault.path).name
        place = name if fault.sheet is None else _("{file}, sheet “{sheet}”", file=name, sheet=fault.sheet)
        return Fault(place, fault.row, fault.column, message)
    return Fault(without_folder(fault.file or "", folder), fault.line if fault.file else None, None, message)
