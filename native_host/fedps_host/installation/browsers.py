"""The browsers that fedps knows, and where each looks for native hosts."""

import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Family = Literal["chromium", "firefox"]

_CHROME = "Google/Chrome"
_CHROME_KEY = r"Google\Chrome"


@dataclass(frozen=True, kw_only=True)
class Browser:
    name: str
    label: str
    family: Family = "chromium"
    extensions_page: str
    commands: tuple[str, ...]
    linux: str
    """The folder that holds its hosts' folder: in the home folder for Firefox, else ~/.config."""
    macos: tuple[str, ...]
    """The same, in ~/Library/Application Support."""
    windows: tuple[str, ...]
    """Registry keys under HKCU\\Software."""
    macos_app: str
    windows_program: str
    snap: str | None = None
    flatpak: str | None = None

    def host_folders(self) -> list[Path]:
        """Where it looks for manifests on Linux and macOS."""
        if system() == "darwin":
            support = Path.home() / "Library/Application Support"
            return [support / folder / "NativeMessagingHosts" for folder in self.macos]
        if self.family == "firefox":
            return [Path.home() / self.linux / "native-messaging-hosts"]
        config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
        return [config / self.linux / "NativeMessagingHosts"]

    def program(self) -> Path | None:
        places = [Path(found) for command in self.commands if (found := shutil.which(command))]
        if system() == "darwin":
            places += [root / "Applications" / self.macos_app for root in (Path("/"), Path.home())]
        if system() == "win32":
            roots = map(os.environ.get, ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"))
            places += [Path(root, self.windows_program) for root in roots if root]
        return next((place for place in places if place.exists()), None)

    def is_present(self) -> bool:
        """Also true of one that is not on the PATH, but has been run."""
        if self.program():
            return True
        if system() == "win32" or self.name == "opera":  # Opera's folder is really Chrome's.
            return False
        own = self.host_folders()[0]
        return any(entry != own for entry in own.parent.glob("*"))

    def sandboxes(self) -> list[str]:
        """The sandboxed packages in which it is installed."""
        homes = {"Snap": ("snap", self.snap), "Flatpak": (".var/app", self.flatpak)}
        return [
            kind
            for kind, (folder, package) in homes.items()
            if package and (Path.home() / folder / package).is_dir()
        ]

    def sandbox_advice(self, kind: str) -> str:
        if (kind, self.name) == ("Snap", "firefox"):
            return (
                "Firefox's Snap reaches fedps through the desktop portal, on Ubuntu 22.04 and "
                "later. Choose Allow when it asks. If you once refused, run: "
                "flatpak permission-set webextensions org.fedps.host snap.firefox yes"
            )
        return (
            f"The {kind} of {self.label} cannot start programs outside its sandbox, so it shows "
            f"the engine's order only. Use {self.label} from its maker's or your distribution's "
            "own package, and run `fedps install` again."
        )


def system() -> str:
    return sys.platform


BROWSERS = {
    browser.name: browser
    for browser in (
        Browser(
            name="chromium",
            label="Chromium",
            extensions_page="chrome://extensions",
            commands=("chromium", "chromium-browser"),
            linux="chromium",
            macos=("Chromium",),
            windows=("Chromium",),
            macos_app="Chromium.app/Contents/MacOS/Chromium",
            windows_program="Chromium/Application/chrome.exe",
            snap="chromium",
            flatpak="org.chromium.Chromium",
        ),
        Browser(
            name="chrome",
            label="Chrome",
            extensions_page="chrome://extensions",
            commands=("google-chrome", "google-chrome-stable"),
            linux="google-chrome",
            macos=(_CHROME,),
            windows=(_CHROME_KEY,),
            macos_app="Google Chrome.app/Contents/MacOS/Google Chrome",
            windows_program="Google/Chrome/Application/chrome.exe",
            flatpak="com.google.Chrome",
        ),
        Browser(
            name="edge",
            label="Edge",
            extensions_page="edge://extensions",
            commands=("microsoft-edge", "microsoft-edge-stable"),
            linux="microsoft-edge",
            macos=("Microsoft Edge",),
            windows=(r"Microsoft\Edge",),
            macos_app="Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
            windows_program="Microsoft/Edge/Application/msedge.exe",
            flatpak="com.microsoft.Edge",
        ),
        Browser(
            name="brave",
            label="Brave",
            extensions_page="brave://extensions",
            commands=("brave-browser", "brave"),
            linux="BraveSoftware/Brave-Browser",
            macos=("BraveSoftware/Brave-Browser", _CHROME),
            windows=(_CHROME_KEY,),
            macos_app="Brave Browser.app/Contents/MacOS/Brave Browser",
            windows_program="BraveSoftware/Brave-Browser/Application/brave.exe",
            snap="brave",
            flatpak="com.brave.Browser",
        ),
        Browser(
            name="vivaldi",
            label="Vivaldi",
            extensions_page="vivaldi://extensions",
            commands=("vivaldi", "vivaldi-stable"),
            linux="vivaldi",
            macos=("Vivaldi", _CHROME),
            windows=(_CHROME_KEY,),
            macos_app="Vivaldi.app/Contents/MacOS/Vivaldi",
            windows_program="Vivaldi/Application/vivaldi.exe",
            snap="vivaldi",
            flatpak="com.vivaldi.Vivaldi",
        ),
        Browser(
            name="opera",
            label="Opera",
            extensions_page="opera://extensions",
            commands=("opera",),
            linux="google-chrome",
            macos=(_CHROME,),
            windows=(_CHROME_KEY,),
            macos_app="Opera.app/Contents/MacOS/Opera",
            windows_program="Programs/Opera/opera.exe",
            snap="opera",
            flatpak="com.opera.Opera",
        ),
        Browser(
            name="firefox",
            label="Firefox",
            family="firefox",
            extensions_page="about:debugging#/runtime/this-firefox",
            commands=("firefox", "firefox-esr", "firefox-developer-edition"),
            linux=".mozilla",
            macos=("Mozilla",),
            windows=("Mozilla",),
            macos_app="Firefox.app/Contents/MacOS/firefox",
            windows_program="Mozilla Firefox/firefox.exe",
            snap="firefox",
            flatpak="org.mozilla.firefox",
        ),
        Browser(
            name="librewolf",
            label="LibreWolf",
            family="firefox",
            extensions_page="about:debugging#/runtime/this-firefox",
            commands=("librewolf",),
            linux=".librewolf",
            macos=("LibreWolf",),
            windows=("Mozilla", "LibreWolf"),
            macos_app="LibreWolf.app/Contents/MacOS/librewolf",
            windows_program="LibreWolf/librewolf.exe",
            flatpak="io.gitlab.librewolf-community",
        ),
    )
}
