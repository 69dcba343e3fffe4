"""Times APN Scope and its peers in turn, from JPEG file to confidence. docs/performance.md has the command.

Each is a process that loads its model once and then answers a line with a line. "dataset" has it score every image,
and a number that one image. The answer is the seconds that it took, and then the confidences.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from peer import PEERS

HERE = Path(__file__).resolve().parent
SCORER = HERE.parents[1] / "build/dev/tests/benchmark_scorer"
OURS = "APN Scope"
TOLERANCE = 1e-3
# Of the layers as they are defined, whatever a program saves on them.
GFLOP = {"resnet101": 15.7, "default": 12.4}
FOR_DATASETS_ONLY = ("batch 8", "a core")


class Contestant:
    def __init__(self, name: str, command: Sequence[str | Path]) -> None:
        self.name = name
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.rates: list[float] = []
        self.latencies: list[float] = []
        self.confidences: list[float] = []

    def ask(self, request: str | int) -> list[float]:
        assert self.process.stdin and self.process.stdout
        print(request, file=self.process.stdin, flush=True)
        if not (answer := self.process.stdout.readline()):
            sys.exit(f"{self.name} failed")
        return [float(word) for word in answer.split()]

    def take_turn(self, singles: int) -> None:
        time.sleep(0.3)  # for the last one's threads to stop spinning
        seconds, *self.confidences = self.ask("dataset")
        self.rates.append(len(self.confidences) / seconds)
        if not self.name.endswith(FOR_DATASETS_ONLY):
            self.latencies.append(1000 * median(self.ask(index)[0] for index in range(singles)))

    def peak_gigabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) * 1024 / 1e9


def spread(values: list[float]) -> str:
    return f"{median(values):.1f} ({min(values):.1f}-{max(values):.1f})" if values else ""


def report(contestants: list[Contestant], gflop: float, peak: float) -> bool:
    """Prints a Markdown table, and says whether every confidence agrees with the published pipeline's."""
    ours, reference = contestants[0], contestants[-len(PEERS)]
    print(f"The matrix-multiply peak is {peak:.0f} GFLOPS.\n")
    print("| | Images a second | We are | Share of peak | One image, ms | We are | Memory, GB | Largest difference |")
    print("|---" * 8 + "|")
    differences = []
    for one in contestants:
        differences.append(max(abs(a - b) for a, b in zip(one.confidences, reference.confidences, strict=True)))
        cells = [
            one.name,
            spread(one.rates),
            f"{median(ours.rates) / median(one.rates):.2f}x",
            f"{gflop * median(one.rates) / peak:.0%}",
            spread(one.latencies),
            f"{median(one.latencies) / median(ours.latencies):.2f}x" if one.latencies else "",
            f"{one.peak_gigabytes():.2f}",
            f"{differences[-1]:.0e}",
        ]
        print(f"| {' | '.join(cells)} |")
    return all(difference <= TOLERANCE for difference in differences)


def prepare(folder: Path, photographs: list[Path], count: int, model: str) -> None:
    (folder / "images").mkdir()
    for index in range(count):
        shutil.copy(photographs[index % len(photographs)], folder / f"images/{index:06}.jpg")
    subprocess.run([sys.executable, HERE / "peer_models.py", model, folder], check=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photographs", type=Path, help="a folder of JPEGs, which are repeated if they are too few")
    parser.add_argument("--model", choices=GFLOP, default="resnet101")
    parser.add_argument("--images", type=int, default=128, help="a multiple of 8")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--threads", default=str(os.cpu_count()))
    parser.add_argument("--also", choices=("avx2", "plain"), action="append", default=[], help="another of our paths")
    arguments = parser.parse_args()
    if not (photographs := sorted(arguments.photographs.rglob("*.jpg"))):
        parser.error(f"{arguments.photographs} holds no .jpg files")

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        prepare(folder, photographs, arguments.images, arguments.model)
        ours = [SCORER, folder / "model.safetensors", folder / "images", arguments.threads]
        contestants = [Contestant(OURS, [*ours, "best"])]
        contestants += [Contestant(f"{OURS}, {path}", [*ours, path]) for path in arguments.also]
        contestants += [
            Contestant(peer, [sys.executable, HERE / "peer.py", peer, folder, arguments.threads]) for peer in PEERS
        ]
        for one in contestants:  # the warm-up, in which PyTorch compiles
            one.ask("dataset" if one.name.endswith(FOR_DATASETS_ONLY) else 0)
        peaks = []
        for _ in range(arguments.rounds):
            peaks.append(contestants[0].ask("peak")[0])
            for one in contestants:
                one.take_turn(singles=9)
        return 0 if report(contestants, GFLOP[arguments.model], max(peaks)) else 1


if __name__ == "__main__":
    sys.exit(main())
