"""The demo that `make demo` runs."""

import shutil
import subprocess
import sys

from harness import ROOT


def demo(*arguments):
    return subprocess.run([sys.executable, ROOT / "examples/demo.py", *arguments], capture_output=True, text=True, check=False)


def test_it_finds_fruit_in_rendered_scenes(tmp_path):
    run = demo("--output", tmp_path)
    assert run.returncode == 0, run.stderr
    assert run.stdout.count("radius") >= 3
    assert len(list(tmp_path.glob("*.jpg"))) == 3


def test_it_plays_a_folder_and_names_what_it_cannot_read(tmp_path, scene):
    shutil.copy(scene.path, tmp_path / "Äpfel 1.PNG")
    (tmp_path / "broken.jpg").write_text("no photo")
    (tmp_path / "notes.txt").touch()
    run = demo(tmp_path, "--output", tmp_path / "out")
    assert (run.returncode, "broken.jpg" in run.stderr) == (1, True)
    assert f"Äpfel 1.PNG: {len(scene.circles())} fruit" in run.stdout
