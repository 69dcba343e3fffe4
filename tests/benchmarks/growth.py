"""Times `apnscope score` on datasets of growing size, and gives its peak memory. See docs/performance.md."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PROGRAM = Path(__file__).resolve().parents[2] / "build/dev/apnscope"


def measure(photographs: list[Path], count: int, options: list[str]) -> str:
    with tempfile.TemporaryDirectory() as name:
        for index in range(count):
            link = Path(name, "images", str(index % 100), f"{index}.jpg")
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(photographs[index % len(photographs)])
        run = Path(name, "timed.apnrun")
        start = time.perf_counter()
        process = subprocess.Popen([PROGRAM, "score", Path(name, "images"), "-o", run, *options], stdout=sys.stderr)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status != 0:
            sys.exit("the scoring failed")
        gigabytes, megabytes = usage.ru_maxrss * 1024 / 1e9, run.stat().st_size / 1e6
        return f"| {count:,} | {seconds:.0f} | {count / seconds:.1f} | {gigabytes:.2f} | {megabytes:.0f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photographs", type=Path, help="a folder of JPEGs, which are repeated if they are too few")
    parser.add_argument("counts", type=int, nargs="*", default=[3000, 30_000])
    parser.add_argument("--model", help="in place of the default one")
    arguments = parser.parse_args()
    options = ["--device=cpu"] + (["--model", arguments.model] if arguments.model else [])
    if not (photographs := sorted(arguments.photographs.resolve().rglob("*.jpg"))):
        parser.error(f"{arguments.photographs} holds no .jpg files")
    print("| Files | Seconds | Images a second | Peak memory, GB | Run, MB |\n|---|---|---|---|---|")
    for count in arguments.counts:
        print(measure(photographs, count, options), flush=True)


if __name__ == "__main__":
    main()
