"""A query cut into pieces, each with the part that it plays."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from fedps_host.decoys.language import HAN
from fedps_host.decoys.phrasebook import Phrasebook
from fedps_host.ranking.tokenizer import Tokenizer

GAP, KEPT, SUBJECT, VERB = "gap", "kept", "subject", "verb"

_TOKEN = re.compile(
    r"(?P<sites>(?:https?://|[a-z0-9._+-]+@)?(?:[a-z0-9-]{2,}\.)+[a-z]{2,6}\b(?:/\S*)?)"
    r"|(?P<codes>(?<![a-z0-9])(?:[a-z]{1,2}\d|\d+[a-z])[a-z0-9]*)"
    r"|(?P<years>(?<!\d)20[1-9]\d(?!\d))"
    r"|(?P<past_years>(?<!\d)(?:19\d|200)\d(?!\d))"
    r"|(?P<numbers>\d+)"
    rf"|(?P<han>[{HAN}]+)"
    rf"|(?P<word>[^\W\d_{HAN}]+)"
    r"|(?P<gap>.)",
    re.IGNORECASE,
)
# Other signs are dropped: "!" and "\" make some engines jump to a site, and emoji carry meaning.
_PUNCTUATION = frozenset(" ,.?'\"-+&:()，。？、：“”’《》（）")
_LONGEST_CHINESE_WORD = 6


class Piece(NamedTuple):
    text: str
    role: str
    """GAP, KEPT, SUBJECT, VERB, or the name of one of the phrasebook's classes."""

    @property
    def word(self) -> str:
        return self.text.lower()


def split_query(query: str, book: Phrasebook, tokenizer: Tokenizer) -> list[Piece]:
    """Unless all are gaps, some piece is not KEPT, so that no decoy can equal the query."""
    pieces: list[Piece] = []
    for match in _TOKEN.finditer(query):
        text, kind = match[0], str(match.lastgroup)
        if kind == "han":
            pieces += _split_chinese(text, book, tokenizer)
        elif kind == "word":
            pair = "".join(piece.text for piece in pieces[-2:]) + text
            if len(pieces) > 1 and pair.lower() in book.class_of:
                pieces[-2:] = [_classify(pair, book)]
            else:
                pieces.append(_classify(text, book, SUBJECT if book.spaced else "latin"))
        elif kind != GAP:
            pieces.append(Piece(text, kind.replace("_", " ")))
        elif text in _PUNCTUATION:
            pieces.append(Piece(text, GAP))
        else:
            pieces.append(Piece(" ", GAP))
    _mark_places(pieces, book)
    _ensure_subject(pieces, book)
    _mark_verb(pieces, book)
    return pieces


def _classify(text: str, book: Phrasebook, otherwise: str = SUBJECT) -> Piece:
    word = text.lower()
    return Piece(text, KEPT if book.keeps(word) else book.class_of.get(word, otherwise))


def _split_chinese(run: str, book: Phrasebook, tokenizer: Tokenizer) -> Iterator[Piece]:
    start = 0
    while start < len(run):
        ends = range(min(start + _LONGEST_CHINESE_WORD, len(run)), start + 1, -1)
        listed = (
            word
            for word in (run[start:end] for end in ends)
            if book.keeps(word) or word in book.class_of or len(tokenizer.encode(word, 2)) == 1
        )
        word = next(listed, run[start])
        yield _classify(word, book)
        start += len(word)


def _mark_places(pieces: list[Piece], book: Phrasebook) -> None:
    """Most towns are not listed, but show by the words around them."""
    words = [index for index, piece in enumerate(pieces) if piece.role != GAP]
    subjects = [index for index in words if pieces[index].role == SUBJECT]
    for place, index in enumerate(words[:-1]):
        following = pieces[words[place + 1]]
        if index not in subjects or not book.spaced:
            continue
        if following.word == "county":
            pieces[index] = Piece(pieces[index].text, "counties")
        elif following.role == "region codes" and index != subjects[0]:
            pieces[index] = Piece(pieces[index].text, "cities")


def _ensure_subject(pieces: list[Piece], book: Phrasebook) -> None:
    if any(piece.role == SUBJECT for piece in pieces):
        return
    words = [index for index, piece in enumerate(pieces) if piece.role != GAP]
    # General words alone can be a name, as in "best buy". Failing those, a place will do.
    general = [index for index in words if pieces[index].word in book.general]
    if general or all(pieces[index].role in (KEPT, "latin") for index in words):
        for index in (general or words)[:1]:
            pieces[index] = Piece(pieces[index].text, SUBJECT)


def _mark_verb(pieces: list[Piece], book: Phrasebook) -> None:
    subjects = [index for index, piece in enumerate(pieces) if piece.role == SUBJECT]
    if len(subjects) > 1:
        before = "".join(piece.word for piece in pieces[: subjects[0]]).rstrip()
        if before.endswith(book.before_verbs):
            pieces[subjects[0]] = Piece(pieces[subjects[0]].text, VERB)
