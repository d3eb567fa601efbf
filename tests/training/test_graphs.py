"""The shipped ONNX graphs are the torch model."""

import numpy as np
import pytest
import torch

from fedps_host.history.records import Result
from fedps_host.paths import SHIPPED_MODEL
from fedps_host.personalizer import Personalizer
from fedps_host.ranking.graph_inputs import gradient_inputs
from fedps_host.ranking.training import train
from fedps_protocol.weights import group_mask
from fedps_training.peps.export import loss_and_gradient
from fedps_training.peps.layout import LAYOUT, unpack
from fedps_training.peps.scoring import score
from tests.support.searches import ago, results_for, search
from tests.support.topics import history_about, pages


@pytest.fixture(scope="module")
def examples(model):
    host = Personalizer(None, model)
    host.import_searches(
        [
            *history_about("cars", times=[ago(days=3, minutes=-i) for i in range(8)]),
            search("老虎 " * 30, time=ago(days=2), results=pages("动物"), clicks=[1, 5]),
            search("oil", time=ago(hours=9), results=results_for("oil", 100), clicks=[70]),
            search("oil", time=ago(hours=8), order=[4, 2, 0], clicks=[2], first_rank=10),
            search("", time=ago(hours=7), results=[Result("a"), Result("b")], clicks=[1]),
        ]
    )
    return host.examples()


def test_the_shipped_model_has_the_torch_layout_and_fits_its_budget(model):
    assert model.manifest.layout == LAYOUT
    assert sum(file.stat().st_size for file in SHIPPED_MODEL.iterdir()) < 30_000_000


@pytest.mark.parametrize("spread", [0, 0.1])
def test_scores_and_gradients_match_torch(model, examples, spread):
    values = model.starter.values
    values = values + np.random.default_rng(0).normal(0, spread, len(values)).astype(np.float32)
    for example in examples:
        inputs = gradient_inputs(values, example, model.lexicon)
        tensors = {name: torch.tensor(array) for name, array in inputs.items()}
        np.testing.assert_allclose(
            model.score(values, example), score(tensors), atol=2e-4, equal_nan=False
        )
        for got, want in zip(
            model.gradient(values, example), loss_and_gradient(tensors), strict=True
        ):
            np.testing.assert_allclose(got, want, atol=3e-4, rtol=1e-3, equal_nan=False)


def test_every_layer_gets_a_gradient(model, examples):
    total = sum(abs(model.gradient(model.starter.values, example)[1]) for example in examples)
    assert [name for name, part in unpack(torch.tensor(total)).items() if not part.any()] == []


def test_training_lowers_the_loss_and_moves_only_what_it_may(model, examples):
    start, mask = model.starter.values, group_mask(LAYOUT, ["mix"])
    rng = np.random.default_rng(0)
    trained = train(
        model, start, examples, epochs=3, batch_size=4, learning_rate=0.05, trainable=mask, rng=rng
    )
    before, after = (sum(model.gradient(v, e)[0] for e in examples) for v in (start, trained))
    assert after < before
    assert np.array_equal(trained[~mask], start[~mask])
