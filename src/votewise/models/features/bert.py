"""A BERT that is published as bare weights, as a graph for ONNX Runtime."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from votewise.core.arrays import Floats
from votewise.core.errors import require

_FUSED = "com.microsoft"
"""ONNX Runtime's own operators, each of which does the work of several standard ones."""
_LEVELS = 63
"""Seven bits a weight: with eight, the sums of products overflow on processors without VNNI."""
_PLAIN_BERT = {"model_type": "bert", "hidden_act": "gelu", "position_embedding_type": "absolute"}


def bert_graph(weights: Path, config: Path) -> bytes:
    """From `input_ids` and `position_ids` to each token's vector (Devlin et al. 2019)."""
    settings = json.loads(config.read_bytes())
    for name, plain in _PLAIN_BERT.items():
        if settings.get(name, plain) != plain:
            raise ValueError(f"Its {name} is {settings[name]!r}, so it needs an ONNX export.")
    graph = _Graph(weights, settings["layer_norm_eps"])
    places = graph.weight("embeddings.position_embeddings.weight")
    places = places + graph.weight("embeddings.token_type_embeddings.weight")[0]
    tokens = graph.add_and_norm(
        graph.node("Gather", graph.weight("embeddings.word_embeddings.weight"), "input_ids"),
        graph.node("Gather", places, "position_ids"),
        "embeddings",
    )
    for number in range(settings["num_hidden_layers"]):
        tokens = _layer(graph, tokens, f"encoder.layer.{number}", settings["num_attention_heads"])
    return graph.serialised(["input_ids", "position_ids"], tokens)


def _layer(graph: "_Graph", tokens: str, name: str, heads: int) -> str:
    roles = (graph.dense(tokens, f"{name}.attention.self.{r}") for r in ("query", "key", "value"))
    attended = graph.node("MultiHeadAttention", *roles, domain=_FUSED, num_heads=heads)
    attended = graph.dense(attended, f"{name}.attention.output.dense")
    tokens = graph.add_and_norm(attended, tokens, f"{name}.attention.output")
    wide = graph.node("Gelu", graph.dense(tokens, f"{name}.intermediate.dense"), domain=_FUSED)
    return graph.add_and_norm(graph.dense(wide, f"{name}.output.dense"), tokens, f"{name}.output")


class _Graph:
    """Each method that adds a node returns the name of its output."""

    def __init__(self, weights: Path, epsilon: float) -> None:
        self._onnx = require("onnx", "embeddings")
        stored = require("safetensors.numpy", "embeddings").load_file(weights)
        # A model that was saved with a head for some task has its body under this name.
        self._weights = {name.removeprefix("bert."): value for name, value in stored.items()}
        self._epsilon = epsilon
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def weight(self, name: str) -> Floats:
        return np.asarray(self._weights[name], np.float32)

    def node(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        names = [one if isinstance(one, str) else self._constant(one) for one in inputs]
        output = f"node {len(self._nodes)}"
        self._nodes.append(self._onnx.helper.make_node(operator, names, [output], **attributes))
        return output

    def dense(self, tokens: str, name: str) -> str:
        """In whole numbers, which is faster and separates classes as well."""
        matrix, bias = self.weight(f"{name}.weight").T, self.weight(f"{name}.bias")
        step = np.maximum(np.abs(matrix).max(axis=0), 1e-12) / _LEVELS
        levels = np.rint(matrix / step).astype(np.int8)
        return self.node("DynamicQuantizeMatMul", tokens, levels, step, "", bias, domain=_FUSED)

    def add_and_norm(self, first: str, second: str, name: str) -> str:
        norm = (self.weight(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        return self.node(
            "SkipLayerNormalization", first, second, *norm, domain=_FUSED, epsilon=self._epsilon
        )

    def serialised(self, inputs: list[str], output: str) -> bytes:
        make, kinds = self._onnx.helper, self._onnx.TensorProto
        graph = make.make_graph(
            self._nodes,
            "bert",
            [make.make_tensor_value_info(name, kinds.INT64, [1, "tokens"]) for name in inputs],
            [make.make_tensor_value_info(output, kinds.FLOAT, None)],
            self._constants,
        )
        # The newest versions that `onnx` writes are often ahead of those that the runtime reads.
        operators = [make.make_opsetid("", 17), make.make_opsetid(_FUSED, 1)]
        model = make.make_model(graph, ir_version=9, opset_imports=operators)
        return bytes(model.SerializeToString())

    def _constant(self, array: Floats) -> str:
        name = f"constant {len(self._constants)}"
        self._constants.append(self._onnx.numpy_helper.from_array(array, name))
        return name
