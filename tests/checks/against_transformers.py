"""Compares apnscope's default model with the Dinov2Model of Hugging Face's transformers, on the same crops.

docs/development.md has the commands.
"""

import argparse
import json
import math
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import torch
from against_pytorch import Reference, compare, write_with_random_heads
from huggingface_hub import hf_hub_download
from program import DEFAULT_MODEL, ROOT, description
from safetensors.torch import load_file, save_file
from transformers import Dinov2Config, Dinov2Model

BACKBONE = description(DEFAULT_MODEL)["backbone"]["name"]
SAMPLE_REFERENCES = ROOT / "tests/app/samples_by_pytorch.json"
TINY_REFERENCES = ROOT / "tests/core/network/tiny_dinov2_by_transformers.json"


def cell_features(network: Dinov2Model, crops: torch.Tensor) -> torch.Tensor:
    """images x width x rows x columns, without the class token."""
    side = crops.shape[-1] // network.config.patch_size
    return network(pixel_values=crops).last_hidden_state[:, 1:].transpose(1, 2).unflatten(2, (side, side))


def minstd() -> Iterator[float]:
    """C++'s std::minstd_rand, scaled to between -0.5 and 0.5."""
    modulus = 2**31 - 1
    state = 1
    while True:
        state = state * 48271 % modulus
        yield state / modulus - 0.5


def tiny_weights() -> dict[str, torch.Tensor]:
    """The same as tinyDinov2() in tests/core/network/test_dinov2.cpp."""
    shapes: dict[str, tuple[int, ...]] = {"embeddings.cls_token": (1, 1, 128), "embeddings.mask_token": (1, 128)}
    shapes["embeddings.position_embeddings"] = (1, 26, 128)
    with_bias = {"embeddings.patch_embeddings.projection": (128, 3, 14, 14), "layernorm": (128,)}
    for layer in ("encoder.layer.0.", "encoder.layer.1."):
        shapes |= {f"{layer}layer_scale{number}.lambda1": (128,) for number in (1, 2)}
        with_bias |= {f"{layer}norm{number}": (128,) for number in (1, 2)}
        with_bias |= {f"{layer}attention.attention.{name}": (128, 128) for name in ("query", "key", "value")}
        with_bias |= {f"{layer}attention.output.dense": (128, 128)}
        with_bias |= {f"{layer}mlp.fc1": (256, 128), f"{layer}mlp.fc2": (128, 256)}
    for name, shape in with_bias.items():
        shapes |= {f"{name}.weight": shape, f"{name}.bias": shape[:1]}

    numbers = minstd()
    weights = {}
    for name, shape in sorted(shapes.items()):
        spread = 0.004 if name.endswith("projection.weight") else 0.1 if name.startswith("embeddings.") else 0.4
        centre = 1 if "norm" in name and name.endswith(".weight") else 0
        weights[name] = torch.tensor([centre + spread * next(numbers) for _ in range(math.prod(shape))]).view(shape)
    return weights


def write_tiny_references() -> None:
    """Every 251st feature value, for crops with fewer cells than the stored positions, as many, and more."""
    with tempfile.TemporaryDirectory() as folder:
        config = Dinov2Config(
            hidden_size=128, num_hidden_layers=2, num_attention_heads=2, mlp_ratio=2, image_size=70, patch_size=14
        )
        config.save_pretrained(folder)
        save_file(tiny_weights(), Path(folder, "model.safetensors"))
        network = Dinov2Model.from_pretrained(folder, attn_implementation="eager").double()
    lines = []
    for side in (42, 70, 112):
        pixels = (torch.arange(side * side * 3) % 241).view(1, side, side, 3).double() / 255
        crop = (pixels - torch.tensor([0.485, 0.456, 0.406])) / torch.tensor([0.229, 0.224, 0.225])
        values = cell_features(network, crop.permute(0, 3, 1, 2)).permute(0, 2, 3, 1).flatten()[::251]
        lines.append(f'  "{side}": {json.dumps([round(value, 6) for value in values.tolist()])}')
    TINY_REFERENCES.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def write_sample_references(reference: Reference) -> None:
    lines = []
    for path in sorted((ROOT / "resources/samples").glob("*.jpg")):
        result = reference(path)
        attribute, row, column = map(int, torch.unravel_index(result.maps.argmax(), result.maps.shape))
        entry = {
            "class": reference.info["classes"][result.predicted],
            "class_probability": round(float(result.probabilities[result.predicted]), 6),
            "confidence": round(float(result.maps.max()), 6),
            "attribute": reference.info["attributes"][attribute],
            "cell": [row, column],
        }
        lines.append(f'  "{path.name}": {json.dumps(entry)}')
    SAMPLE_REFERENCES.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("images", type=Path, nargs="?", default=ROOT / "resources/samples", help="a folder of JPEGs")
    parser.add_argument("--device", default="cpu", help="for apnscope; the reference stays on the CPU")
    parser.add_argument("--write-tiny", action="store_true", help=f"only rewrite {TINY_REFERENCES.name}")
    parser.add_argument("--write-samples", action="store_true", help=f"only rewrite {SAMPLE_REFERENCES.name}")
    arguments = parser.parse_args()
    torch.set_grad_enabled(False)
    if arguments.write_tiny:
        write_tiny_references()
        return 0

    images = sorted(arguments.images.rglob("*.jpg"))
    if not images:
        parser.error(f"{arguments.images} holds no .jpg files")
    network = Dinov2Model.from_pretrained(BACKBONE, attn_implementation="eager")
    default = Reference(DEFAULT_MODEL, partial(cell_features, network))
    if arguments.write_samples:
        write_sample_references(default)
        return 0
    weights = load_file(hf_hub_download(BACKBONE, "model.safetensors"))
    torch.manual_seed(0)
    results = [compare("The default model", default, images, arguments.device)]
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "dinov2.safetensors")
        # The position embeddings are stored for 518, so they are not resized there.
        sides = {"shorter_side": 592, "crop_side": 518}
        preprocessing = description(DEFAULT_MODEL)["preprocessing"] | sides
        write_with_random_heads(model, weights, network.config.hidden_size, preprocessing=preprocessing)
        reference = Reference(model, partial(cell_features, network), **sides)
        results.append(compare(f"{BACKBONE} at 518, with random heads", reference, images[:4], arguments.device))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
