import json
import os
import subprocess
import tempfile
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fedps_host.installation import browsers, installer, registration
from fedps_host.installation.browsers import BROWSERS
from fedps_host.installation.installer import Installation
from fedps_host.installation.registration import registrations
from fedps_host.paths import data_folder
from fedps_host.personalizer import Personalizer
from tests.support.searches import search

MANIFEST = "org.fedps.host.json"


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def install_everywhere():
    installation = Installation(data_folder())
    installation.install(
        entry
        for browser in BROWSERS.values()
        for entry in registrations(browser, installation.folder)
    )
    return installation


def manifest_folders(root):
    return {path.parent.relative_to(root).as_posix() for path in root.rglob(MANIFEST)}


def test_it_registers_with_the_browsers_found_and_says_what_to_click(user, run):
    (user / ".config/vivaldi/Default").mkdir(parents=True)
    (user / "bin").mkdir()
    (user / "bin/firefox").touch(mode=0o700)  # Never run, so there is no ~/.mozilla yet.
    output = run("install")
    assert manifest_folders(user) == {
        ".config/vivaldi/NativeMessagingHosts",
        ".mozilla/native-messaging-hosts",
    }
    extension = run("extension-path").strip()
    assert Path(extension, "manifest.json").is_file()
    assert f'Click "Load unpacked" and choose {extension}' in output
    assert "about:debugging" in output


def test_finding_no_browser_is_not_a_success(user, run):
    assert "Found no browser" in run("install", status=1)


def test_places_on_linux(user, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(user / "xdg"))
    install_everywhere()
    chromiums = "google-chrome chromium microsoft-edge BraveSoftware/Brave-Browser vivaldi"
    assert manifest_folders(user) == {
        *(f"xdg/{name}/NativeMessagingHosts" for name in chromiums.split()),
        ".mozilla/native-messaging-hosts",
        ".librewolf/native-messaging-hosts",
    }


def test_places_on_macos(user, monkeypatch):
    monkeypatch.setattr(browsers, "system", lambda: "darwin")
    install_everywhere()
    names = "Google/Chrome,Chromium,Microsoft Edge,BraveSoftware/Brave-Browser,Vivaldi,Mozilla,LibreWolf"  # noqa: E501
    assert manifest_folders(user / "Library/Application Support") == {
        f"{name}/NativeMessagingHosts" for name in names.split(",")
    }


def test_places_on_windows(user, monkeypatch):
    registry = {}
    monkeypatch.setattr(browsers, "system", lambda: "win32")
    monkeypatch.setattr(registration, "read_key", registry.get)
    monkeypatch.setattr(registration, "write_key", registry.__setitem__)
    installation = install_everywhere()
    assert set(registry) == {
        rf"Software\{name}\NativeMessagingHosts\org.fedps.host"
        for name in (r"Google\Chrome", "Chromium", r"Microsoft\Edge", "Mozilla", "LibreWolf")
    }
    for key, path in registry.items():
        manifest = json.loads(Path(path).read_text())
        assert ("allowed_extensions" in manifest) == ("Mozilla" in key or "Wolf" in key)
        assert manifest["path"].endswith("fedps-host.bat")
    assert "100%%" in installation.launcher.read_text()
    installation.uninstall()
    assert not any(registry.values())
    assert not list(user.iterdir())


def test_repeating_changes_nothing_and_upgrading_replaces_files_in_place(user):
    installation = install_everywhere()
    fresh, folder_number = files_in(user), installation.extension.stat().st_ino
    install_everywhere()
    assert files_in(user) == fresh
    (installation.extension / "content/page.js").write_text("older")
    (installation.extension / "removed.js").write_text("older")
    install_everywhere()
    assert (files_in(user), installation.extension.stat().st_ino) == (fresh, folder_number)


def test_store_ids_are_accepted_and_remembered(user, run):
    run("install", "--user-data-dir", user / "profile", "--extension-id", "a" * 32)
    install_everywhere()
    manifest = json.loads((user / "profile/NativeMessagingHosts" / MANIFEST).read_text())
    assert manifest["allowed_origins"][1:] == [f"chrome-extension://{'a' * 32}/"]
    refusal = run("install", "--browser", "edge", "--extension-id", "*", status=1)
    assert "not an extension id" in refusal


def test_a_folder_that_cannot_be_written_is_named(user, run):
    (user / ".mozilla").touch()  # Permissions would not stop root.
    output = run("install", "--browser", "firefox", status=1)
    assert "Cannot write" in output
    assert ".mozilla" in output


def test_uninstall_removes_all_that_install_wrote_and_keeps_the_data(user, run):
    personalizer = Personalizer(data_folder())
    personalizer.record(search("kept"))
    personalizer.database.close()
    before = set(user.rglob("*"))
    install_everywhere()
    run("uninstall")
    assert set(user.rglob("*")) == before
    run("uninstall", "--purge")
    assert not list(user.iterdir())


def test_uninstall_spares_what_is_not_its_own(user, run, monkeypatch):
    first = install_everywhere()
    (first.data_folder / "thesis.txt").write_text("mine")
    monkeypatch.setenv("FEDPS_HOME", str(user / "second"))
    install_everywhere()
    monkeypatch.setenv("FEDPS_HOME", str(first.data_folder))
    assert "Left there: thesis.txt" in run("uninstall", "--purge")
    assert len(manifest_folders(user)) == 7
    assert os.listdir(first.data_folder) == ["thesis.txt"]  # noqa: PTH208


@pytest.mark.parametrize(
    ("folder", "advice"),
    [("snap/firefox", "Choose Allow"), (".var/app/org.chromium.Chromium", "outside its sandbox")],
)
def test_sandboxed_browsers_get_advice(user, run, folder, advice):
    (user / folder).mkdir(parents=True)
    assert advice in run("install", status=1)
    assert advice in run("doctor", status=1)


@settings(max_examples=20)
@given(st.text(" '\"$`\\%;&*!\nü中a", min_size=1, max_size=12))
def test_the_launcher_survives_any_folder_name(name):
    with tempfile.TemporaryDirectory() as scratch:
        installation = Installation(Path(scratch, name, "data"))
        installation.data_folder.mkdir(parents=True)
        python = Path(scratch, name, "python")
        python.write_text('#!/bin/sh\nprintf %s "$FEDPS_HOME"')
        python.chmod(0o700)
        with patch.object(installer.sys, "executable", str(python)):
            installation.install([])
        assert subprocess.check_output([installation.launcher]) == bytes(installation.data_folder)
