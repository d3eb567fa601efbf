"""The scoring graph and the gradient graph, as ONNX with the weights as an input."""

import logging
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import onnx
import torch
from torch import Tensor
from torch._decomp import core_aten_decompositions
from torch.export import Dim
from torch.fx.experimental.proxy_tensor import make_fx

from fedps_host.ranking.example import CONTEXT, FEATURES, TEXT_SCORES
from fedps_host.ranking.graph_inputs import INTENT_STEPS
from fedps_host.ranking.lexicon import DIMENSIONS
from fedps_host.ranking.model import GRADIENT_GRAPH, SCORING_GRAPH
from fedps_training.peps.layout import LAYOUT, Named
from fedps_training.peps.loss import loss
from fedps_training.peps.scoring import score

Shapes = dict[str, tuple[int | str, ...]]

_SCORING_INPUTS: Shapes = {
    "weights": (sum(tensor.size for tensor in LAYOUT),),
    "query": ("query_length", DIMENSIONS),
    "query_offsets": ("query_length", DIMENSIONS),
    "query_salience": ("query_length",),
    "results": ("count", "length", DIMENSIONS),
    "result_offsets": ("count", "length", DIMENSIONS),
    "result_salience": ("count", "length"),
    "intent_words": (INTENT_STEPS, DIMENSIONS),
    "intent_offsets": (INTENT_STEPS, DIMENSIONS),
    "intent_mask": (INTENT_STEPS,),
    "features": ("count", len(FEATURES)),
    "context": (len(CONTEXT),),
    "ranks": ("count",),
    "text_trust": (len(TEXT_SCORES),),
}
_GRADIENT_INPUTS: Shapes = _SCORING_INPUTS | {
    "clicks": ("count",),
    "shown": ("count",),
    "positions": ("count",),
    "next_words": (INTENT_STEPS, DIMENSIONS),
    "next_mask": (INTENT_STEPS,),
}
# Tracing takes equal sizes for one and the same, so these occur nowhere else in the model.
_TRACED_SIZES = {"query_length": 7, "count": 13, "length": 23}


def loss_and_gradient(inputs: Named) -> tuple[Tensor, Tensor]:
    weights = inputs["weights"].detach().requires_grad_()
    value = loss(inputs | {"weights": weights})
    return value.detach(), torch.autograd.grad(value, weights)[0]


def export_graphs(folder: Path) -> None:
    _export(lambda inputs: (score(inputs),), _SCORING_INPUTS, ["scores"], folder / SCORING_GRAPH)
    _export(loss_and_gradient, _GRADIENT_INPUTS, ["loss", "gradient"], folder / GRADIENT_GRAPH)


def _export(
    function: Callable[[Named], tuple[Tensor, ...]], shapes: Shapes, outputs: list[str], path: Path
) -> None:
    sample = [
        torch.rand([size if isinstance(size, int) else _TRACED_SIZES[size] for size in shape])
        for shape in shapes.values()
    ]
    dynamic = [
        {axis: Dim.AUTO for axis, size in enumerate(shape) if isinstance(size, str)}
        for shape in shapes.values()
    ]

    def by_position(*inputs: Tensor) -> tuple[Tensor, ...]:
        return function(dict(zip(shapes, inputs, strict=True)))

    # Tracing first turns the backward pass into ordinary operations that can be exported.
    decompositions: Any = core_aten_decompositions()
    traced = make_fx(by_position, decompositions, tracing_mode="symbolic")(*sample)
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            traced,
            tuple(sample),
            dynamo=True,
            dynamic_shapes=tuple(dynamic),
            input_names=list(shapes),
            output_names=outputs,
            verbose=False,
        )
    assert program
    onnx.save(_without_provenance(program.model_proto), path)


def _without_provenance(model: onnx.ModelProto) -> onnx.ModelProto:
    """Drop the stack traces, which are most of the file and name the builder's folders."""
    graph = model.graph
    parts: list[Any] = [model, graph, *graph.node, *graph.input, *graph.output, *graph.value_info]
    for part in parts:
        part.ClearField("metadata_props")
        part.ClearField("doc_string")
    return model
