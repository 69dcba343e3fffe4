"""Recomputes what `apnscope evaluate` gives for a run, with scikit-learn, relplot and NumPy, from the run's own tables.

docs/development.md has the command.
"""

import argparse
import json
import sqlite3
import sys
from pathlib import Path
from typing import Any

import numpy as np
import program
from numpy.typing import NDArray
from relplot import smECE
from sklearn.calibration import calibration_curve
from sklearn.metrics import (
    accuracy_score,
    average_precision_score,
    balanced_accuracy_score,
    brier_score_loss,
    recall_score,
    roc_auc_score,
    roc_curve,
)

BINS = 10
TOLERANCE = 1e-8
SMOOTH_TOLERANCE = 2e-3  # relplot's own grid and search are that coarse
# The scores that are checked, in the order of a run that does not list them, and -1 for those where lower is surer.
SIGNS = {
    "p_correct": 1, "class_probability": 1, "max_softmax": 1, "max_logit": 1, "entropy": -1, "energy": -1,
    "nearest_neighbour": -1, "mahalanobis": -1, "duq_style": 1,
    "p_isotonic": 1, "p_logistic": 1, "p_temperature": 1, "p_combined": 1,
}  # fmt: skip


def read_run(path: Path) -> dict[str, Any]:
    with sqlite3.connect(path) as database:
        info = json.loads(database.execute("SELECT info FROM run").fetchone()[0])
        query = (
            "SELECT confidence, true_class, predicted_class, softmax, scores FROM images JOIN probabilities USING (id)"
        )
        confidence, truth, predicted, softmax, scores = zip(*database.execute(query), strict=True)
    keys = info.get("scores", SIGNS)
    return {
        "seen": np.array(info["seen"]),
        "confidence": np.array(confidence),
        "truth": np.array(truth),
        "predicted": np.array(predicted),
        "softmax": np.array([np.frombuffer(row, np.float32) for row in softmax], dtype=float),
        "scores": dict(
            zip(keys, np.array([np.frombuffer(row, np.float32) for row in scores], dtype=float).T, strict=True)
        ),
    }


