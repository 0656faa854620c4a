"""A grower's fine-tuning, from labelled photos to a model that the detector loads."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[2]
sys.path.insert(0, str(ROOT / "training"))

import examining  # noqa: E402
from scenes import read_photos, render  # noqa: E402
from views import Views  # noqa: E402

PROGRAM = ROOT / "bin/apple_detector"


@pytest.fixture(scope="module")
def labelled(offline, tmp_path_factory):
    """Rendered photos with tight YOLO labels."""
    folder = tmp_path_factory.mktemp("orchard")
    offline("render", folder / "images", "--count=4", "--width=320", "--height=320", "--leaves=0").check_returncode()
    (folder / "labels").mkdir()
    for truth in (folder / "images").glob("*.json"):
        lines = []
        for fruit in json.loads(truth.read_text())["fruits"]:
            centre = np.array([fruit["x"], fruit["y"]]) + 0.5
            low, high = np.clip([centre - fruit["radius"], centre + fruit["radius"]], 0, 320) / 320
            if fruit["visible_fraction"] > 0.3:
                lines.append(" ".join(map(str, [0, *(low + high) / 2, *high - low])))
        (folder / "labels" / f"{truth.stem}.txt").write_text("\n".join(lines))
        truth.unlink()
    return folder


def fine_tune(labelled, out):
    options = ["--start", ROOT / "apple_detector/detect/network/model", "--steps=5", "--scenes=10", "--box-margin=0"]
    subprocess.run([sys.executable, ROOT / "training/train.py", labelled, "--out", out, *options], check=True)
    return out


def test_a_fine_tuned_model_loads_and_is_the_same_each_time(offline, labelled, tmp_path):
    first, second = fine_tune(labelled, tmp_path / "first"), fine_tune(labelled, tmp_path / "second")
    results = [offline("detect", "-p", f"network.model:='{model}'", labelled / "images") for model in (first, second, "")]
    assert [result.returncode for result in results] == [0, 0, 0]
    assert results[0].stdout == results[1].stdout != results[2].stdout
    assert sum(len(json.loads(line)["fruits"]) for line in results[0].stdout.splitlines()) >= 4


def test_a_crowd_is_not_learnt_as_background(labelled, tmp_path):
    photo = next((labelled / "images").glob("*.png"))
    (tmp_path / photo.name).write_bytes(photo.read_bytes())
    boxes = [([100, 100, 120, 120], 1), ([130, 130, 30, 30], 0), ([20, 20, 30, 30], 0)]
    coco = {
        "images": [{"id": 1, "file_name": photo.name, "width": 320, "height": 320}],
        "categories": [{"id": 1, "name": "apple"}],
        "annotations": [{"id": i, "image_id": 1, "category_id": 1, "bbox": box, "iscrowd": crowd} for i, (box, crowd) in enumerate(boxes)],
    }
    (tmp_path / "labels.json").write_text(json.dumps(coco))
    [scene] = read_photos(PROGRAM, tmp_path / "labels.json", 0)
    assert np.ptp(scene.picture[100:220, 100:220]) == 0 < np.ptp(scene.picture[:100])
    assert scene.required.tolist() == [False, True]


def test_each_mask_is_that_of_its_own_fruit():
    views = Views([], render(PROGRAM, 4, 1, "--kind=any --round --leaves=0 --min-radius=15 --max-radius=40"), seed=1)
    steps = ((np.arange(examining.MASK) + 0.5) / examining.MASK * 2 - 1) * examining.REACH
    distance, checked = np.hypot(steps, steps[:, None]), 0
    for view in (views.of_rendering() for _ in range(20)):
        for index in np.flatnonzero(view.required):
            mask = examining.cut(view, index, view.circles[index], 1).mask
            assert mask[distance > 1.25].sum() == 0
            checked += mask.sum() > 0
    assert checked > 20
