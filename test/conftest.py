"""Fixtures that need no ROS."""

import os
import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def offline():
    """Runs the offline program: the installed one where a workspace is sourced, and otherwise the one that `make` builds."""
    folders = [Path(prefix, "lib/apple_detector") for prefix in os.environ.get("AMENT_PREFIX_PATH", "").split(":") if prefix]
    program = next(filter(Path.is_dir, folders), Path(__file__).parents[1] / "bin") / "apple_detector"
    return lambda *arguments: subprocess.run([program, *arguments], capture_output=True, text=True, check=False)


@pytest.fixture(scope="session")
def recording(offline, tmp_path_factory):
    """The messages of an RGB-D camera that slides past two apples."""
    recordings, folder = pytest.importorskip("recordings"), tmp_path_factory.mktemp("film")
    offline("render", folder, *recordings.RENDER_OPTIONS).check_returncode()
    return recordings.film(folder)