def gaps(correct: NDArray[Any], confidence: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """The gap and the count of each equal-width bin that is not empty."""
    accuracy, mean = calibration_curve(correct, confidence, n_bins=BINS, pos_label=True)
    counts = np.bincount(np.searchsorted(np.linspace(0, 1, BINS + 1)[1:-1], confidence))
    return abs(accuracy - mean), counts[counts > 0]


def ece(correct: NDArray[Any], confidence: NDArray[Any]) -> float:
    gap, counts = gaps(correct, confidence)
    return float(np.average(gap, weights=counts))


def ace(correct: NDArray[Any], confidence: NDArray[Any]) -> float:
    edges = np.quantile(confidence, np.arange(1, BINS) / BINS - 1e-12, method="inverted_cdf")
    ranges = np.searchsorted(edges, confidence)
    return float(np.mean([abs(correct[ranges == r].mean() - confidence[ranges == r].mean()) for r in set(ranges)]))


def label_metrics(run: dict[str, Any], chosen: NDArray[Any]) -> dict[str, float]:
    confidence, truth, predicted, softmax = (
        run[key][chosen] for key in ("confidence", "truth", "predicted", "softmax")
    )
    correct = truth == predicted
    classes = range(softmax.shape[1])
    # Each image's error is shared among those of equal confidence, which is the mean over their orders.
    errors = np.array([(~correct[confidence == value]).mean() for value in np.sort(confidence)[::-1]])
    return {
        "accuracy": accuracy_score(truth, predicted),
        "class_accuracy": recall_score(truth, predicted, labels=np.unique(truth), average="macro"),
        "ece": ece(correct, confidence),
        "error_auroc": roc_auc_score(correct, confidence),
        "mce": gaps(correct, confidence)[0].max(),
        "ace": ace(correct, confidence),
        "sce_top_label": float(
            np.mean([ece(correct[predicted == k], confidence[predicted == k]) for k in set(predicted)])
        ),
        "sce": float(np.mean([ece(truth == k, softmax[:, k]) for k in classes])),
        "ace_class_wise": float(np.mean([ace(truth == k, softmax[:, k]) for k in classes])),
        "aurc": float(np.mean(np.cumsum(errors) / np.arange(1, len(errors) + 1))),
    }


def fpr_at_95(positive: NDArray[Any], scores: NDArray[Any]) -> float:
    fpr, tpr, _ = roc_curve(positive, scores, drop_intermediate=False)
    return float(fpr[np.argmax(tpr >= 0.95)])


def ood_metrics(inside: NDArray[Any], outside: NDArray[Any], tau: float) -> dict[str, float]:
    scores = np.concatenate([inside, outside])
    is_in = np.arange(len(scores)) < len(inside)
    return {
        "auroc": roc_auc_score(is_in, scores),
        "average_precision": average_precision_score(is_in, scores),
        "average_precision_ood_positive": average_precision_score(~is_in, -scores),
        "fpr_at_95_tpr": fpr_at_95(is_in, scores),
        "fpr_at_95_tpr_ood_positive": fpr_at_95(~is_in, -scores),
        "detection_accuracy": accuracy_score(is_in, scores >= tau),
        "balanced_detection_accuracy": balanced_accuracy_score(is_in, scores >= tau),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="of labelled images, of both seen and unseen classes, with every score")
    parser.add_argument("ood", type=Path, nargs="*", help="runs of OOD images")
    arguments = parser.parse_args()
    options = [f"--ood={path}" for path in arguments.ood]
    ours = json.loads(program.run("evaluate", "--json", "--resamples=0", arguments.run, *options))

    run = read_run(arguments.run)
    seen = run["seen"][run["truth"]]
    everything, of_seen, of_unseen = (label_metrics(run, chosen) for chosen in (seen | ~seen, seen, ~seen))
    accuracies = of_seen["class_accuracy"], of_unseen["class_accuracy"]
    everything["harmonic_mean"] = 2 * accuracies[0] * accuracies[1] / sum(accuracies)
    among_unseen = np.where(run["seen"], -1, run["softmax"][~seen]).argmax(axis=1)
    truth = run["truth"][~seen]
    of_unseen["zero_shot_accuracy"] = recall_score(truth, among_unseen, labels=np.unique(truth), average="macro")
    pairs = [(ours, everything), (ours["seen"], of_seen), (ours["unseen"], of_unseen)]
    for path, values in zip(arguments.ood, ours["ood"], strict=True):
        pairs.append((values, ood_metrics(run["confidence"], read_run(path)["confidence"], ours["tau"])))
    correct = run["truth"] == run["predicted"]
    smooth = [abs(ours["smooth_ece"] - smECE(run["confidence"], correct))]
    for name, sign in SIGNS.items():
        values, inside = ours["scores"][name], sign * run["scores"][name]
        pairs.append((values, {"error_auroc": roc_auc_score(correct, inside)}))
        if values["ece"] is not None:
            pairs.append((values, {"ece": ece(correct, inside), "brier": brier_score_loss(correct, inside)}))
            smooth.append(abs(values["smooth_ece"] - smECE(inside, correct)))
        for path, of_set in zip(arguments.ood, values["ood"], strict=True):
            expected = ood_metrics(inside, sign * read_run(path)["scores"][name], 0)
            pairs.append((of_set, {key: expected[key] for key in of_set if key != "name"}))

    differences = [(abs(values[key] - expected[key]), key) for values, expected in pairs for key in expected]
    largest, key = max(differences)
    print(f"{len(differences)} values compared; the largest difference is {largest:.1e}, in {key}")
    print(f"{len(smooth)} smooth ECEs compared with relplot; the largest difference is {max(smooth):.1e}")
    return 0 if largest <= TOLERANCE and max(smooth) <= SMOOTH_TOLERANCE else 1


if __name__ == "__main__":
    sys.exit(main())
