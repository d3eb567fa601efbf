"""Each folder of `formats` holds what one format version stored. All must open for ever."""

import gzip
import json
from pathlib import Path

import pytest

from fedps_host.storage.database import DATABASE_FILE
from fedps_host.storage.schema import MIGRATIONS
from tests.support.native_host import fedps
from tests.support.searches import as_json, search


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


@pytest.mark.parametrize("version", range(1, len(MIGRATIONS) + 1))
@pytest.mark.parametrize("kind", ["database", "backup"])
def test_stored_data_opens_whole(home, version, kind):
    stored = Path(__file__).parent / "formats" / str(version)
    if kind == "backup":
        fedps("restore", stored / "backup.zip")
    else:
        home.mkdir()
        packed = (stored / f"{DATABASE_FILE}.gz").read_bytes()
        (home / DATABASE_FILE).write_bytes(gzip.decompress(packed))
    expected = (stored / "export.jsonl").read_text(encoding="utf-8")
    assert lines(fedps("history", "export").stdout) == lines(expected)
    (ranked,) = lines(fedps("rerank", input=json.dumps(as_json(search("jaguar")))).stdout)
    assert (ranked["order"][0], ranked["blocked"]) == (6, [2])
    assert "diagnosis" in fedps("settings", "show").stdout
