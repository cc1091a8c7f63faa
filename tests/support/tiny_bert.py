"""A small BERT with random weights, and what its formulas give in plain NumPy."""

import json

import numpy as np
from safetensors.numpy import save_file
from scipy.special import ndtr, softmax
from tokenizers import Tokenizer, models, pre_tokenizers, processors

WORDS = ["[UNK]", "[CLS]", "[SEP]", "the", "cat", "sat"]
WIDTH, HEADS, LAYERS = 16, 2, 2
ROLES = ("query", "key", "value")


def write_tiny_bert(folder, lead="", model_type="bert"):
    """Returns the weights. `lead` goes before their names in the file."""
    rng, weights = np.random.default_rng(0), {}
    for name, rows in {"word": len(WORDS), "position": 32, "token_type": 2}.items():
        weights[f"embeddings.{name}_embeddings.weight"] = rng.normal(size=(rows, WIDTH))
    shapes = {"embeddings.LayerNorm": [WIDTH]}
    for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
        shapes |= {f"{layer}.attention.self.{role}": [WIDTH, WIDTH] for role in ROLES} | {
            f"{layer}.attention.output.dense": [WIDTH, WIDTH],
            f"{layer}.attention.output.LayerNorm": [WIDTH],
            f"{layer}.intermediate.dense": [3 * WIDTH, WIDTH],
            f"{layer}.output.dense": [WIDTH, 3 * WIDTH],
            f"{layer}.output.LayerNorm": [WIDTH],
        }
    for name, shape in shapes.items():
        weights[f"{name}.weight"] = rng.normal(name.endswith("Norm"), 0.25, shape)
        weights[f"{name}.bias"] = rng.normal(0, 0.25, shape[0])

    folder.mkdir(parents=True, exist_ok=True)
    stored = {lead + name: value.astype(np.float32) for name, value in weights.items()}
    save_file(stored, folder / "model.safetensors")
    sizes = {"num_hidden_layers": LAYERS, "num_attention_heads": HEADS, "layer_norm_eps": 1e-12}
    (folder / "config.json").write_text(json.dumps(sizes | {"model_type": model_type}))
    tokenizer = Tokenizer(models.WordLevel({word: n for n, word in enumerate(WORDS)}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    tokenizer.save(str(folder / "tokenizer.json"))
    return weights


def plain_bert(weights, ids):
    def dense(x, name):
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(x, name):
        x = (x - x.mean(axis=1, keepdims=True)) / x.std(axis=1, keepdims=True)
        return x * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    rows = {"word": ids, "position": np.arange(len(ids)), "token_type": 0}
    x = sum(weights[f"embeddings.{name}_embeddings.weight"][at] for name, at in rows.items())
    x = norm(x, "embeddings")
    for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
        split = (np.hsplit(dense(x, f"{layer}.attention.self.{role}"), HEADS) for role in ROLES)
        heads = [
            softmax(query @ key.T / (WIDTH / HEADS) ** 0.5, axis=1) @ value
            for query, key, value in zip(*split, strict=True)
        ]
        x = x + dense(np.hstack(heads), f"{layer}.attention.output.dense")
        x = norm(x, f"{layer}.attention.output")
        wide = dense(x, f"{layer}.intermediate.dense")
        x = norm(x + dense(wide * ndtr(wide), f"{layer}.output.dense"), f"{layer}.output")
    return x
