"""Stands in for move_group: a planning scene that follows MoveIt's rules, traps included."""

import contextlib

import rclpy
from geometry_msgs.msg import Pose
from moveit_msgs.msg import AllowedCollisionMatrix, CollisionObject, PlanningScene, PlanningSceneComponents
from moveit_msgs.srv import ApplyPlanningScene, GetPlanningScene
from rclpy.executors import ExternalShutdownException

PLANNING_FRAME = "world"
FRAMES = {PLANNING_FRAME: (0, 0, 0), "tool": (0.4, 0.1, 0.9)}  # Their origins; none is turned.


def reframe(body, frame):
    p = body.pose.position
    p.x, p.y, p.z = (v + a - b for v, a, b in zip((p.x, p.y, p.z), FRAMES[body.header.frame_id], FRAMES[frame], strict=True))
    body.header.frame_id = frame
    return body


class Scene:
    def __init__(self, node):
        self.world, self.attached, self.matrix = {}, {}, AllowedCollisionMatrix()
        self.monitor = node.create_publisher(PlanningScene, "monitored_planning_scene", 100)
        node.create_service(ApplyPlanningScene, "apply_planning_scene", self.apply)
        node.create_service(GetPlanningScene, "get_planning_scene", self.get)

    def apply(self, request, response):
        scene, state = request.scene, request.scene.robot_state
        self.monitor.publish(scene)
        if not scene.is_diff:
            self.world = {}
        if not scene.is_diff or scene.allowed_collision_matrix.entry_names:
            self.matrix = scene.allowed_collision_matrix
        if not state.is_diff:  # Stricter than MoveIt, which passes over a diff's state if it is empty.
            self.attached = {}
        # This is no transaction: what can be applied is.
        results = [*map(self.attach, state.attached_collision_objects), *map(self.change, scene.world.collision_objects)]
        response.success = all(results)
        return response

    def change(self, body):
        if body.operation == CollisionObject.REMOVE:
            return all(map(self.remove, [body.id] if body.id else list(self.world)))
        shapes, poses = body.primitives, body.primitive_poses
        if body.operation != CollisionObject.ADD or body.header.frame_id not in FRAMES or not shapes or len(poses) > len(shapes):
            return False
        if len(shapes) == len(poses) == 1 and body.pose == Pose():  # Only with w exactly 1.
            body.pose, body.primitive_poses = poses[0], [Pose()]
        self.world[body.id] = reframe(body, PLANNING_FRAME)  # Whether or not it is attached as well.
        return True

    def remove(self, name):
        if name in self.matrix.entry_names:
            i = self.matrix.entry_names.index(name)
            for entries in (self.matrix.entry_names, self.matrix.entry_values, *(row.enabled for row in self.matrix.entry_values)):
                del entries[i]
        return self.world.pop(name, None) is not None

    def attach(self, held):
        name = held.object.id
        if held.object.operation == CollisionObject.REMOVE and name in self.attached:
            self.world.setdefault(name, reframe(self.attached.pop(name).object, PLANNING_FRAME))
        elif held.object.operation == CollisionObject.ADD and name in self.world and held.link_name in FRAMES:
            held.object = reframe(self.world.pop(name), held.link_name)
            self.attached[name] = held
        else:
            return False
        return True

    def get(self, request, response):
        parts, scene = request.components.components, response.scene
        if parts & PlanningSceneComponents.WORLD_OBJECT_GEOMETRY:
            scene.world.collision_objects = list(self.world.values())
        elif parts & PlanningSceneComponents.WORLD_OBJECT_NAMES:
            scene.world.collision_objects = [CollisionObject(id=name) for name in self.world]
        if parts & PlanningSceneComponents.ROBOT_STATE_ATTACHED_OBJECTS:
            scene.robot_state.attached_collision_objects = list(self.attached.values())
        if parts & PlanningSceneComponents.ALLOWED_COLLISION_MATRIX:
            scene.allowed_collision_matrix = self.matrix
        return response


if __name__ == "__main__":
    rclpy.init()
    node = rclpy.create_node("move_group", start_parameter_services=False)
    Scene(node)
    with contextlib.suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(node)
