"""Every call gets its answer."""

import subprocess
from pathlib import Path

import pytest
from rcl_interfaces.srv import ListParameters
from rclpy.utilities import get_rmw_implementation_identifier


def test_a_caller_that_is_discovered_late_is_answered(peer, start, tmp_path):
    if get_rmw_implementation_identifier() != "rmw_fastrtps_cpp":
        pytest.skip("the loss is made to suit Fast DDS")
    library, switch = tmp_path / "slow_discovery.so", tmp_path / "slow"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, Path(__file__).with_name("slow_discovery.c")], check=True)
    detector = start(env={"LD_PRELOAD": str(library), "SLOW_DISCOVERY": str(switch)})
    assert detector.get("pipeline") == "overlapped"

    switch.touch()
    late = peer.client(ListParameters, f"{detector.name}/list_parameters")
    peer.until(late.service_is_ready)
    answer = late.call_async(ListParameters.Request())
    peer.pause(1.5)  # The middleware gives up after 0.1 s.
    assert detector.get("pipeline") == "overlapped", "other callers are served meanwhile"
    assert not answer.done()

    switch.unlink()
    peer.until(answer.done, "the late answer")
    assert "pipeline" in answer.result().result.names
