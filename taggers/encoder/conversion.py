"""Turns an XLM-R checkpoint into a quantised CTranslate2 model, without PyTorch.

A few dimensions of XLM-R's states are nearly constant and some forty times the size of the rest,
which leaves the rest only a few of a byte's steps. So a probe is run through the layers as they
are converted, each state's usual value is taken out of it, and the biases that follow make up for
that. In exact arithmetic nothing changes.
"""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2 import specs
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from scipy.special import erf, softmax

from taggers.base import Floats
from taggers.errors import TaggerError

# The top layers serve the guessing of masked words more than parts of speech.
_SHARE_OF_LAYERS = 5 / 6
_EMBEDDINGS = "embeddings.word_embeddings"
_ROWS_AT_ONCE = 8192
_PROBE_SENTENCES, _PROBE_PIECES = 8, 24


def read_config(source: Path) -> dict[str, Any]:
    """The checkpoint's settings, if it is of the one architecture that can be converted."""
    try:
        config = dict(json.loads((source / "config.json").read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        raise TaggerError(
            f"{source} has no readable config.json. Name a model's folder."
        ) from error
    if config.get("model_type") != "xlm-roberta" or config.get("hidden_act") != "gelu":
        raise TaggerError(
            f"That model's type is {config.get('model_type')}. Choose one of the XLM-R "
            "architecture (xlm-roberta, with the gelu activation)."
        )
    return config


def convert(source: Path, target: Path) -> dict[str, int]:
    """Writes the network's files into `target`, and returns the figures needed to run it."""
    config = read_config(source)
    try:
        layers = max(1, round(config["num_hidden_layers"] * _SHARE_OF_LAYERS))
        with safe_open(source / "model.safetensors", "numpy") as checkpoint:
            spec = _Converter(checkpoint, config).specify(layers)
        figures = {
            "layers": layers,
            "width": config["hidden_size"],
            "window": len(spec.encoder.position_encodings.encodings),
            "start": config["bos_token_id"],
            "end": config["eos_token_id"],
        }
        spec.validate()
    except (OSError, SafetensorError, KeyError, TypeError, ValueError) as error:
        raise TaggerError(
            f"{source}: the model cannot be read ({error}). It needs a whole model.safetensors, "
            "in 16-bit or 32-bit floats, that matches its config.json."
        ) from error
    spec.save(str(target))
    return figures


class _Converter:
    def __init__(self, checkpoint: Any, config: dict[str, Any]) -> None:
        self._checkpoint = checkpoint
        self._config = config
        # A checkpoint with a head has its network under this prefix.
        self._prefix = "" if f"{_EMBEDDINGS}.weight" in set(checkpoint.keys()) else "roberta."

    def specify(self, layers: int) -> Any:
        encoder = specs.TransformerEncoderSpec(
            layers,
            self._config["num_attention_heads"],
            pre_norm=False,
            activation=specs.Activation.GELU,
            layernorm_embedding=True,
        )
        encoder.scale_embeddings = False
        norm = encoder.layernorm_embedding
        probe = self._normalise(norm, "embeddings", self._embed(encoder))
        for number, layer in enumerate(encoder.layer):
            name = f"encoder.layer.{number}"
            attention, feed = layer.self_attention, layer.ffn
            usual = _centre(norm, probe)
            heads = (f"{name}.attention.self.{part}" for part in ("query", "key", "value"))
            mixed = self._attend(self._linear(attention.linear[0], heads, probe, usual))
            probe += self._linear(attention.linear[1], [f"{name}.attention.output.dense"], mixed)
            attention.linear[1].bias += usual
            probe = self._normalise(attention.layer_norm, f"{name}.attention.output", probe)

            usual = _centre(attention.layer_norm, probe)
            inner = self._linear(feed.linear_0, [f"{name}.intermediate.dense"], probe, usual)
            inner *= (1 + erf(inner * 0.5**0.5)) / 2
            probe += self._linear(feed.linear_1, [f"{name}.output.dense"], inner)
            feed.linear_1.bias += usual
            norm = feed.layer_norm
            probe = self._normalise(norm, f"{name}.output", probe)
        spec = specs.TransformerEncoderModelSpec(encoder)
        spec.config.layer_norm_epsilon = self._config["layer_norm_eps"]
        # The network is given ids, so the pieces' names are never looked up.
        spec.register_vocabulary(list(map(str, range(len(encoder.embeddings[0].weight)))))
        spec.config.unk_token = spec.config.bos_token = spec.config.eos_token = "0"
        return spec

    def _tensor(self, name: str) -> Floats:
        return np.array(self._checkpoint.get_tensor(self._prefix + name), np.float32)

    def _embed(self, encoder: Any) -> Floats:
        """Fills in the embeddings, and returns those of the probe: pieces drawn at random."""
        words = encoder.embeddings[0]
        tensor = self._checkpoint.get_slice(f"{self._prefix}{_EMBEDDINGS}.weight")
        height = tensor.get_shape()[0]
        # A few rows at a time, since all of them are 768 MB as floats.
        starts = range(0, height, _ROWS_AT_ONCE)
        _quantise(words, (tensor[start : min(start + _ROWS_AT_ONCE, height)] for start in starts))
        # Positions are counted from after the padding's, and every piece is of the first type.
        positions = self._tensor("embeddings.position_embeddings.weight")
        positions = positions[self._config["pad_token_id"] + 1 :]
        positions += self._tensor("embeddings.token_type_embeddings.weight")[0]
        encoder.position_encodings.encodings = positions
        length = min(_PROBE_PIECES, len(positions))
        # Frequent pieces have low ids.
        ids = (height ** np.random.default_rng(0).random((_PROBE_SENTENCES, length))).astype(int)
        ids[:, 0], ids[:, -1] = self._config["bos_token_id"], self._config["eos_token_id"]
        probe: Floats = words.weight[ids] / words.weight_scale[ids, None] + positions[:length]
        return probe

    def _linear(
        self, spec: Any, names: Iterable[str], probe: Floats, usual: Floats | None = None
    ) -> Floats:
        parts = [(self._tensor(f"{name}.weight"), self._tensor(f"{name}.bias")) for name in names]
        weight, bias = map(np.concatenate, zip(*parts, strict=True))
        _quantise(spec, [weight])
        spec.bias = bias.copy() if usual is None else bias + weight @ usual
        output: Floats = probe @ weight.T + bias
        return output

    def _normalise(self, spec: Any, name: str, probe: Floats) -> Floats:
        spec.gamma = self._tensor(f"{name}.LayerNorm.weight")
        spec.beta = self._tensor(f"{name}.LayerNorm.bias")
        spread = np.sqrt(probe.var(-1, keepdims=True) + self._config["layer_norm_eps"])
        output: Floats = (probe - probe.mean(-1, keepdims=True)) / spread * spec.gamma + spec.beta
        return output

    def _attend(self, projected: Floats) -> Floats:
        sentences, length, _ = projected.shape
        by_head = projected.reshape(sentences, length, 3, self._config["num_attention_heads"], -1)
        query, key, value = by_head.transpose(2, 0, 3, 1, 4)
        shares = softmax(query @ key.swapaxes(-1, -2) / query.shape[-1] ** 0.5, axis=-1)
        mixed: Floats = (shares @ value).swapaxes(1, 2).reshape(sentences, length, -1)
        return mixed


def _centre(norm: Any, probe: Floats) -> Floats:
    usual: Floats = np.median(probe, axis=(0, 1)).astype(np.float32)
    # Every word attends to the opening piece, whose state is far from the usual but hardly varies.
    # A nudge puts that state on whole steps, so rounding leaves it as it is.
    opening = (probe[:, 0].mean(0) - usual).astype(np.float32)
    step = np.abs(opening).max() / 127
    usual += opening - np.rint(opening / step) * step
    norm.beta -= usual
    return usual


def _quantise(spec: Any, blocks: Iterable[NDArray[Any]]) -> None:
    """Rounds each row to bytes, on a scale of its own.

    An x86 processor without VNNI multiplies two neighbouring weights by inputs of up to 255, and
    clips their sum to 16 bits. So the scale keeps each pair's sum within a byte too.
    """
    weights, scales = [], []
    for block in blocks:
        rows = np.asarray(block, np.float32)
        pairs = rows[:, :-1:2] + rows[:, 1::2]
        largest = np.maximum(np.abs(rows).max(1), np.abs(pairs).max(1, initial=1e-20))
        scales.append(127 / largest)
        weights.append(np.rint(rows * scales[-1][:, None]).astype(np.int8))
    spec.weight, spec.weight_scale = np.concatenate(weights), np.concatenate(scales)
