import json
import shutil
import sys
from pathlib import Path

import pytest

from fedps_host.installation import checks
from fedps_host.installation.browsers import BROWSERS
from fedps_host.installation.installer import Installation
from fedps_host.installation.registration import registrations
from fedps_host.paths import SHIPPED_MODEL, data_folder
from fedps_host.storage.database import DATABASE_FILE


@pytest.fixture
def installed(user):
    installation = Installation(data_folder())
    installation.install(registrations(BROWSERS["chromium"], installation.folder))
    return installation


def findings(run, kind, status=1):
    found = json.loads(run("doctor", "--json", status=status))
    return {one["subject"]: one["detail"] for one in found if one["status"] == kind}


def manifest_of(installation):
    return Path(installation.receipt().registrations[0].manifest)


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def test_a_sound_installation_has_no_fault(installed, run):
    passed = findings(run, "ok", status=0)
    assert set(passed) == {"Model files", "Database", "Extension", "Chromium", "Server"}


def test_nothing_installed(user, run):
    assert "fedps install" in findings(run, "fault")["Extension"]


DAMAGE = {
    "Cannot read": lambda it: manifest_of(it).unlink(),
    "is damaged": lambda it: manifest_of(it).write_text("{"),
    "does not let the extension in": lambda it: edit(manifest_of(it), "extension://", "other://"),
    "Permission denied": lambda it: it.launcher.chmod(0o600),
    "Python was upgraded or moved": lambda it: edit(it.launcher, sys.executable, "/gone/python"),
    "exited with status 127": lambda it: edit(it.launcher, sys.executable, "python-of-the-shell"),
    "which a browser refuses": lambda it: edit(it.launcher, "export", "echo Welcome; export"),
    "keeps its data in": lambda it: edit(it.launcher, "100%", "elsewhere"),
}


@pytest.mark.parametrize("symptom", DAMAGE)
def test_each_way_that_a_browser_loses_the_host(installed, run, symptom):
    DAMAGE[symptom](installed)
    fault = findings(run, "fault")["Chromium"]
    assert symptom in fault
    assert "fedps install" in fault


def test_an_unusable_data_folder_is_named_rather_than_seen_as_an_exit(installed, run):
    edit(installed.launcher, "100%", "100%/browser/receipt.json/below")
    assert "Cannot use the data folder" in findings(run, "fault")["Chromium"]


def test_damaged_files(installed, run, user, monkeypatch):
    model = shutil.copytree(SHIPPED_MODEL, user / "model")
    with (model / "word_table.npy").open("r+b") as table:
        table.seek(5000)
        table.write(b"damage")
    monkeypatch.setattr(checks, "SHIPPED_MODEL", model)
    (installed.extension / "manifest.json").write_text("{}")
    (data_folder() / DATABASE_FILE).write_bytes(b"not a database" * 100)
    faults = findings(run, "fault")
    assert "word_table.npy is damaged" in faults["Model files"]
    assert "fedps install" in faults["Extension"]
    assert "is damaged" in faults["Database"]


def test_browsers_that_would_find_nothing(installed, run, user):
    for browser in ("chromium", "vivaldi"):
        (user / ".config" / browser / "Default").mkdir(parents=True)
        (user / ".config" / browser / "Default/Preferences").write_text("{}")
    warnings = findings(run, "warning", status=0)
    assert "not loaded yet" in warnings["Chromium"]
    assert "--browser vivaldi" in warnings["Vivaldi"]
