"""One address for a page, whichever engine linked to it and however."""

import base64
import re
from typing import NamedTuple
from urllib.parse import unquote

_URL = re.compile(
    r"(?:[a-z][a-z0-9+.-]*:)?(?://)?(?:[^/?#@\s]*@)?([^/?#\s›]*)([^?#]*)(?:\?([^#]*))?(?:#(.*))?",
    re.IGNORECASE | re.DOTALL,
)
_REDIRECT = re.compile(
    r"""(?:https?:)?(?:
        (?://(?:[\w-]+\.)?google\.[a-z]{2,3}(?:\.[a-z]{2})?)?/url\?(?:[^#]*?&)?(?:q|url)=
            (?P<google>http[^&#]+)
      | (?://(?:\w+\.)?duckduckgo\.com)?/l/\?(?:[^#]*?&)?uddg=(?P<duckduckgo>[^&#]+)
      | //(?:\w+\.)*search\.yahoo\.com/[^?#]*?/RU=(?P<yahoo>.+?)/R[KS]=
      | (?://(?:\w+\.)?bing\.com)?/ck/a\?(?:[^#]*?&)?u=a1(?P<bing>[\w-]+)
    )""",
    re.VERBOSE | re.ASCII,
)
_TRACKING = re.compile(
    r"(?:utm_\w+|srsltid|gclid|gclsrc|gad_\w+|[gw]braid|dclid|fbclid|msclkid|msockid|yclid|ysclid"
    r"|igshid|mc_[ce]id|_ga|_gl|_hsenc|_hsmi|mkt_tok|ref_src|spm|spm_id_from|vd_source)(?:=|$)",
    re.IGNORECASE,
)
_SAME_SITE_PREFIXES = ("www.", "m.")
_MAX_NESTED_REDIRECTS = 4
_MAX_LENGTH = 8192


class Address(NamedTuple):
    site: str
    page: str | None
    """What follows the site, or None where the engine hid it."""


def unwrap(url: str) -> str:
    """The destination of an engine's redirect link. Any other link comes back as it is."""
    for _ in range(_MAX_NESTED_REDIRECTS):
        if not (redirect := _REDIRECT.match(url, 0, _MAX_LENGTH)):
            break
        if packed := redirect["bing"]:
            # A lone last character encodes no byte, and the decoder refuses it.
            packed = packed[:-1] if len(packed) % 4 == 1 else packed
            url = base64.urlsafe_b64decode(packed + "==").decode(errors="replace")
        else:
            url = unquote(redirect[redirect.lastgroup or 0])
    return url


def address(url: str) -> Address:
    """Reduce `url` to what tells its page from others.

    A bare origin without a slash, or one followed by a breadcrumb, is all that an engine showed
    of a hidden destination.
    """
    parts = _URL.match(unwrap(url.strip()), 0, _MAX_LENGTH)
    assert parts, "every group is optional"
    host, path, parameters, fragment = parts.groups("")
    site = host.lower().removesuffix(":443").removesuffix(":80").removesuffix(".")
    if site.startswith(_SAME_SITE_PREFIXES) and site.count(".") > 1:
        site = site.partition(".")[2]
    site = site.replace(".m.wikipedia.", ".wikipedia.")
    if not (path.startswith("/") or parameters) or "›" in path:
        return Address(site, None)
    page = path.rstrip("/")
    if kept := sorted(p for p in parameters.split("&") if p and not _TRACKING.match(p)):
        page += "?" + "&".join(kept)
    if fragment.startswith(("/", "!")):  # A single-page site's route, not a place on the page.
        page += "#" + fragment
    return Address(site, unquote(page))
