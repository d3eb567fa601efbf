import math
import os

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats

from fedps_protocol import accountant
from fedps_protocol.contribution import Contribution, privatize, read_totals, step_grid
from fedps_protocol.grid import Grid
from fedps_protocol.messages import LARGEST_COHORT
from fedps_protocol.noise import TAIL_DEVIATIONS, discrete_gaussian
from fedps_protocol.weights import Tensor
from tests.support.steps import LAYOUT, SIZE, make_step

# From dp-accounting 0.6.0 at δ = 1e-6; `python -m benchmarks.accountant` prints them again.
# Noise multiplier, uploads, its Rényi accountant's ε, and the exact ε of the discrete Gaussian.
REFERENCE = [
    (1.196, 3, 7.9836, 7.4915),
    (1.196, 1, 4.2693, 3.9907),
    (0.7, 1, 7.8579, 7.3727),
    (2.5, 13, 7.9452, 7.4552),
    (5.0, 3, 1.6238, 1.5099),
    (0.452, 3, 26.2978, 24.9095),
]


@pytest.mark.parametrize(("multiplier", "uploads", "renyi", "exact"), REFERENCE)
def test_the_accountant_agrees_with_dp_accounting(multiplier, uploads, renyi, exact):
    epsilon = accountant.epsilon(uploads * accountant.upload_cost(multiplier))
    assert epsilon == pytest.approx(renyi, abs=0.001)
    assert epsilon > exact


@given(st.floats(0.5, 50), st.integers(1, 30))
def test_the_planned_noise_is_the_least_that_fits_the_budget(budget, uploads):
    multiplier = accountant.noise_multiplier(budget, uploads)
    spent = [uploads * accountant.upload_cost(z) for z in (multiplier, multiplier - 0.0011)]
    assert accountant.epsilon(spent[0]) <= budget < accountant.epsilon(spent[1])


@pytest.mark.parametrize("deviation", [0.8, 4.0, 300.0])
def test_noise_has_the_discrete_gaussian_distribution(deviation):
    noise = discrete_gaussian(deviation, 400_000, np.random.default_rng(0).bytes)
    support = np.arange(-int(12 * deviation), int(12 * deviation) + 1)
    expected = np.exp(-0.5 * (support / deviation) ** 2)
    expected *= len(noise) / expected.sum()
    observed, common = np.bincount(noise - support[0], minlength=len(support)), expected > 20
    bins = [np.append(counts[common], counts[~common].sum()) for counts in (observed, expected)]
    assert stats.chisquare(*bins).pvalue > 0.001
    assert abs(np.corrcoef(noise[1:], noise[:-1])[0, 1]) < 0.006


@pytest.mark.parametrize(("cohort", "sharers"), [(1, 1), (9, 1), (10, 7), (40, 28)])
def test_the_fewest_survivors_together_add_the_whole_noise_from_the_secure_source(cohort, sharers):
    step = make_step(cohort=cohort, noise_multiplier=1.2)
    grid = step_grid(step, [Tensor("all", (50_000,), "mix")])
    silent = Contribution(np.zeros(50_000, np.float32), 0, 0)
    total = sum(privatize(silent, step, grid, os.urandom) for _ in range(sharers))
    noise = grid.to_reals(total)
    assert noise.std() == pytest.approx(1.2, rel=0.025)
    assert abs(noise.mean()) < 0.04
    assert stats.kstest(noise, stats.norm(0, 1.2).cdf).statistic < 0.02


@given(
    arrays(np.float32, SIZE, elements=st.floats(width=32)),
    st.integers(0, 10**6),
    st.sampled_from([-1, 0, 1]),
    st.sampled_from([1, 10, LARGEST_COHORT]),
)
def test_no_data_makes_a_contribution_longer_than_the_bound(update, examples, quality, cohort):
    step = make_step(cohort=cohort)
    grid = step_grid(step, LAYOUT)
    residues = privatize(Contribution(update, examples, quality), step, grid, os.urandom)
    assert np.linalg.norm(grid.to_reals(residues)) <= 1 + 1e-12
    assert len(grid.pack(residues)) == grid.packed_bytes


@pytest.mark.parametrize("cohort", [1, 9, 10, 100, LARGEST_COHORT])
@pytest.mark.parametrize("multiplier", [0, 1e-4, 1.2, 50])
@pytest.mark.parametrize("length", [4, 250_000])
def test_the_worst_sum_does_not_overflow(cohort, multiplier, length):
    grid = Grid.fitting(length, cohort, multiplier)
    worst_noise = int(TAIL_DEVIATIONS * grid.deviation * math.sqrt(cohort))
    small = Grid(2, grid.width, grid.scale, 0)
    upload = small.pack(small.add_noise(np.array([grid.scale, -grid.scale]), os.urandom))
    total = small.add_noise(np.array([worst_noise, -worst_noise]), os.urandom)
    for _ in range(cohort):
        total += small.unpack(upload)
    reach = cohort + worst_noise / grid.scale
    assert small.to_reals(total) == pytest.approx([reach, -reach])


def test_rounding_has_no_bias():
    grid, rng = Grid(100_000, 2, 1000, 0), np.random.default_rng(0)
    assert grid.clip_and_round(np.full(100_000, 0.0003), rng.bytes).mean() == pytest.approx(
        0.3, 0.02
    )


def test_an_honest_sum_is_plausible_and_a_random_one_is_not():
    step, rng = make_step(noise_multiplier=1.2), np.random.default_rng(0)
    grid = step_grid(step, LAYOUT)
    aligned = Contribution(np.full(SIZE, 100, np.float32), 1000, 1)
    total = sum(privatize(aligned, step, grid, rng.bytes) for _ in range(10))
    assert read_totals(total, 10, step, grid).plausible
    total += grid.unpack(rng.bytes(grid.packed_bytes))
    assert not read_totals(total, 10, step, grid).plausible
