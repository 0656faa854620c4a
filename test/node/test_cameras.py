"""The node suits itself to the publisher, and says why when it cannot."""

import os
import subprocess
import sys

import numpy as np
import pytest
from diagnostic_msgs.msg import DiagnosticStatus
from rclpy.qos import ReliabilityPolicy
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import String

from harness import BEST_EFFORT, LATCHED, RELIABLE, SHARE, compressed, image

KINDS = {"reliable": RELIABLE, "best effort": BEST_EFFORT}
SMALL = np.zeros((48, 64, 3), np.uint8)


def asked(peer, topic="image"):
    """The reliability of each subscription to a topic."""
    found = peer.node.get_subscriptions_info_by_topic(peer.node.resolve_topic_name(topic))
    return [subscription.qos_profile.reliability for subscription in found]


@pytest.mark.parametrize("first", KINDS)
def test_qos_follows_publishers_that_start_before_and_after(peer, start, first):
    camera = peer.publisher(Image, "image", KINDS[first], wait=False)
    detector = start()
    for following in [*KINDS.values(), *KINDS.values()]:
        peer.until(lambda: asked(peer) == [camera.qos_profile.reliability])  # noqa: B023
        assert detector.stream(camera, lambda: image(SMALL))
        peer.node.destroy_publisher(camera)
        camera = peer.publisher(Image, "image", following, wait=False)


def test_mixed_publishers_are_each_heard_once(peer, start):
    detector = start()
    reliable, best_effort = (peer.publisher(Image, "image", qos) for qos in KINDS.values())
    peer.until(lambda: reliable.get_subscription_count() == 2)
    assert detector.stream(best_effort, lambda: image(SMALL))
    for _ in range(5):
        detector.process_frame(reliable, image(SMALL))
        peer.pause(0.05)
    stamps = [(r.header.stamp.sec, r.header.stamp.nanosec) for r in detector.results]
    assert len(stamps) == len(set(stamps))


def test_a_latched_frame_is_heard_by_a_late_node(peer, start):
    peer.publisher(Image, "image", LATCHED, wait=False).publish(image(SMALL))
    start().diagnostics(lambda _, figures: figures["frames processed"] == "1")


def test_raw_is_preferred_but_compressed_serves_while_raw_is_silent(peer, start, scene):
    detector = start()
    raw, packed = peer.publisher(Image, "image"), peer.publisher(CompressedImage, "image/compressed")
    detector.stream(raw, lambda: image(SMALL))
    peer.until(lambda: raw.publish(image(SMALL)) or peer.pause(0.1) or packed.get_subscription_count() == 0)
    assert detector.stream(packed, lambda: compressed(scene.path.read_bytes(), "png")).fruits


@pytest.mark.skipif(not os.environ.get("IDLE"), reason="Fast DDS needs two idle cores for this; set IDLE=1 if there are")
def test_full_hd_frames_from_a_reliable_camera_all_arrive(peer, start):
    detector, camera = start(), peer.publisher(Image, "image")
    frame = image(np.zeros((1080, 1920, 3), np.uint8))
    published = []

    def publish():
        if len(published) < 300:
            frame.header = image(SMALL).header
            published.append(camera.publish(frame))

    peer.node.create_timer(1 / 15, publish)
    for count in (100, 200, 300):
        peer.until(lambda: len(published) >= count)  # noqa: B023
    peer.until(lambda: detector.result_of(frame))
    _, figures = detector.diagnostics(lambda _, figures: figures["input rate (Hz)"] == "0.0")
    print(figures)
    assert (figures["frames received"], figures["frames failed"]) == ("300", "0")


LARGE_BEST_EFFORT_CAMERA = """
import time, numpy, rclpy, harness
rclpy.init()
camera = rclpy.create_node("camera").create_publisher(harness.Image, "image", harness.BEST_EFFORT)
while True:
    camera.publish(harness.image(numpy.zeros((1080, 1920, 3), numpy.uint8)))
    time.sleep(0.2)
"""


def test_the_fast_dds_profile_brings_large_best_effort_frames(peer, start, request, monkeypatch):
    detector = start()
    for name in ("FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE"):
        monkeypatch.setenv(name, str(SHARE / "config/fastdds_large_images.xml"))
    command = [sys.executable, "-c", LARGE_BEST_EFFORT_CAMERA, "--ros-args", "-r", f"__ns:={peer.node.get_namespace()}"]
    with subprocess.Popen(command, cwd=request.path.parent) as camera:
        try:
            _, figures = detector.diagnostics(lambda _, figures: int(figures["frames received"]) >= 10)
        finally:
            camera.terminate()
    assert int(figures["frames lost"]) <= 2


def test_qos_overrides_are_obeyed_and_a_mismatch_is_explained(peer, start):
    space = peer.node.get_namespace()
    overrides = {
        f"qos_overrides.{space}/cam.subscription.reliability": "reliable",
        f"qos_overrides.{space}/fruits.publisher.durability": "transient_local",
    }
    detector = start("-r", "image:=cam", **overrides)
    peer.publisher(Image, "cam", BEST_EFFORT, wait=False)
    detector.wait_for_log("best effort), but qos_overrides asks for reliable")
    assert asked(peer, "cam") == [ReliabilityPolicy.RELIABLE]
    (fruits,) = peer.node.get_publishers_info_by_topic(f"{space}/fruits")
    assert fruits.qos_profile.durability == LATCHED.durability
    assert "read-only" in detector.set(next(iter(overrides)), "best_effort").reason


def test_silence_is_explained(peer, start):
    space = peer.node.get_namespace()
    peer.publisher(Image, "elsewhere", wait=False)
    detector = start("-r", "image:=cam")
    detector.wait_for_log(f"No image has come: {space}/cam has no publisher; {space}/cam/compressed has no publisher")
    detector.wait_for_log(f"{space}/elsewhere")

    camera = peer.publisher(Image, "cam", BEST_EFFORT)
    detector.wait_for_log(f"{space}/cam has 1 publisher: {space}/peer (sensor_msgs/msg/Image, best effort)")
    detector.wait_for_log("fastdds_large_images.xml")

    detector.stream(camera, lambda: image(SMALL))
    _, figures = detector.diagnostics(lambda status, figures: status.level == DiagnosticStatus.OK and "fruit" in figures)
    assert {"input rate (Hz)", "output age (ms)", "decode time (ms)", "publish time (ms)"} < figures.keys()
    status, _ = detector.diagnostics(lambda status, _: "The images have stopped" in status.message)
    assert status.level == DiagnosticStatus.WARN


def test_a_topic_of_the_wrong_type_is_named(peer, start):
    peer.publisher(String, "image", wait=False)
    start().wait_for_log("(std_msgs/msg/String, reliable), but sensor_msgs/msg/Image is needed")
