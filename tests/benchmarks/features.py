"""Times every feature through its command and through the window, and prints the table of docs/performance.md.

To time another command, add a line to a group below. An action of the same name in window.cpp shares its row.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing import Process
from pathlib import Path

import feature_inputs as inputs
from feature_inputs import MILLION

MEMORY = "Peak memory of any of these, GB"
SMALL = f"--model {inputs.SMALL_MODEL}"
RUNS = "run.apnrun --ood ood.apnrun"
FIGURES = ["gallery", "map", "confusion", "reliability", "cdf", "histogram", "roc", "precision-recall", "risk-coverage"]
TABLES = ["metrics", "accuracy", "calibration", "ood", "classes", "scores", "recalibration", "prototypes"]
TABLES += ["duplicates", "suspects", "weak-spots", "confusions"]


@dataclass
class Group:
    title: str
    sizes: list[int]
    prepare: Callable[[Path, int], None]
    commands: dict[str, str]  # the arguments, by the row's name. They run in this order, after the window
    window: bool = True


GROUPS = {
    "photo": Group(
        "One photograph, by megapixels",
        [5, 48],
        inputs.photograph,
        {
            "Starting: `--version`, or the window": "--version",
            "`explain`": "explain photo.jpg",
            "`explain --deletion`": "explain photo.jpg --deletion",
            "`figure explanation`": "figure explanation photo.jpg -o out.pdf",
            "`table attributes`": "table attributes photo.jpg -o out.tex",
            "`table contributions`": "table contributions photo.jpg -o out.tex",
            "`fetch`, with the backbone in the cache": "fetch",
            "`describe man`": "describe man",
        },
    ),
    "score": Group(
        "Scoring, by images",
        [60, 600],
        inputs.dataset,
        {
            "`score`, or opening a dataset": f"score photos --split all {SMALL} -o out.apnrun",
            "`explain` on a folder": f"explain photos {SMALL}",
        },
    ),
    "models": Group(
        "Making a model, by images",
        [60, 600],
        inputs.dataset_with_models,
        {
            "`import`": "import classifier --dataset photos -o imported.safetensors",
            "`train`": "train photos -o trained.safetensors",
            "`teach`": "teach points.csv --model trained.safetensors -o taught.safetensors",
            "`calibrate`": f"calibrate photos --split all {SMALL} -o calibrated.safetensors",
        },
    ),
    "comparing": Group(
        "Two models, by images that both have scored",
        [20, 200],
        inputs.dataset_scored_twice,
        {
            f"`table {kind}`": f"table {kind} photos {SMALL} --against other.safetensors -o out.tex"
            for kind in ("comparison", "disagreements")
        },
    ),
    "methods": Group(
        "Comparing methods, by images",
        [240, 2400],
        inputs.distinct_dataset,
        {"`compare`, with one seed": "compare photos --seeds 1 -o methods"},
    ),
    "browse": Group(
        "A run, by rows",
        [12_000, 120_000, MILLION],
        inputs.runs,
        {
            "`evaluate`, or the **Metrics** tab, with intervals": f"evaluate {RUNS}",
            "`export` to CSV": "export run.apnrun -o out.csv",
            "`export` to NumPy": "export run.apnrun -o out.npz",
            "`list`": "list run",
            "`score`, with nothing new": "score run -o run.apnrun",
            "`merge`, of two shards": "merge 1.apnrun 2.apnrun -o out.apnrun",
        },
    ),
    "searches": Group(
        "The searches, by rows",
        [12_000, 120_000, MILLION],
        inputs.runs,
        {
            "`similar`": "similar 0000001.jpg run.apnrun --json",
            "`similar --region`": "similar 0000001.jpg run.apnrun --region 0,0,100,100 --json",
        }
        | {
            f"`{search}`": f"{search} run.apnrun --json"
            for search in ("duplicates", "suspects", "weak-spots", "confusion", "map")
        },
    ),
    "exports": Group(
        "Figures and tables, by rows",
        [12_000, 120_000],
        inputs.runs,
        {f"`figure {kind}`": f"figure {kind} {RUNS} -o out.pdf" for kind in FIGURES}
        | {f"`table {kind}`": f"table {kind} {RUNS} -o out.tex" for kind in TABLES}
        | {
            "`table similar`": f"table similar {RUNS} --like 0000001.jpg -o out.tex",
            "`report`": f"report {RUNS} -o report",
            "`remake`, of all those files": "remake paper.apnspace",
        },
    ),
    "limits": Group(
        "Other large inputs",
        [0],
        inputs.limits,
        {
            "`evaluate` on a run of 30,000 rows": "evaluate run.apnrun",
            "`evaluate` on 50 rows whose confidences are all near 1": "evaluate sure.csv",
            "`evaluate` on a CSV of a million rows": "evaluate million.csv",
            "`evaluate` on a million rows with the logits of 10 classes": "evaluate logits.csv",
            "`evaluate` on 1 GB in a million rows": "evaluate wide.csv",
            "`evaluate` on 1 GB in 90 million rows, which is refused": "evaluate long.csv",
            "`list` on 200,000 linked files": "list links",
        },
        window=False,
    ),
}

Column = dict[str, float]
Results = dict[str, Column]  # by group, "command" or "window", and size


def run(command: list[str | Path], column: Column, status: int = 0) -> float:
    """Gives the seconds from start to exit, and notes the peak memory. What it prints is in the file `output`."""
    with Path("output").open("w") as output, Path("messages").open("w") as messages:
        start = time.monotonic()
        _, ended, usage = os.wait4(subprocess.Popen(command, stdout=output, stderr=messages).pid, 0)
        seconds = time.monotonic() - start
    if os.waitstatus_to_exitcode(ended) != status:
        sys.exit(f"{' '.join(map(str, command))} failed: {Path('messages').read_text()}")
    column[MEMORY] = max(column.get(MEMORY, 0), usage.ru_maxrss * 1024 / 1e9)
    return seconds


def clear_outputs(*kept: str) -> None:
    """The cache is among them, so that nothing is quick only because it was done before."""
    kept += tuple(json.loads(Path("inputs.json").read_text()))
    for path in Path().iterdir():
        if path.name not in kept:
            shutil.rmtree(path) if path.is_dir() else path.unlink()


def enter_inputs(group: Group, size: int, cub: Path, folder: Path) -> None:
    """Makes them the first time."""
    place = folder / f"{group.prepare.__name__}-{size}"
    listing = place / "inputs.json"
    if not listing.exists():
        shutil.rmtree(place, ignore_errors=True)
        place.mkdir(parents=True)
    os.chdir(place)
    os.environ.update({f"XDG_{kind}_HOME": str(place / kind.lower()) for kind in ("CACHE", "CONFIG", "DATA")})
    if not listing.exists():
        # Apart, since a program's peak memory counts that of the process that has started it.
        maker = Process(target=group.prepare, args=(cub, size))
        maker.start()
        maker.join()
        if maker.exitcode != 0:
            sys.exit("the inputs could not be made")
        listing.write_text(json.dumps([listing.name, *(path.name for path in place.iterdir())]))
        os.sync()
    clear_outputs()


def measure(name: str, size: int, only: str | None, results: Results) -> None:
    group = GROUPS[name]
    if group.window and only in (None, "window"):
        window = results[f"{name} window {size}"] = {}
        run([inputs.BUILD / "tests/benchmark_window", name, str(time.monotonic())], window)
        for line in Path("output").read_text().splitlines():
            row, seconds = line.split("\t")
            window[row] = float(seconds)
        clear_outputs("paper.apnspace")
    column = results.setdefault(f"{name} command {size}", {})
    if only is None:
        column.clear()
    for row, arguments in group.commands.items():
        if (only is None or only in row) and not (size >= MILLION and arguments.startswith("merge")):
            column[row] = run([inputs.BUILD / "apnscope", *arguments.split()], column, int(row.endswith("refused")))


def print_table(results: Results) -> None:
    def print_row(cells: list[str]) -> None:
        print("| " + " | ".join(cells) + " |")

    def rounded(value: float) -> str:
        return f"{value:.{sum(value < limit for limit in (9.95, 0.995, 0.0995))}f}"

    print_row(["Seconds", "Command", "Larger", "Largest", "Window", "Larger", "Largest"])
    print("|---" + "|--:" * 6 + "|")
    for name, group in GROUPS.items():
        sizes = sorted({int(key.split()[2]) for key in results if key.split()[0] == name})
        heads = [(side, size) for side in ("command", "window") for size in [*sizes, -1, -1][:3]]
        columns = [results.get(f"{name} {side} {size}", {}) for side, size in heads]
        if sizes:
            print_row([f"**{group.title}**", *(f"**{size:,}**" if size > 0 else "" for _, size in heads)])
        rows = dict.fromkeys(row for column in columns[3:] + columns[:3] for row in column)
        for row in sorted(rows, key=lambda row: (row == MEMORY, row == "The longest stall")):
            print_row([row, *(rounded(column[row]) if row in column else "" for column in columns)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cub", type=Path, help="CUB's folder")
    parser.add_argument("--groups", nargs="*", choices=GROUPS, default=GROUPS, help="by default all")
    parser.add_argument("--million", action="store_true", help="also time the runs of a million rows")
    parser.add_argument("--size", type=int, help="time this size in place of the groups' own")
    parser.add_argument(
        "--only", metavar="TEXT", help="time only the commands whose row has this text, or the `window`"
    )
    parser.add_argument(
        "--keep", type=Path, metavar="FOLDER", help="keep the inputs and the times here, and add to them"
    )
    arguments = parser.parse_args()
    cub = arguments.cub.resolve()
    # The backbones stay where they are, though each group gets a cache of its own.
    os.environ.setdefault("HF_HOME", os.environ.get("XDG_CACHE_HOME", str(Path.home() / ".cache")) + "/huggingface")
    with tempfile.TemporaryDirectory() as scratch:
        folder = (arguments.keep or Path(scratch)).resolve()
        kept = folder / "times.json"
        results: Results = json.loads(kept.read_text()) if kept.exists() else {}
        for name in arguments.groups:
            own = [size for size in GROUPS[name].sizes if size < MILLION or arguments.million]
            for size in [arguments.size] if arguments.size else own:
                print(name, size or "", file=sys.stderr)
                enter_inputs(GROUPS[name], size, cub, folder)
                measure(name, size, arguments.only, results)
                kept.write_text(json.dumps(results))
    print_table(results)


if __name__ == "__main__":
    main()
