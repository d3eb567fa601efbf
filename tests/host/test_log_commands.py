import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fedps_host.history.log_file import MAX_LINE_CHARACTERS, read_log
from fedps_protocol.errors import FedpsError
from tests.support.native_host import fedps
from tests.support.searches import ago, as_json, search, write_log

HISTORY = [search("美洲豹 jaguar", time=ago(days=days), clicks=[6]) for days in (2, 1)]
LINE = '{"time": "2026-03-01T09:07:46Z", "query": "café", "results": [{"url": "u"}]}'


def searches_held():
    return json.loads(fedps("status", "--json").stdout)["searches"]


def test_import_rerank_and_export(tmp_path):
    log = write_log(tmp_path / "log.jsonl", HISTORY)
    fedps("history", "import", log)
    fedps("history", "import", log)
    wanted = {**as_json(search("美洲豹 jaguar")), "note": "kept"}
    ranked = json.loads(fedps("rerank", input=json.dumps(wanted)).stdout)
    assert ranked.pop("order")[0] == 6
    assert ranked == wanted
    exported = [json.loads(line) for line in fedps("history", "export").stdout.splitlines()]
    assert all(line.pop("id") for line in exported)
    assert exported == as_json(HISTORY)
    status = json.loads(fedps("status", "--json").stdout)
    assert (status["searches"], status["model_version"], status["epsilon_spent"]) == (2, 0, 0)


def test_a_bad_line_is_named_and_nothing_is_imported(tmp_path):
    log = write_log(tmp_path / "log.jsonl", [*HISTORY, {"query": "no results"}])
    failed = fedps("history", "import", log, check=False)
    assert failed.returncode == 1
    assert "line 3" in failed.stderr and "results" in failed.stderr
    assert "Traceback" not in failed.stderr
    assert searches_held() == 0


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", f"\ufeff{LINE}\r\n\r\n".encode()),
        ("a.jsonl", f"\n  \n{LINE}\r".encode()),
        ("A.JSONL.GZ", gzip.compress(LINE.encode())),
        ("a.jsonl", LINE.replace("T09:07:46Z", " 09:07:46").encode()),
        ("a.jsonl", LINE.replace("09:07:46Z", "10:07:46+01:00").encode()),
        ("a.jsonl", LINE.replace('"2026-03-01T09:07:46Z"', "1772356066").encode()),
    ],
    ids=range(6),
)
def test_a_log_as_people_save_it_reads_like_a_clean_one(tmp_path, name, content):
    (tmp_path / "clean").write_text(LINE, encoding="utf-8")
    (tmp_path / name).write_bytes(content)
    assert list(read_log(tmp_path / name)) == list(read_log(tmp_path / "clean"))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", LINE.encode("utf-16"), "UTF-8"),
        ("a.jsonl", LINE.replace("2026-03-01T", "01/03/2026 ").encode(), "Write times like"),
        ("a.jsonl", b" " * MAX_LINE_CHARACTERS + LINE.encode(), "longer than"),
        ("a.jsonl", LINE.replace("}]", '}], "order": [0, 0]').encode(), "twice"),
        ("a.gz", gzip.compress(LINE.encode())[:-12], "Cannot read"),
    ],
    ids=range(5),
)
def test_an_unreadable_log_names_the_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(FedpsError, match=cause):
        list(read_log(tmp_path / name))


@given(st.binary(max_size=12), st.integers(0, len(LINE)), st.integers(0, 12))
def test_a_mutated_log_is_read_or_refused_clearly(tmp_path_factory, noise, place, cut):
    path = tmp_path_factory.getbasetemp() / "mutated.jsonl"
    path.write_bytes(LINE.encode()[:place] + noise + LINE.encode()[place + cut :])
    try:
        assert all(isinstance(found.milliseconds, int) for found in read_log(path))
    except FedpsError as error:
        assert path.name in str(error)
