import bz2
import shutil

import numpy as np
import pytest
from click.testing import CliRunner

from fedps_host.paths import SHIPPED_MODEL
from fedps_host.ranking.model import Model
from fedps_training.commands import fedps_train
from tests.support.searches import search
from tests.support.topics import ambiguous_search, history_about, pages

GROUPS = [
    ["engine", "tyres", "sedan", "garage", "轿车", "轮胎"],
    ["tiger", "jungle", "prey", "wolf", "老虎", "森林"],
    ["flour", "butter", "oven", "sugar", "面粉", "黄油"],
]


def run(*arguments, succeeds=True):
    result = CliRunner().invoke(fedps_train, list(map(str, arguments)))
    assert (result.exit_code == 0) == succeeds, result.output or result.exception
    return result.output


def paragraphs():
    rng = np.random.default_rng(0)
    for number in range(3000):
        words = rng.choice(GROUPS[number % 3], 12)
        yield "".join(f" {word} " if word.isascii() else word for word in words)


def from_text(folder):
    (folder / "texts" / "deeper").mkdir(parents=True)
    text = "\r\n".join(paragraphs()).upper()
    (folder / "texts" / "deeper" / "A.TXT").write_text(text, encoding="utf-8-sig")
    return "--text", folder / "texts"


def from_wikipedia(folder):
    articles = "".join(
        f"<page><title>{i}</title><ns>0</ns><id>{i}</id><revision><text>"
        f"{{{{Infobox markupword}}}} [[Link|{text}]]</text></revision></page>"
        for i, text in enumerate(paragraphs())
    )
    xml = f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">{articles}</mediawiki>'
    (folder / "wiki.xml.bz2").write_bytes(bz2.compress(xml.encode()))
    return "--wikipedia", folder / "wiki.xml.bz2"


def from_file(folder):
    rows = [
        f"{word.title()} " + " ".join(map(str, np.eye(3)[number] + 0.01 * place))
        for number, group in enumerate(GROUPS)
        for place, word in enumerate(group)
    ]
    (folder / "words.vec").write_text("\r\n".join(["18 3", *rows]), encoding="utf-8-sig")
    return "--word2vec", folder / "words.vec"


@pytest.mark.parametrize("source", [from_text, from_wikipedia, from_file])
def test_each_source_gives_a_model_that_the_host_ranks_with(tmp_path, personalizer, source):
    run("vectors", *source(tmp_path), "--out", tmp_path / "model", "--epochs", 20)
    lexicon = Model(tmp_path / "model").lexicon
    assert set(lexicon.tokenizer.words) == {"", *np.ravel(GROUPS)}
    engine, car, tiger = lexicon.pool(lexicon.encode(["engine", "轎車", "tiger"], 5))
    assert engine @ car > engine @ tiger + 0.3

    personalizer.import_searches(history_about("cars"))
    personalizer.switch_model(tmp_path / "model")
    seen_before = personalizer.example(search("oil", results=pages("cars")))
    assert personalizer.model.identity != Model().identity
    assert seen_before.is_personal and seen_before.result_words.max() < len(lexicon.weights)


@pytest.mark.parametrize(
    ("option", "cause"),
    [("--text", "too few words"), ("--wikipedia", "MediaWiki"), ("--word2vec", "first line")],
)
def test_a_wrong_file_is_refused_with_the_cause(tmp_path, option, cause):
    (tmp_path / "wrong").write_text("just some words\n")
    assert cause in run(
        "vectors", option, tmp_path / "wrong", "--out", tmp_path / "m", succeeds=False
    )
    assert not (tmp_path / "m").exists()


def test_personal_vectors_can_start_from_word2vec_until_a_search_is_forgotten(personalizer):
    personalizer.import_searches(history_about("cars") + history_about("wildlife"))
    probe = ambiguous_search("jaguar", "cars")[0]

    def words_with_offsets():
        return personalizer.example(probe).offset_places.sum()

    from_global = words_with_offsets()
    run("personal-vectors")
    assert words_with_offsets() > from_global
    personalizer.forget([1])
    assert words_with_offsets() <= from_global


def test_pretraining_writes_weights_that_fit_the_folder(tmp_path, model):
    folder = shutil.copytree(SHIPPED_MODEL, tmp_path / "model")
    run("pretrain", "--model", folder, "--users", 6)
    pretrained = Model(folder)
    assert pretrained.identity == model.identity
    assert not np.array_equal(pretrained.starter.values, model.starter.values)
