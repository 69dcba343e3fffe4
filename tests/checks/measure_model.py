"""Measures a model on CUB's test images, with scikit-learn, from what `apnscope explain` prints.

docs/model-card.md has the command, the definitions and the figures.
"""

import argparse
import random
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from program import DEFAULT_MODEL, description, explain
from scipy.io import loadmat
from sklearn.calibration import calibration_curve
from sklearn.metrics import recall_score, roc_auc_score

# CUB's part ids for each word that names a part in an attribute's group.
PARTS = {
    "bill": [2], "wing": [9, 13], "breast": [4], "belly": [3], "back": [1], "tail": [14], "leg": [8, 12],
    "crown": [5], "forehead": [6], "eye": [7, 11], "nape": [10], "throat": [15], "head": [2, 5, 6, 7, 10, 11, 15],
}  # fmt: skip
LOWER_IS_SURER = {"entropy", "energy", "nearest_neighbour", "mahalanobis"}


def numbered(path: Path) -> dict[int, str]:
    return {int(number): text for number, text in (line.split(maxsplit=1) for line in path.read_text().splitlines())}


def split_images(root: Path, *lists: str) -> list[Path]:
    """Those of the images in some of xlsa17's lists that are present."""
    split = loadmat(root.parent / "att_splits.mat")
    listed = sorted(numbered(root / "images.txt").values())
    locations = np.concatenate([split[name] for name in lists]).ravel()
    return [path for location in sorted(locations) if (path := root / "images" / listed[location - 1]).exists()]


def true_class(line: dict[str, Any]) -> str:
    return Path(line["path"]).parent.name


def report_classes(lines: list[dict[str, Any]], info: dict[str, Any]) -> None:
    truth = [true_class(line) for line in lines]
    predicted = [line["class"] for line in lines]
    seen = dict(zip(info["classes"], info["seen"], strict=True))
    accuracies = []
    for group, flag in (("seen", True), ("unseen", False)):
        labels = sorted({name for name in truth if seen[name] == flag})
        accuracies.append(recall_score(truth, predicted, labels=labels, average="macro"))
        rejected = [bool(line["ood"]) for line in lines if seen[true_class(line)] == flag]
        print(
            f"{group}: {len(rejected)} images of {len(labels)} classes, "
            f"class-averaged accuracy {accuracies[-1]:.1%}, rejected {np.mean(rejected):.1%}"
        )
    print(f"H: {200 * np.prod(accuracies) / sum(accuracies):.1f}")
    print(f"like none of the classes: {np.mean([line['verdict'] == 'no_class' for line in lines]):.1%}")
    decided = [line["class"] == true_class(line) for line in lines if line["decided_by_gamma"]]
    print(f"gamma decided {len(decided)} classes, of which {sum(decided)} are right")
    print(f"birds rejected at tau = {lines[0]['tau']}: {np.mean([bool(line['ood']) for line in lines]):.1%}")


def calibration_error(correct: list[bool], values: list[float]) -> float:
    accuracy, mean = calibration_curve(correct, values, n_bins=10)
    counts = np.bincount(np.searchsorted(np.linspace(0, 1, 11)[1:-1], values))
    return float(np.average(abs(accuracy - mean), weights=counts[counts > 0]))


def report_confidence(lines: list[dict[str, Any]], names: list[str]) -> None:
    correct = [line["class"] == true_class(line) for line in lines]
    print(f"{len(lines)} images, accuracy per image {np.mean(correct):.1%}")
    for name in names:
        values = [line["scores"][name] for line in lines]
        if None not in values:
            error, auroc = calibration_error(correct, values), roc_auc_score(correct, values)
            print(f"{name}: mean {np.mean(values):.3f}; ECE {error:.3f}; AUROC for right against wrong {auroc:.3f}")
    if lines[0]["class_set"] is not None:
        coverage = np.mean([true_class(line) in line["class_set"] for line in lines])
        size = np.mean([len(line["class_set"]) for line in lines])
        print(f"90% class sets: coverage {coverage:.1%}, mean size {size:.1f}")
        chances = [line["runners_up"][0]["chance"] for line in lines]
        second = [line["runners_up"][0]["class"] == true_class(line) for line in lines]
        error = calibration_error(second, chances)
        print(f"first runner-up: mean chance {np.mean(chances):.3f}, right {np.mean(second):.1%}, ECE {error:.3f}")


def report_scores(lines: list[dict[str, Any]], correct: list[bool], others: list[list[dict[str, Any]]]) -> None:
    """Each score's AUROC for right against wrong, and then against each OOD set."""
    for name in (name for name, value in lines[0]["scores"].items() if value is not None):
        sign = -1 if name in LOWER_IS_SURER else 1
        own = [sign * line["scores"][name] for line in lines]
        aurocs = [roc_auc_score(correct, own)]
        for ood in others:
            values = own + [sign * line["scores"][name] for line in ood]
            aurocs.append(roc_auc_score([1] * len(lines) + [0] * len(ood), values))
        print(name, *(f"{auroc:.4f}" for auroc in aurocs))


