"""Text to train word2vec on."""

import bz2
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import ParseError

from gensim.corpora import wikicorpus

from fedps_protocol.errors import FedpsError

_TEXT_SUFFIXES = (".txt", ".md", "")
_ARTICLES = ("0",)


def lines(path: Path) -> Iterator[str]:
    """The lines of a file, or of the text files in and below a folder."""
    files = [path] if path.is_file() else [f for f in sorted(path.rglob("*")) if _is_text(f, path)]
    if not files:
        raise FedpsError(f"{path} holds no .txt or .md file.")
    for file in files:
        try:
            with file.open(encoding="utf-8-sig") as text:
                yield from text
        except UnicodeDecodeError as error:
            raise FedpsError(f"{file} is not UTF-8 text. Save it as UTF-8.") from error


def wikipedia_articles(dump: Path) -> Iterator[str]:
    """The paragraphs of each article, without markup."""
    try:
        with bz2.open(dump) if dump.suffix.lower() == ".bz2" else dump.open("rb") as xml:
            for _, markup, _ in wikicorpus.extract_pages(xml, _ARTICLES):
                if markup and not markup.lstrip().startswith("#"):  # Redirects start with "#".
                    yield from wikicorpus.filter_wiki(markup).splitlines()
    except (ParseError, ValueError, AttributeError, OSError, EOFError) as error:
        raise FedpsError(f"{dump} is not a whole MediaWiki XML dump: {error}") from error


def _is_text(file: Path, root: Path) -> bool:
    hidden = any(part.startswith(".") for part in file.relative_to(root).parts)
    return file.is_file() and file.suffix.lower() in _TEXT_SUFFIXES and not hidden
