"""The node keeps a planning scene right. robot.py says how to run this against a real move_group."""

import signal
import subprocess
import sys

import numpy as np
import pytest
from apple_detector.srv import Release, Report, Reserve
from geometry_msgs.msg import Point, Pose
from moveit_msgs.msg import AllowedCollisionEntry, CollisionObject, MoveItErrorCodes
from moveit_msgs.srv import GraspPlanning
from shape_msgs.msg import SolidPrimitive
from std_srvs.srv import SetBool, Trigger

from harness import RELIABLE, ROOT
from robot import FIFTY, OPTICAL, RADIUS, THREE, TOOL, WORLD, Camera, MoveGroup, link, rotate, xyz

MOVEIT = {"moveit.enabled": True, "moveit.namespace": "/", "moveit.period": 0.1, "track.missing_time": 0.3}


@pytest.fixture
def move_group(peer):
    server = MoveGroup(peer)
    yield server
    server.stop()


@pytest.fixture
def camera(peer):
    return Camera(peer)


def name(detector, fruit):
    return f"{detector.name[1:].replace('/', '.')}.{fruit.id}"


def converge(camera, move_group, count, besides=()):
    """Films until the world has just so many confirmed fruit of the newest detector, and returns them by name."""
    detector = camera.detectors[-1]

    def agreed():
        fruits = {name(detector, f): f for f in detector.results[-1].fruits if f.state in ("confirmed", "reserved", "failed")}
        return len(fruits) == count and move_group.world().keys() == {*fruits, *besides} and [fruits]

    return camera.until(agreed, "the scene to converge")[0]


def settle(camera):
    """Films for several of the node's rounds."""
    for _ in range(5):
        camera.show()
        camera.peer.pause(0.1)


def assert_at(bodies, apples):
    centres = np.array([xyz(body.pose.position) for body in bodies])
    assert len(centres) == len(apples)
    assert np.linalg.norm(centres[:, None] - apples, axis=2).min(0).max() < 0.003


def front(fruits):
    return min(fruits.items(), key=lambda item: item[1].position[0].x)


def test_fifty_fruit_arrive_in_one_update_and_leave_again(peer, move_group, start):
    camera = Camera(peer, FIFTY)
    camera.start(start, **MOVEIT)
    converge(camera, move_group, 50)
    bodies = move_group.world().values()
    assert_at(bodies, FIFTY)
    for body in bodies:
        assert (body.header.frame_id, body.pose.orientation.w, body.primitive_poses) == (WORLD, 1, [Pose()])
        assert (body.primitives[0].type, *body.primitives[0].dimensions) == (SolidPrimitive.SPHERE, pytest.approx(RADIUS, abs=0.002))
    settle(camera)
    assert [len(change) for change in move_group.changes()] == [50]

    camera.apples = ()
    converge(camera, move_group, 0)


def test_what_others_put_in_the_scene_survives(peer, move_group, start, camera):
    ours = f"{peer.node.get_namespace()[1:]}.apple_detector"
    others = ["trellis", "apple_detector.1", f"{ours}.bin", f"{ours}.007", f"{ours}_2.1", "knife"]
    box = {"primitives": [SolidPrimitive(type=SolidPrimitive.BOX, dimensions=[0.1] * 3)], "primitive_poses": [Pose()]}
    objects = [CollisionObject(id=other, pose=Pose(position=Point(x=3.0)), **box) for other in others]
    for body in objects:
        body.header.frame_id = WORLD
    matrix = move_group.read().allowed_collision_matrix
    matrix.entry_names.append("trellis")
    matrix.entry_values = [AllowedCollisionEntry(enabled=[*row.enabled, True]) for row in matrix.entry_values]
    matrix.entry_values.append(AllowedCollisionEntry(enabled=[True] * len(matrix.entry_names)))
    move_group.apply(objects=objects, allowed_collision_matrix=matrix)
    move_group.attach(others.pop())

    def theirs():
        return [move_group.world()[other] for other in others], move_group.attached(), move_group.read().allowed_collision_matrix

    before = theirs()
    first = camera.start(start, **MOVEIT)
    firsts = converge(camera, move_group, 3, others)
    second = camera.start(start, namespace=f"{peer.node.get_namespace()}/second", **MOVEIT)
    converge(camera, move_group, 3, [*others, *firsts])
    assert second.stop() == 0
    camera.detectors.remove(second)
    assert move_group.world().keys() == {*others, *firsts}
    camera.apples = THREE[:1]
    converge(camera, move_group, 1, others)
    assert first.stop() == 0
    assert move_group.world().keys() == set(others)
    assert theirs() == before


