"""Google Takeout's My Activity, in the shapes that it comes in."""

import io
import json
import zipfile
from datetime import UTC, datetime, timedelta
from html import escape
from urllib.parse import quote, quote_plus

START = datetime(2026, 1, 5, 20, 4, 5, 123000, tzinfo=UTC)


def searched(query, minute, extra=""):
    url = f"https://www.google.com/search?q={quote_plus(query)}{extra}"
    return "Searched for", query, url, START + timedelta(minutes=minute)


def visited(url, title, minute):
    link = f"https://www.google.com/url?q={quote(url, safe=':/')}&usg=AOvVaw0"
    return "Visited", title, link, START + timedelta(minutes=minute)


ACTIVITY = [
    searched("jaguar & cubs", 0),
    visited("https://zoo.example/jaguar?a=1&b=2", "Jaguar, the <wild> cat", 1),
    searched("jaguar & cubs", 2),
    visited("https://cubs.example/", "Cubs", 3),
    searched("jaguar photos", 4, "&tbm=isch"),
    visited("https://photos.example/", "A photo", 5),
    searched("清华大学", 10),
    visited("https://late.example/", "Hours later", 300),
]


def as_json(activity=ACTIVITY, product="Search", wording="{verb} {text}"):
    entries = [
        {
            "header": product,
            "title": wording.format(verb=verb, text=text),
            "titleUrl": url,
            "time": time.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
            "products": [product],
            "activityControls": ["Web & App Activity"],
        }
        for verb, text, url, time in reversed(activity)
    ]
    return json.dumps(entries, indent=2, ensure_ascii=False).replace("=", "\\u003d").encode()


def american(time):
    local = time - timedelta(hours=5)
    return f"{local:%b %d, %Y, %I:%M:%S\u202f%p} EST".replace(" 0", " ")


def as_html(activity=ACTIVITY, date=american):
    cell = '<div class="content-cell mdl-cell mdl-cell--6-col mdl-typography--body-1'
    cards = "".join(
        '<div class="outer-cell mdl-cell mdl-cell--12-col mdl-shadow--2dp"><div class="mdl-grid">'
        '<div class="header-cell mdl-cell mdl-cell--12-col">'
        '<p class="mdl-typography--title">Search<br></p></div>'
        f'{cell}">{verb}\xa0<a href="{escape(url)}">{escape(text)}</a><br>{date(time)}<br></div>'
        f'{cell} mdl-typography--text-right"></div>'
        '<div class="content-cell mdl-cell mdl-cell--12-col mdl-typography--caption">'
        '<b>Products:</b><br>&emsp;Search<br><a href="https://myaccount.google.com/">here</a>'
        "</div></div></div>"
        for verb, text, url, time in reversed(activity)
    )
    head = "<head><title>My Activity History</title><style>p {margin: 0}</style></head>"
    return f'<html>{head}<body><div class="mdl-grid">{cards}</div></body></html>'.encode()


def as_zip(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()
