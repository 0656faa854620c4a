"""The pick services and the standard messages, which need no MoveIt."""

import os
import tempfile
from pathlib import Path

import numpy as np
import pytest
import yaml
from apple_detector.srv import Release, Report, Reserve
from geometry_msgs.msg import PoseArray
from sensor_msgs.msg import Image
from vision_msgs.msg import Detection2DArray, Detection3DArray
from visualization_msgs.msg import Marker, MarkerArray

from harness import SHARE
from robot import HEIGHT, OPTICAL, THREE, WIDTH, WORLD, Camera, photograph, xyz


@pytest.fixture
def camera(peer):
    return Camera(peer)


def hear(camera, kind, topic):
    """Returns the next frame's FruitArray, and what a topic made of it."""
    heard = camera.peer.listen(kind, topic)
    camera.show(3)
    camera.until(lambda: heard, topic)
    result = camera.show()
    headers = lambda m: [marker.header for marker in m.markers] if kind is MarkerArray else [m.header]  # noqa: E731
    camera.peer.until(lambda: result.header.stamp in [h.stamp for h in headers(heard[-1])], topic)
    return result, heard[-1]


def test_commands_change_the_state_or_say_why_not(start, camera):
    detector = camera.start(start)
    assert "not in the scene" in detector.call(Reserve, "reserve", id=camera.show().fruits[0].id).message
    first, second, third = sorted(camera.show(3).fruits, key=lambda f: f.pick_order)

    def states():
        return [(f.state, f.pick_order) for f in sorted(camera.show().fruits, key=lambda f: f.position[0].x)]

    reserved = detector.call(Reserve, "reserve", id=first.id)
    assert (reserved.success, reserved.position, reserved.diameter) == (True, first.position, first.diameter)
    assert states() == [("reserved", 0), ("confirmed", 1), ("confirmed", 2)]
    refusals = {
        "already reserved": detector.call(Reserve, "reserve", id=first.id),
        "no fruit has the id 99": detector.call(Reserve, "reserve", id=99),
        "not reserved": detector.call(Release, "release", id=second.id),
        'not "eaten"': detector.call(Report, "report", id=first.id, outcome="eaten"),
    }
    for reason, answer in refusals.items():
        assert (answer.success, getattr(answer, "position", [])) == (False, [])
        assert reason in answer.message
    assert detector.call(Release, "release", id=first.id).success
    assert detector.call(Report, "report", id=second.id, outcome="failed").success
    assert detector.call(Report, "report", id=third.id, outcome="picked").success
    assert states() == [("confirmed", 1), ("failed", 0), ("picked", 0)]


def test_poses(start, camera):
    camera.start(start)
    result, poses = hear(camera, PoseArray, "poses")
    assert (poses.header.frame_id, len(poses.poses)) == (WORLD, 3)
    assert [(p.position, p.orientation.w) for p in poses.poses] == [(f.position[0], 1) for f in result.fruits]
    result, grasps = hear(camera, PoseArray, "grasp_poses")
    assert (grasps.header.frame_id, grasps.poses) == (WORLD, [f.grasp[0] for f in sorted(result.fruits, key=lambda f: f.pick_order)])


def test_detections_are_published_once_asked_for(peer, start, camera):
    detector = camera.start(start)
    assert peer.node.count_publishers(f"{peer.node.get_namespace()}/detections_2d") == 0
    assert detector.set("vision_msgs", True).successful
    result, flat = hear(camera, Detection2DArray, "detections_2d")
    assert (flat.header.frame_id, len(flat.detections)) == (OPTICAL, 3)
    for f, d in zip(result.fruits, flat.detections, strict=True):
        assert (d.bbox.center.position.x, d.bbox.center.position.y, d.bbox.size_x, d.bbox.size_y) == (f.x, f.y, 2 * f.radius, 2 * f.radius)
        assert (d.id, d.results[0].hypothesis.class_id, d.results[0].hypothesis.score) == (str(f.id), "apple", f.score)
    result, solid = hear(camera, Detection3DArray, "detections_3d")
    assert solid.header.frame_id == WORLD
    for f, d in zip(result.fruits, solid.detections, strict=True):
        assert (d.id, d.bbox.center.position, *xyz(d.bbox.size)) == (str(f.id), f.position[0], *[f.diameter] * 3)
        assert (d.results[0].pose.covariance.reshape(6, 6)[:3, :3] == np.reshape(f.covariance, (4, 4))[:3, :3]).all()


