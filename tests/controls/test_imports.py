import gzip
import io
import tarfile
from datetime import UTC, datetime, timedelta

import pytest

from fedps_host.controls.importing import Imported, import_history
from fedps_host.controls.settings import change_settings
from fedps_host.decoys.records import Decoy, DecoySet
from fedps_host.decoys.store import DecoyStore
from fedps_host.history.records import Result, to_milliseconds
from fedps_host.imports.dates import DateReader
from fedps_host.imports.files import read_file
from fedps_protocol.errors import FedpsError
from tests.support import takeout
from tests.support.histories import JAGUAR, queries
from tests.support.searches import NOW, search, write_log

EXPECTED = [
    (
        takeout.START.replace(microsecond=0),
        "jaguar & cubs",
        [
            Result("https://zoo.example/jaguar?a=1&b=2", "Jaguar, the <wild> cat"),
            Result("https://cubs.example/", "Cubs"),
        ],
    ),
    (takeout.START.replace(microsecond=0) + timedelta(minutes=10), "清华大学", []),
]


def read(data):
    return [(s.time, s.query, s.opened) for s in read_file(io.BytesIO(data), "file").searches]


def bring(personalizer, data):
    source = read_file(io.BytesIO(data), "file")
    return import_history(personalizer, source, lambda searches, _: searches)


def as_tgz(name, data):
    packed, member = io.BytesIO(), tarfile.TarInfo(name)
    member.size = len(data)
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        archive.addfile(member, io.BytesIO(data))
    return packed.getvalue()


OTHER_PRODUCTS = {
    "Takeout/archive_browser.html": b"<html>Your archive</html>",
    "Takeout/Chrome/Settings.json": b'{"a": 1}',
    "Takeout/My Activity/Chrome/MyActivity.json": takeout.as_json(product="Chrome"),
    "Takeout/Drive/report.pdf": b"%PDF",
}
FORMS = {
    "json": takeout.as_json(),
    "json with a byte-order mark": b"\xef\xbb\xbf\r\n" + takeout.as_json(),
    "json with offsets": takeout.as_json().replace(b"T20:", b"T15:").replace(b'Z"', b'-05:00"'),
    "json with an entry that has no text": b'[{"time": "2026-01-01T00:00:00Z", "title": null},'
    + takeout.as_json()[1:],
    "html": takeout.as_html(),
    "zip of json": takeout.as_zip(
        OTHER_PRODUCTS | {"Takeout/My Activity/Search/MyActivity.json": takeout.as_json()}
    ),
    "zip in Chinese": takeout.as_zip(
        {"Takeout/我的活动/搜索/我的活动记录.html": takeout.as_html()}
    ),
    "tgz": as_tgz("Takeout/My Activity/Search/MyActivity.json", takeout.as_json()),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_takeout_gives_the_same_searches(form):
    assert read(FORMS[form]) == EXPECTED


@pytest.mark.parametrize(
    "written",
    [
        "Feb 3, 2024, 3:04:05\u202fPM EST",
        "3 Feb 2024, 20:04:05 GMT",
        "03.02.2024, 21:04:05 MEZ",
        "3 févr. 2024, 21:04:05 CET",
        "3 feb 2024, 2:04:05 p. m. GMT-06:00",
        "3 de fev. de 2024, 17:04:05 BRT",
        "3 февр. 2024 г., 23:04:05 MSK",
        "2024年2月4日 上午4:04:05 CST",
        "2024年2月4日 04:04:05 GMT+08:00",
        "2024/02/04 5:04:05 JST",
        "2024. 2. 4. 오전 5시 4분 5초 KST",
        "Feb 4, 2024, 1:34:05 AM IST",
        "Feb 3, 2024, 12:04:05 PM PST",
        "Feb 3, 2024, 8:04:05 PM",
    ],
)
def test_times_in_the_account_s_language(written):
    assert DateReader().read(written) == datetime(2024, 2, 3, 20, 4, 5, tzinfo=UTC)


@pytest.mark.parametrize("wording", ["Vous avez consulté {text}", "{text} aufgerufen"])
def test_titles_lose_google_s_wording_in_any_language(wording):
    titles = ["Ant", "Bee", "Cat", "Dog", "Elk"]
    visits = [takeout.visited(f"https://{title}.example/", title, 1) for title in titles]
    [(_, _, opened)] = read(takeout.as_json([takeout.searched("q", 0), *visits], wording=wording))
    assert [result.title for result in opened] == titles


def test_clicks_without_result_lists_personalize(personalizer):
    activity = [
        entry
        for day in range(140, 145)
        for entry in (
            takeout.searched("jaguar", day * 1440),
            takeout.visited(JAGUAR[4].url, JAGUAR[4].title, day * 1440 + 1),
        )
    ]
    bring(personalizer, takeout.as_json(activity))
    assert personalizer.rank(search("jaguar", results=JAGUAR, time=NOW))[0] == 4


def test_a_search_is_held_once_whichever_way_it_came(personalizer):
    personalizer.record(search("清华大学", time=EXPECTED[1][0] + timedelta(seconds=20)))
    assert bring(personalizer, FORMS["json"]) == Imported(1, 1)
    assert bring(personalizer, FORMS["html"]) == Imported(0, 2)


def test_an_import_obeys_the_settings(personalizer):
    change_settings(personalizer.settings, {"never_sites": ["cubs.example"]})
    assert bring(personalizer, FORMS["json"]) == Imported(1, 0, left_out=1)
    assert queries(personalizer) == ["清华大学"]


def test_decoys_do_not_come_back_through_takeout(personalizer):
    store, sent_at = DecoyStore(personalizer.database), to_milliseconds(EXPECTED[1][0]) - 900
    with personalizer.database.writing():
        number = store.add(DecoySet("真的", "zh", 0, [Decoy("清华大学", {})]), "google", sent_at)
        store.mark_sent(number, 0, sent_at)
    assert bring(personalizer, FORMS["json"]) == Imported(1, 0, left_out=1)


def test_a_fault_late_in_a_log_changes_nothing(personalizer, tmp_path):
    log = write_log(tmp_path / "log", [search("a"), search("b")]).read_bytes()
    with pytest.raises(FedpsError, match="line 3"):
        bring(personalizer, log + b'{"query": 1}')
    assert queries(personalizer) == []
    assert bring(personalizer, gzip.compress(log)) == Imported(2)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (takeout.as_zip(OTHER_PRODUCTS), "holds no Google searches"),
        (FORMS["zip of json"][:-40], "Cannot read"),
        (FORMS["json"][:-40], "not Google's My Activity"),
        (FORMS["html"][:-400], "cut short"),
        (takeout.as_html(date=lambda _: "the other day"), "entry 1: cannot read the time"),
        (b'[{"query": "a", "results": []}]', "one JSON object a line"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_by_its_cause(data, message):
    with pytest.raises(FedpsError, match=message):
        read(data)
