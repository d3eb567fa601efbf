"""Documents with topics, from WordNet's nouns and Debian's package descriptions.

Topics come from the sources' own structure, never from word vectors, so the model has to learn
how far its vectors can be trusted.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from fedps_protocol.errors import FedpsError

_SMALLEST_TOPIC = 25
_LARGEST_TOPIC = 600
_SNIPPET_CHARACTERS = 200
# People take an interest in things, such as animals, tools and food, not in "attribute".
_CONCRETE_FIELDS = {"04", "05", "06", "08", "13", "15", "17", "18", "20", "21", "26", "27"}
_GENERIC_SECTIONS = {"debug", "doc", "libdevel", "libs", "localization", "misc", "oldlibs"}


class Document(NamedTuple):
    title: str
    snippet: str
    terms: tuple[str, ...]
    """What someone who wants it might type."""
    topic: str
    field: str
    """A broad area of several topics."""


@dataclass(frozen=True)
class Sources:
    wordnet: Path = Path("/usr/share/wordnet")
    debian: Path | None = None
    """A folder with the plain `Packages` and `Translation-*` indexes of a Debian release."""


def load_corpus(sources: Sources) -> list[Document]:
    try:
        documents = list(_wordnet(sources.wordnet))
        if sources.debian:
            documents += _debian(sources.debian)
    except OSError as error:
        raise FedpsError(
            f"Cannot read {error.filename}: {error.strerror}. Simulation needs WordNet's database "
            "(Debian's wordnet-base package); scripts/fetch-corpus gets it and the rest."
        ) from error
    return documents


class _Synset(NamedTuple):
    names: list[str]
    gloss: str
    parent: str | None
    field: str


def _wordnet(folder: Path) -> Iterator[Document]:
    synsets = {}
    for line in (folder / "data.noun").read_text(encoding="utf-8").splitlines():
        if not line.startswith(" "):
            head, _, gloss = line.partition(" | ")
            offset, field, _, count, *rest = head.split()
            names = [name.replace("_", " ") for name in rest[: 2 * int(count, 16) : 2]]
            hypernym = re.search(r" @i? (\d+) n", head)
            synsets[offset] = _Synset(names, gloss.strip(), hypernym and hypernym[1], field)

    def lineage(offset: str | None) -> Iterator[str]:
        while offset:
            yield offset
            offset = synsets[offset].parent

    sizes = Counter(ancestor for offset in synsets for ancestor in lineage(offset))
    last_gloss: dict[str, str] = {}
    for offset, synset in synsets.items():
        line_up = list(lineage(offset))
        if len(line_up) < 4 or synset.field not in _CONCRETE_FIELDS:
            continue
        parent, grandparent = synsets[line_up[1]], synsets[line_up[2]]
        topic = next(ancestor for ancestor in line_up if sizes[ancestor] >= _SMALLEST_TOPIC)
        if sizes[topic] > _LARGEST_TOPIC:  # A leftover of a huge class such as "person".
            continue
        names = [*synset.names[:2], parent.names[0], grandparent.names[0]]
        # One gloss is shorter than a real snippet, so a neighbour's goes with it.
        snippet = f"{synset.gloss}. {last_gloss.get(topic, parent.gloss)}"
        last_gloss[topic] = synset.gloss
        yield Document(
            f"{', '.join(synset.names[:2])} - {parent.names[0]}",
            snippet[:_SNIPPET_CHARACTERS],
            _terms([*names, *synset.names[0].split(), *_long_words(synset.gloss)[:4]]),
            f"wordnet {topic}",
            f"wordnet {synset.field}",
        )


def _debian(folder: Path) -> Iterator[Document]:
    packages = {entry["Package"]: entry for entry in _stanzas(folder / "Packages")}
    descriptions: dict[str, dict[str, str]] = defaultdict(dict)
    for index in sorted(folder.glob("Translation-*")):
        language = index.name.removeprefix("Translation-")
        for entry in _stanzas(index):
            descriptions[entry["Package"]][language] = entry[f"Description-{language}"]
    seen_sources = set()
    for name, package in packages.items():
        section, source = package.get("Section", "misc"), package.get("Source", name).split()[0]
        texts = descriptions[name]
        if section in _GENERIC_SECTIONS or source in seen_sources or "en" not in texts:
            continue
        seen_sources.add(source)
        subject = re.search(r"\b(?:field|game|works-with)::[\w:-]+", package.get("Tag", ""))
        if not subject:
            continue
        terms = _terms(_long_words(texts["en"].partition("\n")[0]))
        for text in texts.values():
            summary, _, details = text.partition("\n")
            yield Document(
                f"{name} - {summary}",
                " ".join(details.split())[:_SNIPPET_CHARACTERS],
                terms or (name,),
                f"debian {subject[0]}",
                f"debian {section}",
            )


def _stanzas(path: Path) -> Iterator[dict[str, str]]:
    for stanza in path.read_text(encoding="utf-8").split("\n\n"):
        if fields := re.findall(r"^([\w-]+): (.*(?:\n .*)*)", stanza, re.MULTILINE):
            yield dict(fields)


def _long_words(text: str) -> list[str]:
    return re.findall(r"[A-Za-z]{5,}", text)


def _terms(candidates: list[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(term.lower() for term in candidates))
