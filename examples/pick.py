"""Picks one fruit: reserves it, asks for a grasp, attaches it in MoveIt, and reports.

Run it beside moveit.launch.py and move_group, as `python3 examples/pick.py LINK`. It
moves no arm: where yours would move, it prints. Remap its names with --ros-args.
"""

import argparse
import sys
import time
from typing import Any

import rclpy
from apple_detector.msg import FruitArray
from apple_detector.srv import Release, Report, Reserve
from moveit_msgs.msg import AttachedCollisionObject, CollisionObject, Grasp, MoveItErrorCodes, PlanningScene, RobotState
from moveit_msgs.srv import ApplyPlanningScene, GraspPlanning
from rclpy.node import Node
from rclpy.utilities import remove_ros_args

PATIENCE = 30  # Seconds.


class PickError(Exception):
    """A step was refused, or got no answer."""


class Picker(Node):
    """A node in the detector's namespace."""

    def __init__(self, link: str) -> None:
        super().__init__("picker")
        self.link = link
        names = {Reserve: "reserve", Release: "release", Report: "report", GraspPlanning: "plan_grasps"}
        self.servers = {kind: self.create_client(kind, f"apple_detector/{name}") for kind, name in names.items()}
        self.servers[ApplyPlanningScene] = self.create_client(ApplyPlanningScene, "apply_planning_scene")
        for client in self.servers.values():
            if not client.wait_for_service(PATIENCE):
                raise PickError(f"nothing serves {client.srv_name}")

    def call(self, kind: Any, **request: Any) -> Any:
        """Returns a service's answer, unless that is a refusal."""
        future = self.servers[kind].call_async(kind.Request(**request))
        rclpy.spin_until_future_complete(self, future, timeout_sec=PATIENCE)
        answer = future.result()
        if answer is None or not getattr(answer, "success", True):
            raise PickError(f"{kind.__name__}: {answer or 'no answer'}")
        return answer

    def choose(self) -> int:
        """Returns the id of the first fruit in the pick order that has a clear approach."""
        ready: list[Any] = []
        self.create_subscription(FruitArray, "fruits", lambda found: ready.extend(f for f in found.fruits if f.pick_order and f.grasp), 1)
        deadline = time.monotonic() + PATIENCE
        while not ready:
            if time.monotonic() > deadline:
                raise PickError("no fruit is ready to pick")
            rclpy.spin_once(self, timeout_sec=0.1)
        return int(min(ready, key=lambda f: f.pick_order).id)

    def grasp(self, target: str) -> Grasp:
        """Returns the best candidate; take the first that your arm can reach."""
        answer = self.call(GraspPlanning, target=CollisionObject(id=target))
        if answer.error_code.val != MoveItErrorCodes.SUCCESS:
            raise PickError(f"no grasp: {answer.error_code}")
        return answer.grasps[0]

    def hand(self, operation: bytes, target: str) -> None:
        """Attaches an object of the scene to the link (ADD), or lets it go (REMOVE)."""
        body = AttachedCollisionObject(link_name=self.link, object=CollisionObject(id=target, operation=operation))
        state = RobotState(is_diff=True, attached_collision_objects=[body])
        self.call(ApplyPlanningScene, scene=PlanningScene(is_diff=True, robot_state=state))

    def pick(self) -> None:
        """Takes one fruit."""
        fruit = self.choose()
        self.call(Reserve, id=fruit)
        target = f"{self.get_namespace()}/apple_detector/{fruit}".strip("/").replace("/", ".")
        try:
            grasp = self.grasp(target)
            p = grasp.grasp_pose.pose.position
            print(f"Open, approach ({p.x:.3f}, {p.y:.3f}, {p.z:.3f}) in {grasp.grasp_pose.header.frame_id}, and close")
            self.hand(CollisionObject.ADD, target)
        except BaseException:
            self.call(Release, id=fruit)
            raise
        print(f"Retreat {grasp.post_grasp_retreat.desired_distance:.2f} m, move to the bin, and open")
        self.hand(CollisionObject.REMOVE, target)
        self.call(Report, id=fruit, outcome=Report.Request.PICKED)
        print(f"Picked {target}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("link", help="the link that the gripper is mounted on")
    options = parser.parse_args(remove_ros_args()[1:])
    rclpy.init()
    try:
        Picker(options.link).pick()
    except PickError as failure:
        sys.exit(f"pick: {failure}")
