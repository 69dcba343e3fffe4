"""Compares `apnscope similar` with an exact search among the float32 class tokens of transformers' Dinov2Model."""

import argparse
import json
import sys
import tempfile
from pathlib import Path

import numpy as np
import program
import torch
from PIL import Image
from torchvision import transforms
from transformers import Dinov2Model

MODEL = program.ROOT / "resources/models/cub-birds.safetensors"
NEAREST = 10
QUERIES = 50


def unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def rounded(rows: np.ndarray) -> np.ndarray:
    """As a run stores them."""
    return np.round(rows * (127 / np.abs(rows).max(axis=1, keepdims=True)))


def class_tokens(paths: list[Path]) -> np.ndarray:
    description = program.description(MODEL)
    sizes = description["preprocessing"]
    steps = [transforms.Resize(sizes["shorter_side"]), transforms.CenterCrop(sizes["crop_side"]), transforms.ToTensor()]
    crop = transforms.Compose([*steps, transforms.Normalize(sizes["mean"], sizes["deviation"])])
    network = Dinov2Model.from_pretrained(description["backbone"]["name"])
    with torch.inference_mode():
        tokens = [network(crop(Image.open(path).convert("RGB"))[None]).last_hidden_state[0, 0] for path in paths]
    return torch.stack(tokens).numpy()


def recall_in_a_crowd(tokens: np.ndarray, count: int) -> float:
    """Of the rounding alone, among made-up rows with the tokens' mean and covariance, whose neighbours lie closer."""
    random = np.random.default_rng(0)
    _, spread, axes = np.linalg.svd((tokens - tokens.mean(0)) / np.sqrt(len(tokens)), full_matrices=False)
    rows = random.standard_normal((count, len(spread)), np.float32) @ (spread[:, None] * axes) + tokens.mean(0)
    exact, packed = (
        np.argpartition(-(form[:QUERIES] @ form[QUERIES:].T), NEAREST)[:, :NEAREST]
        for form in (unit(rows), unit(rounded(rows)))
    )
    return float(np.mean([np.isin(one, other).mean() for one, other in zip(exact, packed, strict=True)]))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, help="a dataset of a few hundred JPEG files")
    photos = parser.parse_args().photos
    with tempfile.TemporaryDirectory() as folder:
        run = Path(folder, "photos.apnrun")
        program.run("score", photos, "--split", "all", "--model", MODEL, "-o", run)
        program.run("export", run, "-o", run.with_suffix(".npz"))
        arrays = np.load(run.with_suffix(".npz"))
        names = arrays["paths"]
        tokens = class_tokens([photos / name for name in names])
        hits = []
        for query in np.linspace(0, len(names) - 1, QUERIES, dtype=int):
            lines = program.run("similar", names[query], run, "--json", "--top", str(NEAREST + 1)).splitlines()
            exact = names[np.argsort(-unit(tokens) @ unit(tokens)[query])[1 : NEAREST + 1]]
            hits.append(np.isin(exact, [json.loads(line)["path"] for line in lines]).mean())
        least = (unit(arrays["embeddings"]) * unit(tokens)).sum(1).min()
    crowded = recall_in_a_crowd(tokens, 1_000_000)
    print(f"{len(names)} images: least cosine with transformers {least:.5f}, recall {np.mean(hits):.3f}")
    print(f"A million made-up rows: recall {crowded:.3f}")
    return int(min(float(np.mean(hits)), crowded) < 0.95)


if __name__ == "__main__":
    sys.exit(main())
