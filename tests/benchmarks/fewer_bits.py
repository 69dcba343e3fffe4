"""Times --precision fast against OpenVINO, with the small bird model. docs/precision.md has the command.

Beside the elapsed time it counts each program's CPU seconds, which other work on the machine changes little.
"""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path

import nncf
import openvino
from peer import FEWER_BITS, crop
from peers import HERE, OURS, SCORER, Contestant, prepare, spread

# What holds OpenVINO to the instructions of each of our paths.
LIMITS = {"best": "ALL", "avxvnni": "AVX2_VNNI", "avx2": "AVX2"}


def quantise(folder: Path) -> None:
    crops = nncf.Dataset(sorted((folder / "images").iterdir())[:32], crop)
    model = openvino.Core().read_model(folder / "model.onnx")
    model = nncf.quantize(model, crops, model_type=nncf.ModelType.TRANSFORMER, subset_size=32)
    openvino.save_model(model, folder / "int8.xml", compress_to_fp16=False)


def cpu_seconds(one: Contestant) -> float:
    user, system = Path(f"/proc/{one.process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def compare(folder: Path, path: str, threads: str, rounds: int) -> None:
    os.environ["ONEDNN_MAX_CPU_ISA"] = LIMITS[path]
    ours: list[str | Path] = [SCORER, folder / "model.safetensors", folder / "images", threads, path]
    contestants = [Contestant(f"{OURS} in float32", ours), Contestant(f"{OURS}, fast", [*ours, "fast"])]
    peers = ["OpenVINO, a stream a core", *(peer for peer in FEWER_BITS if path == "best" or "bfloat16" not in peer)]
    contestants += [Contestant(peer, [sys.executable, HERE / "peer.py", peer, folder, threads]) for peer in peers]
    for one in contestants:
        one.ask(0)
    cpu_rates: dict[str, list[float]] = {one.name: [] for one in contestants}
    for _ in range(rounds):
        for one in contestants:
            time.sleep(0.3)  # for the last one's threads to stop spinning
            start = cpu_seconds(one)
            seconds, *one.confidences = one.ask("dataset")
            one.rates.append(len(one.confidences) / seconds)
            cpu_rates[one.name].append(len(one.confidences) / (cpu_seconds(one) - start))
    print(f"| {path} | Images a second | A CPU second | Mean difference | Largest difference |\n" + "|---" * 5 + "|")
    for one in contestants:
        gaps = [abs(a - b) for a, b in zip(one.confidences, contestants[0].confidences, strict=True)]
        rates = f"{spread(one.rates)} | {spread(cpu_rates[one.name])}"
        print(f"| {one.name} | {rates} | {sum(gaps) / len(gaps):.0e} | {max(gaps):.0e} |", flush=True)
        one.process.communicate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photographs", type=Path, help="a folder of JPEGs, which are repeated if they are too few")
    parser.add_argument("--images", type=int, default=512)
    parser.add_argument("--threads", default=str(os.cpu_count()))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--paths", choices=LIMITS, nargs="+", default=["best"], help="the instructions to use")
    arguments = parser.parse_args()
    if not (photographs := sorted(arguments.photographs.rglob("*.jpg"))):
        parser.error(f"{arguments.photographs} holds no .jpg files")
    with tempfile.TemporaryDirectory() as name:
        prepare(Path(name), photographs, arguments.images, "default")
        quantise(Path(name))
        for path in arguments.paths:
            compare(Path(name), path, arguments.threads, arguments.rounds)


if __name__ == "__main__":
    main()
