"""MyActivity.html: a card for each entry, worded and dated in the account's language."""

import html
import re
from datetime import datetime

from fedps_host.imports.activity import Entry, web_query
from fedps_host.imports.dates import DateReader
from fedps_protocol.errors import FedpsError

# Exports run to hundreds of megabytes of one template, which an HTML parser takes minutes over.
_CARD = re.compile(r"<div\s+class=[\"']outer-cell\b")
_CELL = re.compile(r"<div\s+class=[\"'](?:header|content)-cell\b[^<>]*>")
_LINK = re.compile(r"<a\s+href=(?:\"([^\"<]*)\"|'([^'<]*)')[^<>]*>([^<]*)")
_BREAK = re.compile(r"<br\s*/?>")
_TAG = re.compile(r"<[^<>]*>")


def read_html_activity(text: str, name: str) -> list[Entry]:
    found = []
    for number, card in enumerate(_CARD.split(text)[1:], 1):
        cells = _CELL.split(card)[1:]
        if len(cells) < 2 or "Google Ads" in "".join(cells[2:]):
            continue
        if link := _LINK.search(cells[1]):
            url, title = html.unescape(link[1] or link[2] or ""), _text(link[3])
            lines = filter(None, map(_text, reversed(_BREAK.split(cells[1]))))
            found.append((number, next(lines, ""), _text(cells[0]), url.strip(), title))
    if not any(web_query(url) for _, _, _, url, _ in found):
        return []
    if "</html>" not in text[-1000:].lower() and "<html" in text[:1000].lower():
        raise FedpsError(f"{name} is cut short. Download or unpack it again.")
    dates = DateReader()

    def time(number: int, written: str) -> datetime:
        if when := dates.read(written):
            return when
        raise FedpsError(
            f"{name}, entry {number}: cannot read the time {written[:60]!r}. "
            "Export My Activity as JSON instead."
        )

    return [Entry(time(number, written), *rest) for number, written, *rest in found]


def _text(markup: str) -> str:
    return " ".join(html.unescape(_TAG.sub("", markup)).split())
