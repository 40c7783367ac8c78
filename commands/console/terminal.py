"""Making arguments, file names and output hold accents, whatever the locale."""

import io
import os
import sys

from ledger.errors import Refusal
from ledger.i18n import _
from ledger.inputs.text import typed


def speak_utf8() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")
    try:
        sys.argv[1:] = [word if os.path.lexists(word) else typed(word) for word in sys.argv[1:]]
    except Refusal:
        sys.exit(_("The accents of this command can't be read. Set the terminal's encoding to UTF-8."))
