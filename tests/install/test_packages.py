"""What users get: the wheel, a git URL and the stores' zips."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from fedps_host import __version__
from fedps_host.installation.extension import read_manifest
from tests.support.browsers import ROOT, Chromium, wait_for
from tests.support.result_pages import numbered_results, search_bing
from tests.support.web import Web


def call(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    """A new virtual environment outside the checkout, and a function that installs into it."""
    folder = tmp_path_factory.mktemp("packages") / "my env ü 中"
    call(sys.executable, "-m", "venv", "--without-pip", folder)
    pip = [sys.executable, "-m", "pip", "--python", folder / "bin/python", "install"]
    return folder, lambda *arguments: call(*pip, "--no-compile", *arguments)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_works_without_the_checkout_torch_or_node(source, environment, tmp_path):
    folder, pip_install = environment
    if source == "wheel":
        call(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, ROOT)
        (package,) = tmp_path.glob("*.whl")
    else:
        package = f"git+{ROOT.as_uri()}"
    for earlier in folder.glob("lib/*/site-packages/fedps*"):
        shutil.rmtree(earlier)
    pip_install(package)
    assert not [*folder.glob("lib/*/site-packages/torch"), *folder.glob("lib/*/*/gensim")]

    # The browser's own start-up script needs the system's tools, but Node is left out.
    tools = tmp_path / "tools"
    tools.mkdir()
    for tool in Path("/usr/bin").iterdir():
        if not tool.name.startswith(("node", "npm", "npx", "python")):
            (tools / tool.name).symlink_to(tool)

    with Web() as web:
        browser = Chromium(tmp_path, web, patient=False, install=False)
        settings = {"HOME": tmp_path, "FEDPS_HOME": browser.data_folder, "PATH": tools}
        fedps = [folder / "bin/fedps"]
        call(*fedps, "install", "--user-data-dir", tmp_path / "profile", env=settings, cwd=folder)
        assert str(folder) in browser.installation.launcher.read_text()
        with browser:
            search_bing(browser, "installed", numbered_results(3))
            wait_for(browser.searches)
    assert json.loads(call(*fedps, "status", "--json", env=settings, cwd=folder))["searches"] == 1
    if source == "wheel":
        assert "big cat" in call(*fedps, "demo", env=settings, cwd=folder)


def test_store_zips(tmp_path):
    chromium, firefox = call(ROOT / "scripts/package-extension", tmp_path).splitlines()
    with zipfile.ZipFile(chromium) as package:
        manifest = json.loads(package.read("manifest.json"))
    assert "key" not in manifest
    assert set(manifest["background"]) == {"service_worker", "type"}
    assert read_manifest()["version"] == __version__

    shutil.unpack_archive(firefox, tmp_path / "firefox")
    lint = ["npx", "--no-install", "web-ext", "lint", "-o", "json", "-s", tmp_path / "firefox"]
    report = json.loads(call(*lint, cwd=ROOT, env=os.environ | {"NO_UPDATE_NOTIFIER": "1"}))
    assert report["errors"] == report["warnings"] == []


def test_signing_without_keys_says_where_to_get_them():
    done = subprocess.run(
        ROOT / "scripts/sign-extension", env={"PATH": os.defpath}, capture_output=True, text=True
    )
    assert done.returncode
    assert "addons.mozilla.org" in done.stderr
