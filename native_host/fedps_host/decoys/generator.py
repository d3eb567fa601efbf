"""From a real query to its decoys."""

import unicodedata
from collections.abc import Sequence
from functools import partial

from fedps_host.decoys.language import detect_language
from fedps_host.decoys.meanings import likeness, nearest_topic, rarity
from fedps_host.decoys.personas import Personas
from fedps_host.decoys.phrasebook import Phrasebook, load_phrasebook
from fedps_host.decoys.pieces import GAP, SUBJECT, Piece, split_query
from fedps_host.decoys.records import CannotImitateError, Decoy, DecoySet
from fedps_host.decoys.wording import Wording
from fedps_host.ranking.lexicon import Lexicon

MAX_QUERY_CHARACTERS = 200
MEMORY = 1000
"""How many earlier queries are looked through for a repeat or a refinement."""

_SITTING = 3
"""One shared word makes a query a refinement of any of this many latest ones."""
_SHARE_FOR_A_RETURN = 0.5
_RECENT = 200
_SAME_INTEREST = 0.5
"""A query at least this like a recent one counts under its topic."""


class Generator:
    def __init__(self, secret: bytes, lexicon: Lexicon) -> None:
        self._personas = Personas(secret)
        self._lexicon = lexicon

    def imitate(self, query: str, count: int, earlier: Sequence[DecoySet] = ()) -> DecoySet:
        """`earlier` holds what this method returned before, oldest first."""
        query = unicodedata.normalize("NFC", " ".join(query.split()))
        book, pieces = self._read(query)
        subjects = [piece.word for piece in pieces if piece.role == SUBJECT]
        earlier = [old for old in earlier[-MEMORY:] if old.language == book.language]
        same = [old for old in earlier if old.query.lower() == query.lower()][-1:]
        topic = same[0].topic if same else self._continued_topic(subjects, earlier)
        if topic is None:
            topic = self._like_topic(" ".join(subjects) or query, earlier, book.language)
        on_topic = [old for old in earlier if old.topic == topic] + same
        decoys: list[Decoy] = []
        for index in range(count):
            remembered: dict[str, str] = {}
            for old in on_topic:
                remembered |= old.decoys[index].stand_ins if index < len(old.decoys) else {}
            wording = Wording(
                pieces,
                book,
                book.topics[self._personas.topic(index + 1, topic)],
                lot=partial(self._personas.lot, index + 1),
                lexicon=self._lexicon,
                remembered=remembered,
                used_by_others={entry for decoy in decoys for entry in decoy.stand_ins.values()},
            )
            decoys.append(wording.decoy())
        return DecoySet(query, book.language, topic, decoys)

    def _read(self, query: str) -> tuple[Phrasebook, list[Piece]]:
        if len(query) > MAX_QUERY_CHARACTERS:
            raise CannotImitateError(
                f"No decoys: the query is longer than {MAX_QUERY_CHARACTERS} characters.",
                code="too_long",
            )
        language = detect_language(query.lower(), self._lexicon.tokenizer)
        if language is None:
            raise CannotImitateError(
                "No decoys: they can imitate only English and Simplified Chinese.", code="language"
            )
        book = load_phrasebook(language)
        pieces = split_query(query, book, self._lexicon.tokenizer)
        if all(piece.role == GAP for piece in pieces):
            raise CannotImitateError("No decoys: the query has no words.", code="no_words")
        return book, pieces

    def _continued_topic(self, subjects: list[str], earlier: Sequence[DecoySet]) -> int | None:
        """The topic of the query that this one repeats or refines."""
        weights = {word: rarity(self._lexicon, word) for word in subjects}
        enough = _SHARE_FOR_A_RETURN * sum(weights.values())
        best, topic = 0.0, None
        for age, old in enumerate(reversed(earlier)):
            words = old.decoys[0].stand_ins
            shared = sum(weight for word, weight in weights.items() if word in words)
            if shared > best and (age < _SITTING or shared >= enough):
                best, topic = shared, old.topic
        return topic

    def _like_topic(self, text: str, earlier: Sequence[DecoySet], language: str) -> int:
        """The user's interests do not follow the phrasebook's borders, so earlier queries lead."""
        recent = earlier[-_RECENT:]
        likenesses = likeness(self._lexicon, [old.query for old in recent], text)
        if recent and likenesses.max() >= _SAME_INTEREST:
            return recent[int(likenesses.argmax())].topic
        return nearest_topic(self._lexicon, text, language)
