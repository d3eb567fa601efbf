"""`fedps-train vectors` and `personal-vectors`."""

from pathlib import Path

import click
import numpy as np

from fedps_host.paths import SHIPPED_MODEL, data_folder
from fedps_host.personalizer import Personalizer
from fedps_host.profile.personal_vectors import START_OFFSET
from fedps_host.ranking.model import Model

TEACHER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.option(
    "--text",
    type=click.Path(exists=True, path_type=Path),
    help="Train word2vec on a UTF-8 text file, or on a folder of .txt and .md files.",
)
@click.option("--wikipedia", type=_FILE, help="Train word2vec on a dump (.xml or .xml.bz2).")
@click.option("--word2vec", type=_FILE, help="Read a word2vec file: binary if named .bin.")
@click.option("--teacher", default=TEACHER, help="The encoder to distil if none of those is given.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="The model folder to write. Distilling rebuilds the shipped one by default.",
)
@click.option("--max-words", type=click.IntRange(2, 500_000), default=200_000, show_default=True)
@click.option("--min-count", type=click.IntRange(1), default=3, show_default=True)
@click.option("--epochs", type=click.IntRange(1), default=5, show_default=True)
def vectors(
    text: Path | None,
    wikipedia: Path | None,
    word2vec: Path | None,
    teacher: str,
    out: Path | None,
    max_words: int,
    min_count: int,
    epochs: int,
) -> None:
    """Make a model folder from global word vectors, with the shipped starter weights."""
    from fedps_training.vectors import corpora, word_list
    from fedps_training.vectors import word2vec as w2v
    from fedps_training.vectors.model_folder import write_model_folder

    sources = [source for source in (text, wikipedia, word2vec) if source]
    if len(sources) > 1:
        raise click.UsageError("Give only one of --text, --wikipedia and --word2vec.")
    if sources and not out:
        raise click.UsageError("Name the model folder to write with --out.")
    shipped = Model()
    tokenizer = shipped.lexicon.tokenizer
    if not sources:
        from fedps_training.vectors.distill import encode_words

        frequencies = word_list.common_words()
        table = encode_words(list(frequencies), teacher)
    else:
        if word2vec:
            words, table = w2v.read_vectors(word2vec, tokenizer, max_words=max_words)
        else:
            texts = (
                corpora.wikipedia_articles(wikipedia) if wikipedia else corpora.lines(sources[0])
            )
            words, table = w2v.train_vectors(
                texts, tokenizer, max_words=max_words, min_count=min_count, epochs=epochs
            )
        frequencies = word_list.estimate_frequencies(words)
    write_model_folder(out or SHIPPED_MODEL, frequencies, table, shipped.starter.values)
    click.echo(f"Wrote {len(frequencies):,} words to {out or SHIPPED_MODEL}.")


@click.command("personal-vectors")
@click.option("--reset", is_flag=True, help="Start from the global vectors again.")
def personal_vectors(reset: bool) -> None:
    """Start your personal vectors from word2vec on your own history.

    Forgetting any search undoes this, since one search cannot be taken out of word2vec.
    """
    from fedps_training.vectors.personal import start_from_own_log

    personalizer = Personalizer(data_folder())
    if reset:
        with personalizer.forgetting():
            personalizer.profile.start_from(np.zeros(0, START_OFFSET))
        click.echo("Your personal vectors start from the global ones.")
    else:
        click.echo(f"{start_from_own_log(personalizer):,} words now start from your own history.")
