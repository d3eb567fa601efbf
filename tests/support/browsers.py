"""Real browsers with the real extension, which can reach nothing but a `Web` on loopback."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import ClassVar

from playwright.sync_api import sync_playwright
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys

from fedps_host.history.store import History
from fedps_host.installation.browsers import BROWSERS
from fedps_host.installation.extension import own_id
from fedps_host.installation.installer import Installation
from fedps_host.installation.registration import HOST_NAME, Registration
from fedps_host.storage.database import Database

ROOT = Path(__file__).parents[2]
_PATIENT_LIMITS = {"RANK_DEADLINE_MS": 20_000, "STREAM_WAIT_MS": 20_000, "STREAM_STALL_MS": 1500}
_FIREFOX_UUID = "5f0e7c1a-2b3d-4e5f-8a9b-0c1d2e3f4a5b"


def wait_for(condition, timeout=20):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Still {value!r} after {timeout} seconds."
        time.sleep(0.02)
    return value


class Browser:
    """Installs into `folder`, and starts on entering. Entering again is a browser restart.

    `patient` lifts the page's deadlines, which a loaded machine would miss at random.
    `permissions` are granted from the start, since no test can click the browser's own prompt.
    """

    name: ClassVar[str]

    def __init__(self, folder: Path, web, *, patient=True, install=True, permissions=()):
        self.folder, self.web = folder, web
        self.data_folder = folder / "data"
        self.installation = Installation(self.data_folder)
        self.registration = Registration(self.name, str(self._hosts / f"{HOST_NAME}.json"))
        if install:
            self.installation.install([self.registration])
        if permissions:
            file = self.installation.extension / "manifest.json"
            manifest = json.loads(file.read_text())
            for permission in permissions:
                manifest["host_permissions" if "://" in permission else "permissions"] += [
                    permission
                ]
            file.write_text(json.dumps(manifest))
        if patient:
            script = self.installation.extension / "content/page.js"
            text = script.read_text()
            for limit, milliseconds in _PATIENT_LIMITS.items():
                text, found = re.subn(rf"{limit} = \d+", f"{limit} = {milliseconds}", text)
                assert found
            script.write_text(text)

    @property
    def environment(self):
        inherited = {name: value for name, value in os.environ.items() if "XDG_" not in name}
        return inherited | {"HOME": str(self.folder), "FEDPS_HOME": str(self.data_folder)}

    def fedps(self, *arguments, input=None) -> str:
        """Run the command on this browser's data folder."""
        command = [sys.executable, "-m", "fedps_host", *map(str, arguments)]
        run = subprocess.run(
            command, env=self.environment, input=input, capture_output=True, text=True
        )
        assert run.returncode == 0, run.stderr
        return run.stdout

    def searches(self):
        """What the real host has stored, oldest first."""
        database = Database(self.data_folder)
        try:
            with database.reading():
                return [search for _, search in History(database).between()]
        finally:
            database.close()

    def ask(self, message_type, **request):
        """Ask the background, as the extension's own pages do."""
        message = {"type": message_type, "request": request}
        reply = self.in_extension("message => chrome.runtime.sendMessage(message)", message)
        assert "ok" in reply, reply
        return reply["ok"]

    def tab_id(self):
        """Of the tab that `goto` uses."""
        script = "async url => (await chrome.tabs.query({})).find(tab => tab.url === url).id"
        return self.in_extension(script, self.evaluate("() => location.href"))

    def toolbar(self):
        """The icon's badge and title for that tab."""
        script = """tabId => Promise.all(
            [chrome.action.getBadgeText({tabId}), chrome.action.getTitle({tabId})])"""
        return self.in_extension(script, self.tab_id())


