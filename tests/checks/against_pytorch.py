"""Compares apnscope's features, maps, confidences and classes on ResNets with PyTorch, torchvision and Pillow.

The reference shares no code with the program. docs/development.md has the commands.
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch
import torchvision
from huggingface_hub import hf_hub_download
from PIL import Image, ImageOps
from program import DEFAULT_MODEL, ROOT, description, explain
from safetensors.torch import load_file, save_file
from torchvision import transforms

TOLERANCE = 1e-3


@dataclass
class Result:
    features: torch.Tensor  # rows x columns x width
    maps: torch.Tensor  # attributes x rows x columns
    probabilities: torch.Tensor
    predicted: int
    scores: dict[str, torch.Tensor]


class Reference:
    """The method, in eager PyTorch. The backbone gives images x width x rows x columns."""

    def __init__(
        self,
        model: Path,
        backbone: Callable[[torch.Tensor], torch.Tensor],
        shorter_side: int = 256,
        crop_side: int = 224,
    ) -> None:
        self.model = model
        self.info = description(model)
        self.tensors = load_file(model)
        self.backbone = backbone
        self.prepare = transforms.Compose(
            [
                transforms.Resize(shorter_side),
                transforms.CenterCrop(crop_side),
                transforms.ToTensor(),
                transforms.Normalize([0.485, 0.456, 0.406], [0.229, 0.224, 0.225]),
            ]
        )

    def __call__(self, path: Path) -> Result:
        with Image.open(path) as image:
            features = self.backbone(self.prepare(ImageOps.exif_transpose(image).convert("RGB"))[None])[0]
        cosines = torch.cosine_similarity(features[None], self.tensors["prototypes"][:, :, None, None], dim=1)
        products = torch.einsum("dhw,ad->ahw", features, self.tensors["class_weights"])
        scores = {
            "max": products.amax((1, 2)),
            "average": products.mean((1, 2)),
            "attention": (products.flatten(1) * (20 * cosines.flatten(1)).softmax(1)).sum(1),
        }[self.info["pooling"]]
        logits = scores @ self.tensors["class_attributes"]
        probabilities = logits.softmax(0)
        stacked = probabilities - self.info["gamma"] * torch.tensor(self.info["seen"])
        others = self.other_scores(logits, features.mean((1, 2)))
        return Result(features.permute(1, 2, 0), (cosines + 1) / 2, probabilities, int(stacked.argmax()), others)

    def other_scores(self, logits: torch.Tensor, feature: torch.Tensor) -> dict[str, torch.Tensor]:
        scores = {
            "max_softmax": logits.softmax(0).max(),
            "max_logit": logits.max(),
            "entropy": torch.special.entr(logits.softmax(0)).sum(),
            "energy": -logits.logsumexp(0),
        }
        if reference := self.info["reference"]:
            offsets = self.tensors["reference.centroids"] - feature
            scores |= {
                "nearest_neighbour": (self.tensors["reference.neighbours"] - feature / feature.norm())
                .norm(dim=1)
                .min(),
                "mahalanobis": (offsets @ self.tensors["reference.whitening"].T).norm(dim=1).min(),
                "duq_style": (-offsets.square().sum(1) / (2 * reference["spread"])).exp().max(),
            }
        return scores


def resnet_reference(model: Path, depth: int) -> Reference:
    """With the model's backbone in torchvision's ResNet."""
    weights = {k.removeprefix("backbone."): v for k, v in load_file(model).items() if k.startswith("backbone.")}
    resnet = torchvision.models.get_model(f"resnet{depth}")
    resnet.load_state_dict(weights)
    return Reference(model, torch.nn.Sequential(*list(resnet.children())[:-2]).eval())


def compare(title: str, reference: Reference, images: list[Path], device: str) -> bool:
    """Prints the largest differences, and says whether they are within the tolerance."""
    names = reference.info["attributes"]
    worst: dict[str, float] = {}
    same_class = 0
    options = "--crop=centre", "--maps", "--features", f"--top={len(names)}", f"--device={device}"
    lines = explain(images, reference.model, *options)
    for path, line in zip(images, lines, strict=True):
        expected = reference(path)
        features = torch.tensor(line["features"]["values"]).view(line["features"]["shape"])
        by_name = {attribute["name"]: attribute for attribute in line["attributes"]}
        maps = torch.tensor([by_name[name]["map"] for name in names])
        confidences = torch.tensor([by_name[name]["confidence"] for name in names])
        differences = {
            "features (relative)": (features - expected.features) / expected.features.max(),
            "maps": maps - expected.maps,
            "attribute confidences": confidences - expected.maps.amax((1, 2)),
            "confidence": line["confidence"] - expected.maps.max(),
            "class probability": line["class_probability"] - expected.probabilities[expected.predicted],
        } | {name: line["scores"][name] - value for name, value in expected.scores.items()}
        for name, difference in differences.items():
            worst[name] = max(worst.get(name, 0), float(difference.abs().nan_to_num(1).max()))
        same_class += line["class"] == reference.info["classes"][expected.predicted]

    passed = same_class == len(images) and max(worst.values()) <= TOLERANCE
    print(f"{title}: {'agrees' if passed else 'DIFFERS'}; same class for {same_class} of {len(images)}")
    for name, value in worst.items():
        print(f"  largest difference in {name}: {value:.1e}")
    return passed


def write_with_random_heads(path: Path, backbone: dict[str, torch.Tensor], width: int, **fields: object) -> None:
    """The default model with another backbone inside, and with these fields of its description changed."""
    info = (
        description(DEFAULT_MODEL) | dict.fromkeys(("backbone", "calibration", "recalibration", "reference")) | fields
    )
    shape = (len(info["attributes"]), width)
    tensors = load_file(DEFAULT_MODEL) | {"prototypes": torch.randn(shape), "class_weights": torch.randn(shape) / 10}
    tensors |= {f"backbone.{name}": tensor for name, tensor in backbone.items()}
    save_file(tensors, path, metadata={"apnscope": json.dumps(info)})


def write_random_model(path: Path, depth: int) -> None:
    """A seeded random network with max pooling. It shows that the arithmetic agrees, and explains nothing."""
    torch.manual_seed(depth)
    resnet = torchvision.models.get_model(f"resnet{depth}")
    for module in resnet.modules():
        if isinstance(module, torch.nn.BatchNorm2d):
            module.weight.uniform_(0.3, 0.9)
            module.bias.uniform_(-0.1, 0.1)
            module.running_mean.uniform_(-0.1, 0.1)
            module.running_var.uniform_(0.8, 1.2)
    write_with_random_heads(path, resnet.state_dict(), resnet.fc.in_features, pooling="max")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("images", type=Path, nargs="?", default=ROOT / "resources/samples", help="a folder of JPEGs")
    parser.add_argument("--device", default="cpu", help="for apnscope; the reference stays on the CPU")
    arguments = parser.parse_args()
    torch.set_grad_enabled(False)

    images = sorted(arguments.images.rglob("*.jpg"))
    if not images:
        parser.error(f"{arguments.images} holds no .jpg files")
    results = []
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "random.safetensors")
        pretrained = load_file(hf_hub_download("timm/resnet50.a1_in1k", "model.safetensors"))
        torch.manual_seed(0)
        write_with_random_heads(model, pretrained, 2048, pooling="average")
        results.append(compare("A pretrained ResNet-50", resnet_reference(model, 50), images, arguments.device))
        for depth in (18, 34, 50, 101):
            write_random_model(model, depth)
            reference = resnet_reference(model, depth)
            results.append(compare(f"A random ResNet-{depth}", reference, images[:8], arguments.device))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
