"""A camera and a node on two hosts, which are network namespaces joined by a cable and by nothing else."""

import json
import subprocess
import sys
import uuid
from contextlib import ExitStack
from pathlib import Path

import pytest

from harness import PATIENCE, SHARE

# Fast DDS goes through /dev/shm to whatever has its own machine-id.
BOOT = """
mount -t tmpfs none /dev/shm
[ ! -e /etc/machine-id ] || { echo "$0" > /dev/shm/id; mount --bind /dev/shm/id /etc/machine-id; }
ip link set lo up
echo up
exec cat
"""

CAMERA = """
import json, sys, rclpy
from apple_detector.msg import FruitArray
from harness import Image, Peer, Scene, circles, image
rclpy.init()
peer = Peer("")
results, camera = peer.listen(FruitArray, "fruits"), peer.publisher(Image, "image")
peer.meet("apple_detector")
for count, path in enumerate(sys.argv[1:]):
    camera.publish(image(Scene(path).rgb))
    peer.until(lambda: len(results) > count)
print(json.dumps([circles(result) for result in results]))
"""


class Host:
    """Namespaces that last as long as the process that holds them, so nothing is left to remove."""

    def __init__(self, stack, *within):
        command = [*within, "unshare", "--net", "--mount", "sh", "-ec", BOOT, uuid.uuid4().hex]
        pipe = subprocess.PIPE
        holder = stack.enter_context(subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, text=True))
        if holder.stdout.readline() != "up\n":
            raise OSError(holder.stderr.read())
        self.pid = holder.pid
        self.as_owner = ["nsenter", f"--target={self.pid}", "--user", "--preserve-credentials"]
        # With no way out, ROS can have its own defaults.
        self.inside = [*self.as_owner, "--net", "--mount", "env", "-u", "ROS_AUTOMATIC_DISCOVERY_RANGE", "-u", "ROS_LOCALHOST_ONLY"]

    def ip(self, words):
        done = subprocess.run([*self.inside, "ip", *words.split()], capture_output=True, text=True, check=False)
        if done.returncode:
            raise OSError(done.stderr)
        return done.stdout

    def cable(self):
        return json.loads(self.ip("-json -statistics link show cable"))[0]


@pytest.fixture
def hosts(peer):
    with ExitStack() as stack:
        try:
            first = Host(stack, "unshare", "--map-root-user")
            second = Host(stack, *first.as_owner)
            first.ip(f"link add cable type veth peer name cable netns {second.pid}")
        except OSError as refusal:
            pytest.skip(f"network namespaces cannot be made here: {refusal}")
        for number, host in enumerate((first, second), 1):
            host.ip(f"address add 192.0.2.{number}/24 dev cable")
            host.ip("link set cable up")
        # Fast DDS uses only the interfaces that are up as it starts.
        peer.until(lambda: all(host.cable()["operstate"] == "UP" for host in (first, second)), "the cable")
        yield first, second


@pytest.mark.parametrize("profile", [None, "fastdds_large_images.xml"])
def test_a_camera_on_another_host(hosts, start, node_program, scenes, profile):
    camera, robot = hosts
    start(command=[*robot.inside, node_program], wait=False).wait_for_log("Looking for")
    variables = [f"PYTHONPATH={':'.join([str(Path(__file__).parent), *sys.path])}"]
    if profile:
        variables += [f"{name}_DEFAULT_PROFILES_FILE={SHARE / 'config' / profile}" for name in ("FASTRTPS", "FASTDDS")]
    command = [*camera.inside, *variables, sys.executable, "-c", CAMERA, *(scene.path for scene in scenes)]
    found = json.loads(subprocess.check_output(command, timeout=3 * PATIENCE))

    assert [list(map(tuple, frame)) for frame in found] == [scene.circles() for scene in scenes]
    assert all(found)
    assert robot.cable()["stats64"]["rx"]["bytes"] > sum(scene.rgb.nbytes for scene in scenes)
