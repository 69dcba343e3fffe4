"""The benchmark's models, as PyTorch modules and as files."""

import json
import shutil
import sys
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional

DEFAULT_MODEL = Path(__file__).resolve().parents[2] / "resources/models/cub-birds.safetensors"


class Network(torch.nn.Module):  # type: ignore[misc]
    """From crops to their confidences and their logits."""

    def __init__(self, tensors: dict[str, Tensor]) -> None:
        super().__init__()
        self.is_resnet = "backbone.conv1.weight" in tensors
        if self.is_resnet:
            from torchvision.models import resnet101

            resnet = resnet101()
            resnet.load_state_dict({k[9:]: v for k, v in tensors.items() if k.startswith("backbone.")})
            self.backbone = torch.nn.Sequential(*list(resnet.children())[:-2])
        else:
            from transformers import Dinov2Model

            self.backbone = Dinov2Model.from_pretrained("facebook/dinov2-small")
            # Resized once, as we do, and not for each image.
            positions = self.backbone.embeddings.interpolate_pos_encoding(torch.zeros(1, 257, 384), 224, 224)
            self.backbone.embeddings.position_embeddings = torch.nn.Parameter(positions.detach())
            self.backbone.embeddings.interpolate_pos_encoding = lambda *_: self.backbone.embeddings.position_embeddings
        self.prototypes = torch.nn.Parameter(functional.normalize(tensors["prototypes"]).T.contiguous())
        self.class_weights = torch.nn.Parameter(tensors["class_weights"].T.contiguous())
        self.class_attributes = torch.nn.Parameter(tensors["class_attributes"].clone())

    def forward(self, images: Tensor) -> tuple[Tensor, Tensor]:
        if self.is_resnet:
            cells = self.backbone(images).flatten(2).transpose(1, 2)
        else:
            cells = self.backbone(images).last_hidden_state[:, 1:]
        cosines = functional.normalize(cells, dim=2) @ self.prototypes
        products = cells @ self.class_weights
        scores = products.amax(1) if self.is_resnet else (products * (20 * cosines).softmax(1)).sum(1)
        return (cosines.amax((1, 2)) + 1) / 2, scores @ self.class_attributes


def load(folder: Path) -> Network:
    network = Network(load_file(folder / "model.safetensors"))
    network.eval().requires_grad_(False)
    return network


def write_resnet101(path: Path) -> None:
    """The published model's shape: a pretrained ResNet-50 whose layer3 repeats its blocks, damped, and random heads.

    Its activations are of a real network's size, which makes a fair test of the arithmetic. It explains nothing.
    """
    weights = load_file(hf_hub_download("timm/resnet50.a1_in1k", "model.safetensors"))
    for block in range(6, 23):
        prefix = f"layer3.{1 + block % 5}."
        for name in [name for name in weights if name.startswith(prefix)]:
            copy = weights[name] / 10 if name.endswith(("bn3.weight", "bn3.bias")) else weights[name].clone()
            weights[f"layer3.{block}.{name.removeprefix(prefix)}"] = copy
    with safe_open(DEFAULT_MODEL, framework="pt") as default:
        info = json.loads(default.metadata()["apnscope"])
        tensors = {"class_attributes": default.get_tensor("class_attributes")}
    info |= dict.fromkeys(("backbone", "calibration", "recalibration", "reference")) | {"pooling": "max"}
    torch.manual_seed(0)
    tensors |= {name: torch.randn(312, 2048) / 100 for name in ("prototypes", "class_weights")}
    save_file(tensors | {f"backbone.{k}": v for k, v in weights.items()}, path, metadata={"apnscope": json.dumps(info)})


def main() -> None:
    """Writes one of the two models into a folder, for us and as ONNX."""
    name, folder = sys.argv[1], Path(sys.argv[2])
    if name == "default":
        shutil.copy(DEFAULT_MODEL, folder / "model.safetensors")
    else:
        write_resnet101(folder / "model.safetensors")
    torch.onnx.export(
        load(folder), (torch.zeros(1, 3, 224, 224),), folder / "model.onnx", input_names=["images"], dynamo=False
    )


if __name__ == "__main__":
    main()
