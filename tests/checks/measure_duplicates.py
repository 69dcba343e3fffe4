"""Measures `apnscope duplicates` on copies that it plants among photographs from some folders.

Recall is the share of copies in their original's group. Precision is the share of all pairs within groups that were
planted. A folder's own duplicates count against it, so the other pairs are listed, to be looked at.
"""

import argparse
import json
import random
import shutil
import tempfile
from collections import Counter
from itertools import combinations
from pathlib import Path

from PIL import Image
from program import run

KINDS = ("exact", "resized", "recompressed", "cropped", "cropped in the middle", "cropped to a corner", "all at once")
FILTERS = (Image.Resampling.NEAREST, Image.Resampling.BILINEAR, Image.Resampling.BICUBIC, Image.Resampling.LANCZOS)


def margins(kind: str, chance: random.Random) -> list[float]:
    """The shares that are cut from the left, the top, the right and the bottom."""
    if kind == "cropped in the middle":
        return [chance.uniform(0.02, 0.1)] * 4
    if kind == "cropped to a corner":
        left, top = chance.choice((0, 0.1)), chance.choice((0, 0.1))
        return [left, top, 0.1 - left, 0.1 - top]
    return [chance.uniform(0, 0.1) if kind in {"cropped", "all at once"} else 0 for _ in range(4)]


def plant(original: Path, copy: Path, kind: str, chance: random.Random) -> None:
    if kind == "exact":
        shutil.copyfile(original, copy)
        return
    image = Image.open(original).convert("RGB")
    width, height = image.size
    left, top, right, bottom = margins(kind, chance)
    image = image.crop((left * width, top * height, (1 - right) * width, (1 - bottom) * height))
    if kind in {"resized", "all at once"}:
        scale = chance.uniform(0.3, 1.5)
        image = image.resize((round(image.width * scale), round(image.height * scale)), chance.choice(FILTERS))
    quality = {"recompressed": chance.randint(15, 75), "all at once": chance.randint(30, 90)}.get(kind, 90)
    image.save(copy, quality=quality)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", help="of JPEG files, at any depth")
    parser.add_argument("--photographs", type=int, default=700, help="from all folders together")
    parser.add_argument("--copies", type=int, default=350)
    arguments = parser.parse_args()

    chance = random.Random(0)
    sources: list[Path] = []
    for folder in arguments.folders:
        # Neighbours in a sorted list are of one class, and so the likeliest to be mistaken.
        sources += sorted(folder.rglob("*.jpg"))[: arguments.photographs // len(arguments.folders)]
    chance.shuffle(sources)
    kinds = [KINDS[number % len(KINDS)] for number in range(min(arguments.copies, len(sources)))]
    with tempfile.TemporaryDirectory() as name:
        images, scores = Path(name, "images"), Path(name, "copies.apnrun")
        images.mkdir()
        for number, source in enumerate(sources):
            shutil.copyfile(source, images / f"{number}.jpg")
        for number, kind in enumerate(kinds):
            plant(sources[number], images / f"{number}-copy.jpg", kind, chance)
        run("score", images, "--split", "all", "-o", scores, "--model", ":/models/cub-birds.safetensors")
        groups = [json.loads(line)["paths"] for line in run("duplicates", scores, "--json").splitlines()]

    numbers = [sorted(int(Path(path).stem.removesuffix("-copy")) for path in group) for group in groups]
    pairs = [pair for group in numbers for pair in combinations(group, 2)]
    found = {first for first, second in pairs if first == second}
    print(f"{len(sources)} photographs and {len(kinds)} copies")
    print(f"Recall: {len(found) / len(kinds):.4f} ({len(found)} of {len(kinds)})")
    print(f"Precision: {len(found) / max(len(pairs), 1):.4f} ({len(found)} of {len(pairs)} pairs)")
    for number, kind in enumerate(kinds):
        if number not in found:
            print(f"Missed, {kind}: {sources[number]}")
    for (first, second), count in sorted(Counter(pairs).items()):
        if first != second:
            print(f"Pairs that were not planted, {count}: {sources[first]} {sources[second]}")


if __name__ == "__main__":
    main()
