"""Makes checkpoints of the published form with PyTorch, imports them, and compares what the two compute.

DATA holds the folders cub, awa2 and sun, each with its att_splits.mat and some images. The weights are random, so
this shows that the arithmetic agrees and nothing about the paper's figures.
"""

import argparse
import sys
import tempfile
from collections import OrderedDict
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest import mock

import scipy.io
import torch
import torchvision
from PIL import Image
from program import ROOT, description, explain, run
from safetensors.torch import save_file
from torch import Tensor
from torch.nn import functional
from torchvision.transforms import functional as pictures

TOLERANCE = 1e-3
PRESETS = {
    "cub": (functional.max_pool2d, 0.7),
    "awa2": (functional.avg_pool2d, 0.7),
    "sun": (functional.avg_pool2d, 0.4),
}
TEST_FILES = ROOT / "tests/core/weights/checkpoints"


def save_as_from_gpu(content: object, path: Path, **options: Any) -> None:  # noqa: ANN401
    with mock.patch("torch.serialization.location_tag", return_value="cuda:0"):
        torch.save(content, path, **options)


def wrapped(state: dict[str, Tensor], convert: Callable[[Tensor], Tensor]) -> dict[str, Tensor]:
    return OrderedDict((f"module.{k}", convert(v) if v.is_floating_point() else v) for k, v in state.items())


def channels_last(tensor: Tensor) -> Tensor:
    return tensor.contiguous(memory_format=torch.channels_last) if tensor.dim() == 4 else tensor


# The first is the published files' own. The weights are rounded to half precision, so all give one model.
FORMS: dict[str, Callable[[dict[str, Tensor], Path], None]] = {
    "zip, CUDA": save_as_from_gpu,
    "older format, CUDA": lambda state, path: save_as_from_gpu(state, path, _use_new_zipfile_serialization=False),
    "half, module., under state_dict": lambda state, path: torch.save(
        {"epoch": 3, "state_dict": wrapped(state, Tensor.half), "args": argparse.Namespace(rate=0.1)}, path
    ),
    "channels-last, under model": lambda state, path: torch.save({"model": wrapped(state, channels_last)}, path),
    "safetensors": lambda state, path: save_file(wrapped(state, Tensor.half), path),
}


def training_classes(folder: Path, split: dict[str, Any]) -> list[str]:
    """The class of each image that the split trains on."""
    if folder.name == "sun":
        paths = [entry[0][0] for entry in scipy.io.loadmat(folder / "SUNAttributeDB/images.mat")["images"]]
        classes = ["_".join(path.split("/")[1:-1]) for path in paths]
    else:
        lists = [folder / "image_order.txt", folder / "CUB_200_2011/images.txt"]
        lines = next((path.read_text().splitlines() for path in lists if path.exists()), None)
        paths = sorted(line.split()[-1] for line in lines) if lines else sorted(map(str, folder.rglob("*.jpg")))
        classes = [Path(path).parent.name for path in paths]
    return [classes[index - 1] for index in split["trainval_loc"].flatten()]


def make_network(
    images: Tensor, attributes: int, pool: Callable[[Tensor, int], Tensor]
) -> tuple[torch.nn.Module, Tensor]:
    """A ResNet-101 with the statistics of these images, and its features for them."""
    network = torch.nn.Module()
    resnet = torchvision.models.resnet101()
    network.resnet = torch.nn.Sequential(*list(resnet.children())[:-1])
    for name, module in resnet.named_modules():
        if isinstance(module, torch.nn.BatchNorm2d):
            module.momentum = 1
            module.weight.uniform_(*((0.05, 0.2) if name.endswith("bn3") else (0.5, 1)))
            module.bias.uniform_(-0.1, 0.1)
    network.resnet(images[::2])
    features: Tensor = network.eval().half().float().resnet[:-1](images)
    # Prototypes near real cells spread the confidences, and a W whose scores are 0 on average spreads the classes.
    cells = features.permute(0, 2, 3, 1).flatten(0, 2)
    prototypes = cells[torch.randint(len(cells), (attributes,))] + torch.randn(attributes, 2048) * cells.std()
    mean = functional.normalize(cells.mean(0), dim=0)
    weights = torch.randn(attributes, 2048)
    for _ in range(5):
        offsets = pool(functional.conv2d(features, weights[:, :, None, None]), 7).flatten(1).mean(0)
        weights -= torch.outer(offsets / (cells @ mean).mean(), mean)
    network.prototype_vectors = torch.nn.ParameterDict({"layer4": prototypes[:, :, None, None]})
    network.ALE_vector = torch.nn.Parameter(weights[:, :, None, None])
    return network.half().float(), features


