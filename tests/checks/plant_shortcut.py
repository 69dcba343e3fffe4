"""Marks most training images of one class, trains on them, and checks that the first weak spot is the mark."""

import argparse
import json
import tempfile
from pathlib import Path

import numpy as np
import program
from PIL import Image, ImageDraw, ImageFilter, ImageOps

SIDE, MARK, CELL = 256, 56, 14  # pixels
TRAINING, TESTS = 70, 100  # images of each class


def plant(source: Path, folder: Path, blur: float, seed: int) -> dict[Path, tuple[int, int] | None]:
    """Writes train/ and test/, and gives each test image's mark by its centre."""
    random = np.random.default_rng(seed)
    classes = sorted(path for path in source.iterdir() if path.is_dir())
    marked_class = classes[seed % len(classes)]
    print(f"The mark is on 90% of the training images of {marked_class.name}, and on 30% of all test images.")
    marks: dict[Path, tuple[int, int] | None] = {}
    for kind in classes:
        photos = sorted(kind.glob("*.jpg"))
        for place, index in enumerate(random.permutation(len(photos))[: TRAINING + TESTS]):
            is_test = place >= TRAINING
            image = ImageOps.fit(Image.open(photos[index]).convert("RGB"), (SIDE, SIDE))
            image = image.filter(ImageFilter.GaussianBlur(blur))
            centre = None
            if random.random() < (0.3 if is_test else 0.9 * (kind == marked_class)):
                x, y = centre = int(random.integers(MARK, SIDE - MARK)), int(random.integers(MARK, SIDE - MARK))
                draw = ImageDraw.Draw(image)
                for ring, reach in enumerate(range(MARK // 2, 0, -7)):
                    draw.rectangle((x - reach, y - reach, x + reach, y + reach), "white" if ring % 2 else "blue")
            path = folder / ("test" if is_test else "train") / kind.name / photos[index].name
            path.parent.mkdir(parents=True, exist_ok=True)
            image.save(path, quality=92)
            if is_test:
                marks[path] = centre
    return marks


def check(source: Path, folder: Path, blur: float, seed: int) -> None:
    images, model, run = folder / "images", folder / "model.safetensors", folder / "test.apnrun"
    marks = plant(source, images, blur, seed)
    if not model.exists():
        program.run("train", images, "-o", model)
    program.run("score", images, "--model", model, "-o", run)
    spots = [json.loads(line) for line in program.run("weak-spots", run, "--json").splitlines()]
    if not spots:
        raise SystemExit("No weak spot was found. The model may not have taken the shortcut: try more --blur.")
    first = spots[0]
    print(f"The first of {len(spots)} weak spots: {first}")

    # Where the prototype peaks is no input of the search, so it says independently what the prototype is.
    on_mark, agrees = [], []
    for centre, line in zip(marks.values(), program.explain(list(marks), model, "--top", "10000"), strict=True):
        match = next(match for match in line["attributes"] if match["name"] == first["prototype"])
        agrees.append((match["confidence"] > first["level"]) == (centre is not None))
        if centre:
            on_mark.append(np.abs(np.subtract(match["point"], centre)).max() < (MARK + CELL) / 2)
    print(f"Its best cell overlaps the mark in {sum(on_mark)} of {len(on_mark)} marked test images.")
    print(f"It is strong where the mark is, and weak elsewhere, in {sum(agrees)} of {len(agrees)}.")
    if first["when"] != "strong" or np.mean(on_mark) < 0.9:
        raise SystemExit("The first weak spot is not the mark.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, help=f"class folders of {TRAINING + TESTS} JPEG files or more")
    parser.add_argument("--blur", type=float, default=6, help="in pixels, so that the mark is the easier cue")
    parser.add_argument("--seed", type=int, default=0, help="chooses the class, the images and the marks' places")
    parser.add_argument("--keep", type=Path, help="a folder for the images, the model and the run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        check(options.photos, options.keep or Path(folder), options.blur, options.seed)


if __name__ == "__main__":
    main()
