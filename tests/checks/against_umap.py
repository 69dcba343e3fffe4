"""Compares how well `apnscope map` and umap-learn keep each image's neighbours, and fails if ours does worse.

Recall is the share of an image's 15 nearest by cosine that are also its 15 nearest on the map. Trustworthiness is
scikit-learn's. umap-learn has its defaults and the cosine metric, and its first time includes compiling.
"""

import argparse
import json
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from program import run
from sklearn.manifold import trustworthiness
from sklearn.neighbors import NearestNeighbors
from umap import UMAP

NEIGHBOURS = 15
MOST_FOR_TRUST = 12000  # scikit-learn holds the distances of all pairs


def nearest(vectors: NDArray[np.float32], metric: str) -> NDArray[np.int64]:
    search = NearestNeighbors(n_neighbors=NEIGHBOURS, metric=metric).fit(vectors)
    return np.asarray(search.kneighbors(return_distance=False))


def judge(
    name: str, embeddings: NDArray[np.float32], places: NDArray[np.float32], seconds: float
) -> tuple[float, float]:
    kept = nearest(embeddings, "cosine")[:, :, None] == nearest(places, "euclidean")[:, None, :]
    recall = float(kept.any(axis=2).mean())
    some = np.random.default_rng(0).permutation(len(places))[:MOST_FOR_TRUST]
    trust = float(trustworthiness(embeddings[some], places[some], n_neighbors=NEIGHBOURS, metric="cosine"))
    print(f"  {name:10}  recall {recall:.3f}  trustworthiness {trust:.4f}  {seconds:.1f} s")
    return recall, trust


def keeps_as_well(path: Path) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        exported = Path(folder) / "run.npz"
        run("export", path, "-o", exported)
        with np.load(exported) as arrays:
            paths, embeddings = arrays["paths"], arrays["embeddings"].astype(np.float32)
    print(f"{path.name}: {len(embeddings)} images, {embeddings.shape[1]} wide")

    start = time.perf_counter()
    lines = run("map", path, "--split", "all", "--json").splitlines()
    seconds = time.perf_counter() - start
    places = {image["path"]: (image["x"], image["y"]) for image in map(json.loads, lines)}
    ours = judge("APN Scope", embeddings, np.array([places[name] for name in paths]), seconds)

    start = time.perf_counter()
    reference = UMAP(metric="cosine").fit_transform(embeddings)
    theirs = judge("umap-learn", embeddings, reference, time.perf_counter() - start)
    return ours[0] >= theirs[0] and ours[1] >= theirs[1]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", type=Path, nargs="+")
    passed = [keeps_as_well(path) for path in parser.parse_args().runs]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
