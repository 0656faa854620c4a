"""The detector as a process, and an rclpy peer to talk to it."""

import array
import itertools
import json
import os
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import PIL.Image
import rclpy
from ament_index_python import get_package_prefix, get_package_share_path
from apple_detector.msg import FruitArray
from builtin_interfaces.msg import Time
from diagnostic_msgs.msg import DiagnosticArray
from lifecycle_msgs.srv import GetState
from rcl_interfaces.srv import GetParameters, SetParameters
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter, parameter_value_to_python
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import Header

ROOT = Path(__file__).parents[2]
PROGRAMS = Path(get_package_prefix("apple_detector")) / "lib/apple_detector"
SHARE = get_package_share_path("apple_detector")

RELIABLE = QoSProfile(depth=100)
BEST_EFFORT = QoSProfile(depth=5, reliability=ReliabilityPolicy.BEST_EFFORT)
LATCHED = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)

PATIENCE = 60  # Seconds. It bounds a failure, and is no measure of speed.

_frames = itertools.count(1)


def header(seconds=None, frame_id="camera_optical_frame"):
    """A header at that time, or by default a little after the last such."""
    nanoseconds = round((seconds if seconds is not None else 1000 + next(_frames) / 30) * 1e9)
    return Header(stamp=Time(sec=nanoseconds // 10**9, nanosec=nanoseconds % 10**9), frame_id=frame_id)


def image(pixels, encoding="rgb8", **fields):
    """An Image of an array; fields override what its shape implies."""
    shape = {"height": pixels.shape[0], "width": pixels.shape[1], "step": pixels[0].nbytes, "header": header()}
    return Image(encoding=encoding, data=array.array("B", pixels.tobytes()), **(shape | fields))


def compressed(data, format):
    return CompressedImage(header=header(), format=format, data=array.array("B", data))


def circles(result):
    return [(f.x, f.y, f.radius) for f in result.fruits]


def detect(*arguments, **parameters):
    """The frames that the offline program prints."""
    rules = [word for name, value in parameters.items() for word in ("-p", f"{name}:={value}")]
    command = [PROGRAMS / "apple_detector", "detect", *rules, *arguments]
    return [json.loads(line) for line in subprocess.check_output(command).splitlines()]


def json_circles(frame):
    return [(f["x"], f["y"], f["radius"]) for f in frame["fruits"]]


class Scene:
    """A picture on disk."""

    def __init__(self, path):
        self.path = path
        self.rgb = np.asarray(PIL.Image.open(path).convert("RGB"))

    def circles(self, **parameters):
        """What the offline program finds in it."""
        return json_circles(detect(self.path, **parameters)[0])


class Peer:
    """An rclpy node. Its callbacks run only while it waits."""

    def __init__(self, namespace, context=None):
        self.node = rclpy.create_node("peer", namespace=namespace, context=context, start_parameter_services=False)
        self.executor = SingleThreadedExecutor(context=context)
        self.executor.add_node(self.node)
        self.clients = {}

    def close(self):
        self.executor.shutdown()
        self.node.destroy_node()

    def until(self, condition, what="the condition"):
        """Spins until the condition gives something true, and returns that."""
        deadline = time.monotonic() + PATIENCE
        while not (value := condition()):
            assert time.monotonic() < deadline, f"gave up waiting for {what}"
            self.executor.spin_once(timeout_sec=0.02)
        return value

    def pause(self, seconds):
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            self.executor.spin_once(timeout_sec=left)

    def listen(self, kind, topic, qos=RELIABLE):
        """Returns a list that fills with the topic's messages."""
        messages = []
        self.node.create_subscription(kind, topic, messages.append, qos)
        return messages

    def publisher(self, kind, topic, qos=RELIABLE, wait=True):
        publisher = self.node.create_publisher(kind, topic, qos)
        if wait:
            self.until(publisher.get_subscription_count, f"a subscriber to {topic}")
        return publisher

    def client(self, kind, name):
        if name not in self.clients:
            self.clients[name] = self.node.create_client(kind, name)
        return self.clients[name]

    def call(self, kind, name, **request):
        client = self.client(kind, name)
        self.until(client.service_is_ready, name)
        future = client.call_async(kind.Request(**request))
        self.until(future.done, f"an answer from {name}")
        return future.result()

    def meet(self, node):
        """Returns once a lifecycle node knows every endpoint that we have, which may be seconds after we know its own.

        Endpoints are announced in order, so an answer to the newest proves it.
        """
        name = f"{node}/get_state"
        if name in self.clients:
            self.node.destroy_client(self.clients.pop(name))
        self.call(GetState, name)


class Detector:
    """A running node, with its results and diagnostics as the peer hears them."""

    def __init__(self, peer, namespace, command, log_file, env=None):
        self.peer, self.log_file, self.expected_to_end = peer, log_file, False
        self.name = f"{namespace}/apple_detector"
        self.results = peer.listen(FruitArray, f"{namespace}/fruits")
        self.reports = peer.listen(DiagnosticArray, "/diagnostics")
        with log_file.open("w") as log:
            self.process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=os.environ | (env or {}), preexec_fn=os.setpgrp
            )

    def wait_until_ready(self):
        state = self.peer.client(GetState, f"{self.name}/get_state")
        self.peer.until(lambda: state.service_is_ready() or self.process.poll() is not None, "the node to start")
        assert self.process.poll() is None, self.log()
        self.call(GetState, "get_state")

    def log(self):
        return self.log_file.read_text(errors="replace")

    def wait_for_log(self, text):
        self.peer.until(lambda: text in self.log(), f"{text!r} in the log")

    def stop(self, how=signal.SIGINT, within=PATIENCE):
        """Signals it and its children, as a terminal does, and returns its exit status."""
        if self.process.poll() is None:
            os.killpg(self.process.pid, how)
        try:
            return self.process.wait(within)
        except subprocess.TimeoutExpired:
            os.killpg(self.process.pid, signal.SIGKILL)
            raise

    def wait_for_exit(self):
        self.expected_to_end = True
        self.peer.until(lambda: self.process.poll() is not None, "the process to end")
        return self.process.returncode

    def call(self, kind, service, **request):
        return self.peer.call(kind, f"{self.name}/{service}", **request)

    def set(self, name, value):
        """Returns the SetParametersResult."""
        return self.call(SetParameters, "set_parameters", parameters=[Parameter(name, value=value).to_parameter_msg()]).results[0]

    def get(self, name):
        return parameter_value_to_python(self.call(GetParameters, "get_parameters", names=[name]).values[0])

    def result_of(self, message):
        return next((r for r in reversed(self.results) if r.header == message.header), None)

    def process_frame(self, publisher, message):
        """Publishes a frame once, and returns its FruitArray."""
        publisher.publish(message)
        return self.peer.until(lambda: self.result_of(message), "a result")

    def stream(self, publisher, make_message):
        """Publishes frames, as a camera does, until one gives a result; for where some may be lost."""
        sent = []

        def send():
            sent.append(make_message())
            publisher.publish(sent[-1])
            self.peer.pause(0.1)
            return next(filter(None, map(self.result_of, sent)), None)

        return self.peer.until(send, "a result")

    def diagnostics(self, wanted=lambda status, figures: True):
        """Returns the status and figures of the next report that is as wanted."""
        self.reports.clear()

        def find():
            for status in (s for r in self.reports for s in r.status if s.name == f"{self.name[1:]}/frames"):
                figures = {v.key: v.value for v in status.values}
                if wanted(status, figures):
                    return status, figures
            return None

        return self.peer.until(find, "diagnostics")
