"""For folders that `apnscope compare` wrote: recomputes the table with scikit-learn, and tries to beat p_correct."""

import argparse
import csv
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss, roc_auc_score, roc_curve
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

Rows = list[dict[str, str]]
DOUBTS = {"ldu", "ensemble_entropy", "ensemble_information", "mc_dropout"}
RIVALS = ["softmax", "duq", "ldu", "ensemble_entropy", "mc_dropout", "one_vs_all"]


def read(path: Path) -> Rows:
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def having(rows: Rows, **cells: str) -> Rows:
    return [row for row in rows if all(row[name] == cell for name, cell in cells.items())]


def column(rows: Rows, name: str) -> NDArray[np.float64]:
    return np.array([float(row[name]) for row in rows])


def same(rows: Rows, first: str, second: str) -> NDArray[np.float64]:
    return np.array([row[first] == row[second] for row in rows], dtype=float)


def figures_of(rows: Rows, method: str) -> dict[str, float]:
    """Of one round."""

    def sureness(some: Rows) -> NDArray[np.float64]:
        return column(some, f"{method}_score") * (-1 if method in DOUBTS else 1)

    test = having(rows, all_classes="1", split="test", ood_set="")
    right, confidence = same(test, "true_label", f"{method}_class"), column(test, f"{method}_confidence")
    bins = np.searchsorted(np.arange(1, 11) / 10, confidence)
    # Equal scores share their errors.
    _, groups, sizes = np.unique(-sureness(test), return_inverse=True, return_counts=True)
    errors = np.repeat(np.bincount(groups, 1 - right) / sizes, sizes)
    figures = {
        "accuracy": right.mean(),
        "ece": np.abs(np.bincount(bins, right - confidence)).sum() / len(test),
        "brier": brier_score_loss(right, confidence),
        "error_auroc": roc_auc_score(right, sureness(test)),
        "aurc": (errors.cumsum() / np.arange(1, len(test) + 1)).mean(),
    }
    for name, heads in {(row["ood_set"], row["all_classes"]) for row in rows if row["ood_set"]}:
        inside = sureness(having(rows, all_classes=heads, split="test", ood_set=""))
        scores = np.concatenate([inside, sureness(having(rows, ood_set=name))])
        is_inside = np.arange(len(scores)) < len(inside)
        false, true, _ = roc_curve(is_inside, scores, drop_intermediate=False)
        figures |= {f"auroc_{name}": roc_auc_score(is_inside, scores), f"fpr95_{name}": false[true >= 0.95][0]}
    return figures


def largest_difference(table: Rows, rounds: list[Rows]) -> float:
    differences = []
    for row in table:
        seeds = [figures_of(rows, row["method"]) for rows in rounds]
        for name in seeds[0]:
            values = np.array([figures[name] for figures in seeds])
            differences += [values.mean() - float(row[name]), values.std(ddof=1) - float(row[f"sd_{name}"])]
    return float(np.abs(differences).max())


def squared_errors(rows: Rows, rivals: list[str]) -> NDArray[np.float64]:
    """Per image, of a cross-validated logistic model of p_correct and the rivals' support for APN's class."""

    def log_odds(name: str) -> NDArray[np.float64]:
        chance = column(rows, name).clip(1e-4, 1 - 1e-4)
        return np.log(chance / (1 - chance))

    inputs = [log_odds("p_correct_score")]
    for rival in rivals:
        agrees = same(rows, "apn_class", f"{rival}_class")
        inputs += [agrees, agrees * log_odds(f"{rival}_confidence")]
    right = same(rows, "true_label", "apn_class")
    model, folds = (
        make_pipeline(StandardScaler(), LogisticRegression()),
        StratifiedKFold(3, shuffle=True, random_state=0),
    )
    chances: NDArray[np.float64] = cross_val_predict(
        model, np.stack(inputs, 1), right, cv=folds, method="predict_proba"
    )[:, 1]
    return (chances - right) ** 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", help="each from two or more seeds")
    for folder in parser.parse_args().folders:
        answers = read(folder / "answers.csv")
        rounds = [having(answers, round=number) for number in sorted({row["round"] for row in answers})]
        difference = largest_difference(read(folder / "methods.csv"), rounds)
        print(f"{folder}: the table differs by at most {difference:.1e}")
        if not difference < 1e-8:
            raise SystemExit("That is above 1e-8.")
        validation = [having(rows, split="val") for rows in rounds]
        alone = np.mean([squared_errors(rows, []) for rows in validation], 0)
        print(f"  Brier score of p_correct on {len(alone)} validation images: {alone.mean():.4f}")
        for rivals in [*([rival] for rival in RIVALS), RIVALS]:
            change = np.mean([squared_errors(rows, rivals) for rows in validation], 0) - alone
            print(f"  with {', '.join(rivals)}: {change.mean():+.4f} ± {change.std(ddof=1) / len(change) ** 0.5:.4f}")


if __name__ == "__main__":
    main()
