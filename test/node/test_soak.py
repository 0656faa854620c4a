"""Memory stays flat through frames, parameter changes and bad input.

SOAK_FRAMES sets the length, and RACE=1 adds Go's race detector.
"""

import itertools
import os
import re
import struct
from pathlib import Path

import numpy as np
from apple_detector.msg import FruitArray
from rclpy.serialization import serialize_message
from sensor_msgs.msg import CameraInfo, Image

from harness import RELIABLE, image

FRAMES = int(os.environ.get("SOAK_FRAMES", "400" if os.environ.get("RACE") else "2000"))
ROUNDS = 20  # Memory is read after each.
LARGE_FRAMES = min(20, FRAMES // ROUNDS // 10)  # Of 1280 x 720, at the end of each round.

CHANGES = [
    ("pipeline", "young"),
    ("min_score", 2.0),  # Refused.
    ("proposals", "colour"),
    ("min_radius", 14),
    ("pipeline", "overlapped"),
    ("use_sim_time", True),
    ("proposals", "network"),
    ("min_radius", 10),
    ("use_sim_time", False),
]


def resident_megabytes(process):
    return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]) * 1024 / 1e6


def view(rgb):
    """The serialized calibration, depth and colour of a picture."""
    height, width = rgb.shape[:2]
    k = [600.0, 0.0, width / 2, 0.0, 600.0, height / 2, 0.0, 0.0, 1.0]
    calibration = CameraInfo(width=width, height=height, k=k, distortion_model="plumb_bob", d=[0.0] * 5)
    return [serialize_message(m) for m in (calibration, image(np.full((height, width), 900, np.uint16), "16UC1"), image(rgb))]


def test_memory_stays_flat(peer, start, scenes):
    # Messages stay serialized here, or Python would take longer than the node.
    detector, results = start("-r", "fruits:=serialized", **{"locate.max_wait": 0.02}), []
    peer.node.create_subscription(FruitArray, "serialized", results.append, RELIABLE, raw=True)
    info, depth, camera = peer.publisher(CameraInfo, "camera_info"), peer.publisher(Image, "depth"), peer.publisher(Image, "image")
    peer.meet(detector.name)

    # Fruit keeps appearing and leaving, as the views differ.
    small = itertools.cycle([view(s.rgb[::4, ::4][y : y + 64, x : x + 64]) for s in scenes for y in (0, 56) for x in (0, 48, 96)])
    large = itertools.cycle([view(np.tile(s.rgb, (2, 2, 1))[:720]) for s in scenes])
    faults = ({"encoding": "xyz9"}, {"height": 10**6}, {"step": 1})
    bad = itertools.cycle([serialize_message(image(scenes[0].rgb[:8, :8], **fault)) for fault in faults])
    changes = itertools.cycle(CHANGES)
    length, memory, with_fruit = FRAMES // ROUNDS, [], 0

    def send(publisher, data, tick):
        publisher.publish(data[:4] + struct.pack("<iI", 2000 + tick // 50, tick % 50 * 20_000_000) + data[12:])

    for frame in range(length * ROUNDS):
        round_number, i = divmod(frame, length)
        if i % max(length // len(CHANGES), 10) == 0:
            name, value = next(changes)
            assert detector.set(name, value).successful == (name != "min_score")
        if frame % 17 == 0:
            send(camera if frame % 2 else depth, next(bad), 2 * frame)
        for publisher, data in zip((info, depth, camera), next(large if i >= length - LARGE_FRAMES else small), strict=True):
            if publisher != depth or round_number % 4 != 1:  # Depth is absent for whole rounds.
                send(publisher, data, 2 * frame + 1)
        peer.until(lambda: results, "a result")
        with_fruit += len(results.pop()) > 200
        if i == length - 1:
            detector.reports.clear()
            memory.append(resident_megabytes(detector.process))
            print(f"{frame + 1} frames, {with_fruit} with fruit: {memory[-1]:.0f} MB resident", flush=True)

    assert with_fruit > FRAMES // 20
    detector.diagnostics(lambda _, figures: int(figures["frames processed"]) == length * ROUNDS)
    if not os.environ.get("RACE"):  # That multiplies memory; a race shows in the exit status.
        assert max(memory) < 250
        # Memory rises until each pipeline has met large frames, which takes the first half.
        warm, last = memory[ROUNDS // 2 : -ROUNDS // 4], memory[-ROUNDS // 4 :]
        slack = 15 if FRAMES >= 50_000 else 25  # In a short run, the floor itself wanders by over 10 MB.
        assert min(last) < min(warm) + slack  # The peaks follow the pipeline in use; a leak lifts the floor.
