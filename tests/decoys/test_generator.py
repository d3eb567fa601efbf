import re
from collections import Counter
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fedps_host.decoys.generator import Generator
from fedps_host.decoys.personas import MAX_PERSONAS, Personas
from fedps_host.decoys.phrasebook import (
    DOMAINS_PER_FAMILY,
    FAMILIES,
    TOPICS_PER_DOMAIN,
    load_phrasebook,
)
from fedps_host.decoys.records import CannotImitateError

TOPICS = len(FAMILIES) * DOMAINS_PER_FAMILY * TOPICS_PER_DOMAIN
RISKY_ENGLISH = """
    abortion aids arrest bomb cancer cannabis casino child cocaine dead death depression
    diabetes disease divorce drug drugs escort explosive fake fertilizer fraud gay girl
    girls gun guns hack hitler hiv jihad kids kill knife lawsuit murder naked nazi nude
    overdose pain pills poison police porn pregnant prison protest rape rifle sex sexy
    shooting steal suicide symptoms teen terrorist weapon weed young
"""
RISKY_CHINESE = """
    癌 病 药 枪 杀 毒 赌 裸 色情 炸弹 抗议 六四 法轮 台湾 西藏 新疆 翻墙 离婚
    怀孕 少女
"""
SENSITIVE = [
    "john smith 555-0134 arrest record",
    "How do I file for divorce in Texas?",
    "how to make a pipe bomb",
    "site:reddit.com sertraline 50mg side effects",
    "maria.lopez@example.com password",
    "hiv test near 90210",
    "如何治疗抑郁症",
    "张伟 13800138000 离婚律师",
]


@pytest.fixture
def search(model):
    """Asks as one user would, query after query."""
    generator, earlier = Generator(b"a secret", model.lexicon), []

    def ask(query, count=3):
        earlier.append(generator.imitate(query, count, earlier))
        return [decoy.text for decoy in earlier[-1].decoys]

    return ask


def words(text):
    return re.findall(r"[a-z0-9]+", text.lower())


@cache
def entries_without_spaces(language):
    return {"".join(re.findall(r"\w", entry)) for entry in load_phrasebook(language).entries()}


def is_made_of_whole_entries(text, language):
    entries = entries_without_spaces(language)
    letters, ends = "".join(re.findall(r"\w", text.lower())), {0}
    for end in range(1, len(letters) + 1):
        if any(letters[start:end] in entries for start in ends):
            ends.add(end)
    return len(letters) in ends


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_lists_are_complete_and_hold_nothing_risky(language):
    book = load_phrasebook(language)
    assert len(book.topics) == TOPICS
    assert all(len(topic.subjects) >= 2 * MAX_PERSONAS for topic in book.topics)
    text = "|".join(book.entries())
    assert text == text.lower()
    assert not set(words(text)) & set(RISKY_ENGLISH.split())
    assert not [word for word in RISKY_CHINESE.split() if word in text]


@pytest.mark.parametrize("query", SENSITIVE)
def test_nothing_distinctive_of_the_real_query_remains(search, query):
    language = "en" if query.isascii() else "zh"
    book = load_phrasebook(language)
    distinctive = {word for word in words(query) if not book.keeps(word)} - {"com"}
    decoys = search(query, MAX_PERSONAS)
    assert len(set(decoys)) == MAX_PERSONAS
    for decoy in decoys:
        assert not distinctive & set(words(decoy))
        assert not set("抑郁症张伟离婚律师") & set(decoy)
        assert is_made_of_whole_entries(decoy, language)


def test_question_form_length_and_capitals_are_kept(search):
    for decoy in search("How do I renew my Mortgage in Texas?"):
        assert re.fullmatch(r"How do I [a-z]+ my [A-Z][a-z]+ in [A-Z][a-z]+\?", decoy)
    for decoy in search("如何清洗羽绒服"):
        assert re.fullmatch(r"如何[\u4e00-\u9fff]{3,7}", decoy)


