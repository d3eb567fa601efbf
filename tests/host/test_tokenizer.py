import pytest
from hypothesis import given
from hypothesis import strategies as st

from fedps_host.ranking.tokenizer import SPARE_ROWS
from fedps_host.ranking.word_index import WordIndex


def words(model, text):
    tokenizer = model.lexicon.tokenizer
    rows = tokenizer.encode(text, 50)
    return [tokenizer.words[row] if row < len(tokenizer.words) else "?" for row in rows]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Jaguar's ＣＡＲ_dealer!", ["jaguar", "s", "car", "dealer"]),
        ("苹果手机的价格", ["苹果", "手机", "的", "价格"]),
        ("蘋果手機iPhone價格", ["苹果", "手机", "iphone", "价格"]),
        ("भारत सरकार", ["भारत", "सरकार"]),
        ("Straße gardenhose zxqvjk", ["strasse", "garden", "hose", "?"]),
    ],
)
def test_text_splits_into_words(model, text, expected):
    assert words(model, text) == expected


@given(st.text(st.characters(codec="utf-8")), st.integers(1, 50))
def test_any_text_gives_rows_of_the_table(model, text, limit):
    tokenizer = model.lexicon.tokenizer
    rows = tokenizer.encode(text, limit)
    assert len(rows) <= limit
    assert all(0 < row < len(tokenizer.words) + SPARE_ROWS for row in rows)


@given(st.lists(st.text(min_size=1), unique=True), st.text(min_size=1))
def test_a_word_index_agrees_with_a_list(listed, other):
    listed = ["", *listed]
    index = WordIndex(listed)
    assert [index[row] for row in range(len(index))] == listed
    assert [index.find(word) for word in listed] == list(range(len(listed)))
    assert index.find(other) == (listed.index(other) if other in listed else 0)


def test_every_shipped_word_finds_its_own_row(model):
    index = model.lexicon.tokenizer.words
    assert [row for row in range(len(index)) if index.find(index[row]) != row] == []
    assert WordIndex(["", "of"]).find("景") == 0
