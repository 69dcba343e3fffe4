"""Imports classifiers as each library saves them, and compares their predictions with PyTorch's."""

import argparse
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import program
import timm
import torch
import torchvision
import transformers
from PIL import Image
from sklearn.linear_model import LogisticRegression
from torch import Tensor, nn
from torchvision import transforms

NORMALISE = [transforms.ToTensor(), transforms.Normalize([0.485, 0.456, 0.406], [0.229, 0.224, 0.225])]
USUAL = transforms.Compose([transforms.Resize(256), transforms.CenterCrop(224), *NORMALISE])


@dataclass
class Case:
    network: Any
    head: nn.Linear
    save: Callable[[Path], Path]  # into a folder; it returns what is to be imported
    prepare: Callable[[Image.Image], Tensor] = USUAL
    options: tuple[str, ...] = ()

    def logits(self, paths: list[Path]) -> Tensor:
        outputs = [self.network(self.prepare(Image.open(path).convert("RGB"))[None]) for path in paths]
        return torch.cat([getattr(output, "logits", output) for output in outputs])


def saved(content: Callable[[], object], name: str) -> Callable[[Path], Path]:
    def save(folder: Path) -> Path:
        torch.save(content(), folder / name)
        return folder / name

    return save


def of_torchvision(classes: int) -> Case:
    network = torchvision.models.resnet18()
    network.load_state_dict(timm.create_model("resnet18.a1_in1k", pretrained=True).state_dict())
    network.fc = nn.Linear(512, classes)
    return Case(network, network.fc, saved(network.state_dict, "best.pth"))


def of_lightning(classes: int) -> Case:
    """As in Lightning's guide to transfer learning, and resized without a crop."""
    backbone = nn.Sequential(*list(of_torchvision(classes).network.children())[:-1])
    network = nn.Sequential()
    for name, part in (
        ("feature_extractor", backbone),
        ("flat", nn.Flatten()),
        ("classifier", nn.Linear(512, classes)),
    ):
        network.add_module(name, part)
    save = saved(
        lambda: {"epoch": 3, "state_dict": network.state_dict() | {"loss_fn.weight": torch.ones(classes)}}, "last.ckpt"
    )
    return Case(
        network,
        network[-1],
        save,
        transforms.Compose([transforms.Resize((192, 192)), *NORMALISE]),
        ("--size", "192", "--squash"),
    )


def of_torchvision_vit(classes: int) -> Case:
    """It is random: torchvision's pretrained ones are not on huggingface.co."""
    network = torchvision.models.VisionTransformer(224, 32, 3, 3, 192, 384, num_classes=classes)
    return Case(network, network.heads.head, saved(network.state_dict, "vit.pt"))


def of_timm(name: str, classes: int, pretrained: bool = True) -> Case:
    network = timm.create_model(name, pretrained=pretrained, num_classes=classes)

    def save(folder: Path) -> Path:
        timm.models._hub.save_for_hf(network, folder, safe_serialization=True)
        return folder

    return Case(
        network,
        network.get_classifier(),
        save,
        timm.data.create_transform(**timm.data.resolve_model_data_config(network)),
    )


def of_transformers(name: str, classes: int) -> Case:
    network = transformers.AutoModelForImageClassification.from_pretrained(
        name, num_labels=classes, ignore_mismatched_sizes=True
    )
    processor = transformers.AutoImageProcessor.from_pretrained(name, backend="pil")

    def save(folder: Path) -> Path:
        network.save_pretrained(folder)
        processor.save_pretrained(folder)
        return folder

    head = [part for part in network.modules() if isinstance(part, nn.Linear)][-1]
    return Case(network, head, save, lambda photo: processor(photo, return_tensors="pt").pixel_values[0])


def as_onnx(case: Case, dynamo: bool) -> Case:
    """The newer exporter keeps the weights in a second file."""

    def save(folder: Path) -> Path:
        torch.onnx.export(
            case.network, (torch.zeros(1, 3, 224, 224),), folder / "network.onnx", dynamo=dynamo, verbose=False
        )
        return folder / "network.onnx"

    return Case(case.network, case.head, save)


