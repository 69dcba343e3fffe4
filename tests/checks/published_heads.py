"""Trains the published recipe's two heads on a frozen ResNet-50, as the model card's baseline for a CPU.

It has the cub preset's loss, rates, 30 epochs, pooling and gamma. With a GPU, `apnscope train --recipe published`
tunes the backbone too.
"""

import argparse
import json
from pathlib import Path

import numpy as np
import torch
import torchvision
from against_pytorch_training import PRESETS, rates, spread
from huggingface_hub import hf_hub_download
from measure_model import numbered, split_images
from PIL import Image
from program import DEFAULT_MODEL, description
from safetensors.torch import load_file, save_file
from scipy.io import loadmat
from torch import Tensor
from torch.nn import functional

BACKBONE = "timm/resnet50.tv_in1k"


def features_of(paths: list[Path], weights: dict[str, Tensor]) -> Tensor:
    """images x cells x width, in half precision."""
    resnet = torchvision.models.resnet50()
    resnet.load_state_dict(weights)
    backbone = torch.nn.Sequential(*list(resnet.children())[:-2]).eval().to(memory_format=torch.channels_last)
    prepare = torchvision.models.ResNet50_Weights.IMAGENET1K_V1.transforms()
    features = torch.empty(len(paths), 49, 2048, dtype=torch.half)
    with torch.no_grad():
        for first in range(0, len(paths), 4):
            crops = torch.stack([prepare(Image.open(path).convert("RGB")) for path in paths[first : first + 4]])
            features[first : first + 4] = backbone(crops).flatten(2).transpose(1, 2)
    return features


def train(features: Tensor, labels: Tensor, table: Tensor, groups: Tensor) -> Tensor:
    """W and P. `table` is A for the seen classes, and `groups` is groups x attributes."""
    preset = PRESETS["cub"]
    heads = (2e-4 * torch.rand(2, len(table), 2048)).requires_grad_()
    optimiser = torch.optim.Adam([heads], betas=(0.5, 0.999))
    for epoch in range(30):
        optimiser.param_groups[0]["lr"] = rates("cub", epoch)[0]
        for batch in torch.randperm(len(labels)).split(64):
            maps = functional.conv2d(
                features[batch].float().unflatten(1, (7, 7)).permute(0, 3, 1, 2), heads.flatten(0, 1)[..., None, None]
            ).chunk(2, dim=1)
            loss = preset.compactness * spread(maps[1]).sum() if epoch >= preset.warm_up else torch.zeros(())
            for head in range(2):
                scores = functional.max_pool2d(maps[head], 7).flatten(1)
                loss = loss + functional.cross_entropy((scores @ table).softmax(1), labels[batch])
                loss = loss + preset.squared_error[head] * functional.mse_loss(scores, table.T[labels[batch]])
                loss = loss + preset.norm[head] * (groups @ heads[head].square().sum(1)).sqrt().sum()
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
        print(f"epoch {epoch + 1}: loss {loss.item():.3f}", flush=True)
    return heads.detach()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", type=Path, nargs="+", help="folders that hold CUB_200_2011 and att_splits.mat")
    parser.add_argument("-o", "--output", type=Path, required=True)
    arguments = parser.parse_args()
    torch.manual_seed(0)

    roots = [dataset / "CUB_200_2011" for dataset in arguments.datasets]
    paths = [path for root in roots for path in split_images(root, "trainval_loc")]
    classes = list(numbered(roots[0] / "classes.txt").values())
    attributes = list(numbered(roots[0].parent / "attributes.txt").values())
    split = loadmat(roots[0].parent / "att_splits.mat", squeeze_me=True)
    table = torch.tensor(split["att"][:, [list(split["allclasses_names"]).index(name) for name in classes]]).float()
    seen, labels = np.unique([classes.index(path.parent.name) for path in paths], return_inverse=True)
    groups = np.unique([name.split("::")[0] for name in attributes], return_inverse=True)[1]

    weights = load_file(hf_hub_download(BACKBONE, "model.safetensors"))
    membership = functional.one_hot(torch.tensor(groups)).T.float()
    heads = train(features_of(paths, weights), torch.tensor(labels), table[:, seen], membership)
    info = description(DEFAULT_MODEL) | dict.fromkeys(("backbone", "calibration", "recalibration", "reference"))
    info |= {"name": "Published heads", "classes": classes, "attributes": attributes, "pooling": "max", "gamma": 0.7}
    del info["subject_level"]
    info["seen"] = [index in seen for index in range(len(classes))]
    tensors = {
        "class_weights": heads[0].clone(),
        "prototypes": heads[1].clone(),
        "class_attributes": table.contiguous(),
    }
    tensors |= {f"backbone.{name}": tensor for name, tensor in weights.items()}
    save_file(tensors, arguments.output, metadata={"apnscope": json.dumps(info)})


if __name__ == "__main__":
    main()
