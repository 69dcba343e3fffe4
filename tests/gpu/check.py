"""Gives check_network its inputs, and times eager PyTorch on the same device. check.sh builds and calls it."""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import numpy as np
import torch
import torchvision
from PIL import Image
from torch import Tensor
from torch.nn import functional
from torchvision.transforms import functional as pictures

ROOT = Path(__file__).resolve().parents[2]


def write_arrays(path: Path, arrays: dict[str, Tensor]) -> None:
    """Each as a line of its name, rank and sizes, and then its float32 values."""
    with path.open("wb") as file:
        for name, array in arrays.items():
            file.write(" ".join(map(str, (name, array.dim(), *array.shape))).encode() + b"\n")
            file.write(array.float().contiguous().numpy().tobytes())


def sample_crops() -> Tensor:
    """images x 224 x 224 x 3 bytes."""
    photos = [Image.open(path).convert("RGB") for path in sorted((ROOT / "resources/samples").glob("*.jpg"))]
    return torch.from_numpy(np.stack([pictures.center_crop(pictures.resize(photo, 256), 224) for photo in photos]))


def read_backbone(path: Path) -> dict[str, Tensor]:
    if path.suffix != ".safetensors":
        return dict(torch.load(path, map_location="cpu", weights_only=True))
    from safetensors.torch import load_file

    return dict(load_file(path))


def milliseconds(step: Callable[[], object], times: int) -> float:
    step()
    durations = []
    for _ in range(times):
        start = time.perf_counter()
        step()
        durations.append(1000 * (time.perf_counter() - start))
    return median(durations)


def time_eager(resnet: torch.nn.Module, crops: Tensor, device: str) -> tuple[float, float]:
    """Images a second in batches of 64, and milliseconds for one, from crops on the CPU to confidences there."""
    backbone = torch.nn.Sequential(*list(resnet.children())[:-2]).to(device)
    heads = torch.randn(2, 312, 2048, device=device)
    mean, deviation = torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], device=device)

    def score(batch: Tensor) -> object:
        images = ((batch.to(device) / 255 - mean) / deviation).permute(0, 3, 1, 2).contiguous()
        cells = backbone(images).flatten(2)
        cosines = functional.normalize(heads[0]) @ functional.normalize(cells)
        return cosines.amax((1, 2)).cpu(), (heads[1] @ cells).amax(2).cpu()

    times = 1 if device == "cpu" else 30
    batch = crops.repeat(64 // len(crops), 1, 1, 1)
    return 1000 * len(batch) / milliseconds(lambda: score(batch), times), milliseconds(lambda: score(crops[:1]), times)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "backbones", type=Path, nargs="+", help="pretrained ResNets or DINOv2s; random ones prove nothing"
    )
    parser.add_argument(
        "--device", default="cuda", help="cpu rehearses the check, with LibTorch's operators as the device"
    )
    parser.add_argument("--find-device", action="store_true", help=argparse.SUPPRESS)
    parser.add_argument("--program", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.device != "cpu" and not torch.cuda.is_available():
        sys.exit("There is no CUDA GPU, or this PyTorch was built without CUDA.")
    if arguments.find_device:
        return 0

    torch.set_grad_enabled(False)
    torch.manual_seed(0)
    crops = sample_crops()
    resnet = torchvision.models.resnet101().eval()
    for block in resnet.modules():
        if isinstance(block, torchvision.models.resnet.Bottleneck):
            block.bn3.weight.fill_(0.1)  # or the activations would outgrow half precision
    failed = False
    with tempfile.TemporaryDirectory() as folder:
        inputs = Path(folder, "inputs")
        for path in arguments.backbones:
            write_arrays(inputs, read_backbone(path) | {"crops": crops})
            failed |= (
                subprocess.run([arguments.program, "check", inputs, arguments.device], check=False).returncode != 0
            )
        write_arrays(inputs, resnet.state_dict() | {"crops": crops})
        lines = subprocess.check_output([arguments.program, "time", inputs, arguments.device], text=True).splitlines()
    rate, latency = time_eager(resnet, crops, arguments.device)
    place = "the CPU" if arguments.device == "cpu" else torch.cuda.get_device_name(arguments.device)
    print(f"ResNet-101 with random weights, on {place}:")
    print(f"  PyTorch eager: {rate:.1f} images a second, {latency:.2f} ms for one")
    for line in lines:
        our_rate, our_latency, name = line.split(maxsplit=2)
        print(
            f"  {name}: {float(our_rate):.1f} images a second ({float(our_rate) / rate:.2f}x), "
            f"{float(our_latency):.2f} ms for one ({latency / float(our_latency):.2f}x)"
        )
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