def test_a_still_fruit_stays_still_as_the_wrist_moves(move_group, start, camera):
    camera.start(start, **MOVEIT)
    fruits = converge(camera, move_group, 3)
    settle(camera)
    move_group.changes()
    began = camera.time + 0.2  # TF has been published that far.
    camera.slide = lambda seconds: 0.25 * np.clip(seconds - began, 0, 0.6)
    for _ in range(9):
        result = camera.show()
        assert {f.id for f in result.fruits} == {f.id for f in fruits.values()}
        centres = sorted(tuple(xyz(f.position[0])) for f in result.fruits)
        assert np.linalg.norm(np.subtract(centres, THREE), axis=1).max() < 0.003
    settle(camera)
    assert move_group.changes() == []
    assert_at(move_group.world().values(), THREE)


def test_a_pick_leaves_no_twin(move_group, start, camera):
    detector = camera.start(start, **MOVEIT)
    fruits = converge(camera, move_group, 3)
    target, fruit = front(fruits)
    rest = fruits.keys() - {target}
    reserved = detector.call(Reserve, "reserve", id=fruit.id)
    body = move_group.world()[target]
    assert (reserved.position_frame, reserved.position) == (WORLD, [body.pose.position])

    # The gripper nudges it, and then hides it.
    camera.apples = ((0.8, 0.22, 1.0), *THREE[1:])
    settle(camera)
    (live,) = (f for f in camera.show().fruits if f.id == fruit.id)
    assert (live.state, live.position[0].y) == ("reserved", pytest.approx(0.22, abs=0.003))
    camera.apples = THREE[1:]
    settle(camera)
    assert move_group.world()[target] == body

    move_group.attach(target)
    for x in (0.8, 0.8, 0.75, 0.7, 0.65, 0.6, 0.6):
        camera.apples = ((x, 0.2, 1.0), *THREE[1:])
        camera.show(2)
        camera.peer.pause(0.1)
        assert (move_group.world().keys(), move_group.attached().keys()) == (rest, {target})
    assert [f.state for f in camera.show().fruits if f.id == fruit.id] == ["held"]

    move_group.detach(target)
    assert detector.call(Report, "report", id=fruit.id, outcome="picked").success
    converge(camera, move_group, 2)
    settle(camera)
    assert move_group.world().keys() == rest


def test_the_example_picks_the_front_fruit(peer, move_group, start, camera):
    camera.start(start, **MOVEIT)
    target, _ = front(converge(camera, move_group, 3))
    rules = ["-r", f"__ns:={peer.node.get_namespace()}", "-r", "apply_planning_scene:=/apply_planning_scene"]
    command = [sys.executable, ROOT / "examples/pick.py", TOOL, "--ros-args", *rules]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as pick:
        camera.until(lambda: pick.poll() is not None or peer.pause(0.3), "the example to end")
        assert (pick.returncode, pick.stdout.read().splitlines()[-1:]) == (0, [f"Picked {target}"])
    assert target not in converge(camera, move_group, 2)
    assert move_group.attached() == {}


def test_the_scene_converges_after_either_side_is_killed(move_group, start, camera):
    detector = camera.start(start, **MOVEIT)
    before = converge(camera, move_group, 3)
    move_group.stop(signal.SIGKILL)
    move_group.start()
    assert converge(camera, move_group, 3).keys() == before.keys()

    detector.stop(signal.SIGKILL)
    detector.wait_for_exit()
    assert move_group.world().keys() == before.keys()
    camera.apples = THREE[1:]
    camera.start(start, **MOVEIT)
    assert converge(camera, move_group, 2).keys().isdisjoint(before)
    assert_at(move_group.world().values(), THREE[1:])