class Chromium(Browser):
    """`context` and `page` are Playwright's."""

    name = "chromium"
    extension_url = f"chrome-extension://{own_id('chromium')}/"
    arguments: tuple[str, ...] = ()
    # A thread can run one Playwright, and no asyncio beside it, so it lives only while in use.
    _playwright = None
    _users = 0

    @property
    def _hosts(self):
        return self.folder / "profile/NativeMessagingHosts"

    def __enter__(self):
        with ExitStack() as stack:
            self.context = self._share_playwright(stack).chromium.launch_persistent_context(
                self.folder / "profile",
                executable_path=_program(self.name),
                env=self.environment,
                viewport={"width": 1280, "height": 900},
                ignore_default_args=["--disable-back-forward-cache"],
                args=self._options(),
            )
            stack.callback(self.context.close)
            if not self.context.service_workers:
                self.context.wait_for_event("serviceworker")
            self.reconnect()
            self.page = self.context.new_page()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def _options(self):
        return [
            f"--load-extension={self.installation.extension}",
            f"--disable-extensions-except={self.installation.extension}",
            f"--host-resolver-rules=MAP * 127.0.0.1:{self.web.port}",
            "--no-proxy-server",
            "--ignore-certificate-errors",
            "--disable-quic",
            *self.arguments,
        ]

    @contextmanager
    def uncontrolled(self, url):
        """Runs at `url` without Playwright, under which Chromium prerenders nothing."""
        command = [_program(self.name), "--headless", "--no-sandbox", "--no-first-run"]
        command += [f"--user-data-dir={self.folder / 'profile'}", *self._options(), url]
        with subprocess.Popen(command, env=self.environment) as process:
            try:
                yield
            finally:
                process.terminate()

    @staticmethod
    def _share_playwright(stack):
        def leave():
            Chromium._users -= 1
            if not Chromium._users:
                Chromium._playwright.stop()

        if not Chromium._users:
            Chromium._playwright = sync_playwright().start()
        Chromium._users += 1
        stack.callback(leave)
        return Chromium._playwright

    def reconnect(self):
        """Needed after the extension has reloaded, which closes its pages."""
        self._own_page = self.open_extension_page("setup/setup.html")
        self.ask("host.status")

    def manage_extensions(self, method, argument):
        """Do what the user would do on chrome://extensions."""
        page = self.context.new_page()
        page.goto("chrome://extensions")
        page.evaluate(f"argument => chrome.developerPrivate.{method}(argument)", argument)
        page.close()

    def open_extension_page(self, path):
        page = self.context.new_page()
        page.goto(self.extension_url + path)
        return page

    def in_extension(self, function, argument=None):
        return self._own_page.evaluate(function, argument)

    def goto(self, url):
        self.page.goto(url)

    def evaluate(self, function, argument=None):
        return self.page.evaluate(function, argument)

    def click(self, selector, *, button="left", modifier=None):
        self.page.click(selector, button=button, modifiers=[modifier] if modifier else [])

    def click_at(self, x, y):
        self.page.mouse.click(x, y)

    def leave_and_return(self, link):
        self.page.click(link)
        self.page.wait_for_load_state()
        self.page.go_back(wait_until="commit")

    def spoken_headings(self):
        """In the order of the accessibility tree."""
        session = self.context.new_cdp_session(self.page)
        nodes = session.send("Accessibility.getFullAXTree")["nodes"]
        session.detach()
        by_id = {node["nodeId"]: node for node in nodes}

        def walk(node):
            if node["role"]["value"] == "heading":
                yield node["name"]["value"]
            for child in node["childIds"]:
                yield from walk(by_id[child]) if child in by_id else ()

        return list(walk(nodes[0]))

    def press(self, key):
        self.page.keyboard.press(key)

    def screenshot(self, path):
        self.page.screenshot(path=path, full_page=True)


