"""How often the real query is picked by an engine that uses what decoys cannot hide."""

from functools import cache
from random import Random

import numpy as np

from fedps_host.decoys import schedule
from fedps_host.decoys.phrasebook import load_phrasebook
from fedps_host.ranking.tokenizer import IS_UNSPACED, Tokenizer
from fedps_training.decoys.attacker import Scores
from fedps_training.decoys.traffic import Traffic


def by_clicks(traffic: Traffic) -> float | None:
    """Only a real query gets a click. Without one, guess."""
    clicked = [burst.clicked for burst in traffic.bursts]
    if None in clicked:
        return None
    return float(traffic.hits(traffic.is_real * np.array(clicked, float)[:, None]).mean())


def by_arriving_first(traffic: Traffic, chance: Random) -> float:
    """For searches typed at the engine."""
    plans = [schedule.following(traffic.shape[1] - 1, chance) for _ in traffic.bursts]
    return float(np.mean([plan.real < min(plan.decoys) for plan in plans]))


def by_word_lists(traffic: Traffic) -> float:
    """The lists are public, and a query with a word from outside them can only be real."""
    tokenizer = traffic.lexicon.tokenizer
    off_list: Scores = np.array(
        [
            [not _is_listed(text, burst.language, tokenizer) for text in burst.texts]
            for burst in traffic.bursts
        ],
        float,
    )
    return float(traffic.hits(off_list).mean())


def by_earlier_history(traffic: Traffic) -> float | None:
    """The engine holds the first half of each person's searches from before decoys were on."""
    scores, later = np.zeros(traffic.shape), np.zeros(traffic.shape[0], bool)
    for bursts in traffic.by_person():
        before, after = bursts[: len(bursts) // 2], bursts[len(bursts) // 2 :]
        if len(before):
            known = traffic.vectors[before, traffic.real[before]]
            scores[after] = (traffic.vectors[after] @ known.T).max(axis=-1)
            later[after] = True
    return float(traffic.hits(scores)[later].mean()) if later.any() else None


def _is_listed(text: str, language: str, tokenizer: Tokenizer) -> bool:
    words = _listed_words(language, tokenizer)
    return all(
        _is_made_of(run, words) if IS_UNSPACED(run) or not run.isalpha() else run in words
        for run in tokenizer.runs(text)
    )


def _is_made_of(run: str, words: frozenset[str]) -> bool:
    ends = [0]
    for end in range(1, len(run) + 1):
        if any(run[start:end] in words for start in ends):
            ends.append(end)
    return ends[-1] == len(run)


@cache
def _listed_words(language: str, tokenizer: Tokenizer) -> frozenset[str]:
    return frozenset(
        run for entry in load_phrasebook(language).entries() for run in tokenizer.runs(entry)
    )
