"""The five text scores: KNRM on four representations, and the query's intent."""

import math

import torch
from torch import Tensor

from fedps_training.peps.layout import HEAD_SIZE, HEADS, KERNEL_MEANS, KERNEL_WIDTHS, Named

TINY = 1e-6
"""Always a floor, never a summand: the ONNX optimizer drops the addition of a tiny constant."""


def global_vectors(w: Named, frozen: Tensor) -> Tensor:
    """The frozen table with the correction that all users train together."""
    return frozen + frozen @ w["correction_in"] @ w["correction_out"]


def representations(
    w: Named, frozen: Tensor, offsets: Tensor, salience: Tensor
) -> tuple[Tensor, Tensor]:
    """Texts of [count, length, dimensions], plain and after self-attention.

    Each is [2, count * length, dimensions]: with global vectors, then with personal ones.
    """
    shared = global_vectors(w, frozen.flatten(0, 1))
    plain = torch.stack([shared, shared + offsets.flatten(0, 1)])
    return plain, plain + self_attention(w, plain, salience)


def self_attention(w: Named, words: Tensor, salience: Tensor) -> Tensor:
    count, length = salience.shape
    # With words on the last axis, heads are slices of the projection and need no reordering.
    projected = (words @ w["attention_in"]).view(2, count, length, -1).transpose(2, 3)
    queries, keys, values = projected.reshape(2, count, 3, HEADS, HEAD_SIZE, length).unbind(2)
    # The logarithm of salience masks padding, and keeps attention off stop words.
    bias = torch.log(salience.clamp(min=TINY))[:, None, None]
    attention = torch.softmax(queries.transpose(-1, -2) / math.sqrt(HEAD_SIZE) @ keys + bias, -1)
    attended = (attention @ values.transpose(-1, -2)).transpose(2, 3)
    return attended.reshape(2, count * length, HEADS * HEAD_SIZE) @ w["attention_out"]


def word_cosines(query: Tensor, results: Tensor) -> Tensor:
    """[2, query words, result words]. Scaling the products costs less than scaling the vectors."""
    return (results @ unit(query).transpose(1, 2)).transpose(1, 2) * _inverse_norm(results)[:, None]


def knrm(w: Named, cosines: Tensor, query_salience: Tensor, result_salience: Tensor) -> Tensor:
    """A score for each representation and result, from kernel counts of word similarities."""
    count, length = result_salience.shape
    means = torch.tensor(KERNEL_MEANS)[:, None, None]
    sharpness = (-0.5 / torch.tensor(KERNEL_WIDTHS) ** 2)[:, None, None]
    distance = cosines[:, None] - means
    # The floor keeps far kernels out of the slow subnormal range.
    kernels = torch.exp((distance * distance * sharpness).clamp(min=-30))
    counts = torch.unflatten(kernels * result_salience.flatten(), -1, (count, length)).sum(-1)
    pooled = query_salience / query_salience.sum().clamp(min=TINY) @ torch.log(1 + counts)
    return (w["kernel_weights"][:, None] @ (pooled - pooled.mean(-1, keepdim=True)))[:, 0].tanh()


def intent(w: Named, words: Tensor, mask: Tensor) -> Tensor:
    """A GRU's last state for each query of [steps, queries, dimensions], as a unit word vector."""
    size = w["gru_state"].shape[0]
    state = torch.zeros(words.shape[1], size)
    gate_inputs, candidate_inputs = torch.split(
        words @ w["gru_input"] + w["gru_bias"], 2 * size, -1
    )
    steps = zip(
        gate_inputs.unbind(), candidate_inputs.unbind(), mask[..., None].unbind(), strict=True
    )
    for gate_input, candidate_input, present in steps:
        gate_state, candidate_state = torch.split(state @ w["gru_state"], 2 * size, -1)
        reset, update = torch.split(torch.sigmoid(gate_input + gate_state), size, -1)
        candidate = torch.tanh(candidate_input + reset * candidate_state)
        state = state + present * update * (candidate - state)
    return unit(state @ w["intent_out"])


def unit(vectors: Tensor) -> Tensor:
    return vectors * _inverse_norm(vectors)[..., None]


def _inverse_norm(vectors: Tensor) -> Tensor:
    return torch.rsqrt((vectors * vectors).sum(-1).clamp(min=TINY))
