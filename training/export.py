"""Writes the networks as the detector loads them, and reads them back for fine-tuning."""

import copy
import logging
import os
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Before ONNX Runtime loads.

import numpy as np
import onnx
import onnxruntime
import torch
from onnxruntime import quantization
from torch import Tensor, nn

FORMAT = "1"  # The detector refuses any other.
OUTPUTS = {"proposer": ["cells"], "examiner": ["verdicts", "masks"]}
FREE_AXES = {"proposer": {0: "count", 2: "height", 3: "row"}, "examiner": {0: "count"}}

# Layers whose values are too fine or too wide for eight bits.
KEPT_IN_FLOAT = {"proposer": ("/head/",), "examiner": ("/verdict/", "/mask/")}
# What each stem takes in. The examiner's pixels are relative to their mean, and only a glint in deep shade is clipped.
PIXEL_RANGES = {"proposer": (0, 255), "examiner": (-1, 3)}


def save(networks: nn.ModuleDict, folder: Path, examples: dict[str, Tensor]) -> None:
    """Write proposer.onnx and examiner.onnx, and weights.pt for later training."""
    frozen = copy.deepcopy(networks).cpu().eval()
    torch.save({name: value.half() for name, value in frozen.state_dict().items() if value.is_floating_point()}, folder / "weights.pt")
    for role, network in frozen.items():
        path = folder / f"{role}.onnx"
        torch.onnx.export(
            network,
            (examples[role][:2],),
            path,
            input_names=["rows"],
            output_names=OUTPUTS[role],
            dynamic_axes={"rows": FREE_AXES[role]},
            opset_version=17,
            dynamo=False,
        )
        fold_constants(path)
        quantise(path, examples[role], KEPT_IN_FLOAT[role], PIXEL_RANGES[role])
        model = onnx.load(path)
        onnx.helper.set_model_props(model, {"apple_detector": f"{role} {FORMAT}"})
        onnx.save(model, path)


def load(networks: nn.ModuleDict, folder: Path) -> None:
    networks.load_state_dict(networks.state_dict() | torch.load(folder / "weights.pt"))


def fold_constants(path: Path) -> None:
    """Merge each normalisation into its convolution."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = str(path)
    onnxruntime.InferenceSession(path.read_bytes(), options)


class Examples(quantization.CalibrationDataReader):
    def __init__(self, rows: Tensor) -> None:
        self.batches = ({"rows": batch.numpy()} for batch in rows.split(8))

    def get_next(self) -> dict | None:
        return next(self.batches, None)


def quantise(path: Path, examples: Tensor, kept_in_float: tuple[str, ...], pixels: tuple[float, float]) -> None:
    """Turn the layers into 8-bit integer arithmetic, which is about twice as fast."""
    graph = onnx.load(path).graph
    # What comes before the stem's convolution only prepares the pixels. A layer's nodes are named by its path.
    first = [node.op_type for node in graph.node].index("Conv")
    stem = graph.node[first]
    layers = [node.name for node in graph.node[first:] if node.name.count("/") > 1 and not node.name.startswith(kept_in_float)]
    logging.disable(logging.WARNING)  # It advises the folding that has just been done.
    quantization.quantize_static(
        path,
        path,
        Examples(examples),
        op_types_to_quantize=["Conv", "Add", "Relu", "Transpose", "Reshape", "Concat"],
        nodes_to_quantize=layers,
        per_channel=True,
        reduce_range=True,  # Seven-bit weights cannot overflow on processors without VNNI.
        activation_type=quantization.QuantType.QUInt8,
        extra_options={
            "TensorQuantOverrides": {stem.input[0]: [{"rmin": np.float32(pixels[0]), "rmax": np.float32(pixels[1])}]},
            "CalibMovingAverage": True,
            "CalibMovingAverageConstant": 0.2,
        },
    )
    model = onnx.load(path)
    skip_round_trip(model.graph)
    onnx.save(model, path)


def skip_round_trip(graph: onnx.GraphProto) -> None:
    """Pixels are bytes already: do not turn them into floats and back."""
    cast = next(node for node in graph.node if node.op_type == "Cast")
    reader = next(node for node in graph.node if cast.output[0] in node.input)
    if reader.op_type == "QuantizeLinear":
        cast.op_type, cast.output[0] = "Identity", reader.output[0]
        cast.ClearField("attribute")
        graph.node.remove(reader)
