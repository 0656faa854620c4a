"""The node starts, pauses and stops as ROS nodes do."""

import io
import signal

import numpy as np
import PIL.Image
import pytest
from lifecycle_msgs.msg import Transition, TransitionEvent
from lifecycle_msgs.srv import ChangeState, GetAvailableStates, GetAvailableTransitions, GetState
from rcl_interfaces.msg import Log
from rclpy.lifecycle import LifecycleNode
from sensor_msgs.msg import CompressedImage, Image

from harness import LATCHED, compressed, image


def change(detector, **transition):
    return detector.call(ChangeState, "change_state", transition=Transition(**transition)).success


def state(detector):
    return detector.call(GetState, "get_state").current_state.label


def test_only_an_active_node_takes_frames(peer, start, scene):
    detector = start(autostart="false")
    events = peer.listen(TransitionEvent, f"{detector.name}/transition_event")
    camera = peer.publisher(Image, "image", wait=False)
    assert (state(detector), change(detector, label="activate")) == ("unconfigured", False)
    assert change(detector, id=Transition.TRANSITION_CONFIGURE)
    assert (state(detector), camera.get_subscription_count()) == ("inactive", 0)

    for _ in range(2):
        assert change(detector, label="activate")
        assert detector.stream(camera, lambda: image(scene.rgb)).fruits
        assert change(detector, label="deactivate")
        peer.until(lambda: camera.get_subscription_count() == 0)
    assert change(detector, label="cleanup")
    assert change(detector, label="shutdown")
    assert (state(detector), change(detector, label="configure")) == ("finalized", False)
    peer.until(lambda: [e.goal_state.label for e in events[-2:]] == ["shuttingdown", "finalized"])


def test_states_and_transitions_are_numbered_as_in_rcl(peer, start):
    detector = start()
    reference = LifecycleNode("reference", namespace=peer.node.get_namespace())
    peer.executor.add_node(reference)
    reference.trigger_configure()
    reference.trigger_activate()

    def both(kind, service, field):
        return [getattr(peer.call(kind, f"{node}/{service}"), field) for node in (detector.name, "reference")]

    try:
        ours, theirs = both(GetAvailableTransitions, "get_available_transitions", "available_transitions")
        assert ours == theirs
        for query in (
            (GetAvailableStates, "get_available_states", "available_states"),
            (GetAvailableTransitions, "get_transition_graph", "available_transitions"),
        ):
            ours, theirs = both(*query)
            assert ours
            assert [item for item in ours if item not in theirs] == []
    finally:
        peer.executor.remove_node(reference)
        reference.destroy_node()


def test_logs_reach_rosout(peer, start):
    lines = peer.listen(Log, "/rosout", LATCHED)
    name = start().name[1:].replace("/", ".")
    peer.until(lambda: any(line.name == name and "Looking for overlapped fruit" in line.msg for line in lines))


def test_types_are_described(start):
    services = pytest.importorskip("type_description_interfaces.srv", reason="this distribution describes no types")
    detector = start()
    topic = detector.name.replace("apple_detector", "fruits")
    (publisher,) = detector.peer.until(lambda: detector.peer.node.get_publishers_info_by_topic(topic))
    answer = detector.call(
        services.GetTypeDescription, "get_type_description", type_name=publisher.topic_type, type_hash=str(publisher.topic_type_hash)
    )
    assert "fruits" in [field.name for field in answer.type_description.type_description.fields]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM], ids=lambda how: how.name)
@pytest.mark.parametrize("doing", ["idle", "a long frame", "waiting for the clock"])
def test_a_signal_ends_it_cleanly_within_two_seconds(peer, start, scene, how, doing):
    detector = start(use_sim_time=doing == "waiting for the clock")
    if doing == "a long frame":
        file = io.BytesIO()
        PIL.Image.fromarray(np.tile(scene.rgb, (8, 8, 1))).save(file, "JPEG", quality=30)
        camera = peer.publisher(CompressedImage, "image/compressed")
        frames = [compressed(file.getvalue(), "jpeg") for _ in range(3)]
        for frame in frames:
            camera.publish(frame)
        peer.pause(0.1)
    assert detector.stop(how, within=2) == 0
    assert "ERROR" not in detector.log()
