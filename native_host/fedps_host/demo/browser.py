"""A browser with a throwaway profile, a copy of the extension, and no way to the network."""

import json
import os
import re
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

from fedps_host.demo.engine import HOST
from fedps_host.installation.browsers import Browser
from fedps_host.installation.installer import Installation
from fedps_host.installation.registration import HOST_NAME, registrations
from fedps_protocol.errors import FedpsError

# Where registrations are per user, the demo's must not take the place of the real one.
_DEMO_HOST_NAME = "org.fedps.demo"
_START_SECONDS = 60
_BACKGROUND = """import "./main.js";
import { checkHost } from "./host.js";

chrome.runtime.onInstalled.addListener(async () => {
  await checkHost();
  const others = await chrome.tabs.query({});
  await chrome.tabs.create({ url: %s });
  await chrome.tabs.remove(others.map((tab) => tab.id));
});
"""
_FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "browser.shell.checkDefaultBrowser": False,
}


class DemoBrowser:
    def __init__(self, process: subprocess.Popen[bytes], log: Path) -> None:
        self.process, self.log = process, log

    def check_running(self) -> None:
        if self.process.poll() is not None:
            lines = self.log.read_text(errors="replace").splitlines()
            last_words = "\n".join([line for line in lines if "FATAL" in line] or lines[-3:])
            raise FedpsError(
                f"The browser ended with status {self.process.returncode}. {last_words}"
            )

    def close(self) -> None:
        self.process.terminate()
        try:
            self.process.wait(10)
        except subprocess.TimeoutExpired:
            self.process.kill()


@contextmanager
def open_browser(
    browser: Browser, data_folder: Path, url: str, *, headless: bool, options: Sequence[str] = ()
) -> Iterator[DemoBrowser]:
    """Everything it writes goes beside `data_folder`, or is removed on leaving."""
    profile, log = data_folder.with_name("profile"), data_folder.with_name("browser.log")
    profile.mkdir()
    installation = Installation(data_folder)
    own_hosts = profile if browser.family == "chromium" else None
    with ExitStack() as stack:
        stack.callback(installation.uninstall)
        installation.install(
            registrations(browser, installation.folder, own_hosts, _DEMO_HOST_NAME)
        )
        _adapt_extension(installation.extension, url)
        command = [str(browser.program()), *_options(browser, profile, installation.extension)]
        command += ["--headless"] * headless + [*options, "about:blank"]
        output = stack.enter_context(log.open("wb"))
        opened = DemoBrowser(subprocess.Popen(command, stdout=output, stderr=output), log)
        stack.callback(opened.close)
        if _loads_by_remote_control(browser):
            _load_extension(browser, opened, installation.extension)
        yield opened


def _adapt_extension(folder: Path, url: str) -> None:
    """The copy also runs on the demo's engine, and opens it once the host is ready."""
    manifest = json.loads((folder / "manifest.json").read_bytes())
    manifest["content_scripts"][0]["matches"].append(f"http://{HOST}/*")
    manifest["background"] |= {
        "service_worker": "background/demo.js",
        "scripts": ["background/demo.js"],
    }
    (folder / "manifest.json").write_text(json.dumps(manifest))
    (folder / "background/demo.js").write_text(_BACKGROUND % json.dumps(url))
    host = folder / "background/host.js"
    host.write_bytes(host.read_bytes().replace(HOST_NAME.encode(), _DEMO_HOST_NAME.encode()))
    # A browser that is still starting would often miss the usual deadline on the first page.
    page = folder / "content/page.js"
    page.write_bytes(re.sub(rb"(RANK_DEADLINE_MS =) \d+", rb"\1 2000", page.read_bytes()))


def _loads_by_remote_control(browser: Browser) -> bool:
    """These take no extension from their command line."""
    return browser.family == "firefox" or browser.name == "chrome"


def _options(browser: Browser, profile: Path, extension: Path) -> list[str]:
    if browser.family == "firefox":
        lines = [f"user_pref({json.dumps(pair)[1:-1]});" for pair in _FIREFOX_PREFERENCES.items()]
        (profile / "user.js").write_text("\n".join(lines))
        return ["--no-remote", "--profile", str(profile), "--remote-debugging-port=0"]
    options = [
        f"--user-data-dir={profile}",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE *.localhost",
        "--no-proxy-server",
        "--no-first-run",
        "--no-default-browser-check",
        "--password-store=basic",
        "--use-mock-keychain",
    ]
    if os.name == "posix" and os.geteuid() == 0:
        options.append("--no-sandbox")  # Chromium does not start as root with its sandbox.
    if _loads_by_remote_control(browser):
        return [*options, "--remote-debugging-port=0", "--enable-unsafe-extension-debugging"]
    return [*options, f"--load-extension={extension}"]


def _load_extension(browser: Browser, opened: DemoBrowser, folder: Path) -> None:
    deadline = time.monotonic() + _START_SECONDS
    while not (announced := re.search(rb"listening on (ws://\S+)\s", opened.log.read_bytes())):
        opened.check_running()
        if time.monotonic() > deadline:
            raise FedpsError(f"{browser.label} did not start in {_START_SECONDS} seconds.")
        time.sleep(0.05)
    address = announced[1].decode()
    calls: dict[str, object] = {"Extensions.loadUnpacked": {"path": str(folder)}}
    if browser.family == "firefox":
        address += "/session"
        calls = {
            "session.new": {"capabilities": {}},
            "webExtension.install": {"extensionData": {"type": "path", "path": str(folder)}},
        }
    advice = "Try another with --browser."
    try:
        with connect(address, proxy=None) as socket:
            for number, (method, parameters) in enumerate(calls.items()):
                socket.send(json.dumps({"id": number, "method": method, "params": parameters}))
                if "error" in (reply := json.loads(socket.recv(_START_SECONDS))):
                    raise FedpsError(f"{browser.label} refused the extension: {reply}. {advice}")
    except (OSError, WebSocketException) as error:
        raise FedpsError(f"Lost touch with {browser.label}: {error}. {advice}") from error
