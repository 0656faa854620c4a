"""Times the node, from publishing an image to receiving its fruit."""

import os
import struct
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import rclpy
from apple_detector.msg import FruitArray
from lifecycle_msgs.srv import GetState
from rclpy.experimental import EventsExecutor
from rclpy.serialization import serialize_message

from camera import Camera

PATIENCE = 30  # Seconds.
WARM_UP = 3  # Frames.


def start_ros(profile: Path) -> None:
    """Keep to loopback and a domain of our own, and send frames through shared memory as the manual advises."""
    os.environ.update(ROS_AUTOMATIC_DISCOVERY_RANGE="LOCALHOST", ROS_DOMAIN_ID="91", ROS_STATIC_PEERS="")
    variables = dict.fromkeys(["FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE"], str(profile))
    os.environ.update(variables)
    rclpy.init()


class Live:
    """A running node, and a camera that publishes to it."""

    def __init__(self, program: Path, rules: list[str], camera: Camera) -> None:
        self.camera, self.frame = camera, 0
        camera.stamp(self.frame)
        self.node = rclpy.create_node("camera")
        self.executor = EventsExecutor()  # The usual one spends half a millisecond in Python before each callback.
        self.executor.add_node(self.node)
        self.publishers = {topic: self.node.create_publisher(type(message), topic, 2) for topic, message in camera.messages.items()}
        self.received: list[float] = []
        self.publishing: list[float] = []  # Milliseconds within the camera's own call, for each image.
        # Python takes longer to unpack a result than the node to make it, so it stays packed.
        self.node.create_subscription(FruitArray, "fruits", lambda _: self.received.append(time.perf_counter()), 10, raw=True)
        self.process = subprocess.Popen([program, "--ros-args", "--log-level", "error", *rules])

    def __enter__(self) -> "Live":
        state = self.node.create_client(GetState, "apple_detector/get_state")
        self.until(lambda: state.service_is_ready() and all(p.get_subscription_count() for p in self.publishers.values()))
        self.until(state.call_async(GetState.Request()).done)  # It has found us too.
        self.latencies(WARM_UP)
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        self.process.wait()
        self.executor.shutdown()
        self.node.destroy_node()

    def until(self, condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + PATIENCE
        while not condition():
            if time.monotonic() > deadline:
                self.process.kill()
                raise SystemExit("the node did not answer")
            self.executor.spin_once(timeout_sec=0.1)

    def latencies(self, frames: int, period: float = 0) -> list[float]:
        """Publish frames, each once the last is answered and the period is up, and return the milliseconds of each."""
        packed = {topic: serialize_message(message) for topic, message in self.camera.messages.items()}
        latencies, began = [], time.perf_counter()
        for count in range(frames):
            self.frame += 1
            stamp = struct.pack("<iI", *divmod(self.camera.stamp(self.frame), 10**9))
            stamped = {topic: b"".join([data[:4], stamp, memoryview(data)[12:]]) for topic, data in packed.items()}
            time.sleep(max(0, began + count * period - time.perf_counter()))
            self.received.clear()
            for topic, data in stamped.items():  # The image is last.
                sent = time.perf_counter()
                self.publishers[topic].publish(data)
            self.publishing.append(1000 * (time.perf_counter() - sent))
            self.until(lambda: self.received)
            latencies.append(1000 * (self.received[0] - sent))
        return latencies

    def cores_used(self, during: Callable[[], object]) -> float:
        def seconds() -> float:
            threads = Path(f"/proc/{self.process.pid}/task").glob("*/schedstat")
            return sum(int(path.read_text().split()[0]) for path in threads) / 1e9

        used, began = seconds(), time.perf_counter()
        during()
        return (seconds() - used) / (time.perf_counter() - began)
