"""A robot for the detector to serve: an RGB-D camera on a wrist, and a move_group.

MOVE_GROUP is a command that starts a real one in place of scene_server.py;
PLANNING_FRAME and TOOL_LINK then name its planning frame and a link to attach to.
"""

import functools
import io
import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import PIL.Image
from geometry_msgs.msg import Quaternion, Transform, TransformStamped, Vector3
from moveit_msgs.msg import AttachedCollisionObject, CollisionObject, PlanningScene, PlanningSceneComponents
from moveit_msgs.srv import ApplyPlanningScene, GetPlanningScene
from sensor_msgs.msg import CameraInfo, CompressedImage
from tf2_msgs.msg import TFMessage

from harness import LATCHED, compressed, header

WORLD, TOOL = os.environ.get("PLANNING_FRAME", "world"), os.environ.get("TOOL_LINK", "tool")
OPTICAL = "camera_optical_frame"
WIDTH, HEIGHT, FOCAL, RADIUS, PERIOD = 640, 480, 600.0, 0.04, 0.1

# The camera is 1 m up and looks along x, at foliage 1.5 m away.
THREE = ((0.8, 0.2, 1.0), (0.9, 0.0, 1.1), (1.0, -0.25, 0.95))
FIFTY = tuple((1.0, 0.1 * column - 0.45, 0.12 * row + 0.76) for column in range(10) for row in range(5))


def xyz(v):
    return np.array([v.x, v.y, v.z])


def rotate(q, v):
    twice = 2 * np.cross(xyz(q), v)
    return v + q.w * twice + np.cross(xyz(q), twice)


def link(parent, child, position, rotation=(0, 0, 0, 1), seconds=0):
    transform = Transform(
        translation=Vector3(**dict(zip("xyz", map(float, position), strict=True))),
        rotation=Quaternion(**dict(zip("xyzw", map(float, rotation), strict=True))),
    )
    return TransformStamped(header=header(seconds, parent), child_frame_id=child, transform=transform)


MOUNT = [link("wrist", "camera_link", (0, 0, 0)), link("camera_link", OPTICAL, (0, 0, 0), (-0.5, 0.5, -0.5, 0.5))]


