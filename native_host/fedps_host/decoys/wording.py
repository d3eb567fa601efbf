"""One persona's version of a query."""

import math
import re
from collections.abc import Callable, Collection, Mapping
from functools import partial

from fedps_host.decoys.meanings import likeness, rarity
from fedps_host.decoys.phrasebook import Entries, Phrasebook, Topic
from fedps_host.decoys.pieces import GAP, KEPT, SUBJECT, VERB, Piece
from fedps_host.decoys.records import Decoy
from fedps_host.ranking.lexicon import Lexicon

_DRAWS = 8
"""The entry most like the real word is taken from this many. More would give the word away."""
_SENSE = 6
"""How much it counts that an entry suits the decoy's other words."""
_ENDINGS = ("s", "ing")
_STEM_LETTERS = 5
_ARTICLES = ("a", "an", "the", "my")
_OWNERS = ("of", "for", "about", "on")
_PAIRINGS = ("and", "or", "vs", "versus", "with", "to", "和", "与", "还是")
_ARTICLE = re.compile(r"\b([Aa])n? (?=([AEIOaeio])|\w)")
_RARE = 4.0
"""Above this rarity a word is more likely a subject than something asked about one."""


class Wording:
    """Gives each piece that is not kept an entry of the same part, length and rarity."""

    def __init__(
        self,
        pieces: list[Piece],
        book: Phrasebook,
        topic: Topic,
        *,
        lot: Callable[[str, str], bytes],
        lexicon: Lexicon,
        remembered: Mapping[str, str],
        used_by_others: Collection[str],
    ) -> None:
        self._pieces = [
            Piece(piece.text, SUBJECT) if piece.word in topic.unfit else piece for piece in pieces
        ]
        self._book, self._topic, self._lot, self._lexicon = book, topic, lot, lexicon
        self._rarity = partial(rarity, lexicon)
        self._taken = {*remembered.values(), *used_by_others}
        replaced = [piece.word for piece in self._pieces if piece.role not in (GAP, KEPT)]
        self._telling = {mark for word in replaced for mark in self._marks(word)}
        self._stand_ins = {
            word: remembered[word]
            for word in replaced
            if word in remembered and not self._tells(remembered[word])
        }

    def decoy(self) -> Decoy:
        # Subjects come first, since every other word arranges itself around them.
        self._place_subject()
        for index, piece in enumerate(self._pieces):
            if piece.role not in (GAP, KEPT) and piece.word not in self._stand_ins:
                self._choose(index, self._entries_for(index))
        return Decoy(self._spell(), self._stand_ins)

    def _place_subject(self) -> None:
        subjects = [index for index, piece in enumerate(self._pieces) if piece.role == SUBJECT]
        if not subjects or any(map(self._holds_subject, subjects)):
            return
        # In "history of jazz", the subject comes second.
        owned = (index for index in subjects if self._word_before(index) in _OWNERS)
        start = next(owned, subjects[0])
        second = self._neighbour(start, 1)
        if second is not None:
            word, following = self._pieces[start].word, self._pieces[second].word
            is_long = self._neighbour(second, 1) is not None
            if self._rarity(word) < self._rarity(following) and (
                is_long or self._lot(word, "")[0] % 2
            ):
                start = second
        self._choose(start, self._topic.subjects)

    def _entries_for(self, index: int) -> Entries:
        piece, topic = self._pieces[index], self._topic
        if piece.role != SUBJECT:
            return topic.verbs if piece.role == VERB else self._book.classes[piece.role]
        before, after = self._neighbour(index, -1), self._neighbour(index, 1)
        if after is not None and self._holds_subject(after):
            return topic.kinds
        if before is not None:
            follows_aspect = self._stand_ins.get(self._pieces[before].word) in topic.aspects
            return topic.subjects if follows_aspect and after is not None else topic.aspects
        if self._word_before(index) in _PAIRINGS:
            return topic.subjects
        is_first = not any(map(self._holds_subject, range(index)))
        is_subject = after is not None or (not is_first and self._rarity(piece.word) > _RARE)
        return topic.subjects if is_subject else topic.aspects

    def _word_before(self, index: int) -> str:
        words = (piece.word for piece in reversed(self._pieces[:index]) if piece.role != GAP)
        return next((word for word in words if word not in _ARTICLES), "")

    def _choose(self, index: int, entries: Entries) -> None:
        spans = self._spans(index)
        draws = self._draw(entries, spans)
        covered = [self._span_for(entry, spans) or spans[0] for entry in draws]
        general = (piece.word for piece in self._pieces if piece.word in self._book.general)
        context = " ".join([*general, *self._stand_ins.values()])
        sense = _SENSE * likeness(self._lexicon, draws, context)
        best = min(
            range(len(draws)), key=lambda n: self._unlikeness(draws[n], covered[n]) - sense[n]
        )
        self._stand_ins |= dict.fromkeys(covered[best], draws[best])

    def _draw(self, entries: Entries, spans: list[list[str]]) -> list[str]:
        """A few entries by lot, each wish in turn narrowing them unless it would leave none."""
        in_use = set(self._stand_ins.values())
        draws = [entry for entry in entries if not self._tells(entry)]
        wishes: list[Callable[[str], object]] = [
            lambda entry: entry not in in_use,
            lambda entry: self._span_for(entry, spans),
            lambda entry: entry not in self._taken,
        ]
        for wish in wishes:
            draws = list(filter(wish, draws)) or draws
        return sorted(draws, key=partial(self._lot, spans[0][0]))[:_DRAWS] or [""]

    def _spans(self, index: int) -> list[list[str]]:
        """The runs of real words from `index` that one entry could replace."""
        words = [self._pieces[index].word]
        spans = [words]
        following = self._neighbour(index, 1) if self._pieces[index].role == SUBJECT else None
        while following is not None and self._pieces[following].word not in self._stand_ins:
            spans.append(words := [*words, self._pieces[following].word])
            following = self._neighbour(following, 1)
        return spans

    def _span_for(self, entry: str, spans: list[list[str]]) -> list[str] | None:
        if not self._book.spaced:
            return min(spans, key=lambda span: abs(len("".join(span)) - len(entry)))
        return next((span for span in spans if " ".join(span).count(" ") == entry.count(" ")), None)

    def _unlikeness(self, entry: str, span: list[str]) -> float:
        real = (" " if self._book.spaced else "").join(span)
        length = abs(math.log(max(1, len(entry)) / len(real)))
        endings = sum(entry.endswith(ending) != real.endswith(ending) for ending in _ENDINGS)
        rarities = abs(self._rarity(entry) - self._rarity(real))
        # A whole phrase reads better than words set side by side.
        return 3 * length + 1.5 * endings + rarities - len(span)

    def _neighbour(self, index: int, step: int) -> int | None:
        """The subject piece next to `index`, if both belong to one phrase."""
        index += step
        if self._book.spaced and 0 <= index < len(self._pieces):
            index += step if self._pieces[index].text in " -" else len(self._pieces)
        is_subject = 0 <= index < len(self._pieces) and self._pieces[index].role == SUBJECT
        return index if is_subject else None

    def _holds_subject(self, index: int) -> bool:
        return self._stand_ins.get(self._pieces[index].word) in self._topic.subjects

    def _tells(self, entry: str) -> bool:
        return not self._telling.isdisjoint(self._marks(entry))

    def _marks(self, text: str) -> list[str]:
        """What two texts would have in common if one gave the other away."""
        if not text.isascii() and not self._book.spaced:
            return list(text)
        if "." in text:
            return re.findall(r"([a-z0-9-]+)\.", text)
        return [word.removesuffix("s")[:_STEM_LETTERS] for word in text.split()]

    def _spell(self) -> str:
        parts: list[str] = []
        previous = None
        for index, piece in enumerate(self._pieces):
            if piece.role in (GAP, KEPT):
                parts.append(piece.text)
                previous = previous if piece.role == GAP else None
            elif (entry := self._stand_ins[piece.word]) != previous:
                parts.append(_in_case_of(piece.text, entry))
                previous = entry
            elif self._pieces[index - 1].role == GAP:
                parts.pop()
        text = " ".join("".join(parts).split())
        text = text.replace("s's", "s'")
        return _ARTICLE.sub(lambda match: match[1] + ("n " if match[2] else " "), text)


def _in_case_of(model: str, entry: str) -> str:
    if model.isupper() and len(model) > 1:
        return entry.upper()
    return entry.title() if model[0].isupper() else entry
