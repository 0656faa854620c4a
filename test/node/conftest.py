"""Fixtures of the tests that run the real node. Run them through scripts/with-ros."""

import itertools
import os
import shutil
import subprocess

import pytest
import rclpy

from harness import PROGRAMS, ROOT, Detector, Peer, Scene

namespaces = (f"/test{os.getpid()}_{n}" for n in itertools.count())


@pytest.fixture(scope="session", autouse=True)
def private_domain(tmp_path_factory):
    """Keeps the tests and what they start on loopback, away from any robot."""
    for name in ("ROS_STATIC_PEERS", "ROS_DISCOVERY_SERVER"):
        os.environ.pop(name, None)
    if os.environ["ROS_DISTRO"] == "humble":
        os.environ["ROS_LOCALHOST_ONLY"] = "1"
    os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
    os.environ["ROS_DOMAIN_ID"] = str(10 + os.getpid() % 60)
    os.environ["ROS_LOG_DIR"] = str(tmp_path_factory.mktemp("log"))
    rclpy.init()
    yield
    rclpy.try_shutdown()


@pytest.fixture(scope="session")
def node_program(tmp_path_factory):
    """The installed node or, with RACE=1, one built with Go's race detector."""
    if not os.environ.get("RACE"):
        return PROGRAMS / "apple_detector_node"
    folder = tmp_path_factory.mktemp("race")
    (folder / "libonnxruntime.so").symlink_to(PROGRAMS / "libonnxruntime.so")
    build = ["go", "build", "-race", "-buildvcs=false", "-o", folder, "./apple_detector/cmd/apple_detector_node"]
    subprocess.run(build, cwd=ROOT, check=True)
    return folder / "apple_detector_node"


@pytest.fixture
def peer():
    """An rclpy node, in a namespace that no other test uses."""
    peer = Peer(next(namespaces))
    yield peer
    peer.close()


@pytest.fixture
def start(peer, node_program, tmp_path):
    """Starts detectors in the peer's namespace; each must exit cleanly in the end."""
    detectors = []

    def start(*arguments, namespace=None, command=None, wait=True, env=None, **parameters):
        namespace = peer.node.get_namespace() if namespace is None else namespace
        rules = [word for name, value in parameters.items() for word in ("-p", f"{name}:={value}")]
        command = command or [node_program, "--ros-args", "-r", f"__ns:={namespace}", *arguments, *rules]
        detectors.append(Detector(peer, namespace, command, tmp_path / f"node{len(detectors)}.log", env))
        if wait:
            detectors[-1].wait_until_ready()
        return detectors[-1]

    yield start
    running = [d for d in detectors if not d.expected_to_end]
    statuses = [d.stop() for d in running]
    for detector in detectors:
        print(detector.log())
    assert not any(statuses)
    assert not any("internal error" in d.log() for d in detectors)


def render(folder, *options):
    size = ["--width=640", "--height=480", "--min-radius=30", "--max-radius=60"]
    subprocess.run([PROGRAMS / "apple_detector", "render", folder, "--kind=ripe", "--seed=1", *size, *options], check=True)
    return [Scene(path) for path in sorted(folder.glob("*.png"))]


@pytest.fixture(scope="session")
def scenes(tmp_path_factory):
    """Rendered scenes of ripe fruit among leaves."""
    return render(tmp_path_factory.mktemp("scenes"), "--count=3", "--layout=clusters")


@pytest.fixture(scope="session")
def scene(scenes):
    return scenes[0]


@pytest.fixture(scope="session")
def plain_scene(tmp_path_factory):
    """One round apple in full view."""
    return render(tmp_path_factory.mktemp("scenes"), "--count=1", "--layout=single", "--leaves=0", "--round")[0]


@pytest.fixture(scope="session")
def ros2():
    return shutil.which("ros2") or pytest.skip("ros2 is not on the PATH")
