"""Checks the other methods of `apnscope compare` against PyTorch: each loss, its gradients, and the answers."""

import argparse
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import torch
import torch.nn.functional as F
from program import ROOT
from safetensors.torch import load_file, save_file
from sklearn.datasets import make_classification
from torch import Tensor

Tensors = dict[str, Tensor]
Settings = dict[str, float]
RIVALS = ["softmax", "duq", "ldu", "ensemble", "dropout", "one_vs_all"]
USUAL: Settings = {"hidden": 1, "rate": 1e-4, "decay": 0, "dropout": 0, "penalty": 0}


def fit(program: Path, rival: str, data: Tensors, settings: Settings) -> Tensors:
    """What check_rivals writes."""
    numbers = USUAL | {"rival": RIVALS.index(rival), "classes": int(data["labels"].max()) + 1} | settings
    with tempfile.TemporaryDirectory() as folder:
        save_file(data, f"{folder}/in", {name: str(value) for name, value in numbers.items()})
        subprocess.run([program, f"{folder}/in", f"{folder}/out"], check=True)
        return {name: tensor.clone() for name, tensor in load_file(f"{folder}/out").items()}


def layer(w: Tensors, name: str, x: Tensor) -> Tensor:
    return F.linear(x, w[f"{name}.weight"], w[f"{name}.bias"])


def hidden(w: Tensors, x: Tensor, drop: Callable[[Tensor], Tensor] = lambda x: x) -> Tensor:
    x = x * x.shape[1] ** 0.5
    return F.relu(layer(w, "hidden0", drop(x))) if "hidden0.weight" in w else x


def logits(w: Tensors, x: Tensor, s: Settings, mask_rows: int) -> Tensor:
    def drop(values: Tensor) -> Tensor:
        share = s.get("dropout", 0)
        return values * (torch.rand(mask_rows, values.shape[1]) >= share) / (1 - share)

    return layer(w, "classes", drop(hidden(w, x, drop)))


def duq_embeddings(w: Tensors, x: Tensor) -> Tensor:
    return torch.einsum("ij,cmj->icm", hidden(w, x), w["matrices"].view(*w["sums"].shape, -1))


def duq_kernels(w: Tensors, x: Tensor) -> Tensor:
    squares = (duq_embeddings(w, x) - w["sums"] / w["counts"]).square().mean(2)
    return torch.exp(-squares / (2 * 0.1**2))


def ldu_outputs(w: Tensors, x: Tensor, training: bool) -> tuple[Tensor, Tensor, Tensor]:
    cosines = F.cosine_similarity(hidden(w, x)[:, None], w["prototypes"], dim=2)
    statistics = w["norm.mean"].clone(), w["norm.variance"].clone()
    embedding = F.batch_norm(torch.exp(-cosines), *statistics, w["norm.weight"], w["norm.bias"], training)
    return cosines, layer(w, "classes", embedding), torch.sigmoid(layer(w, "uncertainty", embedding))[:, 0]


def one_vs_all(w: Tensors, x: Tensor) -> Tensor:
    distances = (layer(w, "embedding", hidden(w, x))[:, None] - w["centres"]).square().sum(2).sqrt()
    return torch.sigmoid(-distances) * 2


def each_class_loss(probabilities: Tensor, y: Tensor) -> Tensor:
    return F.binary_cross_entropy(probabilities, F.one_hot(y).float(), reduction="sum") / len(y)


def loss_of(rival: str, w: Tensors, x: Tensor, y: Tensor, s: Settings) -> Tensor:
    if rival == "duq":
        kernels = duq_kernels(w, x.requires_grad_())
        slopes = torch.autograd.grad(kernels.sum(), x, create_graph=True)[0]
        return each_class_loss(kernels, y) + s["penalty"] * (slopes.square().sum(1).sqrt() - 1).square().mean()
    if rival == "ldu":
        cosines, classes, doubt = ldu_outputs(w, x, training=True)
        errors = F.cross_entropy(classes, y, reduction="none")
        target = ((errors - errors.min()) / (errors.max() - errors.min())).detach()
        dissimilar = -2 * F.pdist(w["prototypes"]).sum() / len(w["prototypes"]) ** 2
        entropy = -torch.special.entr(cosines.softmax(1)).sum(1).mean()
        total: Tensor = errors.mean() + s["penalty"] * (dissimilar + entropy + F.binary_cross_entropy(doubt, target))
        return total
    if rival == "one_vs_all":
        return each_class_loss(one_vs_all(w, x), y)
    return F.cross_entropy(logits(w, x, s, len(x)), y)


