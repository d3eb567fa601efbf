"""The demo's search engine, on loopback. Its pages have SearXNG's layout."""

import queue
from collections.abc import Iterable
from html import escape
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from string import Template
from urllib.parse import parse_qs, urlencode, urlsplit

from fedps_host.demo.catalog import AMBIGUOUS_QUERIES, PAGES, Page, find

HOST = "search.localhost"
_LAYOUT = Template(Path(__file__).with_name("page.html").read_text(encoding="utf-8"))
_REPORT_ORDER = """<script>
  const timer = setInterval(() => {
    if (document.querySelector("[data-fedps-held]")) return;
    clearInterval(timer);
    const shown = [...document.querySelectorAll("article")].map((result) => `&page=${result.id}`);
    location = `/shown${location.search}${shown.join("")}`;
  }, 200);
</script>"""


class Engine(ThreadingHTTPServer):
    """While `touring`, it leads the browser through the ambiguous queries and notes each order."""

    def __init__(self, *, touring: bool) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.port = self.server_address[1]
        self.home = f"http://{HOST}:{self.port}"
        self.touring = touring
        self.shown: queue.Queue[tuple[str, list[Page]]] = queue.Queue()

    def search_url(self, query: str) -> str:
        return f"{self.home}/search?{urlencode({'q': query})}"

    def result_page(self, query: str) -> str:
        pages = find(query)
        results = "".join(
            f'<article class="result" id="{page.number}"><small>{page.site}.localhost</small>'
            f'<h3><a href="{page.url(self.port)}">{escape(page.title)}</a></h3>'
            f'<p class="content">{escape(page.snippet)}</p></article>'
            for page in pages
        )
        if not pages:
            nothing = f'<p class="dialog-error">None of its {len(PAGES)} pages has these words.</p>'
            return self._render("Search", nothing, query=query)
        listed = "".join(f"<li>{escape(page.title)}</li>" for page in pages)
        order = f"<h2>The engine's order</h2><ol>{listed}</ol>"
        return self._render(query, results, query=query, engine_order=order)

    def opened_page(self, page: Page) -> str:
        content = f"<h3>{escape(page.title)}</h3><p>{escape(page.snippet)}</p>"
        return self._render(page.title, f"{content}<p>fedps has noted this click.</p>")

    def _render(self, title: str, content: str, *, query: str = "", engine_order: str = "") -> str:
        return _LAYOUT.substitute(
            title=escape(title),
            query=escape(query),
            home=self.home,
            content=content,
            engine_order=engine_order,
            ambiguous=self._links(AMBIGUOUS_QUERIES),
            teaching=self._links(["cars", "engine", "code", "software"]),
            script=_REPORT_ORDER if self.touring and engine_order else "",
        )

    def _links(self, queries: Iterable[str]) -> str:
        return ", ".join(f'<a href="{self.search_url(query)}">{query}</a>' for query in queries)


class _Handler(BaseHTTPRequestHandler):
    server: Engine

    def do_GET(self) -> None:
        engine, address = self.server, urlsplit(self.path)
        parameters = parse_qs(address.query)
        query = parameters.get("q", [""])[0]
        by_number = {str(page.number): page for page in PAGES}
        if address.path == "/shown" and engine.touring and query in AMBIGUOUS_QUERIES:
            engine.shown.put((query, [by_number[number] for number in parameters["page"]]))
            following = AMBIGUOUS_QUERIES[AMBIGUOUS_QUERIES.index(query) + 1 :]
            self.send_response(HTTPStatus.FOUND)
            self.send_header("Location", engine.search_url(following[0] if following else ""))
            self.end_headers()
            return
        opened = by_number.get(address.path.removeprefix("/page/"))
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(
            (engine.opened_page(opened) if opened else engine.result_page(query)).encode()
        )

    def log_message(self, *_: object) -> None:
        """Queries reach no log."""
