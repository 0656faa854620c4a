"""Writes the networks as the detector loads them, and reads them back for fine-tuning."""

import copy
from pathlib import Path

import onnx
import torch
from torch import nn

from networks import PATCH

FORMAT = "1"  # The detector refuses any other; see docs/training.md.


def save(networks: nn.ModuleDict, folder: Path) -> None:
    """Write proposer.onnx, examiner.onnx, and weights.pt for later training."""
    folder.mkdir(parents=True, exist_ok=True)
    torch.save({name: value.half() for name, value in networks.state_dict().items() if value.is_floating_point()}, folder / "weights.pt")
    frozen = copy.deepcopy(networks).cpu().eval()
    write(frozen["proposer"], folder / "proposer.onnx", (1, 1, 64, 3 * 96), {2: "height", 3: "row"}, ["cells"])
    write(frozen["examiner"], folder / "examiner.onnx", (2, 1, PATCH, 3 * PATCH), {0: "count"}, ["verdicts", "masks"])


def load(networks: nn.ModuleDict, folder: Path) -> None:
    networks.load_state_dict(networks.state_dict() | torch.load(folder / "weights.pt"))


def write(network: nn.Module, path: Path, shape: tuple[int, ...], free: dict[int, str], outputs: list[str]) -> None:
    example = (torch.zeros(shape, dtype=torch.uint8),)
    torch.onnx.export(network, example, path, input_names=["rows"], output_names=outputs, dynamic_axes={"rows": free}, opset_version=17, dynamo=False)
    model = onnx.load(path)
    onnx.helper.set_model_props(model, {"apple_detector": f"{path.stem} {FORMAT}"})
    onnx.save(model, path)
