"""The node under the ros2 command line and launch."""

import json
import os
import subprocess
import sys

import pytest
import rclpy
import yaml
from sensor_msgs.msg import Image

from harness import PATIENCE, Peer, circles, image


@pytest.fixture
def run(ros2):
    return lambda *words: subprocess.run([ros2, *words], capture_output=True, text=True, timeout=PATIENCE, check=True).stdout


def test_launch_takes_topics_a_file_and_parameters(peer, start, ros2, scene, tmp_path):
    space, file = peer.node.get_namespace(), tmp_path / "my settings.yaml"
    file.write_text("/**:\n  ros__parameters:\n    pipeline: young\n    min_radius: 12.0\n    max_radius: 99.0\n")
    arguments = [
        f"namespace:={space}",
        f"image:={space}/color/raw",
        f"params_file:={file}",
        "pipeline:=overlapped",
        "max_radius:=200",
        "min_raduis:=5",
    ]
    detector = start(command=[ros2, "launch", "apple_detector", "apple_detector.launch.py", *arguments, "camera_frame:=123"])
    assert [detector.get(name) for name in ("pipeline", "min_radius", "max_radius", "camera_frame")] == ["overlapped", 12.0, 200.0, "123"]
    result = detector.process_frame(peer.publisher(Image, "color/raw"), image(scene.rgb))
    assert circles(result) == scene.circles(min_radius=12, max_radius=200) != []
    assert detector.stop() == 0
    assert 'did you mean "min_radius"' in detector.log()
    assert "process has finished cleanly" in detector.log()


def test_launch_needs_no_arguments(start, ros2):
    detector = start(namespace="", command=[ros2, "launch", "apple_detector", "apple_detector.launch.py"])
    assert detector.get("pipeline") == "overlapped"


def test_launch_refuses_a_missing_file(start, ros2):
    detector = start(command=[ros2, "launch", "apple_detector", "apple_detector.launch.py", "params_file:=/no/such.yaml"], wait=False)
    assert detector.wait_for_exit() != 0
    assert "/no/such.yaml" in detector.log()


def test_ros2_param_and_lifecycle(start, run, tmp_path):
    name = start().name
    direct = ("--no-daemon", "--spin-time=3")
    assert {"pipeline", "min_radius", "use_sim_time"} < set(run("param", "list", name, *direct).split())
    assert "successful" in run("param", "set", name, "min_radius", "15", *direct)
    assert "Max value: 1.0" in run("param", "describe", name, "min_score", *direct)
    dump = run("param", "dump", name, *direct)
    assert yaml.safe_load(dump)[name]["ros__parameters"]["min_radius"] == 15.0
    assert run("lifecycle", "get", name, *direct).strip() == "active [3]"

    (tmp_path / "dump.yaml").write_text(dump.replace(name, "/**", 1))
    again = start("--params-file", tmp_path / "dump.yaml", "-r", "__node:=again", wait=False)
    again.wait_for_log("Looking for")
    assert "Ignoring" not in again.log()


def test_ros2_topic_echo(peer, start, ros2, scene):
    start()
    camera = peer.publisher(Image, "image")
    topic = f"{peer.node.get_namespace()}/fruits"
    command = [ros2, "topic", "echo", "--once", "--no-daemon", "--flow-style", "--no-arr", topic, "apple_detector/msg/FruitArray"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as echo:
        try:
            peer.until(lambda: camera.publish(image(scene.rgb)) or peer.pause(0.5) or echo.poll() is not None)
        finally:
            echo.terminate()
        assert f"length: {len(scene.circles())}>" in echo.stdout.read()


# Stands in for `ros2 bag play`, so that the test needs no rosbag2 and can see how it is called.
PLAYER = f"""#!{sys.executable}
import json, os, sys, time
from pathlib import Path
here = Path(sys.argv[0]).parent
(here / "call.json").write_text(json.dumps([sys.argv[1:], dict(os.environ)]))
while not (here / "end").exists():
    time.sleep(0.1)
"""


def test_replay_plays_only_the_camera_in_a_domain_of_its_own(start, ros2, recording, tmp_path):
    recordings = pytest.importorskip("recordings")
    command = recordings.Record("/arm/command", recordings.START, recordings.make("std_msgs/String", "move"))
    bag = recordings.by_mcap(tmp_path / "my bag", [*recording, command])
    (tmp_path / "ros2").write_text(PLAYER)
    (tmp_path / "ros2").chmod(0o755)
    env = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "ROS_STATIC_PEERS": "127.0.0.1"}
    replay = start(
        command=[ros2, "launch", "apple_detector", "replay.launch.py", f"bag:={bag}", "loop:=true", "pipeline:=young"], env=env, wait=False
    )
    replay.wait_for_log(f"Looking for young fruit on {recordings.IMAGE}")
    replay.peer.until((tmp_path / "call.json").exists)

    words, env = json.loads((tmp_path / "call.json").read_text())
    assert words[:3] == ["bag", "play", str(bag)]
    assert {"--clock", "--loop"} < set(words)
    assert set(words[words.index("--topics") + 1 :]) == {r.topic for r in recording}
    assert env["ROS_DOMAIN_ID"] != os.environ["ROS_DOMAIN_ID"]
    assert "ROS_STATIC_PEERS" not in env

    context = rclpy.Context()
    context.init(domain_id=int(env["ROS_DOMAIN_ID"]))
    there = Peer("", context)
    try:
        there.until(lambda: all(there.node.count_subscribers(t) for t in (recordings.IMAGE, recordings.DEPTH, recordings.INFO, "/clock")))
    finally:
        there.close()
        context.shutdown()
    assert replay.peer.node.count_subscribers(recordings.IMAGE) == 0

    (tmp_path / "end").touch()
    assert replay.wait_for_exit() == 0
