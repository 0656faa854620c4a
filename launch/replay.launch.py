"""Plays a bag into the detector, out of reach of any live robot.

It takes the arguments of apple_detector.launch.py too. Topics that are not
given are found in the bag.
"""

import json
import os
import subprocess
from pathlib import Path

from ament_index_python import get_package_prefix, get_package_share_path
from launch.action import Action
from launch.actions import (
    DeclareLaunchArgument,
    ExecuteProcess,
    IncludeLaunchDescription,
    LogInfo,
    OpaqueFunction,
    RegisterEventHandler,
    SetEnvironmentVariable,
    Shutdown,
    TimerAction,
    UnsetEnvironmentVariable,
)
from launch.event_handlers import OnProcessExit
from launch.launch_context import LaunchContext
from launch.launch_description import LaunchDescription
from launch.launch_description_sources import PythonLaunchDescriptionSource

CAMERA = ("image", "depth", "camera_info")
OWN_DOMAIN = 77


def bag_topics(bag: str, given: dict[str, str]) -> dict[str, str]:
    """Returns the bag's topic for each input that it has, as `apple_detector detect` chooses them."""
    program = Path(get_package_prefix("apple_detector")) / "lib/apple_detector/apple_detector"
    choices = [f"--{name.replace('_', '-')}={given[name]}" for name in CAMERA if given.get(name)]
    found = subprocess.run([program, "topics", *choices, "--", bag], capture_output=True, text=True, check=False)
    if found.returncode != 0:
        message = found.stderr.strip()
        for name in CAMERA:
            message = message.replace(f"--{name.replace('_', '-')}", f"{name}:=")
        raise RuntimeError(message)
    topics: dict[str, str] = json.loads(found.stdout)
    return topics


def isolate(domain: str) -> list[Action]:
    """Returns actions that move what follows to a domain: if none is given, a private one."""
    if domain:
        return [SetEnvironmentVariable("ROS_DOMAIN_ID", domain)]
    domain = str(OWN_DOMAIN + (os.environ.get("ROS_DOMAIN_ID") == str(OWN_DOMAIN)))
    humble = os.environ.get("ROS_DISTRO") == "humble"
    local = ("ROS_LOCALHOST_ONLY", "1") if humble else ("ROS_AUTOMATIC_DISCOVERY_RANGE", "LOCALHOST")
    return [
        SetEnvironmentVariable("ROS_DOMAIN_ID", domain),
        SetEnvironmentVariable(*local),
        # These reach past the range, and the second past the domain too.
        UnsetEnvironmentVariable("ROS_STATIC_PEERS"),
        UnsetEnvironmentVariable("ROS_DISCOVERY_SERVER"),
        LogInfo(msg=f"Replaying on this machine only; to watch, export ROS_DOMAIN_ID={domain}"),
    ]


def replay(context: LaunchContext) -> list[Action]:
    """Returns the detector and the player, which end together."""
    given = context.launch_configurations
    bag = str(Path(given["bag"]).expanduser().absolute())
    topics = bag_topics(bag, given)

    # The delay lets the node find the player before the first frame.
    play = ["ros2", "bag", "play", bag, "--clock", "--delay", "2"]
    play += ["--rate", given["rate"], "--start-offset", given["start_offset"]]
    if given["loop"].lower() == "true":
        play.append("--loop")
    play += ["--topics", *topics.values()]
    renamed = [f"{topics[name]}:=/{name}" for name in ("tf", "tf_static") if topics.get(name, f"/{name}") != f"/{name}"]
    if renamed:
        play += ["--remap", *renamed]

    detector = get_package_share_path("apple_detector") / "launch/apple_detector.launch.py"
    arguments = {"use_sim_time": "true"} | {name: topics.get(name, name) for name in CAMERA}
    return [
        *isolate(given["domain_id"]),
        RegisterEventHandler(OnProcessExit(on_exit=[TimerAction(period=1.0, actions=[Shutdown()])])),
        IncludeLaunchDescription(PythonLaunchDescriptionSource(str(detector)), launch_arguments=arguments.items()),
        ExecuteProcess(cmd=play, output="screen"),
    ]


def generate_launch_description() -> LaunchDescription:
    """Declares the arguments, and starts the replay."""
    return LaunchDescription(
        [
            DeclareLaunchArgument("bag", description="The bag's folder or file."),
            DeclareLaunchArgument(
                "loop", default_value="false", choices=["true", "false", "True", "False"], description="Play it again and again."
            ),
            DeclareLaunchArgument("rate", default_value="1.0", description="The speed of play."),
            DeclareLaunchArgument("start_offset", default_value="0.0", description="The seconds to skip."),
            DeclareLaunchArgument(
                "domain_id",
                default_value="",
                description="The ROS domain to play in, where robots may hear it. By default a private one.",
            ),
            *(DeclareLaunchArgument(name, default_value="", description=f"The bag's {name} topic, if it has several.") for name in CAMERA),
            OpaqueFunction(function=replay),
        ]
    )
