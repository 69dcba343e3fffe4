"""Measures the verdict "like none of the classes" on a run, with classes left out of the candidates.

Each fifth of the run's true classes is left out in turn. docs/model-card.md has the command and the figures.
"""

import argparse
import csv
import tempfile
from pathlib import Path

import numpy as np
from program import DEFAULT_MODEL, description, run
from sklearn.metrics import roc_auc_score

FOLDS = 5


def exported(path: Path, folder: Path, *options: str | Path) -> list[dict[str, str]]:
    """The rows of the images that had no say in the model."""
    run("export", path, "-o", folder / "rows.csv", *options)
    with (folder / "rows.csv").open(encoding="utf-8") as file:
        return [row for row in csv.DictReader(file) if not row["model_saw"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    parser.add_argument("--model", type=Path, default=DEFAULT_MODEL, help="the one that scored it")
    arguments = parser.parse_args()

    left_out: list[dict[str, str]] = []
    kept: list[dict[str, str]] = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        present = sorted({row["true_label"] for row in exported(arguments.run, folder)})
        for fold in range(FOLDS):
            gone = set(present[fold::FOLDS])
            candidates = [label for label in description(arguments.model)["classes"] if label not in gone]
            (folder / "candidates.txt").write_text("\n".join(candidates), encoding="utf-8")
            for row in exported(arguments.run, folder, "--candidates", folder / "candidates.txt"):
                (left_out if row["true_label"] in gone else kept).append(row)
    for title, rows in (("left out", left_out), ("a candidate", kept)):
        print(f"class is {title}: {np.mean([row['no_class'] == '1' for row in rows]):.1%} are like none")
    fits = [float(row["class_fit"]) for row in kept + left_out]
    print(f"AUROC of the class fit: {roc_auc_score([1] * len(kept) + [0] * len(left_out), fits):.3f}")


if __name__ == "__main__":
    main()