def test_a_fruit_held_across_a_restart_gets_no_twin(move_group, start, camera):
    detector = camera.start(start, **MOVEIT)
    target, _ = front(converge(camera, move_group, 3))
    move_group.attach(target)
    assert detector.stop() == 0
    assert move_group.world() == {}

    camera.start(start, **MOVEIT)
    assert TOOL in camera.warning(f"the robot holds {target} from an earlier run")
    assert move_group.world() == {}
    pose = move_group.attached()[target].pose
    turn = pose.orientation
    turn.w = -turn.w  # Its inverse, which is the link's own.
    camera.mount(link(WORLD, TOOL, THREE[0] - rotate(turn, xyz(pose.position)), (*xyz(turn), turn.w)))
    converge(camera, move_group, 2)
    assert_at(move_group.world().values(), THREE[1:])
    assert sorted(f.state for f in camera.show().fruits) == ["confirmed", "confirmed", "held"]
    assert move_group.attached().keys() == {target}

    move_group.detach(target)
    converge(camera, move_group, 2)


def test_clean_up_spares_a_reserved_fruit(move_group, start, camera):
    detector = camera.start(start, **MOVEIT)
    target, fruit = front(converge(camera, move_group, 3))
    body = move_group.world()[target]
    assert detector.call(Reserve, "reserve", id=fruit.id).success
    assert detector.call(Trigger, "clear").success
    camera.peer.until(lambda: move_group.world() == {target: body})
    converge(camera, move_group, 3)
    assert detector.stop() == 0
    assert move_group.world() == {target: body}


def test_freezing_releasing_and_switching_off(move_group, start, camera):
    detector = camera.start(start, **(MOVEIT | {"moveit.enabled": False}))
    settle(camera)
    assert move_group.world() == {}
    assert detector.set("moveit.enabled", True).successful
    _, fruit = front(converge(camera, move_group, 3))
    assert "needs target_frame" in detector.set("target_frame", "").reason

    assert detector.call(Reserve, "reserve", id=fruit.id).success
    assert detector.call(SetBool, "freeze", data=True).success
    camera.apples = moved = ((0.8, 0.22, 1.0), (0.9, 0.0, 0.8))
    settle(camera)
    assert_at(move_group.world().values(), THREE)
    assert detector.call(SetBool, "freeze", data=False).success
    assert detector.call(Release, "release", id=fruit.id).success
    converge(camera, move_group, 2)
    settle(camera)
    assert_at(move_group.world().values(), moved)

    assert detector.set("moveit.enabled", False).successful
    camera.until(lambda: not move_group.world())


def test_a_looping_bag_leaves_no_old_objects(move_group, start, camera):
    camera.start(start, **MOVEIT)
    before = converge(camera, move_group, 3)
    camera.time -= 15
    assert converge(camera, move_group, 3).keys().isdisjoint(before)


def test_without_depth_nothing_is_written(peer, move_group, start):
    camera = Camera(peer, depth=False)
    camera.start(start, **MOVEIT)
    camera.warning("No fruit in view goes to MoveIt: position_status is no_depth")
    assert camera.detectors[0].set("locate.stated_diameter", 0.08).successful
    camera.warning("position_status is stated_diameter")
    assert move_group.changes() == []


def test_without_a_static_link_nothing_is_written(peer, move_group, start):
    camera = Camera(peer, mount_qos=RELIABLE)  # Volatile, as some bags play it, and sent before the node starts.
    camera.start(start, **(MOVEIT | {"locate.max_wait": 1}))
    assert OPTICAL in camera.warning("position_status is untransformed")
    result = camera.show()
    assert result.position_frame == OPTICAL
    assert sorted(f.position[0].z for f in result.fruits) == pytest.approx([0.8, 0.9, 1], abs=0.003)
    assert move_group.changes() == []
    camera.mount()
    converge(camera, move_group, 3)


