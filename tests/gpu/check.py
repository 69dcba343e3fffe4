"""Gives check_network its inputs, and times PyTorch on the same device. check.sh builds and calls it."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import data_loader
import torch
from safetensors.torch import load_file
from torch import Tensor

ROOT = Path(__file__).resolve().parents[2]


def write_arrays(path: Path, arrays: dict[str, Tensor]) -> None:
    """Each as a line of its name, rank and sizes, and then its float32 values."""
    with path.open("wb") as file:
        for name, array in arrays.items():
            file.write(" ".join(map(str, (name, array.dim(), *array.shape))).encode() + b"\n")
            file.write(array.float().contiguous().numpy().tobytes())


def read_backbone(path: Path) -> dict[str, Tensor]:
    weights = load_file(path) if path.suffix == ".safetensors" else torch.load(path, "cpu", weights_only=True)
    return {name: array for name, array in weights.items() if not name.startswith("fc.")}


def trained_heads(backbone: dict[str, Tensor]) -> dict[str, Tensor]:
    """The built-in model's, if this is its backbone."""
    if len(backbone.get("layernorm.bias", ())) != 384:
        return {}
    model = load_file(ROOT / "resources/models/cub-birds.safetensors")
    return {name: model[name] for name in ("prototypes", "class_weights", "class_attributes")}


def falls_back(program: Path) -> bool:
    """With these two variables CUDA loads no kernels, as on a card that the build does not know."""
    without_kernels = os.environ | {"CUDA_FORCE_PTX_JIT": "1", "CUDA_DISABLE_PTX_JIT": "1"}
    chosen = subprocess.check_output([program, "auto"], env=without_kernels, text=True)
    print("Without kernels, auto chooses:", chosen, end="", flush=True)
    return chosen.startswith("CPU") and "cannot be used" in chosen


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "backbones", type=Path, nargs="+", help="pretrained ResNets or DINOv2s; random ones prove nothing"
    )
    parser.add_argument(
        "--device", default="cuda", help="cpu rehearses the check, with LibTorch's operators as the device"
    )
    parser.add_argument(
        "--images", type=Path, default=ROOT / "resources/samples", help="a folder of .jpg files to compare on"
    )
    parser.add_argument("--time", type=Path, metavar="IMAGES", help="a folder of .jpg files to measure the speed on")
    parser.add_argument("--find-device", action="store_true", help=argparse.SUPPRESS)
    parser.add_argument("--program", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.device != "cpu" and not torch.cuda.is_available():
        sys.exit("There is no CUDA GPU, or this PyTorch was built without CUDA.")
    if arguments.find_device:
        return 0

    torch.set_grad_enabled(False)
    torch.manual_seed(0)
    failed = arguments.device != "cpu" and not falls_back(arguments.program)
    with tempfile.TemporaryDirectory() as folder:
        inputs = Path(folder, "inputs")
        command = [arguments.program, arguments.device]
        for path in arguments.backbones:
            backbone = read_backbone(path)
            write_arrays(inputs, backbone | trained_heads(backbone))
            failed |= subprocess.run([*command, "check", inputs, arguments.images], check=False).returncode != 0
            if arguments.time:
                ours = subprocess.check_output([*command, "time", inputs, arguments.time], text=True)
                print(ours, end="", flush=True)
                for reader, rate in data_loader.rates(backbone, arguments.time, arguments.device):
                    ratio = float(ours.split()[0]) / rate
                    print(f"{rate:.0f} with a DataLoader and {reader}. We are {ratio:.2f} times as fast", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
