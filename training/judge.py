"""The base model with its adapter: loading, a quick forward pass, and the shipped file."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from safetensors.torch import load_file, save_file
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from corpus import HERE

BASE = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
BASE_REVISION = "6f5cf0a2b59cabb106aca4c287eed12e357e90eb"
ADAPTER = HERE.parent / "crates/models/assets/judge-adapter.safetensors"
RANK = 16
SCALE = 2
# Below this distance DeBERTa's relative positions are not bucketed, which `forward` relies on.
MAX_TOKENS = 128
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
# Without the CPU's own instructions for it, bfloat16 is far slower than float32.
BFLOAT16 = DEVICE == "cuda" or torch.cpu._is_avx512_bf16_supported()
SCORED_TOKENS = 32_768 if DEVICE == "cuda" else 1024
NARROW = torch.bfloat16 if BFLOAT16 else torch.float32

Tensors = dict[str, torch.Tensor]


def load_tokenizer() -> Any:
    return AutoTokenizer.from_pretrained(BASE, revision=BASE_REVISION)


def load_base(name: str = BASE, revision: str = BASE_REVISION) -> Any:
    return AutoModelForSequenceClassification.from_pretrained(
        name, revision=revision, dtype=torch.float32
    ).eval()


def with_new_adapter(base: Any) -> Any:
    targets = r".*layer\.\d+\..*(query_proj|key_proj|value_proj|dense)"
    config = LoraConfig(r=RANK, lora_alpha=RANK * SCALE, target_modules=targets)
    model: Any = get_peft_model(base, config).get_base_model()
    model.classifier.requires_grad_(True)
    return model


def save_adapter(model: Any, path: Path) -> None:
    """`W + lora_b @ lora_a` is the merged weight; any other tensor replaces the base's."""
    tensors = {f"classifier.{name}": value for name, value in model.classifier.state_dict().items()}
    for name, module in model.named_modules():
        if hasattr(module, "lora_A"):
            tensors[f"{name}.lora_a"] = module.lora_A["default"].weight
            tensors[f"{name}.lora_b"] = module.lora_B["default"].weight * SCALE
    save_file({name: value.detach().half().cpu() for name, value in tensors.items()}, path)


@torch.no_grad()
def load_merged(adapter: Path) -> Any:
    model = load_base()
    tensors = {name: value.float() for name, value in load_file(adapter).items()}
    for name, value in tensors.items():
        module, _, part = name.rpartition(".")
        if part == "lora_a":
            model.get_submodule(module).weight += tensors[f"{module}.lora_b"] @ value
        elif part in ("weight", "bias"):
            model.get_parameter(name).copy_(value)
    return model


def use_bfloat16(model: Any) -> None:
    """Casts the frozen matrices once, where autocast would cast them on every call."""
    for module in model.deberta.encoder.modules():
        if isinstance(module, torch.nn.Linear) and not module.weight.requires_grad:
            module.to(NARROW)
        if hasattr(module, "cast_input_dtype_enabled"):
            module.cast_input_dtype_enabled = False


def forward(model: Any, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
    """The model's logits, projecting only the relative positions that these rows can reach."""
    encoder = model.deberta.encoder
    heads = model.config.num_attention_heads
    length = ids.shape[1]
    centre = model.config.position_buckets
    positions = encoder.get_rel_embedding()[None, centre - length + 1 : centre + length]
    ids, mask, places = ids.to(DEVICE), mask.to(DEVICE), torch.arange(length, device=DEVICE)
    offsets = (places[:, None] - places[None] + length - 1).expand(len(ids), heads, -1, -1)
    padding = (1.0 - mask[:, None, None, :]) * -1e4

    def split(states: torch.Tensor) -> torch.Tensor:
        return states.unflatten(-1, (heads, -1)).transpose(1, 2)

    states = model.deberta.embeddings(input_ids=ids, mask=mask)
    with torch.autocast(DEVICE, dtype=torch.bfloat16, enabled=BFLOAT16):
        for layer in encoder.layer:
            attention = layer.attention.self
            narrow = states.to(NARROW)
            query, key = split(attention.query_proj(narrow)), split(attention.key_proj(narrow))
            to_position = query @ split(attention.key_proj(positions)).mT
            from_position = key @ split(attention.query_proj(positions)).mT
            scores = (query @ key.mT).float() + to_position.gather(-1, offsets)
            scores = scores + from_position.gather(-1, offsets.mT).mT
            weights = (scores / math.sqrt(3 * query.shape[-1]) + padding).softmax(-1)
            mixed = (weights @ split(attention.value_proj(narrow))).transpose(1, 2).flatten(2)
            if layer is encoder.layer[-1]:
                mixed, states = mixed[:, :1], states[:, :1]
            states = layer.attention.output(mixed, states)
            states = layer.output(layer.intermediate(states.to(NARROW)), states)
    logits: torch.Tensor = model.classifier(model.pooler(states.float()))
    return logits


def batches(
    tokenizer: Any, pairs: list[tuple[str, str]], tokens: int
) -> Iterator[tuple[list[int], torch.Tensor, torch.Tensor]]:
    """Rows of like length, about `tokens` tokens a batch: their indices, ids and mask."""
    firsts, seconds = [a for a, _ in pairs], [b for _, b in pairs]
    encoded = tokenizer(firsts, seconds, truncation=True, max_length=MAX_TOKENS)["input_ids"]
    order = sorted(range(len(pairs)), key=lambda row: len(encoded[row]))
    while order:
        count = max(1, tokens // len(encoded[order[0]]))
        rows, order = order[:count], order[count:]
        ids = torch.nn.utils.rnn.pad_sequence([torch.tensor(encoded[row]) for row in rows], True)
        yield rows, ids, (ids != 0).float()


@torch.no_grad()
def score(model: Any, tokenizer: Any, pairs: list[tuple[str, str]]) -> torch.Tensor:
    """The logits of each pair. A pair that comes several times is read once."""
    places = {pair: place for place, pair in enumerate(dict.fromkeys(pairs))}
    logits = torch.empty(len(places), 3)
    for rows, ids, mask in batches(tokenizer, list(places), SCORED_TOKENS):
        logits[rows] = forward(model, ids, mask).cpu()
    return logits[[places[pair] for pair in pairs]]