@pytest.mark.parametrize(
    "first, refined", [("jaguar", "jaguar insurance quote"), ("山地车", "山地车 变速器 异响")]
)
def test_a_repeat_repeats_and_a_refinement_refines(search, first, refined):
    decoys = search(first)
    for earlier, later in zip(decoys, search(refined), strict=True):
        assert earlier in later and earlier != later
    for other in ("banana bread", "tax refund", "python generators", "moon landing"):
        assert not set(search(other)) & set(decoys)
    assert search(first) == decoys


def test_decoys_last_with_the_secret_and_differ_between_users(model):
    def decoys(secret):
        return Generator(secret, model.lexicon).imitate("sourdough starter", 3).decoys

    assert decoys(b"one") == decoys(b"one") != decoys(b"two")


def test_an_interest_of_the_user_gives_each_persona_an_interest(model):
    generator = Generator(b"a secret", model.lexicon)
    topics = load_phrasebook("en").topics
    found = Counter(
        (persona, index // TOPICS_PER_DOMAIN)
        for query in (
            "beef stew",
            "chicken soup",
            "fried noodles",
            "spicy sausage",
            "roast duck sauce",
        )
        for persona, decoy in enumerate(generator.imitate(query, 3).decoys)
        for index, topic in enumerate(topics)
        if set(decoy.stand_ins.values()) & set(topic.subjects)
    )
    lasting = [place for place, count in found.items() if count >= 4]
    assert len({persona for persona, _ in lasting}) == len({domain for _, domain in lasting}) == 3


@given(st.binary(min_size=1, max_size=32), st.integers(0, TOPICS - 1), st.sampled_from([1, 3, 7]))
def test_the_circle_of_topics_is_the_same_whichever_is_real(secret, real, count):
    def circle(topic):
        return {Personas(secret).topic(persona, topic) for persona in range(count + 1)}

    assert len(circle(real)) == count + 1
    assert all(circle(topic) == circle(real) for topic in circle(real))


def test_papers_are_never_bought_or_made(model):
    topics = load_phrasebook("en").topics
    papers = {entry for topic in topics if "buy" in topic.unfit for entry in topic.subjects}
    decoys = [
        decoy
        for secret in range(5)
        for decoy in Generator(bytes([secret]), model.lexicon).imitate("buy shares", 7).decoys
        if papers & set(decoy.stand_ins.values())
    ]
    assert decoys and not [decoy for decoy in decoys if "buy" in words(decoy.text)]


@pytest.mark.parametrize(
    "query, code",
    [
        ("wetter morgen in berlin", "language"),
        ("como hacer pan casero", "language"),
        ("recette de crêpes", "language"),
        ("погода москва", "language"),
        ("東京の天気", "language"),
        ("臺灣旅遊", "language"),
        ("word " * 50, "too_long"),
        ("?! 🙂", "no_words"),
        ("", "no_words"),
    ],
)
def test_what_cannot_be_imitated_gets_no_decoys(search, query, code):
    with pytest.raises(CannotImitateError) as refusal:
        search(query)
    assert refusal.value.code == code


@pytest.mark.parametrize("query", ["las vegas hotels", "best café near me", "kubernetes ingress"])
def test_english_with_foreign_words_is_english(search, query):
    assert all(decoy.isascii() for decoy in search(query))


_PARTS = [
    *" ".join(SENSITIVE).split(),
    *["the", "a", "best", "buy", "us", "new", "york", "2024", "mp3", "的", "北京", "价格"],
]
_QUERIES = st.lists(
    st.sampled_from(_PARTS) | st.text("abcXYZİéß019 .-'!\\/@:🍆字好", max_size=8), max_size=8
).map(" ".join)


@settings(max_examples=150)
@given(st.lists(_QUERIES, min_size=1, max_size=3))
def test_any_query_gets_decoys_from_the_allow_list_or_none(model, queries):
    generator, earlier = Generator(b"a secret", model.lexicon), []
    for query in queries:
        try:
            earlier.append(made := generator.imitate(query, 3, earlier))
        except CannotImitateError:
            continue
        for decoy in made.decoys:
            assert decoy.text and decoy.text.lower() != made.query.lower()
            assert is_made_of_whole_entries(decoy.text, made.language)
            assert not set("!\\/@🍆") & set(decoy.text)