def report_truth(lines: list[dict[str, Any]], root: Path) -> None:
    attributes = list(numbered(root.parent / "attributes.txt").values())
    classes = list(numbered(root / "classes.txt").values())
    has = np.loadtxt(root / "attributes/class_attribute_labels_continuous.txt") >= 50
    top = np.array([[attributes.index(attribute["name"]) for attribute in line["attributes"]] for line in lines])
    labels = np.array([classes.index(true_class(line)) for line in lines])
    true = has[labels[:, None], top].mean()
    shuffled = has[labels].mean(axis=0)[top].mean()  # the mean over all shuffles of the labels
    print(f"top-3 true: {true:.1%}; with shuffled labels {shuffled:.1%}; margin {100 * (true - shuffled):.1f} points")


def report_parts(lines: list[dict[str, Any]], root: Path) -> None:
    ids = {root / "images" / name: number for number, name in numbered(root / "images.txt").items()}
    points = {(int(i), int(part)): (x, y) for i, part, x, y, shown in np.loadtxt(root / "parts/part_locs.txt") if shown}
    hits = []
    for line in lines:
        path = Path(line["path"])
        reach = line["crop"]["width"] / 7
        for attribute in line["attributes"]:
            words = attribute["name"].split("::")[0].split("_")
            keys = [(ids[path], part) for word in words for part in PARTS.get(word, [])]
            if visible := [points[key] for key in keys if key in points]:
                hits.append(np.linalg.norm(np.array(visible) - attribute["point"], axis=1).min() <= reach)
    print(f"top-3 peaks on their part: {np.mean(hits):.1%}; left out {1 - len(hits) / (3 * len(lines)):.1%}")


def unstored_half(folder: Path) -> list[Path]:
    """Those that `apnscope train --ood` does not score."""
    return sorted((path for path in folder.rglob("*") if path.is_file()), key=str)[1::2]


def write_corner_scenes(birds: list[Path], scenes: list[Path], folder: Path) -> list[Path]:
    """Each photograph in a corner of a scene of its own shape and three times its area."""
    chance = random.Random(0)
    paths = [folder / path.parent.name / path.name for path in birds]
    for source, path in zip(birds, paths, strict=True):
        with Image.open(source) as bird, Image.open(chance.choice(scenes)) as scene:
            picture = scene.convert("RGB").resize((round(bird.width * 3**0.5), round(bird.height * 3**0.5)))
            corner = chance.choice([0, picture.width - bird.width]), chance.choice([0, picture.height - bird.height])
            picture.paste(bird, corner)
        path.parent.mkdir(exist_ok=True)
        picture.save(path, quality=95)
    return paths


def report_crops(lines: list[dict[str, Any]], scenes: Path, model: Path) -> None:
    info = description(model)
    print("-- every third image, as taken")
    report_classes(lines[::3], info)
    with tempfile.TemporaryDirectory() as folder:
        birds = [Path(line["path"]) for line in lines[::3]]
        corners = write_corner_scenes(birds, unstored_half(scenes), Path(folder))
        for title, paths, crop in (
            ("in a corner", corners, "auto"),
            ("in a corner", corners, "centre"),
            ("as taken", birds, "centre"),
        ):
            print(f"-- {title}, with --crop {crop}")
            report_classes(list(explain(paths, model, "--crop", crop)), info)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cub", type=Path, help="the folder that holds CUB_200_2011 and att_splits.mat")
    parser.add_argument("ood", type=Path, nargs="*", help="folders that hold only OOD images")
    parser.add_argument("--model", type=Path, default=DEFAULT_MODEL)
    parser.add_argument("--corners", type=Path, metavar="SCENES", help="also put birds into these scenes' corners")
    arguments = parser.parse_args()

    root = arguments.cub / "CUB_200_2011"
    info = description(arguments.model)
    lines = list(explain(split_images(root, "test_seen_loc", "test_unseen_loc"), arguments.model))
    report_classes(lines, info)
    report_confidence(lines, ["confidence", "class_probability", "max_softmax", "p_correct"])
    for flag in (True, False):
        print(f"-- {'seen' if flag else 'unseen'} classes")
        group = [line for line in lines if info["seen"][info["classes"].index(true_class(line))] == flag]
        report_confidence(group, ["p_correct"])
    report_truth(lines, root)
    report_parts(lines, root)
    others = [list(explain(unstored_half(folder), arguments.model)) for folder in arguments.ood]
    for folder, ood in zip(arguments.ood, others, strict=True):
        print(f"{folder.name}: {len(ood)} images, rejected {np.mean([bool(line['ood']) for line in ood]):.1%}")
    report_scores(lines, [line["class"] == true_class(line) for line in lines], others)
    if arguments.corners:
        report_crops(lines, arguments.corners, arguments.model)


if __name__ == "__main__":
    main()