def answers_of(rival: str, w: Tensors, x: Tensor, s: Settings) -> dict[int, Tensor]:
    """By their column in check_rivals' answers. The softmax's temperature and the ensemble are not traced."""
    if rival == "duq":
        return {1: duq_kernels(w, x).amax(1)}
    if rival == "ldu":
        _, classes, doubt = ldu_outputs(w, x, training=False)
        return {1: classes.softmax(1).amax(1), 4: doubt}
    if rival == "one_vs_all":
        return {1: one_vs_all(w, x).amax(1)}
    if rival == "dropout":
        passes = torch.stack([logits(w, x, s, 1).softmax(1) for _ in range(30)])
        entropy = torch.special.entr(passes.mean(0)).sum(1)
        return {1: passes.mean(0).amax(1), 2: entropy, 3: entropy - torch.special.entr(passes).sum(2).mean(0)}
    return {}


def differences(rival: str, trace: Tensors, y: Tensor, s: Settings) -> dict[str, float]:
    """Each is the largest, as a share of the largest value."""

    def under(prefix: str) -> Tensors:
        return {name.removeprefix(prefix): value.clone() for name, value in trace.items() if name.startswith(prefix)}

    def apart(ours: list[Tensor], theirs: list[Tensor]) -> float:
        first, second = (torch.cat([value.detach().flatten() for value in values]) for values in (ours, theirs))
        return float((first - second).abs().max() / second.abs().max())

    w, gradients, x = under("before/"), under("gradient/"), trace["input"]
    learned = [w[name].requires_grad_() for name in gradients]
    torch.manual_seed(0)  # the same dropout masks
    loss = loss_of(rival, w, x, y, s)
    found = {"loss": apart([trace["loss"]], [loss])}
    found["gradients"] = apart(list(gradients.values()), list(torch.autograd.grad(loss, learned)))
    torch.manual_seed(0)
    if answers := answers_of(rival, w, x, s):
        found["answers"] = apart([trace["answers"][:, column] for column in answers], list(answers.values()))
    if rival == "duq":
        after, shares = under("after/"), F.one_hot(y).float() / len(y)
        sums = 0.999 * w["sums"] + 0.001 * torch.einsum("icm,ic->cm", duq_embeddings(after, x), shares)
        counts = 0.999 * w["counts"] + 0.001 * shares.sum(0)[:, None]
        found["centroids"] = apart([after["sums"], after["counts"]], [sums, counts])
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=ROOT / "build/dev/tests/check_rivals")
    program = parser.parse_args().program
    arrays = make_classification(300, 24, n_informative=8, n_classes=5, random_state=0)
    x, y = (torch.tensor(array).float() for array in arrays)
    data = {"features": x, "labels": y, "validation_features": x.clone(), "validation_labels": y.clone()}
    cases: dict[str, Settings] = {
        "softmax": {"hidden": 0},
        "duq": {"penalty": 0.5},
        "ldu": {"penalty": 0.3},
        "ensemble": {},
        "dropout": {"dropout": 0.3},
        "one_vs_all": {},
    }
    worst = 0.0
    for rival, settings in cases.items():
        found = differences(rival, fit(program, rival, data, settings), y.long(), settings)
        print(f"{rival}: " + ", ".join(f"{name} {value:.1e}" for name, value in found.items()))
        worst = max(worst, *found.values())
    if not worst < 1e-4:
        raise SystemExit("A difference is above 1e-4.")


if __name__ == "__main__":
    main()
