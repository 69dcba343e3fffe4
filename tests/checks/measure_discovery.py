"""Trains a model from class folders alone, and measures it on its test images beside scikit-learn's linear probe."""

import argparse
import csv
import os
import tempfile
import time
from pathlib import Path

import numpy as np
import program
import torch
from numpy.typing import NDArray
from PIL import Image
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV
from torchvision.transforms import functional as pictures
from transformers import AutoModel

Row = dict[str, str]


def scored(dataset: Path, model: Path, folder: Path) -> tuple[list[Row], float]:
    """Every image's row, and the seconds that scoring took."""
    run, table = folder / f"{dataset.name}.apnrun", folder / "table.csv"
    start = time.perf_counter()
    program.run("score", dataset, "--model", model, "--split", "all", "-o", run)
    seconds = time.perf_counter() - start
    program.run("export", run, "-o", table)
    with table.open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file)), seconds


def column(rows: list[Row], name: str) -> NDArray[np.float64]:
    return np.array([float(row[name]) for row in rows])


def ece(chances: NDArray[np.float64], right: NDArray[np.float64]) -> float:
    bins = np.ceil(chances * 10).clip(1, 10).astype(int)
    return float(np.abs(np.bincount(bins, right - chances)).sum() / len(chances))


def probe_inputs(dataset: Path, rows: list[Row]) -> NDArray[np.float64]:
    """The class token and the mean cell, by transformers."""
    backbone = AutoModel.from_pretrained("facebook/dinov2-small").eval()
    inputs = []
    for row in rows:
        crop = pictures.center_crop(pictures.resize(Image.open(dataset / row["path"]).convert("RGB"), 256), 224)
        image = pictures.normalize(pictures.to_tensor(crop), [0.485, 0.456, 0.406], [0.229, 0.224, 0.225])
        tokens = backbone(image[None]).last_hidden_state[0]
        inputs.append(torch.cat([tokens[0], tokens[1:].mean(0)]).numpy())
    return np.array(inputs, dtype=np.float64)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("--ood", type=Path, nargs="*", default=[], help="every second image of each is measured")
    arguments = parser.parse_args()
    torch.set_grad_enabled(False)
    with tempfile.TemporaryDirectory() as name:
        folder, model = Path(name), Path(name, "model.safetensors")
        os.environ.setdefault("HF_HOME", str(Path.home() / ".cache/huggingface"))
        os.environ["XDG_CACHE_HOME"] = name  # so that no features are at hand
        start = time.perf_counter()
        program.run("train", arguments.dataset, "--discover", "-o", model)
        training = time.perf_counter() - start
        rows, scoring = scored(arguments.dataset, model, folder)
        oods = {ood.name: scored(ood, model, folder)[0][1::2] for ood in arguments.ood}
        facts = program.description(model)
    owners = {
        name: facts["classes"][note["of_class"]] for name, note in zip(facts["attributes"], facts["notes"], strict=True)
    }
    rows = [row for row in rows if row["true_label"] in facts["classes"]]
    has_split = any(row["split"] == "test" for row in rows)
    is_test = np.array([not row["model_saw"] and (row["split"] == "test" or not has_split) for row in rows])
    tests = [row for row, test in zip(rows, is_test, strict=True) if test]
    right, chances = column(tests, "correct"), column(tests, "p_correct")
    print(f"{arguments.dataset.name}: {len(tests)} test images of {len(rows)}")
    print(f"  training {training:.0f} s, scoring all {scoring:.0f} s: {training / scoring:.2f} times")
    print(f"  accuracy {right.mean():.3f}")
    own = [owners[row[f"attribute_{rank}"]] == row["true_label"] for row in tests for rank in (1, 2, 3)]
    print(f"  top 3 of the true class {np.mean(own):.3f}")
    for ood, others in oods.items():
        auroc = roc_auc_score([1] * len(tests) + [0] * len(others), column(tests + others, "confidence"))
        print(f"  AUROC against {len(others)} {ood} {auroc:.4f}")
    random = np.random.default_rng(0)
    noise = [ece(chances, (random.random(len(chances)) < chances).astype(float)) for _ in range(2000)]
    print(f"  ECE of p_correct {ece(chances, right):.3f}")
    print(f"  a calibrated score stays below {np.quantile(noise, 0.95):.3f} in 95% of draws", flush=True)

    inputs, labels = probe_inputs(arguments.dataset, rows), np.array([row["true_label"] for row in rows])
    is_training = np.array([row["model_saw"] == "trained" for row in rows])
    for images, chosen in (("the same training images", is_training), ("the calibration images too", ~is_test)):
        probe = GridSearchCV(LogisticRegression(max_iter=500), {"C": [0.001, 0.01, 0.1, 1]}, cv=3).fit(
            inputs[chosen], labels[chosen]
        )
        print(f"  a linear probe's accuracy, on {images}: {probe.score(inputs[is_test], labels[is_test]):.3f}")


if __name__ == "__main__":
    main()
