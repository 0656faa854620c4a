"""A recording gives the same fruit however it is played."""

from copy import deepcopy
from importlib import import_module

import pytest
from rosgraph_msgs.msg import Clock

from harness import LATCHED, RELIABLE, circles, header

recordings = pytest.importorskip("recordings")
REMAPS = ["-r", f"image:={recordings.IMAGE}", "-r", f"depth:={recordings.DEPTH}", "-r", f"camera_info:={recordings.INFO}"]
PATIENT = {"locate.max_wait": 2}  # So that a busy machine pairs frames as an idle one does.


class Player:
    """Publishes a recording's own bytes, and waits for each frame's result so that none is dropped."""

    def __init__(self, peer, detector, records, static=LATCHED):
        self.peer, self.detector = peer, detector
        self.records = records
        self.clock = peer.publisher(Clock, "/clock", wait=False)
        self.publishers = {}
        for topic, kind in {r.topic: r.type for r in self.records}.items():
            module, name = kind.replace("/", ".").rsplit(".", 1)
            self.publishers[topic] = peer.publisher(
                getattr(import_module(module), name), topic, static if topic == "/tf_static" else RELIABLE
            )
        peer.meet(detector.name)

    def play(self, clock=False):
        results = self.detector.results
        results.clear()
        for record in self.records:
            if clock:
                self.clock.publish(Clock(clock=header(record.time / 1e9).stamp))
            count = len(results)
            self.publishers[record.topic].publish(record.data)
            if record.topic == recordings.DEPTH:  # The last message of a frame.
                self.peer.until(lambda: len(results) > count)  # noqa: B023
        return list(results)


def slowed(records, factor):
    """The recording, stretched in time."""

    def later(nanoseconds):
        return recordings.START + max(0, nanoseconds - recordings.START) * factor

    records = [record._replace(time=later(record.time)) for record in deepcopy(records)]
    for record in records:
        (stamped,) = getattr(record.message, "transforms", [record.message])
        stamp = stamped.header.stamp
        stamp.sec, stamp.nanosec = divmod(later(stamp.sec * 10**9 + stamp.nanosec), 10**9)
    return records


def positions(result):
    return [fruit.position for fruit in result.fruits]


def test_volatile_static_transforms_serve_too(peer, start, recording):
    results = Player(peer, start(*REMAPS, target_frame="base", **PATIENT), recording, static=RELIABLE).play()
    assert {r.position_frame for r in results} == {"base"}


@pytest.mark.parametrize(("use_sim_time", "clock"), [(True, True), (False, False), (True, False)])
def test_each_pass_of_a_looping_bag_gives_the_same(peer, start, recording, use_sim_time, clock):
    detector = start(*REMAPS, use_sim_time=use_sim_time, target_frame="base", **PATIENT)
    player = Player(peer, detector, slowed(recording, 20))
    passes = [player.play(clock) for _ in range(3)]
    first, *later = ([(r.header, r.position_frame, circles(r), positions(r)) for r in results] for results in passes)
    assert later == [first, first]
    ids = [{f.id for r in results for f in r.fruits} for results in passes]
    assert ids[0] and not ids[0] & ids[1] and not ids[1] & ids[2]

    # The bag now stands paused, which steady time notices.
    status, _ = detector.diagnostics(lambda status, _: "The images have stopped" in status.message)
    assert ("nothing has come on /clock" in status.message) == (use_sim_time and not clock)
    stamp = next(r for r in detector.reports if status in r.status).header.stamp
    assert (0 <= stamp.sec - recordings.START // 10**9 < 20) == clock