def test_markers_follow_the_fruit(start, camera):
    camera.start(start)
    result, array = hear(camera, MarkerArray, "markers")
    spheres = [(m.header.frame_id, m.type, m.pose.position, m.scale.x) for m in array.markers if m.ns == "fruit"]
    assert spheres == [(WORLD, Marker.SPHERE, f.position[0], f.diameter) for f in result.fruits]
    assert [m.type for m in array.markers if m.ns == "approaches"] == [Marker.ARROW] * 3
    labels = [(m.type, m.text.split()[0]) for m in array.markers if m.ns == "labels"]
    assert labels == [(Marker.TEXT_VIEW_FACING, f"#{f.id}") for f in result.fruits]

    camera.apples = THREE[:1]
    _, array = hear(camera, MarkerArray, "markers")
    assert sorted(m.ns for m in array.markers) == ["approaches", "fruit", "labels", "remembered", "remembered"]


def test_the_annotated_image_has_the_circles(start, camera):
    camera.start(start)
    result, picture = hear(camera, Image, "debug_image")
    assert (picture.header, picture.encoding) == (result.header, "bgr8")
    pixels = np.reshape(picture.data, (HEIGHT, WIDTH, 3))[..., ::-1]
    rows, columns = np.nonzero((pixels != photograph(THREE, 0)[0]).any(2))
    off_rim = np.array([np.hypot(columns - f.x, rows - f.y) - f.radius for f in result.fruits])
    assert (abs(off_rim) < 2).sum(1).min() > 100
    assert off_rim.min(0).max() < 10


def test_rviz_is_given_topics_that_exist(peer, start):
    start()
    displays = yaml.safe_load((SHARE / "config/apple_detector.rviz").read_text())["Visualization Manager"]["Displays"]
    shown = {d["Topic"]["Value"]: d["Class"].split("/")[1] for d in displays if "Topic" in d}
    assert len(shown) == 3
    for topic, kind in shown.items():
        (publisher,) = peer.until(lambda topic=topic: peer.node.get_publishers_info_by_topic(f"{peer.node.get_namespace()}/{topic}"))
        assert publisher.topic_type.endswith(f"/{kind}")


def without(package, folder, scratch):
    """A folder with the same libraries, but for a package's."""
    hidden = set(folder.glob(f"lib{package}__*"))
    if not hidden:
        return str(folder)
    copy = tempfile.mkdtemp(dir=scratch)
    for library in set(folder.glob("*.so*")) - hidden:
        Path(copy, library.name).symlink_to(library)
    return copy


@pytest.mark.parametrize(
    ("package", "switch", "value"),
    [("vision_msgs", "vision_msgs", True), ("moveit_msgs", "moveit.enabled", True), ("tf2_msgs", "target_frame", "world")],
)
def test_a_package_is_needed_only_by_its_feature(start, tmp_path, package, switch, value):
    env = {"LD_LIBRARY_PATH": ":".join(without(package, Path(folder), tmp_path) for folder in os.environ["LD_LIBRARY_PATH"].split(":"))}
    frame = {"target_frame": "world"} if package == "moveit_msgs" else {}
    detector = start(env=env, **frame)
    assert f"install the ROS package {package}" in detector.set(switch, value).reason
    assert not detector.get(switch)
    refused = start("-r", "__node:=refused", env=env, wait=False, **frame, **{switch: value})
    assert refused.wait_for_exit() == 1
    assert f"install the ROS package {package}" in refused.log()
