"""Teaches CUB's attributes from five clicks and five counter-examples each, and measures them on its test images."""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import program
from PIL import Image
from scipy.io import loadmat
from sklearn.metrics import roc_auc_score

PARTS = {
    "bill": [2], "wing": [9, 13], "breast": [4], "belly": [3], "back": [1], "tail": [14], "leg": [8, 12], "crown": [5],
    "forehead": [6], "eye": [7, 11], "nape": [10], "throat": [15], "head": [2, 5, 6, 7, 10, 11, 15],
}  # fmt: skip


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cub", type=Path, help="the folder that holds CUB_200_2011, attributes.txt and xlsa17")
    cub = parser.parse_args().cub
    root = cub / "CUB_200_2011"
    ids = {name: int(number) for number, name in map(str.split, (root / "images.txt").read_text().splitlines())}
    split, listed = loadmat(next(cub.rglob("att_splits.mat"))), sorted(ids)

    def present(*keys: str) -> list[str]:
        names = sorted(listed[place - 1] for key in keys for place in split[key].ravel())
        return [name for name in names if (root / "images" / name).exists()]

    training, tests = present("trainval_loc"), present("test_seen_loc", "test_unseen_loc")
    points = {
        (int(image), int(part)): (x, y) for image, part, x, y, seen in np.loadtxt(root / "parts/part_locs.txt") if seen
    }
    values = np.loadtxt(root / "attributes/class_attribute_labels_continuous.txt")
    classes = sorted({int(name[:3]) - 1 for name in training})
    random = np.random.default_rng(0)
    rows, taught = ["name,path,x,y"], {}
    for attribute, line in enumerate((cub / "attributes.txt").read_text().splitlines()):
        parts = next((PARTS[word] for word in line.split("::")[0].split("_") if word in PARTS), [])
        if not parts or (values[classes, attribute] >= 50).sum() < 2 or (values[classes, attribute] < 10).sum() < 2:
            continue
        taught[f"taught {attribute}"] = attribute, parts
        shown = {
            name: points[ids[name], part] for name in training for part in parts[::-1] if (ids[name], part) in points
        }
        for name in random.choice([name for name in shown if values[int(name[:3]) - 1, attribute] >= 50], 5, False):
            rows.append(f"taught {attribute},{root.resolve()}/images/{name},{shown[name][0]},{shown[name][1]}")
        for name in random.choice([name for name in shown if values[int(name[:3]) - 1, attribute] < 10], 5, False):
            rows.append(f"taught {attribute},{root.resolve()}/images/{name},,")
    with tempfile.TemporaryDirectory() as folder:
        table, model = Path(folder, "points.csv"), Path(folder, "taught.safetensors")
        table.write_text("\n".join(rows))
        program.run("teach", table, "-o", model)
        lines = program.explain([root / "images" / name for name in tests], model, "--top", "1000")
        found = [{match["name"]: match for match in line["attributes"] if match["name"] in taught} for line in lines]

    reaches = [min(Image.open(root / "images" / name).size) * 224 / 256 / 7 for name in tests]
    aurocs, on_part = [], []
    for key, (attribute, parts) in taught.items():
        level = values[[int(name[:3]) - 1 for name in tests], attribute]
        clear = (level >= 50) | (level < 10)
        aurocs.append(roc_auc_score(level[clear] >= 50, np.array([image[key]["confidence"] for image in found])[clear]))
        hits = []
        for place in np.flatnonzero(level >= 50):
            if visible := [points[ids[tests[place]], part] for part in parts if (ids[tests[place]], part) in points]:
                hits.append(
                    np.linalg.norm(np.array(visible) - found[place][key]["point"], axis=1).min() <= reaches[place]
                )
        on_part.append(np.mean(hits))
    print(f"{len(taught)} attributes on {len(tests)} test images")
    print(f"AUROC {np.mean(aurocs):.3f}, peaks on the part {np.mean(on_part):.3f}")


if __name__ == "__main__":
    main()
