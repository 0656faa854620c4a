"""Cuts random training views out of scenes."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from cameras import Cameras
from foliage import Foliage
from networks import GREY
from scenes import Floats, Pixels, Scene, is_fruit

SIDE = 256
SMALLEST, LARGEST = 7.5, 80  # The radii that the proposer learns, in pixels.
USUAL_RADIUS = 22  # Photos of much larger or smaller fruit are zoomed towards it.


@dataclass(kw_only=True)
class Twin(Scene):
    """A view again, changed in ways that should not change a score."""

    move: Floats  # 2 x 3 map from the first view.


class Views:
    """A seeded, endless source of views."""

    def __init__(self, photos: list[Scene], rendered: list[Scene], seed: int) -> None:
        self.photos, self.rendered = photos, rendered
        self.random = np.random.default_rng(seed)
        self.cameras = Cameras(self.random, SIDE)
        self.foliage = Foliage(self.random, photos, SIDE)

    def of_photo(self) -> Scene:
        photo = self.photos[self.random.integers(len(self.photos))]
        low, high = self.random.choice([(1, 1), (0.8, 1.25), (0.42, 2)], p=[0.4, 0.27, 0.33])
        radius = float(np.median(photo.circles[:, 2])) if len(photo.circles) else USUAL_RADIUS
        zoom = np.clip(radius, USUAL_RADIUS / 2, USUAL_RADIUS * 2) / radius
        view = self.cut(photo, zoom * np.exp(self.random.uniform(np.log(low), np.log(high))))
        return self.finish(view)

    def of_rendering(self) -> Scene:
        if self.cameras.chance(0.02):
            return self.of_empty_frame()
        view = self.cut(self.rendered[self.random.integers(len(self.rendered))], self.random.uniform(0.65, 1.15))
        if view.picture.shape[2] == 4:
            view = self.foliage.behind(view)
        if self.foliage.sprays and self.cameras.chance(0.2):
            view = self.foliage.in_front(view)
        assert view.owners is not None
        picture, on_fruit = view.picture, is_fruit(view.owners)[..., None]
        if len(view.circles) and self.cameras.chance(0.03):
            # A blue ball is no fruit, however round.
            blue = cv2.transform(picture, np.array([[0, 0.4, 0.8], [0.3, 0.2, 0.2], [0.5, 0.1, 0]]))
            picture = np.where(on_fruit, blue, picture)
            view = replace(view, circles=view.circles[:0], required=view.required[:0])
        elif self.cameras.chance(0.08):
            # Pale and russet cultivars, which the photos lack.
            tan = self.random.uniform([0.4, 0.7, 0.95], [0.8, 0.95, 1.15])
            picture = np.where(on_fruit, cv2.transform(picture, np.outer(tan, [0.1, 0.45, 0.45])), picture)
        if self.cameras.chance(0.4):  # Few lenses are as sharp as the renderer.
            picture = self.cameras.blur(picture)
        return self.finish(replace(view, picture=picture))

    def of_empty_frame(self) -> Scene:
        """On a small level of the pyramid, a whole frame has the size of a fruit."""
        width = int(self.random.integers(24, 140))
        height = round(width * self.random.uniform(0.55, 1))
        x, y = self.random.integers(SIDE - width, size=2) * self.cameras.chance(0.5)
        picture = np.full((SIDE, SIDE, 3), GREY, np.uint8)
        picture[y : y + height, x : x + width] = cv2.resize(self.foliage.backdrop(0.2), (width, height), interpolation=cv2.INTER_AREA)
        return Scene(picture, np.zeros((0, 3), np.float32), np.zeros(0, np.bool_), np.zeros((SIDE, SIDE), np.uint8))

    def finish(self, view: Scene) -> Scene:
        if withered := self.cameras.chance(0.16):
            view = self.foliage.wither(view)
        return replace(view, picture=self.cameras.retake(view.picture, true_colours=withered))

    def twin(self, view: Scene) -> Twin:
        """Return a photo's view mirrored, shifted by whole pixels, and perhaps compressed."""
        dx, dy = self.random.integers(-16, 17, 2).tolist()
        move = np.array([[-1, 0, SIDE - 1 + dx], [0, 1, dy]], np.float32)
        picture = warp(view.picture, move, 1)
        if self.cameras.chance(0.5):
            picture = self.cameras.compress(picture, lowest_quality=70)
        circles = np.c_[view.circles[:, :2] @ move[:, :2].T + move[:, 2], view.circles[:, 2]]
        return Twin(picture, circles, view.required & in_view(circles), move=move)

    def cut(self, scene: Scene, zoom: float) -> Scene:
        """Zoom, turn and mirror a scene, more often than not around one of its fruit."""
        size = np.array(scene.picture.shape[1::-1])
        half = np.minimum(SIDE / 2 / zoom, size / 2)
        centre = self.random.uniform(0, size)
        if len(scene.circles) and self.random.random() < 0.6:
            centre = self.random.choice(scene.circles)[:2] + self.random.uniform(-half, half) * 0.8
        centre = centre.clip(0.85 * half, size - 0.85 * half)
        angle = self.random.choice([self.random.normal(0, 0.2), self.random.uniform(0, 2 * np.pi)], p=[0.7, 0.3])
        if zoom == 1:  # Resampling blurs, and frames reach the detector without it.
            centre, angle = centre.round(), 0
        cos, sin, mirror = np.cos(angle), np.sin(angle), self.random.choice([-1, 1])
        linear = zoom * np.array([[mirror * cos, -sin], [mirror * sin, cos]])
        move = np.c_[linear, SIDE / 2 - linear @ centre]

        circles = np.c_[scene.circles[:, :2] @ linear.T + move[:, 2], scene.circles[:, 2] * zoom].astype(np.float32)
        radii = circles[:, 2]
        required = scene.required & in_view(circles) & (radii >= SMALLEST) & (radii <= LARGEST)
        picture = warp(scene.picture, move, zoom)
        owners = None
        if scene.owners is not None:
            owners = np.asarray(cv2.warpAffine(scene.owners, move, (SIDE, SIDE), flags=cv2.INTER_NEAREST), np.uint8)
        return Scene(picture, circles, required, owners)


def in_view(circles: Floats) -> np.ndarray:
    return np.abs(circles[:, :2] - SIDE / 2).max(1) < SIDE / 2 + 0.3 * circles[:, 2]


def warp(picture: Pixels, move: np.ndarray, zoom: float) -> Pixels:
    """Apply an affine map, averaging pixels first where it would skip some."""
    outside = (GREY, GREY, GREY, 255)
    if zoom > 0.6:
        return np.asarray(cv2.warpAffine(picture, move, (SIDE, SIDE), borderValue=outside))
    doubled = 2 * move + np.array([0, 0, 0.5])
    large = cv2.warpAffine(picture, doubled, (2 * SIDE, 2 * SIDE), borderValue=outside)
    return np.asarray(cv2.resize(large, (SIDE, SIDE), interpolation=cv2.INTER_AREA))
