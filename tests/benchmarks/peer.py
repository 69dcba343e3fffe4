"""One peer of peers.py, which describes the requests. Each imports only what it needs, so its memory is its own."""

import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

MEAN = np.array([0.485, 0.456, 0.406], np.float32)
DEVIATION = np.array([0.229, 0.224, 0.225], np.float32)

Scorer = Callable[[list[Path]], list[float]]


def crop(path: Path) -> NDArray[np.float32]:
    """1 x 3 x 224 x 224, as torchvision's Resize, CenterCrop, ToTensor and Normalize give it."""
    with Image.open(path) as image:
        width, height = (256 * side // min(image.size) for side in image.size)
        resized = image.convert("RGB").resize((width, height), Image.Resampling.BILINEAR)
    left, top = round((width - 224) / 2), round((height - 224) / 2)
    pixels = np.asarray(resized.crop((left, top, left + 224, top + 224)), np.float32)
    return np.ascontiguousarray(((pixels / 255 - MEAN) / DEVIATION).transpose(2, 0, 1)[None])


def in_turn(infer: Callable[[NDArray[np.float32]], NDArray[np.float32]], batch: int = 1) -> Scorer:
    """All threads work on one batch, while another thread decodes."""

    def score(paths: list[Path]) -> list[float]:
        if len(paths) == 1:
            return [float(infer(crop(paths[0]))[0])]
        with ThreadPoolExecutor(1) as decoder:
            crops = decoder.map(crop, paths)
            batches = (np.concatenate([next(crops) for _ in paths[i : i + batch]]) for i in range(0, len(paths), batch))
            return [float(value) for images in batches for value in infer(images)]

    return score


def side_by_side(infer: Callable[[NDArray[np.float32]], NDArray[np.float32]], threads: int) -> Scorer:
    """An image to each thread."""
    pool = ThreadPoolExecutor(threads)
    return lambda paths: list(pool.map(lambda path: float(infer(crop(path))[0]), paths))


def published(folder: Path, threads: int) -> Scorer:
    import torch
    from peer_models import load
    from torch.utils.data import DataLoader
    from torchvision import transforms

    torch.set_num_threads(threads)
    torch.set_grad_enabled(False)
    network = load(folder)
    prepare = transforms.Compose(
        [
            transforms.Resize(256),
            transforms.CenterCrop(224),
            transforms.ToTensor(),
            transforms.Normalize(MEAN, DEVIATION),
        ]
    )

    def read(paths: list[Path]) -> torch.Tensor:
        return torch.stack([prepare(Image.open(path).convert("RGB")) for path in paths])

    def score(paths: list[Path]) -> list[float]:
        loader = DataLoader(paths, batch_size=64, collate_fn=read, num_workers=threads if len(paths) > 1 else 0)
        return [value for images in loader for value in network(images)[0].tolist()]

    return score


def tuned_pytorch(folder: Path, threads: int, batch: int) -> Scorer:
    import torch
    from peer_models import load
    from torch._inductor import config

    torch.set_num_threads(threads)
    config.freezing = True
    network = torch.compile(load(folder).to(memory_format=torch.channels_last), dynamic=False)

    def infer(images: NDArray[np.float32]) -> NDArray[np.float32]:
        with torch.no_grad():
            return np.asarray(network(torch.from_numpy(images).contiguous(memory_format=torch.channels_last))[0])

    return in_turn(infer, batch)


def onnx_runtime(folder: Path, threads: int, apart: bool) -> Scorer:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1 if apart else threads
    options.add_session_config_entry("session.force_spinning_stop", "1")
    session = onnxruntime.InferenceSession(folder / "model.onnx", options)

    def infer(images: NDArray[np.float32]) -> NDArray[np.float32]:
        return np.asarray(session.run(None, {"images": images})[0])

    return side_by_side(infer, threads) if apart else in_turn(infer)


def openvino(folder: Path, threads: int, apart: bool, hint: str = "f32", model: str = "model.onnx") -> Scorer:
    from openvino import Core

    # It would otherwise choose bfloat16 where the processor has it.
    settings = {
        "INFERENCE_PRECISION_HINT": hint,
        "INFERENCE_NUM_THREADS": threads,
        "NUM_STREAMS": threads if apart else 1,
    }
    compiled = Core().compile_model(folder / model, "CPU", settings)
    idle = [compiled.create_infer_request() for _ in range(threads + 1 if apart else 1)]

    def infer(images: NDArray[np.float32]) -> NDArray[np.float32]:
        request = idle.pop()
        request.start_async(images)
        request.wait()
        confidence = np.array(request.get_output_tensor(0).data)
        idle.append(request)
        return confidence

    return side_by_side(infer, len(idle)) if apart else in_turn(infer)


PEERS: dict[str, Callable[[Path, int], Scorer]] = {
    "PyTorch eager, as published": published,
    "PyTorch compiled": lambda folder, threads: tuned_pytorch(folder, threads, 1),
    "PyTorch compiled, batch 8": lambda folder, threads: tuned_pytorch(folder, threads, 8),
    "ONNX Runtime": lambda folder, threads: onnx_runtime(folder, threads, False),
    "ONNX Runtime, an image a core": lambda folder, threads: onnx_runtime(folder, threads, True),
    "OpenVINO": lambda folder, threads: openvino(folder, threads, False),
    "OpenVINO, a stream a core": lambda folder, threads: openvino(folder, threads, True),
}
FEWER_BITS: dict[str, Callable[[Path, int], Scorer]] = {
    "OpenVINO in int8": lambda folder, threads: openvino(folder, threads, True, "f32", "int8.xml"),
    "OpenVINO in bfloat16": lambda folder, threads: openvino(folder, threads, True, "bf16"),
    "OpenVINO in int8 and bfloat16": lambda folder, threads: openvino(folder, threads, True, "bf16", "int8.xml"),
}


def main() -> None:
    name, folder, threads = sys.argv[1], Path(sys.argv[2]), int(sys.argv[3])
    score = (PEERS | FEWER_BITS)[name](folder, threads)
    paths = sorted((folder / "images").iterdir())
    for request in map(str.strip, sys.stdin):
        start = time.perf_counter()
        confidences = score(paths if request == "dataset" else [paths[int(request)]])
        print(time.perf_counter() - start, *confidences, flush=True)


if __name__ == "__main__":
    main()
