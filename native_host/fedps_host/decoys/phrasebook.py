"""The allow-list. A decoy consists of whole entries of these lists, and of nothing else."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

WORDS_FOLDER = Path(__file__).parent / "words"
FAMILIES = ("public", "nature", "leisure")
DOMAINS_PER_FAMILY = 8
TOPICS_PER_DOMAIN = 3

Entries = tuple[str, ...]


@dataclass(frozen=True)
class Topic:
    """Only `subjects` is its own: it shares the rest with the other topics of its domain."""

    subjects: Entries
    aspects: Entries
    """What is asked about a subject: "recipe", "calories"."""
    kinds: Entries
    """What stands before a subject: "homemade", "vegan"."""
    verbs: Entries
    unfit: Entries
    """Words that are elsewhere kept, but would read badly here, as "buy" before "passport"."""


@dataclass(frozen=True)
class Phrasebook:
    language: str
    topics: list[Topic]
    """Family by family, and in each domain by domain."""
    grammar: frozenset[str]
    general: frozenset[str]
    """Like `grammar`, these say how something is asked, not what about."""
    before_verbs: Entries
    classes: dict[str, Entries]
    """Entries that stand in for each other, such as cities or years."""
    class_of: dict[str, str]

    @property
    def spaced(self) -> bool:
        return self.language != "zh"

    def keeps(self, word: str) -> bool:
        return word in self.grammar or word in self.general

    def entries(self) -> set[str]:
        """All that a decoy can be made of."""
        lists = (
            entries
            for topic in self.topics
            for entries in (topic.subjects, topic.aspects, topic.kinds, topic.verbs)
        )
        return set().union(self.grammar, self.general, self.class_of, *lists)


@cache
def load_phrasebook(language: str) -> Phrasebook:
    [own] = map(dict, _sections(f"{language}.txt"))
    grammar, general = frozenset(own.pop("grammar")), frozenset(own.pop("general"))
    before_verbs = own.pop("before verbs")
    topics = [
        topic
        for family in FAMILIES
        for section in _sections(f"{language}-{family}.txt")
        for topic in _topics(section)
    ]
    class_of = {entry: name for name, entries in own.items() for entry in entries}
    return Phrasebook(language, topics, grammar, general, before_verbs, own, class_of)


def _topics(domain: list[tuple[str, Entries]]) -> Iterator[Topic]:
    lists = dict(domain)
    shared = lists["aspects"], lists["kinds"], lists["verbs"], lists.get("unfit", ())
    return (Topic(entries, *shared) for name, entries in domain if name == "topic")


def _sections(file: str) -> list[list[tuple[str, Entries]]]:
    """A section is a line in brackets, then lines of the form "name: entry, entry"."""
    sections: list[list[tuple[str, Entries]]] = []
    for line in (WORDS_FOLDER / file).read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            sections.append([])
        elif line and not line.startswith("#"):
            name, entries = line.split(": ")
            sections[-1].append((name, tuple(entries.split(", "))))
    return sections
