"""Writes the small networks that the tests import, with what PyTorch gives for them."""

import json
import sys
from pathlib import Path

import onnx
import torch
import transformers
from torch import Tensor, nn


def colours(bends: bool) -> nn.Sequential:
    """Each of 7 x 7 cells is its mean colour. It ends in a softmax over blue, green and red."""
    cells, head = nn.Conv2d(3, 300, 1, bias=False), nn.Linear(300, 3)
    cells.weight.copy_(torch.eye(3).repeat(100, 1)[..., None, None])
    head.weight.copy_(torch.eye(3).flip(0).repeat(1, 100) * 0.08)
    head.bias.copy_(torch.tensor([-2.0, -1, 0]))
    pooled = [nn.AvgPool2d(32), cells, nn.ReLU(), nn.AdaptiveAvgPool2d(1), nn.Flatten()]
    return nn.Sequential(*pooled, nn.Tanh() if bends else nn.Identity(), head, nn.Softmax(1))


def stripes(side: int) -> Tensor:
    """As in the tests, with a mean of 0.4, 0.42 and 0.45 and a deviation of 0.5."""
    mean = torch.tensor([0.4, 0.42, 0.45])[:, None, None]
    return ((torch.arange(side * side * 3) * 7 % 251).reshape(1, side, side, 3).permute(0, 3, 1, 2) / 255 - mean) / 0.5


def main() -> None:
    folder = Path(sys.argv[1])
    torch.set_grad_enabled(False)
    torch.manual_seed(0)
    expected = {}
    for name, bends in (("linear", False), ("bent", True)):
        network = colours(bends).eval()
        torch.onnx.export(network, (stripes(224),), folder / f"{name}.onnx", dynamo=False)
        expected[name] = network(stripes(224))[0].tolist()
    apart = onnx.load(folder / "linear.onnx")
    onnx.save(apart, folder / "apart.onnx", save_as_external_data=True, location="in_weights.data")
    custom = onnx.load(folder / "linear.onnx")
    custom.graph.node[0].domain = "org.example"
    onnx.save(custom, folder / "custom.onnx")

    config = transformers.ViTConfig(
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=4,
        intermediate_size=32,
        image_size=32,
        patch_size=8,
        num_labels=3,
    )
    vit = transformers.ViTForImageClassification(config).eval()
    for name, weight in vit.named_parameters():
        weight.normal_(1 if "norm" in name and "weight" in name else 0, 0.2)
    vit.save_pretrained(folder / "vit")
    expected["vit"] = vit(stripes(32)).logits[0].softmax(0).tolist()
    (folder / "by_pytorch.json").write_text(json.dumps(expected) + "\n")


if __name__ == "__main__":
    main()
