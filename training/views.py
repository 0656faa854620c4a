"""Cuts random training views out of scenes."""

from dataclasses import replace

import cv2
import numpy as np

from cameras import Cameras
from networks import GREY
from scenes import OTHER_OBJECT, Pixels, Scene

SIDE = 256
SMALLEST, LARGEST = 7.5, 80  # The radii that the proposer learns, in pixels.
USUAL_RADIUS = 22  # Photos of much larger or smaller fruit are zoomed towards it.


class Views:
    """A seeded, endless source of views."""

    def __init__(self, photos: list[Scene], rendered: list[Scene], seed: int) -> None:
        self.photos, self.rendered = photos, rendered
        self.random = np.random.default_rng(seed)
        self.cameras = Cameras(self.random, SIDE)
        self.backdrops = [window for photo in photos for window in self.fruitless_windows(photo)]

    def of_photo(self) -> Scene:
        photo = self.photos[self.random.integers(len(self.photos))]
        low, high = self.random.choice([(1, 1), (0.8, 1.25), (0.42, 2)], p=[0.4, 0.27, 0.33])
        radius = float(np.median(photo.circles[:, 2])) if len(photo.circles) else USUAL_RADIUS
        zoom = np.clip(radius, USUAL_RADIUS / 2, USUAL_RADIUS * 2) / radius
        view = self.cut(photo, zoom * np.exp(self.random.uniform(np.log(low), np.log(high))))
        return replace(view, picture=self.cameras.retake(view.picture))

    def of_rendering(self) -> Scene:
        view = self.cut(self.rendered[self.random.integers(len(self.rendered))], self.random.uniform(0.65, 1.15))
        assert view.owners is not None
        picture = view.picture
        if picture.shape[2] == 4:
            picture = self.over_foliage(picture, view.owners)
        if len(view.circles) and self.random.random() < 0.03:
            # A blue ball is no fruit, however round.
            blue = cv2.transform(picture, np.array([[0, 0.4, 0.8], [0.3, 0.2, 0.2], [0.5, 0.1, 0]]))
            picture = np.where(is_fruit(view.owners)[..., None], blue, picture)
            view = replace(view, circles=view.circles[:0], required=view.required[:0])
        if self.cameras.chance(0.4):  # Few lenses are as sharp as the renderer.
            picture = self.cameras.blur(picture)
        return replace(view, picture=self.cameras.retake(picture))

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
        outside = (np.abs(circles[:, :2] - SIDE / 2).max(1) - SIDE / 2) / radii
        required = scene.required & (outside < 0.3) & (radii >= SMALLEST) & (radii <= LARGEST)
        picture = warp(scene.picture, move, zoom)
        owners = None
        if scene.owners is not None:
            owners = np.asarray(cv2.warpAffine(scene.owners, move, (SIDE, SIDE), flags=cv2.INTER_NEAREST), np.uint8)
        return Scene(picture, circles, required, owners)

    def over_foliage(self, cutout: Pixels, owners: Pixels) -> Pixels:
        """Lay a cut-out over real foliage, so that a rendered backdrop is no clue."""
        foliage = cv2.resize(self.backdrop(), (SIDE, SIDE))
        alpha = cutout[..., 3].astype(np.float32) / 255
        if self.random.random() < 0.4:
            # Real foliage shows through the rendered leaves too, and so hides the fruit.
            alpha *= 1 - cv2.blur((owners == OTHER_OBJECT).astype(np.float32), (3, 3))
        return np.asarray(cv2.blendLinear(cv2.cvtColor(cutout, cv2.COLOR_BGRA2BGR), foliage, alpha, 1 - alpha))

    def backdrop(self) -> Pixels:
        if self.backdrops and self.random.random() < 0.85:
            return self.backdrops[self.random.integers(len(self.backdrops))]
        # A bench, a wall or a broken sensor: anything from one flat colour to pure noise.
        knots, spread = 2 ** self.random.integers(9), self.random.uniform(0, 90)
        colours = self.random.normal(self.random.uniform(0, 255, 3), spread, (knots, knots, 3))
        return colours.clip(0, 255).astype(np.uint8)

    def fruitless_windows(self, photo: Scene) -> list[Pixels]:
        windows = []
        height, width = photo.picture.shape[:2]
        for _ in range(12):
            half = int(min(self.random.integers(SIDE // 4, SIDE * 3 // 4), width // 2, height // 2))
            x, y = self.random.integers([half, half], [width - half + 1, height - half + 1])
            if (np.abs(photo.circles[:, :2] - (x, y)).max(1) > half + photo.circles[:, 2]).all():
                windows.append(photo.picture[y - half : y + half, x - half : x + half])
        return windows


def is_fruit(owners: Pixels) -> np.ndarray:
    return (owners > 0) & (owners < OTHER_OBJECT)


def warp(picture: Pixels, move: np.ndarray, zoom: float) -> Pixels:
    """Apply an affine map, averaging pixels first where it would skip some."""
    outside = (GREY, GREY, GREY, 255)
    if zoom > 0.6:
        return np.asarray(cv2.warpAffine(picture, move, (SIDE, SIDE), borderValue=outside))
    doubled = 2 * move + np.array([0, 0, 0.5])
    large = cv2.warpAffine(picture, doubled, (2 * SIDE, 2 * SIDE), borderValue=outside)
    return np.asarray(cv2.resize(large, (SIDE, SIDE), interpolation=cv2.INTER_AREA))
