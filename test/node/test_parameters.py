"""Parameters behave as in rclcpp, and take effect."""

import math

import pytest
from rcl_interfaces.msg import ParameterEvent, ParameterType
from rcl_interfaces.srv import DescribeParameters, GetParameters, GetParameterTypes, ListParameters, SetParameters, SetParametersAtomically
from rclpy.parameter import Parameter
from sensor_msgs.msg import Image

from harness import SHARE, circles, image


def changes(**values):
    return [Parameter(name, value=value).to_parameter_msg() for name, value in values.items()]


def test_parameters_are_listed_and_described(start):
    detector = start()

    def listed(**request):
        return detector.call(ListParameters, "list_parameters", **request).result

    names = listed().names
    assert names == sorted(names)
    assert {"pipeline", "use_sim_time", "track.timeout", "qos_overrides./parameter_events.publisher.depth"} < set(names)
    assert listed(depth=1).names == [name for name in names if "." not in name]
    track = listed(prefixes=["track", "min"], depth=1)
    assert (track.names, track.prefixes) == ([name for name in names if name.startswith("track.")], ["track"])

    values = detector.call(GetParameters, "get_parameters", names=names).values
    descriptors = detector.call(DescribeParameters, "describe_parameters", names=names).descriptors
    types = detector.call(GetParameterTypes, "get_parameter_types", names=names).types
    assert [v.type for v in values] == [d.type for d in descriptors] == list(types)
    assert [d.name for d in descriptors if d.description and d.type != ParameterType.PARAMETER_NOT_SET] == names
    (score,) = descriptors[names.index("min_score")].floating_point_range
    assert (score.from_value, score.to_value) == (0, 1)
    assert descriptors[names.index("threads")].integer_range[0].from_value == 1
    assert "young" in descriptors[names.index("pipeline")].additional_constraints
    assert not detector.call(GetParameters, "get_parameters", names=["pipeline", "nothing"]).values


def test_bad_values_are_refused_with_the_reason(start):
    detector = start(pipeline="young", proposals="colour")
    for name, value, reason in [
        ("min_score", 1.5, "from 0 to 1"),
        ("min_score", math.nan, "NaN"),
        ("max_radius", math.inf, "Inf"),
        ("min_score", "high", "must be a double"),
        ("min_score", None, "must be a double"),
        ("threads", 1.5, "must be an integer"),
        ("pipeline", "old", "young, overlapped"),
        ("min_radius", 1000, "must not exceed max_radius"),
        ("use_sim_time", 1, "must be a bool"),
        ("autostart", False, "read-only"),
        ("young.model", "/no/such/model", "/no/such/model"),
    ]:
        before, result = detector.get(name), detector.set(name, value)
        assert not result.successful
        assert reason in result.reason
        assert detector.get(name) == before
    assert 'the nearest is "min_radius"' in detector.set("min_raduis", 20.0).reason
    assert not detector.set("", 1).successful


def test_changes_are_single_or_atomic_and_announced(peer, start):
    events = peer.listen(ParameterEvent, "/parameter_events")
    detector = start()
    peer.until(lambda: detector.set("min_score", 0.25) and any(e.changed_parameters for e in events if e.node == detector.name))

    results = detector.call(SetParameters, "set_parameters", parameters=changes(min_radius=400, max_radius=500)).results
    assert [r.successful for r in results] == [False, True]
    refused = detector.call(SetParametersAtomically, "set_parameters_atomically", parameters=changes(min_score=0.9, threads=0)).result
    assert (refused.successful, detector.get("min_score")) == (False, 0.25)
    accepted = detector.call(
        SetParametersAtomically, "set_parameters_atomically", parameters=changes(min_radius=600, max_radius=700)
    ).result
    assert accepted.successful

    def announced():
        return [e.changed_parameters for e in events if e.node == detector.name and e.changed_parameters][-2:]

    peer.until(lambda: announced() == [changes(max_radius=500.0), changes(min_radius=600.0, max_radius=700.0)])


def test_a_change_takes_effect_from_the_next_frame(peer, start, plain_scene):
    detector, camera = start(), peer.publisher(Image, "image")
    found = circles(detector.process_frame(camera, image(plain_scene.rgb)))
    assert found
    for name, value in (("min_radius", 200), ("mask", [0, 0, 1, 1])):
        old = detector.get(name)
        assert detector.set(name, value).successful
        assert not detector.process_frame(camera, image(plain_scene.rgb)).fruits
        assert detector.set(name, old).successful
        assert circles(detector.process_frame(camera, image(plain_scene.rgb))) == found


def test_files_and_rules_are_read_and_misspellings_reported(start, tmp_path):
    file = tmp_path / "réglages 1.yaml"
    text = """/**:
  ros__parameters:
    min_radius: 20
    max_radius: 200
    mask: []
    min_scor: 0.1
    track:
      timeout: 5
/other:
  ros__parameters:
    threads: 7
apple_detector:
  ros__parameters:
    threads: 9
"""
    file.write_text(text, "utf-8-sig", newline="\r\n")  # As Notepad saves it.
    detector = start("--params-file", file, max_radius=250.5)
    assert [detector.get(name) for name in ("min_radius", "max_radius", "track.timeout", "mask")] == [20.0, 250.5, 5.0, []]
    assert detector.get("threads") not in (7, 9)
    assert 'unknown parameter "min_scor"; the nearest is "min_score"' in detector.log()
    assert 'Ignoring the parameters under "apple_detector"' in detector.log()


@pytest.mark.parametrize("file", sorted((SHARE / "params").glob("*.yaml")), ids=lambda file: file.name)
def test_the_shipped_files_are_accepted(start, file):
    assert "Ignoring" not in start("--params-file", file).log()


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["-p", "pipeline:=old"], "young, overlapped"),
        (["-p", "qos_overrides./tf.subscription.reliability:=sure"], "reliable, best_effort"),
        (["--params-file", "/no/such.yaml"], "/no/such.yaml"),
        (["--pipeline"], "--pipeline"),
        (["--", "-p", "pipeline:=young"], "--ros-args -p"),
    ],
)
def test_a_bad_command_line_ends_with_the_reason(start, arguments, reason):
    detector = start(*arguments, wait=False)
    assert detector.wait_for_exit() == 1
    assert reason in detector.log()
