"""BERT weights into a CTranslate2 model, with NumPy alone: its own converter needs PyTorch."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import common_spec, transformer_spec
from safetensors import safe_open

from memlens_core.model import MemlensError


def convert(source: Path, target: Path) -> None:
    config = json.loads((source / "config.json").read_text("utf-8"))
    if (config.get("model_type"), config.get("hidden_act")) != ("bert", "gelu"):
        raise MemlensError("semantic.not_bert", path=source, kind=config.get("model_type"))
    encoder = transformer_spec.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=common_spec.Activation.GELU,
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=common_spec.EmbeddingsMerge.ADD,
    )
    encoder.scale_embeddings = False
    with safe_open(source / "model.safetensors", "np") as weights:
        _fill(encoder, weights)
    spec = transformer_spec.TransformerEncoderModelSpec(encoder)
    # The encoder is only ever given ids, so the tokens need no real names.
    spec.register_vocabulary([str(number) for number in range(config["vocab_size"])])
    spec.config.unk_token = "0"
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    # Nor need they be listed, which would double the time that the model takes to load.
    (target / "vocabulary.json").write_text(json.dumps([spec.config.unk_token]), "utf-8")


def _fill(encoder: Any, weights: Any) -> None:
    names = {name.removeprefix("bert."): name for name in weights.keys()}  # noqa: SIM118

    def tensor(name: str) -> Any:
        return weights.get_tensor(names[name]).astype(np.float32, copy=False)

    def linear(spec: Any, *parts: str) -> None:
        spec.weight = np.concatenate([tensor(f"{part}.weight") for part in parts])
        spec.bias = np.concatenate([tensor(f"{part}.bias") for part in parts])

    def norm(spec: Any, name: str) -> None:
        spec.gamma, spec.beta = tensor(f"{name}.LayerNorm.weight"), tensor(f"{name}.LayerNorm.bias")

    encoder.embeddings[0].weight = tensor("embeddings.word_embeddings.weight")
    encoder.embeddings[1].weight = tensor("embeddings.token_type_embeddings.weight")
    encoder.position_encodings.encodings = tensor("embeddings.position_embeddings.weight")
    norm(encoder.layernorm_embedding, "embeddings")
    for number, layer in enumerate(encoder.layer):
        at = f"encoder.layer.{number}"
        attention = layer.self_attention
        linear(
            attention.linear[0], *(f"{at}.attention.self.{p}" for p in ("query", "key", "value"))
        )
        linear(attention.linear[1], f"{at}.attention.output.dense")
        norm(attention.layer_norm, f"{at}.attention.output")
        linear(layer.ffn.linear_0, f"{at}.intermediate.dense")
        linear(layer.ffn.linear_1, f"{at}.output.dense")
        norm(layer.ffn.layer_norm, f"{at}.output")
