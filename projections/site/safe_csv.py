"""Datasette's CSV, with no cell that a spreadsheet would run as a formula, and no unmarked cut."""

import asyncio
import csv
import io
import re

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ledger.i18n import _

# A spreadsheet set to French splits on semicolons, so a formula may also start after one.
_FORMULA = re.compile(r"""(^|[;\t\r\n])(?=[\s"]*[=+\-@])""")
_NUMBER = re.compile(r"-?\d+(\.\d+)?(e[+-]?\d+)?")
_SENT_AT_ONCE = 2**14  # bytes


def inert(cell: str) -> str:
    return cell if _NUMBER.fullmatch(cell) else _FORMULA.sub(r"\1'", cell)


def without_formulas(app: ASGIApp) -> ASGIApp:
    # The first entry's line holds the whole map.
    csv.field_size_limit(2**31 - 1)

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        is_csv, rows = False, bytearray()

        async def send_inert(message: Message) -> None:
            nonlocal is_csv
            if message["type"] == "http.response.start":
                kind = {key.lower(): value for key, value in message["headers"]}.get(b"content-type", b"")
                asked = scope["path"].endswith(".csv") or b"csv" in scope["query_string"]
                is_csv = asked and message["status"] == 200 and kind.startswith((b"text/csv", b"text/plain"))
            elif is_csv:
                row = message.get("body", b"")
                # When Datasette fails half way, it sends its error in place of a row, and stops.
                rows.extend(row if not row or row.endswith(b"\r\n") else _cut_here())
                if message.get("more_body") and len(rows) < _SENT_AT_ONCE:
                    return
                message = {**message, "body": _rewritten(rows)}
                rows.clear()
                await asyncio.sleep(0)  # a long download leaves other visitors their turn
            await send(message)

        await app(scope, receive, send_inert)

    return guarded


def _cut_here() -> bytes:
    words = _("INCOMPLETE: the download failed here, and rows are missing. Narrow it, or try again.")
    return f'"{words}"\r\n'.encode()


def _rewritten(rows: bytearray) -> bytes:
    """Datasette sends whole rows."""
    out = io.StringIO(newline="")
    csv.writer(out).writerows(map(inert, row) for row in csv.reader(io.StringIO(rows.decode(), newline="")))
    return out.getvalue().encode()
