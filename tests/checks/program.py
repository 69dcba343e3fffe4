"""Runs apnscope for the checks: the checkout's, or the program that the variable APNSCOPE names."""

import json
import os
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from safetensors import safe_open

ROOT = Path(__file__).resolve().parents[2]
DEFAULT_MODEL = ROOT / "resources/models/cub-birds-2.safetensors"


def run(*arguments: str | Path) -> str:
    """What apnscope prints on standard output."""
    program: list[str | Path] = [os.environ["APNSCOPE"]] if "APNSCOPE" in os.environ else [ROOT / "dev", "run"]
    return subprocess.run([*program, *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout


def explain(paths: Sequence[Path], model: Path, *options: str) -> Iterator[dict[str, Any]]:
    """What `apnscope explain --json` prints for each image."""
    return map(json.loads, run("explain", "--json", "--model", model, *options, *paths).splitlines())


def description(model: Path) -> dict[str, Any]:
    """The JSON inside a model file."""
    with safe_open(model, framework="numpy") as file:
        fields: dict[str, Any] = json.loads(file.metadata()["apnscope"])
    return fields
