"""Memory stays flat through frames, parameter changes and bad input.

SOAK_FRAMES sets the length, and RACE=1 adds Go's race detector.
"""

import itertools
import os
import re
from pathlib import Path

import numpy as np
from harness import header, image
from sensor_msgs.msg import CameraInfo, Image

FRAMES = int(os.environ.get("SOAK_FRAMES", "400"))
ROUNDS = 20  # Memory is read after each.
LARGE_FRAMES = min(50, FRAMES // ROUNDS // 10)  # Of 1280 x 720, at the end of each round.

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


def test_memory_stays_flat(peer, start, scenes):
    detector = start(**{"locate.max_wait": 0.02})
    camera, depth, info = peer.publisher(Image, "image"), peer.publisher(Image, "depth"), peer.publisher(CameraInfo, "camera_info")

    def view(rgb):
        height, width = rgb.shape[:2]
        k = [600.0, 0.0, width / 2, 0.0, 600.0, height / 2, 0.0, 0.0, 1.0]
        calibration = CameraInfo(width=width, height=height, k=k, distortion_model="plumb_bob", d=[0.0] * 5)
        return image(rgb), image(np.full((height, width), 900, np.uint16), "16UC1"), calibration

    # Fruit keeps appearing and leaving, as the views differ.
    small = itertools.cycle([view(s.rgb[::3, ::3][y : y + 96, x : x + 96]) for s in scenes for y in (0, 64) for x in (0, 58, 116)])
    large = itertools.cycle([view(np.tile(s.rgb, (2, 2, 1))[:720]) for s in scenes])
    bad = itertools.cycle([image(scenes[0].rgb[:8, :8], **fault) for fault in ({"encoding": "xyz9"}, {"height": 10**6}, {"step": 1})])
    changes = itertools.cycle(CHANGES)
    length, memory, ids = FRAMES // ROUNDS, [], set()

    for round_number, i in itertools.product(range(ROUNDS), range(length)):
        if i % max(length // len(CHANGES), 10) == 0:
            name, value = next(changes)
            assert detector.set(name, value).successful == (name != "min_score")
        if i % 17 == 0:
            fault = next(bad)
            fault.header = header()
            (camera if i % 2 else depth).publish(fault)
        colour, ranges, calibration = next(large if i >= length - LARGE_FRAMES else small)
        colour.header = ranges.header = calibration.header = header()
        info.publish(calibration)
        if round_number % 4 != 1:  # Depth is absent for whole rounds, with its publisher there.
            depth.publish(ranges)
        ids.update(fruit.id for fruit in detector.process_frame(camera, colour).fruits)
        detector.results.clear()
        if i == length - 1:
            detector.reports.clear()
            memory.append(resident_megabytes(detector.process))

    print(f"{FRAMES} frames, {len(ids)} fruit; resident MB by round: {np.round(memory).astype(int).tolist()}")
    assert len(ids) > 1
    detector.diagnostics(lambda _, figures: int(figures["frames processed"]) == length * ROUNDS)
    if not os.environ.get("RACE"):  # The detector multiplies memory; a race shows in the exit status.
        assert max(memory) < 250
        warm, last = memory[ROUNDS // 4 : ROUNDS // 2], memory[-ROUNDS // 4 :]
        assert np.median(last) < max(warm) + 10
