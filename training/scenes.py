"""Reads what the networks learn from: labelled photos, and scenes that the project renders."""

import json
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from networks import GREY

Pixels = NDArray[np.uint8]
Floats = NDArray[np.float32]

OTHER_OBJECT = 255  # In an owner map, where 0 is the backdrop and i + 1 is fruit i.
LEAST_VISIBLE = 0.28  # The share of a rendered fruit that must be in view for it to be taught.


@dataclass
class Scene:
    """A picture and its fruit."""

    picture: Pixels  # BGR, or BGRA for a cut-out that still needs a backdrop.
    circles: Floats  # x, y and radius of each fruit, with pixel centres at whole numbers.
    required: NDArray[np.bool_]  # A fruit that is barely in view is neither taught nor counted as background.
    owners: Pixels | None = None  # Only rendered scenes have it, and only their circles are exact.


def is_fruit(owners: Pixels) -> NDArray[np.bool_]:
    return (owners > 0) & (owners < OTHER_OBJECT)


def read_picture(path: Path, flags: int) -> Pixels:
    picture = cv2.imread(str(path), flags)
    if picture is None:
        raise SystemExit(f"{path}: not a picture that can be read")
    return np.asarray(picture, np.uint8)


def read_photos(program: Path, folder: Path, box_margin: float) -> list[Scene]:
    """Read a labelled folder through the detector's own label reader."""
    listing = subprocess.run([program, "labels", folder], stdout=subprocess.PIPE, check=False)
    if listing.returncode:
        raise SystemExit(listing.returncode)
    photos = [json.loads(line) for line in listing.stdout.splitlines()]
    scenes = [photo_scene(read_picture(Path(p["source"]), cv2.IMREAD_COLOR), p["boxes"], box_margin) for p in photos]
    for scene, photo in zip(scenes, photos, strict=True):
        for crowd in photo.get("crowds", []):
            blank(scene, crowd)
    return scenes


def blank(scene: Scene, box: list[float]) -> None:
    """Paint out fruit that was not labelled one by one, which would be learnt as background."""
    left, top, right, bottom = np.round(box).clip(0).astype(int)
    scene.picture[top:bottom, left:right] = GREY
    centres = scene.circles[:, :2]
    scene.required &= ((centres < (left, top)) | (centres > (right, bottom))).any(1)


def photo_scene(picture: Pixels, boxes: list[list[float]], box_margin: float) -> Scene:
    """Turn boxes (left, top, right, bottom), wider than their fruit by box_margin, into circles."""
    corners = np.array(boxes, np.float32).reshape(-1, 2, 2)
    low, high = corners[:, 0], corners[:, 1]
    sides = high - low
    long, short = sides.max(1, keepdims=True), sides.min(1, keepdims=True)
    required = ((short >= 12) & (long <= 2 * short))[:, 0]
    # A box that the photo's edge cuts is the visible part of a square.
    low = np.where(low < 2, high - long, low)
    high = np.where(high > np.array(picture.shape[1::-1]) - 2, low + long, high)
    radii = (high - low).mean(1) / 2 / (1 + box_margin)
    return Scene(picture, np.c_[(low + high) / 2 - 0.5, radii].astype(np.float32), required)


def render(program: Path, count: int, seed: int, options: str) -> list[Scene]:
    """Render scenes by `apple_detector render`."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([program, "render", folder, f"--count={count}", f"--seed={seed}", "--masks", *options.split()], check=True)
        return [rendered_scene(path) for path in sorted(Path(folder).glob("*.json"))]


def rendered_scene(truth: Path) -> Scene:
    fruits = json.loads(truth.read_text())["fruits"]
    return Scene(
        read_picture(truth.with_suffix(".png"), cv2.IMREAD_UNCHANGED),
        np.array([[f["x"], f["y"], f["radius"]] for f in fruits], np.float32).reshape(-1, 3),
        np.array([f["visible_fraction"] >= LEAST_VISIBLE for f in fruits], np.bool_),
        read_picture(truth.with_suffix(".mask.png"), cv2.IMREAD_GRAYSCALE),
    )
