"""Starts the detector. Any of its parameters may be given as NAME:=VALUE."""

from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import yaml
from ament_index_python import get_package_share_path
from launch.action import Action
from launch.actions import DeclareLaunchArgument, LogInfo, OpaqueFunction
from launch.launch_context import LaunchContext
from launch.launch_description import LaunchDescription
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

TOPICS = {
    "image": "The topic of colour images, raw or compressed.",
    "depth": "The topic of depth, aligned to colour. Optional.",
    "camera_info": "The topic of the colour camera's calibration. Optional.",
}

# These are empty unless given, so that they do not override params_file.
OPTIONS = {
    "pipeline": "young for green fruit, or overlapped (the default) for ripe fruit.",
    "target_frame": "The frame to give positions in; by default the image's.",
    "use_sim_time": "Whether to take the time from /clock.",
    "params_file": "A YAML file of parameters. Those given as NAME:=VALUE win over it.",
    "namespace": "The namespace of the node and its relative topics.",
}


def flatten(group: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Yields the values of a nested group under their dotted names."""
    for name, value in group.items():
        if isinstance(value, dict):
            yield from flatten(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def defaults() -> dict[str, Any]:
    """Returns every parameter of the node, with its default."""
    text = (get_package_share_path("apple_detector") / "params/default.yaml").read_text("utf-8")
    return dict(flatten(yaml.safe_load(text)["/**"]["ros__parameters"]), use_sim_time=False)


def detector(context: LaunchContext) -> list[Action]:
    """Returns the node, and a warning for each argument that looks misspelt."""
    given = {name: value for name, value in context.launch_configurations.items() if value}
    known = defaults()

    parameters: list[Any] = []
    if "params_file" in given:
        file = Path(given["params_file"]).expanduser()
        if not file.is_file():  # launch_ros would only warn, and go on with the defaults.
            raise FileNotFoundError(f"params_file: there is no file {file}")
        parameters.append(file.absolute())
    parameters.append(
        {
            name: ParameterValue(LaunchConfiguration(name), value_type=str if isinstance(default, str) else None)
            for name, default in known.items()
            if name in given
        }
    )

    # Other names may be meant for a launch file that includes this one.
    names = [*known, *TOPICS, *OPTIONS]
    warnings = [
        LogInfo(msg=f'Ignoring the argument "{name}"; did you mean "{nearest}"?')
        for name in sorted(given.keys() - names)
        for nearest in get_close_matches(name, names, n=1, cutoff=0.8)
    ]
    node = Node(
        package="apple_detector",
        executable="apple_detector_node",
        name="apple_detector",
        namespace=LaunchConfiguration("namespace"),
        parameters=parameters,
        remappings=[(topic, given[topic]) for topic in TOPICS if topic in given],
        output="screen",
    )
    return [*warnings, node]


def generate_launch_description() -> LaunchDescription:
    """Declares the arguments, and starts the node."""
    return LaunchDescription(
        [
            *(DeclareLaunchArgument(name, default_value=name, description=text) for name, text in TOPICS.items()),
            *(DeclareLaunchArgument(name, default_value="", description=text) for name, text in OPTIONS.items()),
            OpaqueFunction(function=detector),
        ]
    )
