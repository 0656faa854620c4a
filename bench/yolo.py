"""Time an exported YOLO11n of one class or many, and print milliseconds a photo without and with decoding."""

import argparse
import os
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

SIDE = 640
Network = Callable[[np.ndarray], np.ndarray]


def on_onnxruntime(model: Path, threads: int) -> Network:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    session = onnxruntime.InferenceSession(model, options)
    name = session.get_inputs()[0].name
    return lambda planes: session.run(None, {name: planes})[0]


def on_openvino(model: Path, threads: int) -> Network:
    import openvino  # Its telemetry is a separate package, which the Makefile leaves out.

    compiled = openvino.Core().compile_model(model, "CPU", {"PERFORMANCE_HINT": "LATENCY", "INFERENCE_NUM_THREADS": threads})
    return lambda planes: compiled(planes, share_inputs=True, share_outputs=True)[0]


ENGINES = {"onnxruntime": on_onnxruntime, "openvino": on_openvino}


class Yolo:
    def __init__(self, network: Network) -> None:
        self.network, self.planes = network, np.zeros((1, 3, SIDE, SIDE), np.float32)

    def boxes(self, photo: np.ndarray) -> np.ndarray:
        """Return left, top, width and height of each fruit."""
        shrink = max(photo.shape[:2]) / SIDE
        height, width = (round(side / shrink) for side in photo.shape[:2])
        if shrink != 1:
            photo = cv2.resize(photo, (width, height))
        self.planes[..., height:, :] = self.planes[..., width:] = 0.45
        for plane, channel in zip(self.planes[0], reversed(cv2.split(photo)), strict=True):
            np.multiply(channel, np.float32(1 / 255), out=plane[:height, :width])
        output = self.network(self.planes)[0]
        scores = output[4:].max(0)
        likely = scores > 0.25
        boxes = output[:4, likely].T.astype(float)
        boxes[:, :2] -= boxes[:, 2:] / 2
        return shrink * boxes[list(cv2.dnn.NMSBoxes(boxes.tolist(), scores[likely].tolist(), 0, 0.4))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", choices=ENGINES)
    parser.add_argument("model", type=Path)
    parser.add_argument("threads", type=int)
    parser.add_argument("photos", nargs="+")
    args = parser.parse_args()
    cv2.setNumThreads(1)  # The engine needs the cores.
    yolo = Yolo(ENGINES[args.engine](args.model, args.threads))
    without, whole = [], []
    warm_up = args.photos[:1] * 5
    for path in warm_up + args.photos:
        began = time.perf_counter()
        photo = cv2.imread(path)
        if photo is None:
            raise SystemExit(f"{path}: not a photo")
        decoded = time.perf_counter()
        yolo.boxes(photo)
        without.append(time.perf_counter() - decoded)
        whole.append(time.perf_counter() - began)
    print(1000 * statistics.median(without[len(warm_up) :]), 1000 * statistics.mean(whole[len(warm_up) :]))


if __name__ == "__main__":
    main()
