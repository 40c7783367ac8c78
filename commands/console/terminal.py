"""Making arguments, file names and output hold accents, whatever the locale."""

import io
import os
import sys

from ledger.inputs.text import typed


def speak_utf8() -> None:
    sys.argv[1:] = [argument if os.path.lexists(argument) else typed(argument) for argument in sys.argv[1:]]
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")
