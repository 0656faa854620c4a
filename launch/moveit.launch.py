"""Starts the detector, and has it keep its fruit in MoveIt's planning scene.

It takes the arguments of apple_detector.launch.py too. Start move_group as you always do.
"""

from ament_index_python import get_package_share_path
from launch.actions import DeclareLaunchArgument, IncludeLaunchDescription
from launch.conditions import IfCondition
from launch.launch_description import LaunchDescription
from launch.launch_description_sources import PythonLaunchDescriptionSource
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node


def generate_launch_description() -> LaunchDescription:
    """Declares the arguments, and starts the node."""
    share = get_package_share_path("apple_detector")
    detector = PythonLaunchDescriptionSource(str(share / "launch/apple_detector.launch.py"))
    rviz = Node(
        package="rviz2",
        executable="rviz2",
        namespace=LaunchConfiguration("namespace"),
        arguments=["-d", str(share / "config/apple_detector.rviz"), "-f", LaunchConfiguration("target_frame")],
        condition=IfCondition(LaunchConfiguration("rviz")),
    )
    return LaunchDescription(
        [
            DeclareLaunchArgument("target_frame", description="move_group's planning frame, such as world or base_link."),
            DeclareLaunchArgument("rviz", default_value="false", description="Whether to show the fruit in RViz."),
            IncludeLaunchDescription(detector, launch_arguments=[("moveit.enabled", "true")]),
            rviz,
        ]
    )
