"""Makes the inputs of features.py from CUB. Each public function fills the working folder for one size."""

import csv
import json
import shutil
import sqlite3
import subprocess
import zlib
from collections.abc import Iterable
from itertools import cycle, islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from safetensors.numpy import load_file, save_file

BUILD = Path(__file__).resolve().parents[2] / "build/dev"
SMALL_MODEL = ":/models/cub-birds.safetensors"
SCORED_ROWS = 400
MILLION = 1_000_000
SEED = Path("../seed.apnrun")


def apnscope(*arguments: str | Path) -> str:
    return subprocess.run([BUILD / "apnscope", *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout


def test_images(cub: Path) -> list[Path]:
    """Class after class."""
    table = Path("../cub.csv")
    if not table.exists():
        apnscope("list", cub, "-o", table)
    with table.open() as file:
        return [(table.parent / row["path"]).resolve() for row in csv.DictReader(file) if row["split"] == "test"]


def link(name: str, target: Path) -> None:
    """Through a short name, since a long link takes a block of the disk."""
    short = Path("../linked", f"{zlib.crc32(bytes(target)):x}.jpg")
    for path, to in (short, target), (Path(name), Path("../" * name.count("/"), short)):
        if not path.is_symlink():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.symlink_to(to)


def photograph(cub: Path, megapixels: int) -> None:
    """Tiled with a real one, so that it has detail at every pixel."""
    height = round((megapixels * 750_000) ** 0.5)
    with Image.open(test_images(cub)[0]) as tile:
        photo = Image.new("RGB", (height * 4 // 3, height))
        for left in range(0, photo.width, tile.width):
            for top in range(0, photo.height, tile.height):
                photo.paste(tile, (left, top))
    photo.save("photo.jpg")


def dataset(cub: Path, count: int) -> None:
    """Class folders of images that trained neither built-in model. They repeat if they are too few."""
    for number, path in enumerate(islice(cycle(test_images(cub)), count)):
        link(f"photos/{'train' if number % 3 else 'val'}/{path.parent.name}/{number}.jpg", path)


def distinct_dataset(cub: Path, count: int) -> None:
    """Class folders without a split, in which no image repeats."""
    for path in sorted(cub.rglob("*.jpg"))[:count]:
        link(f"photos/{path.parent.name}/{path.name}", path)


def dataset_with_models(cub: Path, count: int) -> None:
    """Also points to teach, and a DINOv2 classifier that takes the class with the nearest mean."""
    dataset(cub, count)
    photos = sorted(Path("photos/train").glob("*/*"))
    points = [f"spot,{path},100,100" for path in photos[:5]] + [f"spot,{path},," for path in photos[-5:]]
    Path("points.csv").write_text("\n".join(["name,path,x,y", *points]))
    apnscope("score", "photos/val", "--model", SMALL_MODEL, "-o", "val.apnrun")
    apnscope("export", "val.apnrun", "-o", "val.npz")
    arrays = np.load("val.npz")
    classes = sorted(set(arrays["labels"].tolist()))
    means = np.stack([arrays["embeddings"][arrays["labels"] == name].mean(0) for name in classes])
    means /= np.linalg.norm(means, axis=1, keepdims=True)
    backbone = load_file(apnscope("fetch", "--model", SMALL_MODEL).strip())
    head = {"classifier.weight": np.hstack([means, 0 * means]), "classifier.bias": 0 * means[:, 0]}
    Path("classifier").mkdir()
    save_file({f"dinov2.{name}": value for name, value in backbone.items()} | head, "classifier/model.safetensors")


def dataset_scored_twice(cub: Path, count: int) -> None:
    """By both built-in models, into the cache."""
    images = test_images(cub)
    for path in images[:: len(images) // count][:count]:
        link(f"photos/{path.parent.name}/{path.name}", path)
    shutil.copy(BUILD / "../../resources/models/cub-birds-2.safetensors", "other.safetensors")
    apnscope("table", "comparison", "photos", "--model", SMALL_MODEL, "--against=other.safetensors", "-o", "both.md")


class ScoredRun:
    """A small run that the default model has really scored, from which larger ones are grown."""

    def __init__(self, cub: Path) -> None:
        apnscope("score", cub, "--shard", f"1/{max(1, len(test_images(cub)) // SCORED_ROWS)}", "-o", SEED)
        self.run = sqlite3.connect(SEED)
        self.info = json.loads(self.run.execute("SELECT info FROM run").fetchone()[0])
        self.images = self.run.execute("SELECT * FROM images ORDER BY id").fetchall()
        self.files = self.run.execute("SELECT bytes, modified FROM files ORDER BY id").fetchall()
        paths = {path.name: path for path in test_images(cub)}
        self.paths = [paths[Path(image[1]).name] for image in self.images]
        self.random = np.random.default_rng(0)

    def column(self, table: str, name: str, kind: str) -> NDArray[np.float32]:
        blobs = self.run.execute(f"SELECT {name} FROM {table} ORDER BY id")
        return np.stack([np.frombuffer(blob, kind) for (blob,) in blobs]).astype(np.float32)

    def jittered(self, values: NDArray[np.float32], rows: NDArray[np.int64], share: float) -> NDArray[np.float32]:
        """Each row moves along the differences between other rows, so it keeps to the directions of real ones."""
        a, b, c, d = self.random.integers(len(values), size=(4, len(rows)))
        steps = share * self.random.standard_normal((2, len(rows), 1), np.float32)
        moved: NDArray[np.float32] = values[rows] + steps[0] * (values[a] - values[b])
        return moved + steps[1] * (values[c] - values[d])

    def new_sketches(self, sketches: NDArray[np.float32], count: int) -> NDArray[np.uint8]:
        """Each is two shifted real ones on top of each other. One in a hundred is a noisy copy of the next."""
        squares = np.lib.stride_tricks.sliding_window_view(
            np.pad(sketches.reshape(-1, 32, 32), ((0, 0), (16, 16), (16, 16)), "reflect"), (32, 32), (1, 2)
        )
        which = self.random.integers(len(sketches), size=(2, count))
        top, left = self.random.integers(33, size=(2, 2, count))
        made = squares[which, top, left].mean(0)
        made[:-1:100] = made[1::100] + self.random.normal(0, 1, made[1::100].shape)
        greys: NDArray[np.uint8] = made.clip(0, 255).astype(np.uint8)
        return greys

    def grow(self, name: str, sources: NDArray[np.int64], labelled: bool) -> None:
        """Writes NAME.apnrun and its folder NAME, with a row and a link for each of the sources among this run's."""
        shutil.copy(SEED, f"{name}.apnrun")
        run = sqlite3.connect(f"{name}.apnrun")
        tables = ["images", "files", "probabilities", "peaks", "embeddings", "sketches"]
        run.executescript("PRAGMA journal_mode = OFF;" + "".join(f"DELETE FROM {table};" for table in tables))
        folder = {"relative": name, "absolute": str(Path(name).resolve())}
        info = self.info | {"shard": None, "split": 0, "expected_images": len(sources)}
        run.execute("UPDATE run SET info = ?", [json.dumps(info | {"source": folder, "image_folder": folder})])
        scores = self.column("images", "scores", "<f4")
        softmax = self.column("probabilities", "softmax", "<f4")
        peaks = self.column("peaks", "peaks", "u1").astype(np.uint8).view("<u2,u1,u1,u1")
        strengths = peaks["f0"].astype(np.float32)
        codes = self.column("embeddings", "codes", "i1")
        sketches = self.column("sketches", "sketch", "u1")
        for first in range(0, len(sources), 1000):
            rows = sources[first : first + 1000]
            shrink = self.random.uniform(0.99, 1, len(rows)).astype(np.float32)
            new_peaks = peaks[rows]
            new_peaks["f0"] = self.jittered(strengths, rows, 0.1).clip(0, 65535)
            vectors = self.jittered(codes, rows, 0.3)
            vectors *= 127 / np.abs(vectors).max(1, keepdims=True)
            blobs = zip(new_peaks, vectors.astype(np.int8), self.new_sketches(sketches, len(rows)), strict=True)
            for number, row, by, (peak, vector, sketch) in zip(range(first + 1, 2**32), rows, shrink, blobs):  # noqa: B905
                image = list(self.images[row])
                path = f"{self.paths[row].parent.name if labelled else 'other'}/{number:07}.jpg"
                link(f"{name}/{path}", self.paths[row])
                image[:5] = number, path, "", 0, image[4] if labelled else -1
                image[7:9] = image[7] * float(by), image[8] * float(by)
                image[14:17] = (scores[row] * by).tobytes(), 0, 0
                records = (
                    image,
                    (number, *self.files[row], self.random.bytes(32).hex(), ""),
                    (number, (softmax[row] * by + (1 - by) / softmax.shape[1]).tobytes()),
                    (number, peak.tobytes()),
                    (number, 0.05, vector.tobytes()),
                    (number, sketch.tobytes()),
                )
                for table, record in zip(tables, records, strict=True):
                    run.execute(f"INSERT INTO {table} VALUES ({','.join('?' * len(record))})", record)
        run.commit()
        run.close()


def runs(cub: Path, count: int) -> None:
    """A run of so many rows, its two shards, and a tenth as many doubtful rows, which stand for an OOD set."""
    scored = ScoredRun(cub)
    scored.grow("run", np.arange(count) * len(scored.images) // count, labelled=True)
    doubtful = np.argsort([image[7] for image in scored.images])[: len(scored.images) // 10]
    scored.grow("ood", np.resize(doubtful, count // 10), labelled=False)
    link("0000001.jpg", scored.paths[0])  # the first row's image
    for number in (1, 2) if count < MILLION else ():
        shutil.copy("run.apnrun", f"{number}.apnrun")
        with sqlite3.connect(f"{number}.apnrun") as shard:
            shard.execute("DELETE FROM images WHERE id % 2 = ?", [number % 2])
            shard.execute(
                "UPDATE run SET info = json_set(info, '$.expected_images', ?, '$.shard', json(?))",
                [count // 2, json.dumps({"number": number, "count": 2, "split": 0})],
            )


def write_table(name: str, header: str, lines: Iterable[str]) -> None:
    with Path(name).open("w") as file:
        file.write(header + "\n")
        file.writelines(line + "\n" for line in lines)


def limits(cub: Path, _: int) -> None:
    runs(cub, 30_000)
    for number, path in enumerate(islice(cycle(test_images(cub)), 200_000)):
        link(f"links/{'train' if number % 5 else 'test'}/{number // 5 % 100}/{number}.jpg", path)
    random = np.random.default_rng(0)
    for name, count, least in ("sure.csv", 50, 0.9999), ("million.csv", 1_000_000, 0.2):
        confidences = least + (1 - least) * np.sqrt(random.random(count))
        labels, others = random.integers(100, size=(2, count))
        rows = zip(labels, np.where(random.random(count) < confidences, labels, others), confidences, strict=True)
        lines = (f"images/{row:08}.jpg,class_{a},class_{b},{sure:.6f}" for row, (a, b, sure) in enumerate(rows))
        write_table(name, "path,label,prediction,confidence", lines)
    logits = (6 * random.random(10) + 3 * (np.arange(10) == row % 10) for row in range(1_000_000))
    lines = (f"{row % 10}" + ",%.5f" * 10 % tuple(values) for row, values in enumerate(logits))
    write_table("logits.csv", ",".join(["label", *(f"logit_{column}" for column in range(10))]), lines)
    lines = (f"0.{row:06},{min(row % 3, 1)},{'x' * 1000}" for row in range(1_000_000))
    write_table("wide.csv", "confidence,correct,remark", lines)
    write_table("long.csv", "confidence,correct", ("\n".join(["0.123456,1"] * 100_000) for _ in range(900)))
