"""A bag gives the same fruit offline as when its messages are played into the node."""

import pytest
from rclpy.serialization import deserialize_message
from sensor_msgs.msg import CameraInfo, Image

from harness import LATCHED, RELIABLE, detect

recordings = pytest.importorskip("recordings")


def assert_same(live, offline):
    """Compares every field that the JSON has with the message's."""
    if isinstance(offline, dict):
        if isinstance(live, list):  # An optional field.
            (live,) = live
        for name, value in offline.items():
            assert_same(getattr(live, name), value)
    elif isinstance(offline, list):
        for pair in zip(live, offline, strict=True):
            assert_same(*pair)
    elif isinstance(offline, float):
        assert live == pytest.approx(offline, rel=1e-7)  # Of a float32, JSON has only its own digits.
    else:
        assert live == offline


@pytest.mark.parametrize("inputs", ["colour", "depth", "transforms"])
def test_the_node_gives_what_detect_gives(peer, start, recording, tmp_path, inputs):
    topics = {recordings.IMAGE: (Image, "image")}
    parameters = {"locate.max_wait": 2}  # A busy machine must not part a frame from its depth.
    if inputs != "colour":
        topics |= {recordings.DEPTH: (Image, "depth"), recordings.INFO: (CameraInfo, "camera_info")}
    if inputs == "transforms":
        transforms = pytest.importorskip("tf2_msgs.msg").TFMessage
        topics |= {"/tf": (transforms, "tf"), "/tf_static": (transforms, "tf_static")}
        parameters["target_frame"] = "base"
    records = [record for record in recording if record.topic in topics]
    expected = detect(recordings.FORMS["mcap"](tmp_path / "bag", records), **parameters)
    assert len(expected) == recordings.FRAMES
    assert all(fruit["id"] and ("position" in fruit) == (inputs != "colour") for fruit in expected[-1]["fruits"])
    assert len(expected[-1]["fruits"]) == 2

    detector = start("-r", "/tf:=tf", "-r", "/tf_static:=tf_static", **parameters)
    publishers = {
        recorded: peer.publisher(kind, name, LATCHED if name == "tf_static" else RELIABLE) for recorded, (kind, name) in topics.items()
    }
    peer.meet(detector.name)
    sent = 0
    for record in records:
        publishers[record.topic].publish(deserialize_message(record.data, topics[record.topic][0]))
        if record.topic == records[-1].topic:  # A frame is complete; none may be dropped.
            sent += 1
            peer.until(lambda sent=sent: len(detector.results) == sent, "a result")

    for result, frame in zip(detector.results, expected, strict=True):
        assert_same(result.header, {"stamp": frame["stamp"], "frame_id": frame["frame_id"]})
        assert_same(result, {"position_frame": frame["position_frame"], "fruits": frame["fruits"]})
        assert [bool(fruit.position) for fruit in result.fruits] == ["position" in fruit for fruit in frame["fruits"]]
