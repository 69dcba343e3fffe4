"""Compares fine-tuning's losses, gradients and updates with torchvision, autograd and torch.optim.Adam.

The reference is written from the definitions in docs/training.md, in double precision. Run ./dev build first.
"""

import argparse
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import torch
import torchvision
from huggingface_hub import hf_hub_download
from PIL import Image
from program import ROOT
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional
from torchvision.transforms import functional as pictures

ATTRIBUTES, CLASSES = 24, 5
GROUPS = torch.arange(ATTRIBUTES) % 4
# A ReLU or a peak that single precision puts on the other side changes a gradient by a whole term.
TOLERANCES = {"loss": 1e-5, "head gradients": 1e-3, "backbone gradients": 1e-2, "updates": 1e-2, "statistics": 1e-4}


@dataclass
class Preset:
    warm_up: int
    warm_up_rate: float
    later_rate: float
    squared_error: tuple[float, float]  # W, P
    norm: tuple[float, float]
    compactness: float


PRESETS = {
    "cub": Preset(6, 1e-4, 1e-6, (1e-2, 1e-1), (5e-5, 4e-2), 1e-9),
    "awa2": Preset(3, 1e-4, 1e-7, (1e-4, 1e-2), (5e-4, 5e-7), 0),
    "sun": Preset(5, 1e-3, 1e-6, (1e-4, 5e-2), (1e-3, 5e-3), 2e-7),
}


def spread(maps: Tensor) -> Tensor:
    """Each cell's sigmoid times its squared distance from the peak, for images x attributes x rows x columns."""
    places = torch.cartesian_prod(torch.arange(maps.shape[2]), torch.arange(maps.shape[3])).double()
    return maps.flatten(2).sigmoid() * torch.cdist(places, places).square()[maps.flatten(2).argmax(2)]


def published_loss(name: str, features: Tensor, given: dict[str, Tensor], warming_up: bool) -> Tensor:
    preset, table, labels = PRESETS[name], given["class_attributes"], given["labels"].long()
    groups = [GROUPS >= 0] if name == "awa2" else [group == GROUPS for group in range(4)]
    loss = torch.zeros(())
    for head, weights in enumerate((given["class_weights"], given["prototypes"])):
        maps = functional.conv2d(features, weights[:, :, None, None])
        pool = functional.max_pool2d if head == 1 or name == "cub" else functional.avg_pool2d
        scores = pool(maps, 7).flatten(1)
        loss = loss + functional.cross_entropy((scores @ table).softmax(1), labels)
        loss = loss + preset.squared_error[head] * functional.mse_loss(scores, table.T[labels])
        loss = loss + preset.norm[head] * sum(weights[group].norm() for group in groups)
    return loss if warming_up else loss + preset.compactness * spread(maps).sum()


def own_loss(features: Tensor, given: dict[str, Tensor]) -> Tensor:
    table, values, labels = given["class_attributes"], given["attribute_values"].T, given["labels"].long()
    unit = functional.normalize(given["prototypes"])
    cosines = functional.conv2d(functional.normalize(features), unit[:, :, None, None])
    best = functional.max_pool2d(cosines, 7).flatten(1)
    attention = (20 * cosines.detach().flatten(2)).softmax(2)
    scores = (functional.conv2d(features, given["class_weights"][:, :, None, None]).flatten(2) * attention).sum(2)
    channel_norms = torch.stack([(unit[group == GROUPS].square().sum(0) + 1e-8).sqrt() for group in range(4)])
    return (
        functional.cross_entropy(scores @ table, labels)
        + 30 * functional.mse_loss(best, (0.35 + 0.6 * (values - 0.85 * values.mean(0)))[labels])
        + 0.05 * functional.cross_entropy(10 * best @ table, labels)
        + 0.1 * channel_norms.mean()
        + 0.01 * spread(10 * cosines).mean()
    )