@functools.cache
def foliage():
    shade = np.random.default_rng(1).uniform(0.7, 1.2, (HEIGHT // 16, WIDTH // 16, 1)).repeat(16, 0).repeat(16, 1)
    return (shade * [50, 110, 45]).astype(np.uint8)


def photograph(apples, slide):
    """Ray-traces red spheres, and returns colour and depth in millimetres."""
    colour, depth = foliage().copy(), np.full((HEIGHT, WIDTH), 1500, "<u2")
    for x, y, z in sorted(apples, reverse=True):
        centre = np.array([slide - y, 1 - z, x])
        middle, reach = FOCAL * centre[:2] / x + [WIDTH / 2, HEIGHT / 2], 1.5 * FOCAL * RADIUS / x
        (left, top), (right, bottom) = np.clip([middle - reach, middle + reach], 0, [WIDTH, HEIGHT]).astype(int)
        v, u = np.mgrid[top:bottom, left:right]
        rays = np.dstack([(u - (WIDTH - 1) / 2) / FOCAL, (v - (HEIGHT - 1) / 2) / FOCAL, np.ones(u.shape)])
        square, half = (rays**2).sum(2), rays @ centre
        miss = np.sqrt(np.maximum(0, centre @ centre - half**2 / square))  # How far each ray passes from the centre.
        chord = np.sqrt(np.maximum(0, RADIUS**2 - miss**2))
        cover = np.clip((RADIUS - miss) * FOCAL / x + 0.5, 0, 1)[..., None]
        skin = (0.85 + 0.15 * chord / RADIUS)[..., None] * [230, 35, 35]
        colour[v, u] = cover * skin + (1 - cover) * colour[v, u]
        depth[v, u] = np.where(chord > 0, np.round(1000 * (half / square - chord / np.sqrt(square))), depth[v, u])
    return colour, depth


@functools.lru_cache(4)
def pngs(apples, slide):
    """Raw frames this large are resent for seconds on a busy machine."""
    files = io.BytesIO(), io.BytesIO()
    for pixels, file in zip(photograph(apples, slide), files, strict=True):
        PIL.Image.fromarray(pixels).save(file, "PNG", compress_level=1)
    return [file.getvalue() for file in files]


class Camera:
    """Publishes in the peer's namespace, TF included. Its wrist slides along y."""

    def __init__(self, peer, apples=THREE, mount_qos=LATCHED, depth=True):
        self.peer, self.apples, self.frame_id = peer, apples, OPTICAL
        self.time, self.slide, self.detectors = 100.0, lambda seconds: 0, []
        advertise = functools.partial(peer.publisher, wait=False)
        self.image, self.info = advertise(CompressedImage, "image"), advertise(CameraInfo, "camera_info")
        self.depth = advertise(CompressedImage, "depth") if depth else None
        self.tf, self.tf_static = advertise(TFMessage, "tf"), advertise(TFMessage, "tf_static", mount_qos)
        self.mount()

    def mount(self, *more):
        self.tf_static.publish(TFMessage(transforms=[*MOUNT, *more]))

    def start(self, start, *arguments, **parameters):
        """Starts a detector that watches this camera, and waits until it does."""
        space = self.peer.node.get_namespace()
        topics = {name: f"{space}/{name.lstrip('/')}" for name in ("image", "depth", "camera_info", "/tf", "/tf_static")}
        remaps = [word for name, topic in topics.items() for word in ("-r", f"{name}:={topic}")]
        # Painted spheres need no network, and a busy machine must not part a frame from its depth.
        usual = {"proposals": "colour", "target_frame": WORLD, "locate.max_wait": 2}
        earlier = self.listeners()  # A killed node seems to be there for a while.
        detector = start(*remaps, *arguments, wait=False, **(usual | parameters))
        self.detectors = [d for d in self.detectors if d.process.poll() is None] + [detector]
        detector.wait_for_log("Looking for")
        self.peer.until(lambda: all(now - before for now, before in zip(self.listeners(), earlier, strict=True)), "its subscriptions")
        self.peer.meet(detector.name)
        return detector

    def listeners(self):
        topics = [p.topic_name for p in (self.image, self.info, self.depth, self.tf, self.tf_static) if p]
        return [{bytes(s.endpoint_gid) for s in self.peer.node.get_subscriptions_info_by_topic(topic)} for topic in topics]

    def send(self):
        """Publishes a frame, 200 ms behind TF, and returns its image."""
        self.time += PERIOD
        moments = self.time + np.arange(0, 0.21, 0.05)
        self.tf.publish(TFMessage(transforms=[link(WORLD, "wrist", (0, self.slide(t), 1), seconds=t) for t in moments]))
        colour, depth = pngs(tuple(self.apples), self.slide(self.time))
        colour, depth = compressed(colour, "png"), compressed(bytes(12) + depth, "16UC1; compressedDepth png")
        colour.header = depth.header = header(self.time, self.frame_id)
        k = np.array([[FOCAL, 0, (WIDTH - 1) / 2], [0, FOCAL, (HEIGHT - 1) / 2], [0, 0, 1]])
        self.info.publish(CameraInfo(header=colour.header, width=WIDTH, height=HEIGHT, k=k.ravel(), p=np.c_[k, np.zeros(3)].ravel()))
        if self.depth:
            self.depth.publish(depth)
        self.image.publish(colour)
        return colour

    def show(self, frames=1):
        """Publishes frames, none of which is dropped, and returns the newest detector's last result."""
        for _ in range(frames):
            for detector in self.detectors:
                detector.results.clear()
            message = self.send()
            self.peer.until(lambda message=message: all(d.result_of(message) for d in self.detectors), "a result")
        return self.detectors[-1].result_of(message)

    def until(self, condition, what="the condition"):
        """Films until the condition gives something true, and returns that."""
        return self.peer.until(lambda: self.show() and (condition() or self.peer.pause(0.05)), what)

    def warning(self, text):
        """Films until the newest detector's diagnostics say that, and returns all that they say."""
        detector = self.detectors[-1]
        detector.reports.clear()
        said = lambda: (s.message for r in detector.reports for s in r.status if s.name.startswith(detector.name[1:]))  # noqa: E731
        return self.until(lambda: next((message for message in said() if text in message), None), repr(text))


class MoveGroup:
    """The process, in the root namespace, and a client of its scene."""

    def __init__(self, peer):
        self.peer = peer
        self.updates = peer.listen(PlanningScene, "/monitored_planning_scene")
        self.start()

    def start(self):
        command = shlex.split(os.environ.get("MOVE_GROUP", "")) or [sys.executable, Path(__file__).with_name("scene_server.py")]
        self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True)
        self.insist(ApplyPlanningScene, "/apply_planning_scene", scene=self.diff())

    def send(self, how):
        os.killpg(self.process.pid, how)

    def stop(self, how=signal.SIGINT):
        if self.process.poll() is None:
            self.send(signal.SIGCONT)
            self.send(how)
            self.process.wait()

    def insist(self, kind, name, **request):
        """Calls until there is an answer, since a killed server seems to be there for a while."""
        client = self.peer.client(kind, name)

        def attempt():
            assert self.process.poll() is None, "move_group has ended"
            future, deadline = client.call_async(kind.Request(**request)), time.monotonic() + 2
            self.peer.until(lambda: future.done() or time.monotonic() > deadline)
            return future.result()

        return self.peer.until(lambda: client.service_is_ready() and attempt(), f"an answer from {name}")

    @staticmethod
    def diff(objects=(), attached=(), **fields):
        scene = PlanningScene(is_diff=True, **fields)
        scene.world.collision_objects = list(objects)
        scene.robot_state.is_diff, scene.robot_state.attached_collision_objects = True, list(attached)
        return scene

    def apply(self, **changes):
        assert self.peer.call(ApplyPlanningScene, "/apply_planning_scene", scene=self.diff(**changes)).success

    def attach(self, name, operation=CollisionObject.ADD):
        self.apply(attached=[AttachedCollisionObject(link_name=TOOL, object=CollisionObject(id=name, operation=operation))])

    def detach(self, name):
        self.attach(name, CollisionObject.REMOVE)

    def read(self):
        c = PlanningSceneComponents
        parts = c(components=c.WORLD_OBJECT_GEOMETRY | c.ROBOT_STATE_ATTACHED_OBJECTS | c.ALLOWED_COLLISION_MATRIX)
        return self.insist(GetPlanningScene, "/get_planning_scene", components=parts).scene

    def world(self):
        return {body.id: body for body in self.read().world.collision_objects}

    def attached(self):
        return {body.object.id: body.object for body in self.read().robot_state.attached_collision_objects}

    def changes(self):
        """The lists of objects in each update since the last such call."""
        changes = [update.world.collision_objects for update in self.updates if update.world.collision_objects]
        self.updates.clear()
        return changes