class Firefox(Browser):
    """`driver` is Selenium's."""

    name = "firefox"
    extension_url = f"moz-extension://{_FIREFOX_UUID}/"

    @property
    def _hosts(self):
        return self.folder / ".mozilla/native-messaging-hosts"

    def __enter__(self):
        options = webdriver.FirefoxOptions()
        options.binary_location = _program(self.name)
        options.accept_insecure_certs = True
        for argument in ("-headless", "--width=1280", "--height=900"):
            options.add_argument(argument)
        for name, value in self._preferences().items():
            options.set_preference(name, value)
        # With the driver's path given, Selenium does not start its manager, which goes online.
        service = webdriver.FirefoxService(
            _geckodriver(), env=self.environment, service_args=["--allow-system-access"]
        )
        with ExitStack() as stack:
            self.driver = stack.enter_context(webdriver.Firefox(options, service))
            self._own_tab = self.driver.current_window_handle
            self.driver.install_addon(str(self.installation.extension), temporary=True)
            self.driver.switch_to.window(self._own_tab)
            self.driver.get(self.extension_url + "setup/setup.html")
            self.driver.switch_to.new_window("tab")
            self._tab = self.driver.current_window_handle
            self.ask("host.status")
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def _preferences(self):
        proxy = {
            "type": 1,
            "failover_direct": False,
            "allow_bypass": False,
            **dict.fromkeys(["http", "ssl"], "127.0.0.1"),
            **dict.fromkeys(["http_port", "ssl_port"], self.web.port),
        }
        return {f"network.proxy.{name}": value for name, value in proxy.items()} | {
            "network.http.http3.enable": False,
            "network.trr.mode": 5,
            "network.dns.disabled": True,
            "security.cert_pinning.enforcement_level": 0,
            "network.stricttransportsecurity.preloadlist": False,
            "extensions.webextensions.uuids": json.dumps({own_id("firefox"): _FIREFOX_UUID}),
            "extensions.webextOptionalPermissionPrompts": False,
        }

    def in_extension(self, function, argument=None):
        self.driver.switch_to.window(self._own_tab)
        try:
            return self.evaluate(function, argument)
        finally:
            self.driver.switch_to.window(self._tab)

    def goto(self, url):
        self.driver.get(url)

    def evaluate(self, function, argument=None):
        return self.driver.execute_script(f"return ({function})(arguments[0])", argument)

    def click(self, selector, *, button="left", modifier=None):
        script = """selector => {
            const element = document.querySelector(selector);
            element.scrollIntoView({block: "nearest"});
            return element.getClientRects()[0].toJSON();
        }"""
        box = self.evaluate(script, selector)
        self.click_at(box["left"] + 4, box["top"] + box["height"] / 2, button, modifier)

    def click_at(self, x, y, button="left", modifier=None):
        actions = ActionChains(self.driver, duration=0)
        if modifier:
            actions.key_down(getattr(Keys, modifier.upper()))
        pointer = actions.w3c_actions.pointer_action.move_to_location(x, y)
        pointer.click(button=["left", "middle", "right"].index(button))
        actions.perform()
        actions.reset_actions()

    def leave_and_return(self, link):
        # Selenium's own clicking and going back keep a page out of the back/forward cache.
        start = self.driver.current_url
        self.click(link)
        loaded = "() => !gBrowser.webProgress.isLoadingDocument && gBrowser.currentURI.spec"
        with self.driver.context("chrome"):
            wait_for(lambda: self.evaluate(loaded) not in (False, start))
            self.evaluate("() => gBrowser.goBack(false)")
            wait_for(lambda: self.evaluate(loaded) == start)

    def spoken_headings(self):
        """In the order of the accessibility tree."""
        script = """() => {
            const service = Cc["@mozilla.org/accessibilityService;1"]
                .getService(Ci.nsIAccessibilityService);
            const walk = node => node.role === Ci.nsIAccessibleRole.ROLE_HEADING
                ? [node.name]
                : Array.from({length: node.childCount}, (_, n) => walk(node.getChildAt(n))).flat();
            const page = service.getAccessibleFor(gBrowser.selectedBrowser);
            return page ? walk(page) : [];
        }"""
        with self.driver.context("chrome"):
            return wait_for(lambda: self.evaluate(script))

    def press(self, key):
        ActionChains(self.driver).send_keys(getattr(Keys, key.upper())).perform()

    def screenshot(self, path):
        self.driver.save_full_page_screenshot(str(path))


def _program(name):
    program = BROWSERS[name].program()
    assert program, f"{name} is not installed. Run scripts/install-browsers."
    return str(program)


def _geckodriver():
    search_path = os.pathsep.join([str(ROOT / "build/geckodriver/bin"), os.environ["PATH"]])
    program = shutil.which("geckodriver", path=search_path)
    assert program, "geckodriver is not installed. Run scripts/install-browsers."
    return program