def check(folder: Path, count: int, scratch: Path) -> bool:
    torch.manual_seed(0)
    split = scipy.io.loadmat(folder / "att_splits.mat")
    names = [entry[0][0] for entry in split["allclasses_names"]]
    trained = set(training_classes(folder, split))
    seen = torch.tensor([name in trained for name in names])
    paths = sorted(folder.rglob("*.jpg"))
    paths = paths[:: max(len(paths) // count, 1)][:count]
    crops = [pictures.center_crop(pictures.resize(Image.open(path).convert("RGB"), 256), 224) for path in paths]
    images = pictures.normalize(
        torch.stack([pictures.to_tensor(crop) for crop in crops]), [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]
    )
    pool, gamma = PRESETS[folder.name]
    network, features = make_network(images, len(split["att"]), pool)

    cosines = functional.conv2d(
        functional.normalize(features), functional.normalize(network.prototype_vectors["layer4"])
    )
    confidences = (cosines.amax((2, 3)) + 1) / 2
    scores = pool(functional.conv2d(features, network.ALE_vector), 7).flatten(1)
    probabilities = (scores @ torch.tensor(split["att"]).float()).softmax(1)
    predicted = (probabilities - gamma * seen).argmax(1)

    checkpoint, model = scratch / "checkpoint.pth", scratch / "model.safetensors"
    contents = set()
    for save in FORMS.values():
        save(network.state_dict(), checkpoint)
        run("import", checkpoint, "--dataset", folder, "-o", model, "--no-calibrate")
        contents.add(hash(model.read_bytes()))
    attributes = description(model)["attributes"]
    worst_confidence = worst_probability = 0.0
    same = 0
    for index, line in enumerate(explain(paths, model, f"--top={len(attributes)}", "--device=cpu")):
        by_name = {attribute["name"]: attribute["confidence"] for attribute in line["attributes"]}
        ours = torch.tensor([line["confidence"], *(by_name[name] for name in attributes)])
        theirs = torch.cat([confidences[index].amax(0, keepdim=True), confidences[index]])
        worst_confidence = max(worst_confidence, float((ours - theirs).abs().max()))
        worst_probability = max(
            worst_probability, abs(line["class_probability"] - probabilities[index, predicted[index]])
        )
        same += line["class"] == names[predicted[index]]

    passed = same == len(paths) and max(worst_confidence, worst_probability) <= TOLERANCE and len(contents) == 1
    print(
        f"{folder.name}: {'agrees' if passed else 'DIFFERS'}; {len(network.state_dict())} tensors; "
        f"{len(FORMS)} forms of file gave {len(contents)} model; same class for {same} of {len(paths)} "
        f"({len(set(predicted.tolist()))} different classes, {int(seen[predicted].sum())} images as seen ones); "
        f"largest difference in a confidence {worst_confidence:.1e}, in a class probability {worst_probability:.1e}"
    )
    return passed


def write_test_files() -> None:
    """The small files that tests/core/weights/test_weights_file.cpp reads, and that the fuzzer starts from."""
    numbers = torch.arange(12.0).view(3, 4)
    state = OrderedDict(
        plain=numbers,
        view=numbers[1:, 1::2].T,
        repeated=numbers[2, :2].expand(2, 2),
        half=torch.tensor([1, -2.5]).half(),
        brain=torch.tensor([1, -2.5]).bfloat16(),
        double=torch.nn.Parameter(torch.tensor([1, -2.5]).double()),
        count=torch.tensor(7),
    )
    nested = {
        "epoch": 2**40,
        "mask": torch.ones(3, dtype=torch.int16),
        "args": argparse.Namespace(rate=0.1, tags={"a"}),
        "model": wrapped(state, lambda tensor: tensor),
    }
    older = {"_use_new_zipfile_serialization": False}
    save_as_from_gpu(state, TEST_FILES / "zip.pth")
    save_as_from_gpu(state, TEST_FILES / "older.pth", **older)
    torch.save({"state_dict": nested}, TEST_FILES / "nested-zip.pth", pickle_protocol=5)
    torch.save(nested, TEST_FILES / "nested-older.pth", pickle_protocol=4, **older)
    torch.save(torch.nn.ReLU(), TEST_FILES / "whole-module.pth")
    save_file({name: tensor.clone().contiguous() for name, tensor in state.items()}, TEST_FILES / "plain.safetensors")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    choice = parser.add_mutually_exclusive_group(required=True)
    choice.add_argument("data", type=Path, nargs="?", metavar="DATA")
    choice.add_argument("--write-test-files", action="store_true", help="only rewrite tests/core/weights/checkpoints")
    parser.add_argument("--images", type=int, default=30, help="of each dataset")
    arguments = parser.parse_args()
    torch.set_grad_enabled(False)
    if arguments.write_test_files:
        write_test_files()
        return 0
    with tempfile.TemporaryDirectory() as scratch:
        results = [check(arguments.data / name, arguments.images, Path(scratch)) for name in PRESETS]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