@pytest.mark.parametrize("frame_id", ["camera_link", ""])
def test_a_doubtful_frame_is_refused_until_it_is_overridden(move_group, start, camera, frame_id):
    camera.frame_id = frame_id
    detector = camera.start(start, **(MOVEIT | {"locate.max_wait": 1}))
    camera.warning("set camera_frame")
    settle(camera)
    assert move_group.changes() == []
    assert detector.set("camera_frame", OPTICAL).successful
    converge(camera, move_group, 3)
    assert_at(move_group.world().values(), THREE)


def test_a_frame_that_move_group_lacks_is_named(move_group, start, camera):
    camera.start(start, **(MOVEIT | {"target_frame": "wrist"}))
    camera.warning('it must know the frame "wrist"')
    assert move_group.world() == {}


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM], ids=lambda how: how.name)
def test_a_move_group_that_hangs_does_not_delay_the_exit(move_group, start, camera, how):
    detector = camera.start(start, **MOVEIT)
    converge(camera, move_group, 3)
    move_group.send(signal.SIGSTOP)
    settle(camera)
    assert detector.stop(how, within=2) == 0
    assert "Fruit may be left in MoveIt's scene" in detector.log()


def test_an_absent_move_group_is_named_and_does_not_delay_the_exit(peer, start, camera):
    detector = camera.start(start, **{"moveit.enabled": True})
    camera.warning(f"nothing serves {peer.node.get_namespace()}/get_planning_scene")
    assert detector.stop(within=2) == 0


def test_grasps_put_the_fingers_on_the_fruit(start, camera):
    gripper = {"offset": "[0.15, 0., 0., 0., 1.5707963, 0.]", "joints": "[finger]", "open": "[0.04]", "closed": "[0.01]", "rolls": 3}
    detector = camera.start(start, **MOVEIT, **{f"moveit.grasp.{key}": value for key, value in gripper.items()})
    target, fruit = front({name(detector, f): f for f in camera.show(4).fruits})
    answer = detector.call(GraspPlanning, "plan_grasps", target=CollisionObject(id=target))
    assert (answer.error_code.val, len(answer.grasps)) == (MoveItErrorCodes.SUCCESS, 3)
    assert detector.call(GraspPlanning, "plan_grasps") == answer
    for grasp in answer.grasps:
        pose, forward = grasp.grasp_pose.pose, xyz(fruit.approach[0])
        assert grasp.grasp_pose.header.frame_id == grasp.pre_grasp_approach.direction.header.frame_id == WORLD
        assert xyz(pose.position) + rotate(pose.orientation, [0.15, 0, 0]) == pytest.approx(THREE[0], abs=0.003)
        assert rotate(pose.orientation, [1, 0, 0]) == pytest.approx(forward, abs=1e-6)
        assert xyz(grasp.pre_grasp_approach.direction.vector) == pytest.approx(forward)
        assert xyz(grasp.post_grasp_retreat.direction.vector) == pytest.approx(-forward)
        postures = [(p.joint_names, *p.points[0].positions) for p in (grasp.pre_grasp_posture, grasp.grasp_posture)]
        assert (postures, grasp.allowed_touch_objects) == ([(["finger"], 0.04), (["finger"], 0.01)], [target])

    refused = detector.call(GraspPlanning, "plan_grasps", target=CollisionObject(id="trellis"))
    assert (refused.error_code.val, refused.grasps) == (MoveItErrorCodes.INVALID_OBJECT_NAME, [])


def test_it_will_not_start_without_target_frame(start):
    detector = start(wait=False, **MOVEIT)
    assert detector.wait_for_exit() == 1
    assert "moveit.enabled needs target_frame" in detector.log()


def test_its_launch_file_turns_it_on_and_wants_target_frame(peer, start, ros2):
    launch = [ros2, "launch", "apple_detector", "moveit.launch.py", f"namespace:={peer.node.get_namespace()}"]
    refused = start(command=launch, wait=False)
    assert refused.wait_for_exit() != 0
    assert "target_frame" in refused.log()
    detector = start(command=[*launch, "target_frame:=world", "moveit.namespace:=/arm"])
    assert [detector.get(key) for key in ("moveit.enabled", "target_frame", "moveit.namespace")] == [True, "world", "/arm"]
