"""Compares `apnscope suspects` with cleanlab, on runs with a tenth of their labels flipped and on real errors."""

import argparse
import csv
import json
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import program
from cleanlab.rank import get_label_quality_scores
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict

METHODS = ("self_confidence", "normalized_margin", "confidence_weighted_entropy")


def suspects(*arguments: str | Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in program.run("suspects", *arguments, "--json").splitlines()]


def cleanlab_scores(labels: np.ndarray, probabilities: np.ndarray) -> list[np.ndarray]:
    return [-get_label_quality_scores(labels, probabilities, method=method) for method in METHODS]


def baselines(features: np.ndarray, labels: np.ndarray) -> list[np.ndarray]:
    """For each strength of regularisation and each of cleanlab's scores. The best is chosen with hindsight."""
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    scores = []
    for strength in (0.3, 1, 3, 10, 30, 100):
        head = LogisticRegression(C=strength, max_iter=500)
        scores += cleanlab_scores(labels, cross_val_predict(head, features, labels, cv=folds, method="predict_proba"))
    return scores


def flipped(features: np.ndarray, truth: np.ndarray, kind: str, seed: int) -> np.ndarray:
    random, count = np.random.default_rng(seed), truth.max() + 1
    means = np.array([features[truth == index].mean(0) for index in range(count)])
    nearest = np.linalg.norm(means[:, None] - means, axis=2).argsort(1)[:, 1]
    wrong = nearest[truth] if kind == "nearest" else (truth + random.integers(1, count, len(truth))) % count
    return np.where(random.permutation(len(truth)) < len(truth) // 10, wrong, truth)


def compare_on_run(run: Path, seeds: range, folder: Path) -> bool:
    program.run("export", run, "-o", folder / "run.npz")
    arrays = dict(np.load(folder / "run.npz"))
    paths, (names, truth) = arrays["paths"], np.unique(arrays["labels"], return_inverse=True)
    features = arrays["embeddings"] / np.linalg.norm(arrays["embeddings"], axis=1, keepdims=True)
    features -= features.mean(0)
    features /= np.linalg.norm(features, axis=1).mean()
    # Of the others the model has an opinion, which it formed from the true labels and which cleanlab lacks.
    fair = (arrays["model_saw"] == "trained") | ~np.isin(arrays["labels"], arrays["classes"])
    print(f"{run.name}: {len(paths)} images of {len(names)} classes, measured on {fair.sum()} with no opinion")
    passed = True
    for kind in ("random", "nearest"):
        ours, theirs, flagged, suggested = [], [], [], []
        for seed in seeds:
            labels = flipped(features, truth, kind, seed)
            wrong = labels != truth
            with (folder / "edits.csv").open("w", newline="") as file:
                edits = [(paths[row], "relabel", names[labels[row]]) for row in np.flatnonzero(wrong)]
                csv.writer(file).writerows([("path", "edit", "label"), *edits])
            lines = {line["path"]: line for line in suspects(run, "--edits", folder / "edits.csv")}
            scores = np.array([lines[path]["score"] for path in paths])
            ours.append(average_precision_score(wrong[fair], scores[fair]))
            theirs.append([average_precision_score(wrong[fair], each[fair]) for each in baselines(features, labels)])
            flagged += list(wrong[fair & (scores > 0.5)])
            suggested += [lines[paths[row]]["suggested"] == names[truth[row]] for row in np.flatnonzero(wrong & fair)]
        best = np.mean(theirs, 0).max()
        print(f"  {kind}: average precision {np.mean(ours):.3f} {np.round(ours, 3)}, cleanlab {best:.3f}")
        print(f"    above 0.5, {np.mean(flagged):.0%} were flipped; {np.mean(suggested):.0%} get their true class")
        passed &= np.mean(ours) >= best
    return passed


def compare_on_table(folder: Path) -> bool:
    probabilities, labels = folder / "cifar10_test_set_pyx.npy", folder / "cifar10_test_set_original_labels.npy"
    truth = np.load(labels).astype(int)
    wrong = np.isin(np.arange(len(truth)), json.loads((folder / "expected.json").read_text())["label_errors"])
    scores = np.zeros(len(truth))
    for line in suspects(probabilities, "--labels", labels):
        scores[int(line["row"])] = line["score"]
    ours = average_precision_score(wrong, scores)
    theirs = [average_precision_score(wrong, each) for each in cleanlab_scores(truth, np.load(probabilities))]
    print(f"CIFAR-10: average precision {ours:.4f}, cleanlab {np.round(theirs, 4)}.", end=" ")
    print(f"Of {np.sum(scores > 0.5)} above 0.5, people judged {wrong[scores > 0.5].sum()} wrong.")
    return bool(round(ours, 4) >= round(max(theirs), 4))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", type=Path, nargs="*", help="of the model's training images, or of classes it lacks")
    parser.add_argument("--label-errors", type=Path, help="the folder with CIFAR-10's probabilities and errors")
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    passed = [compare_on_table(options.label_errors)] if options.label_errors else []
    with tempfile.TemporaryDirectory() as folder:
        passed += [compare_on_run(run, range(100, 100 + options.seeds), Path(folder)) for run in options.runs]
    if not all(passed):
        raise SystemExit("cleanlab did better.")


if __name__ == "__main__":
    main()