def rates(name: str, epoch: int) -> tuple[float, float]:
    """For the heads and the backbone."""
    if name not in PRESETS:
        return 1e-4 * (1 - epoch / 10), 1e-5 * (1 - epoch / 10)
    preset = PRESETS[name]
    later = preset.later_rate * 0.8 ** (epoch // 10)
    return (preset.warm_up_rate, 0) if epoch < preset.warm_up else (later, later)


def make_input(name: str, backbone: dict[str, Tensor]) -> dict[str, Tensor]:
    torch.manual_seed(0)
    photos = [Image.open(path).convert("RGB") for path in sorted((ROOT / "resources/samples").glob("*.jpg"))[:4]]
    crops = [pictures.pil_to_tensor(pictures.center_crop(pictures.resize(photo, 256), 224)) for photo in photos]
    values = torch.rand(ATTRIBUTES, CLASSES)
    warm_up = PRESETS[name].warm_up if name in PRESETS else 1
    return {f"backbone.{key}": tensor for key, tensor in backbone.items()} | {
        "crops": torch.stack(crops).permute(0, 2, 3, 1).float().contiguous(),
        "labels": torch.tensor([3.0, 0, 4, 3]),
        "groups": GROUPS.float(),
        "attribute_values": values,
        "class_attributes": functional.normalize(values, dim=0),
        "prototypes": torch.randn(ATTRIBUTES, 512) / 100,
        "class_weights": torch.randn(ATTRIBUTES, 512) / 100,
        "epochs": torch.tensor([warm_up - 1.0, warm_up, 21 if name in PRESETS else 8]),
    }


def relative(actual: Tensor, expected: Tensor) -> float:
    return float(((actual - expected).norm() / expected.norm()).nan_to_num(1))


def compare(name: str, given: dict[str, Tensor], ours: dict[str, Tensor], backbone: dict[str, Tensor]) -> bool:
    resnet = torchvision.models.resnet18()
    resnet.load_state_dict(backbone)
    network = torch.nn.Sequential(*list(resnet.double().train(name in PRESETS).children())[:-2])
    heads = {key: given[key].requires_grad_() for key in ("prototypes", "class_weights")}
    tuned = {key: tensor for key, tensor in resnet.named_parameters() if key[:6] in ("layer2", "layer3", "layer4")}
    adam = torch.optim.Adam(
        [{"params": heads.values()}, {"params": tuned.values()}], betas=(0.5 if name in PRESETS else 0.9, 0.999)
    )
    images = pictures.normalize(given["crops"].permute(0, 3, 1, 2) / 255, [0.485, 0.456, 0.406], [0.229, 0.224, 0.225])
    found: dict[str, list[float]] = {kind: [] for kind in TOLERANCES}
    for epoch in given["epochs"].long().tolist():
        adam.param_groups[0]["lr"], adam.param_groups[1]["lr"] = rates(name, epoch)
        warming_up = rates(name, epoch)[1] == 0
        trained = heads if warming_up else heads | tuned
        assert {key for key in ours if key.startswith(f"{epoch}/gradient/")} == {
            f"{epoch}/gradient/{k}" for k in trained
        }
        with torch.set_grad_enabled(not warming_up):
            features = network(images)
        loss = published_loss(name, features, given, warming_up) if name in PRESETS else own_loss(features, given)
        adam.zero_grad()
        loss.backward()
        found["loss"].append(relative(ours[f"{epoch}/loss"], loss.detach()))
        for key, tensor in trained.items():
            gradient = ours[f"{epoch}/gradient/{key}"].double()
            found["head gradients" if key in heads else "backbone gradients"].append(relative(gradient, tensor.grad))
            tensor.grad = gradient  # Adam's first step is the gradient's sign, which is noise near 0
        before = {key: tensor.detach().clone() for key, tensor in trained.items()}
        adam.step()
        for key, tensor in trained.items():
            after = ours[f"{epoch}/after/{key}"].double()
            found["updates"].append(relative(after - before[key], tensor.detach().float() - before[key]))
            tensor.data = after
        for key, tensor in resnet.state_dict().items():
            if key not in trained and not key.startswith("fc.") and tensor.is_floating_point():
                found["statistics"].append(relative(ours[f"{epoch}/after/{key}"], tensor))

    passed = all(max(found[kind]) <= tolerance for kind, tolerance in TOLERANCES.items())
    differences = ", ".join(f"{kind} {max(values):.1e}" for kind, values in found.items())
    print(f"{name or 'standard'}: {'agrees' if passed else 'DIFFERS'}; largest relative differences: {differences}")
    return passed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cpu", help="for apnscope; the reference stays on the CPU")
    device = parser.parse_args().device
    backbone = load_file(hf_hub_download("timm/resnet18.a1_in1k", "model.safetensors"))
    results = []
    with tempfile.TemporaryDirectory() as folder:
        source, result = Path(folder, "input.safetensors"), Path(folder, "output.safetensors")
        for name in ("", *PRESETS):
            given = make_input(name, backbone)
            save_file(given, source, metadata={"preset": name, "device": device})
            subprocess.run([ROOT / "build/dev/tests/check_tuning_steps", source, result], check=True)
            results.append(compare(name, {k: v.double() for k, v in given.items()}, load_file(result), backbone))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
