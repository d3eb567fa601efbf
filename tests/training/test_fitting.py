"""Fine-tuning keeps what holds from one period to the next, and nothing else."""

from dataclasses import replace

import numpy as np

from fedps_host.personalizer import Personalizer
from fedps_host.ranking.example import FEATURES
from fedps_training.fitting import fine_tune
from tests.support.searches import ago, results_for, search

TITLE_LENGTH = FEATURES.index("title_length")


def examples_by_period(model, tastes):
    """In a period with a taste of 1 users open the longest title, and with -1 the shortest."""
    host = Personalizer(None, model)
    host.import_searches(
        search(q, time=ago(days=d), results=results_for(q, 3), clicks=[0])
        for d, q in enumerate("ab")
    )
    template, rng = host.examples()[-1], np.random.default_rng(0)
    examples = []
    for time, taste in enumerate(np.repeat(tastes, 6)):
        features, clicks = np.zeros_like(template.features), np.zeros(3, np.float32)
        opened, other = [(0, 1), (0, 2), (1, 2)][rng.integers(3)]
        features[[opened, other], TITLE_LENGTH], clicks[opened] = (taste, -taste), 1
        target = replace(template.target, clicks=clicks)
        examples.append(replace(template, time=time, features=features, target=target))
    return examples


def test_a_lasting_taste_is_learned(model):
    examples = examples_by_period(model, [1] * 5)
    tuned = fine_tune(model, model.starter.values, examples, seed=0)
    assert all(e.target.clicks[model.order(tuned, e)[0]] for e in examples)


def test_a_taste_that_flips_with_the_period_is_not(model):
    examples = examples_by_period(model, [1, -1, 1, -1, 0])
    tuned = fine_tune(model, model.starter.values, examples, seed=0)
    assert np.array_equal(tuned, model.starter.values)
