import json
import os
import pty
import stat
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest

from tests.support import takeout
from tests.support.histories import BREAD, CATS, topic_searches
from tests.support.native_host import fedps
from tests.support.searches import search, write_log


def listed(cli, *words):
    return [entry["query"] for entry in json.loads(cli("history", "search", *words, "--json"))]


def test_history_is_imported_searched_and_forgotten(cli, tmp_path):
    (folder := tmp_path / "Takeout/Search").mkdir(parents=True)
    (folder / "MyActivity.json").write_bytes(takeout.as_json())
    assert "Imported 2 searches" in cli("history", "import", folder.parent)
    assert listed(cli, "大学") == ["清华大学"]
    assert listed(cli, "CUBS", "zoo.example") == ["jaguar & cubs"]
    assert "Would forget 1 search." in cli("history", "forget", "--matching", "清华", "--dry-run")
    assert "Say what to forget" in cli("history", "forget", fails=True)
    cli("history", "forget", "--site", "zoo.example")
    assert [json.loads(line)["query"] for line in cli("history", "export").splitlines()] == [
        "清华大学"
    ]


@pytest.mark.parametrize(("since", "left"), [("2h", 2), ("3 days ago", 1), ("2001-01-01", 0)])
def test_forgetting_since_a_time(cli, personalizer, since, left):
    now = datetime.now(UTC)
    personalizer.import_searches(search("q", time=now - timedelta(hours=n)) for n in (1, 30, 99))
    assert "not a time" in cli("history", "forget", "--since", "01/02/2026", fails=True)
    cli("history", "forget", "--since", since)
    assert personalizer.history.count() == left


def test_a_terminal_is_asked_before_forgetting(personalizer):
    personalizer.record(search("q"))
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"n\n")
    command = [sys.executable, "-m", "fedps_host", "history", "forget", "--all"]
    assert subprocess.run(command, stdin=terminal, stderr=terminal).returncode == 1
    assert b"Forget 1 search?" in os.read(keyboard, 1000)
    assert personalizer.history.count() == 1
    os.close(keyboard)
    os.close(terminal)


def test_a_query_cannot_steer_the_terminal(cli, personalizer):
    personalizer.record(search("a\x1b]0;title\x07b"))
    assert "a ]0;title b" in cli("history", "search")


def test_rules_and_settings_shape_rerank(cli, tmp_path):
    log = write_log(tmp_path / "log", [search("q")])
    cli("rules", "add", "pin", "q-5.example")
    assert "1 lines are not" in cli("rules", "import", "-", input="q-0.example\n/regex/\n")
    ranked = json.loads(cli("rerank", log, "--explain"))
    assert (ranked["order"][0], ranked["order"][-1], ranked["blocked"]) == (5, 0, [0])
    assert ranked["why"][5]["rule"]["action"] == "pin"
    cli("rules", "remove", "q-5.example")
    assert "no rule" in cli("rules", "remove", "q-5.example", fails=True)
    assert cli("rules", "export") == "*://*.q-0.example/*\n"
    cli("rules", "clear")
    assert cli("rules", "list", "--json") == "[]\n"


def test_settings(cli):
    cli("settings", "set", "paused", "on")
    cli("settings", "set", "strength", "0.5")
    cli("settings", "set", "retention-days", "90")
    cli("settings", "add", "never-sites", "www.A.example", "b.example")
    cli("settings", "remove", "never_sites", "B.example")
    assert "<= 2" in cli("settings", "set", "strength", "3", fails=True)
    shown = json.loads(cli("settings", "show", "--json"))
    expected = {"paused": True, "strength": 0.5, "retention_days": 90, "never_sites": ["a.example"]}
    assert shown == shown | expected
    cli("settings", "set", "retention_days", "off")
    assert "retention_days  null" in cli("settings", "show")


def test_interests_and_helping(cli, personalizer):
    personalizer.import_searches(topic_searches(CATS) + topic_searches(BREAD))
    assert "6 searches" in cli("interests", "remove", "bread", "baking")
    assert cli("interests", "list").splitlines()[1:] == ["removed  bread baking"]
    cli("interests", "restore", "bread")
    assert len(json.loads(cli("interests", "list", "--json"))["learned"]) == 2
    assert cli("helping").startswith("Too early to tell.")


def test_a_backup_moves_to_another_folder(cli, personalizer, tmp_path):
    personalizer.import_searches(topic_searches(CATS))
    cli("backup", file := tmp_path / "backup.zip")
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert "Restore it" in cli("history", "import", file, fails=True)
    assert "Cannot write" in cli("backup", tmp_path / "missing/backup.zip", fails=True)
    fedps("restore", file, folder=tmp_path / "other")
    assert fedps("history", "export", folder=tmp_path / "other").stdout == cli("history", "export")
