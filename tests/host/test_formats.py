"""Each folder of `formats` holds what one format version stored. All must open for ever."""

import gzip
import json
from pathlib import Path

import pytest

from fedps_host.controls.arrangement import arrange
from fedps_host.controls.explanations import explain
from fedps_host.controls.interests import list_interests
from fedps_host.storage.database import DATABASE_FILE
from fedps_host.storage.schema import MIGRATIONS
from tests.support.native_host import fedps
from tests.support.searches import ago, as_json, search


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


def test_a_profile_of_another_format_is_ignored_until_it_is_rebuilt(personalizer):
    personalizer.import_searches(search("q", time=ago(days=d), clicks=[6]) for d in (1, 2))
    personalizer.database.execute("UPDATE lessons SET data = x'00'")
    personalizer.database.set_state("profile_for", f"0:{personalizer.model.identity}")
    assert personalizer.rank(search("q")) == list(range(10))
    assert list_interests(personalizer).learned == []
    assert not explain(personalizer, search("q"), arrange(personalizer, search("q"))).personal
    personalizer.prepare()
    assert personalizer.rank(search("q"))[0] == 6