def cases(classes: int) -> Iterator[tuple[str, Callable[[], Case]]]:
    yield "torchvision ResNet-18", lambda: of_torchvision(classes)
    yield "Lightning ResNet-18", lambda: of_lightning(classes)
    yield "torchvision ViT, random", lambda: of_torchvision_vit(classes)
    yield "timm ResNet-50", lambda: of_timm("resnet50.a1_in1k", classes)
    yield "timm ViT, random", lambda: of_timm("vit_tiny_patch16_224", classes, pretrained=False)
    yield "transformers ResNet-50", lambda: of_transformers("microsoft/resnet-50", classes)
    yield "transformers ViT-B", lambda: of_transformers("google/vit-base-patch16-224", classes)
    yield "transformers DINOv2", lambda: of_transformers("facebook/dinov2-small", classes)
    yield "ONNX ConvNeXt", lambda: as_onnx(of_timm("convnext_tiny.fb_in1k", classes), dynamo=False)
    yield "ONNX EfficientNet", lambda: as_onnx(of_timm("efficientnet_b0.ra_in1k", classes), dynamo=True)
    yield "ONNX MobileNet", lambda: as_onnx(of_timm("mobilenetv3_small_100.lamb_in1k", classes), dynamo=False)
    yield "ONNX DINOv2", lambda: as_onnx(of_transformers("facebook/dinov2-small", classes), dynamo=False)


def fit_head(case: Case, paths: list[Path]) -> None:
    inputs: list[Tensor] = []
    hook = case.head.register_forward_pre_hook(lambda _, arguments: inputs.append(arguments[0].flatten(1)))
    case.logits(paths)
    hook.remove()
    features = torch.cat(inputs)
    scale = features.std(0).mean()
    fitted = LogisticRegression(C=0.05, max_iter=1000).fit(features / scale, [path.parent.name for path in paths])
    case.head.weight.copy_(torch.from_numpy(fitted.coef_) / scale)
    case.head.bias.copy_(torch.from_numpy(fitted.intercept_))


def check(name: str, case: Case, dataset: Path, folder: Path) -> bool:
    case.network.eval()
    fit_head(case, sorted(dataset.glob("train/*/*")))
    model = folder / "imported.safetensors"
    program.run("import", case.save(folder), "--dataset", dataset, "-o", model, *case.options)
    paths = sorted(dataset.glob("val/*/*"))
    classes = program.description(model)["classes"]
    logits = case.logits(paths)
    expected, ours = logits.softmax(1).max(1), list(program.explain(paths, model, "--maps"))
    same = all(line["class"] == classes[index] for line, index in zip(ours, expected.indices, strict=True))
    off = np.abs([line["class_probability"] for line in ours] - expected.values.numpy()).max()
    exact = all(line["class_map"]["exact"] for line in ours)
    map_off = np.abs([np.mean(line["class_map"]["map"]) for line in ours] - logits.amax(1).numpy()).max()
    gaps = [line["deletion"]["gap"] for line in program.explain(paths[:: len(paths) // 6], model, "--deletion")]
    print(
        f"{name}: {'same classes' if same else 'OTHER CLASSES'}, probabilities within {off:.0e}, "
        f"{f'exact class maps within {map_off:.0e}' if exact else 'approximate class maps'}, "
        f"deletion gap {np.mean(gaps):+.3f}",
        flush=True,
    )
    return bool(same and off <= 1e-4 and (map_off <= 1e-2 or not exact) and (np.mean(gaps) > 0 or "random" in name))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", type=Path, help="train and val, with three or more class folders each")
    parser.add_argument("--only", default="", help="a part of the names of the cases to run")
    parser.add_argument("--keep", type=Path, help="a folder for the classifiers and their models")
    arguments = parser.parse_args()
    torch.set_grad_enabled(False)
    torch.manual_seed(0)
    passed = True
    with tempfile.TemporaryDirectory() as temporary:
        for name, make in cases(len(list(arguments.dataset.glob("train/*")))):
            if arguments.only in name:
                folder = Path(arguments.keep or temporary, name)
                folder.mkdir(parents=True, exist_ok=True)
                passed &= check(name, make(), arguments.dataset, folder)
    return int(not passed)


if __name__ == "__main__":
    sys.exit(main())
