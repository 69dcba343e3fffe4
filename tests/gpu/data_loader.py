"""Times the usual way of scoring a dataset on a GPU: a DataLoader that feeds a compiled half-precision model."""

import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import torch
import torchvision
from PIL import Image
from torch import Tensor
from torch.nn import functional
from torch.utils.data import DataLoader
from torchvision import transforms
from torchvision.transforms import v2

MEAN = [0.485, 0.456, 0.406]
DEVIATION = [0.229, 0.224, 0.225]
BATCH = 64


def read_with_pillow(paths: list[Path]) -> Tensor:
    steps = [transforms.Resize(256), transforms.CenterCrop(224), transforms.ToTensor()]
    prepare = transforms.Compose([*steps, transforms.Normalize(MEAN, DEVIATION)])
    return torch.utils.data.default_collate([prepare(Image.open(path).convert("RGB")) for path in paths])


def read_as_bytes(paths: list[Path]) -> Tensor:
    """torchvision's own decoder and resize. The model normalises the bytes on the GPU."""
    prepare = v2.Compose([v2.Resize(256), v2.CenterCrop(224)])
    return torch.utils.data.default_collate([prepare(torchvision.io.decode_image(path, mode="RGB")) for path in paths])


def backbone_of(weights: dict[str, Tensor], device: str, dtype: torch.dtype) -> tuple[Callable[[Tensor], Tensor], int]:
    """From images to images x cells x feature width, and that width."""
    if "conv1.weight" in weights:
        resnets = (torchvision.models.get_model(f"resnet{depth}") for depth in (18, 34, 50, 101, 152))
        resnet = next(one for one in resnets if weights.keys() <= one.state_dict().keys())
        resnet.load_state_dict(weights, strict=False)
        layers = torch.nn.Sequential(*list(resnet.children())[:-2])
        layers.eval().to(device, dtype, memory_format=torch.channels_last)
        return lambda images: layers(images).flatten(2).transpose(1, 2), resnet.fc.in_features
    from transformers import Dinov2Config, Dinov2Model

    width = len(weights["layernorm.bias"])
    depth = sum(name.endswith("norm1.bias") for name in weights)
    config = Dinov2Config(hidden_size=width, num_hidden_layers=depth, num_attention_heads=width // 64, image_size=518)
    vit = Dinov2Model.from_pretrained(None, config=config, state_dict=weights).eval()
    # Resized once, as we do, and not for each batch.
    positions = vit.embeddings.interpolate_pos_encoding(torch.zeros(1, 257, width), 224, 224).to(device, dtype)
    vit.embeddings.interpolate_pos_encoding = lambda *_: positions
    vit.to(device, dtype)
    return lambda images: vit(images).last_hidden_state[:, 1:], width


def rates(weights: dict[str, Tensor], folder: Path, device: str) -> Iterator[tuple[str, float]]:
    """Images a second with each reader, in the best of three rounds."""
    on_gpu = device != "cpu"
    dtype = torch.half if on_gpu else torch.float
    backbone, width = backbone_of(weights, device, dtype)
    prototypes, class_weights = functional.normalize(torch.randn(2, width, 312)).to(device, dtype)
    class_attributes = torch.randn(312, 200).to(device, dtype)
    mean, deviation = torch.tensor([MEAN, DEVIATION]).view(2, 3, 1, 1).to(device)

    def score(images: Tensor) -> Tensor:
        cells = backbone(images)
        cosines = functional.normalize(cells, dim=2) @ prototypes
        scores = (cells @ class_weights * (20 * cosines).softmax(1)).sum(1)
        return torch.cat([cosines.amax(1), scores @ class_attributes], 1)

    compiled = torch.compile(score, dynamic=False, disable=not on_gpu)
    files = sorted(folder.rglob("*.jpg"))
    paths = [files[image % len(files)] for image in range(320 * BATCH if on_gpu else 4)]

    def seconds_for(loader: DataLoader[Path]) -> float:
        start = time.perf_counter()
        results = []
        for batch in loader:
            images = batch.to(device, non_blocking=True)
            images = images if images.is_floating_point() else (images / 255 - mean) / deviation
            results.append(compiled(images.to(dtype, memory_format=torch.channels_last)))
        torch.cat(results).cpu()
        return time.perf_counter() - start

    workers = len(os.sched_getaffinity(0))
    for name, read in (("Pillow", read_with_pillow), ("torchvision's decoder", read_as_bytes)):
        loader = DataLoader(
            paths, BATCH, num_workers=workers, collate_fn=read, pin_memory=on_gpu, persistent_workers=True
        )
        # The first round also compiles the model and starts the workers.
        yield name, len(paths) / min(seconds_for(loader) for _ in range(3))
