"""Makes, out of the photos' own foliage, what they seldom show: dead leaves, soil in the gaps, and known fruit behind real leaves."""

import math
from dataclasses import replace

import cv2
import numpy as np

from scenes import LEAST_VISIBLE, OTHER_OBJECT, Floats, Pixels, Scene, is_fruit

# Blue, green and red, as multiples of a leaf's own green; each is mixed with the next.
# Any greener or paler would be the colour of some fruit, and teach the networks to miss it.
DEAD_COLOURS = np.array([(0.15, 1.05, 1.15), (0.08, 0.92, 1.15), (0.1, 0.72, 1.15), (0.25, 0.62, 1.05)])  # Lemon to brown.
SOIL_COLOUR = np.array([0.6, 0.82, 1.15])


class Foliage:
    """A seeded source of foliage, for square pictures of one size."""

    def __init__(self, random: np.random.Generator, photos: list[Scene], side: int) -> None:
        self.random, self.side = random, side
        self.windows = [window for photo in photos for window in self.fruitless_windows(photo)]
        # Against the sky, leaves can be cut out exactly.
        self.sprays = [window for window in self.windows if 0.3 < sky(window[::4, ::4]).mean() < 0.8]

    def fruitless_windows(self, photo: Scene) -> list[Pixels]:
        windows = []
        height, width = photo.picture.shape[:2]
        for _ in range(12):
            half = int(min(self.random.integers(self.side // 4, self.side * 3 // 4), width // 2, height // 2))
            x, y = self.random.integers([half, half], [width - half + 1, height - half + 1])
            if (np.abs(photo.circles[:, :2] - (x, y)).max(1) > half + photo.circles[:, 2]).all():
                windows.append(photo.picture[y - half : y + half, x - half : x + half])
        return windows

    def any_of(self, pictures: list[Pixels]) -> Pixels:
        return np.asarray(cv2.resize(pictures[self.random.integers(len(pictures))], (self.side, self.side)))

    def backdrop(self, real_share: float) -> Pixels:
        if self.windows and self.random.random() < real_share:
            return self.any_of(self.windows)
        # A bench, a wall or a broken sensor: anything from one flat colour to pure noise.
        knots, spread = 2 ** self.random.integers(9), self.random.uniform(0, 90)
        colours = self.random.normal(self.random.uniform(0, 255, 3), spread, (knots, knots, 3))
        return self.any_of([colours.clip(0, 255).astype(np.uint8)])

    def behind(self, cutout: Scene) -> Scene:
        """Put real foliage behind a cut-out, so that a rendered backdrop is no clue."""
        assert cutout.owners is not None
        alpha = cutout.picture[..., 3].astype(np.float32) / 255
        if self.random.random() < 0.4:
            # It shows through the rendered leaves too, and so hides the fruit.
            alpha *= 1 - cv2.blur((cutout.owners == OTHER_OBJECT).astype(np.float32), (3, 3))
        return replace(cutout, picture=blend(cutout.picture[..., :3], self.backdrop(0.85), alpha))

    def spray(self) -> tuple[Pixels, Floats]:
        """Return real leaves, and how opaque each pixel is."""
        leaves = self.any_of(self.sprays)
        # Their outermost pixels are half sky.
        alpha = 1 - cv2.blur(cv2.dilate(sky(leaves), np.ones((4, 4))).astype(np.float32), (3, 3))
        return np.asarray(cv2.convertScaleAbs(leaves, alpha=self.random.uniform(0.5, 1))), np.asarray(alpha, np.float32)

    def in_front(self, view: Scene) -> Scene:
        """Hang real leaves in front of rendered fruit."""
        assert view.owners is not None
        leaves, alpha = self.spray()
        owners = np.where(alpha > 0.5, OTHER_OBJECT, view.owners).astype(np.uint8)
        seen = np.bincount(owners[is_fruit(owners)], minlength=len(view.circles) + 1)[1:]
        required = view.required & (seen >= LEAST_VISIBLE * np.pi * view.circles[:, 2] ** 2)
        return Scene(blend(leaves, view.picture, alpha), view.circles, required, owners)

    def wither(self, view: Scene) -> Scene:
        """Strew dead leaves and glimpses of soil, or any warm patch would be taken for fruit."""
        picture = view.picture.copy()
        for x, y in self.random.integers(self.side, size=(10, 2)).tolist():
            reach = int(np.exp(self.random.uniform(np.log(12), np.log(56))))
            if (np.hypot(*(view.circles[:, :2] - (x, y)).T) > view.circles[:, 2] + 0.8 * reach).all():
                top, left = max(0, y - reach), max(0, x - reach)
                window = picture[top : y + reach, left : x + reach]
                rows, columns = np.indices(window.shape[:2], np.float32)
                window[:] = self.dead_leaf(window, (columns + left - x) / reach, (rows + top - y) / reach)
        return replace(view, picture=picture)

    def dead_leaf(self, window: Pixels, x: Floats, y: Floats) -> Pixels:
        """Paint one leaf on a window whose pixels have the given places, from -1 to 1."""
        uniform = self.random.uniform
        angle, width, fullness = uniform(0, 2 * np.pi), uniform(0.35, 0.7), uniform(0.55, 1)
        cos, sin = math.cos(angle), math.sin(angle)
        along = cos * x + sin * y
        across = cos * y - sin * x + uniform(-0.25, 0.25) * along**2
        alpha = np.abs(across) < width * np.maximum(0, 1 - 1.1 * along**2) ** fullness * (1 - 0.2 * along)

        green = cv2.GaussianBlur(cv2.extractChannel(window, 1).astype(np.float32), (0, 0), uniform(0.05, 0.16) * len(x) / 2)
        mean = float(green.mean()) + 1
        if self.random.random() < 0.6:  # The lighter leaves are the nearer, so it is seen between them.
            alpha &= green < mean * uniform(0.9, 1.25)
        own = self.random.normal(0, 0.2) * along + self.random.normal(0, 0.3) * across + self.random.normal(0, 0.06) * np.sign(across)
        detail = cv2.extractChannel(window, 1) - green
        light = (mean * (1 + own) + uniform(0, 1) * (green - mean) + uniform(0, 0.7) ** 2 * detail) * math.exp(uniform(-1.3, 0.7))
        shade = uniform(0, len(DEAD_COLOURS) - 1)
        gains = [np.interp(shade, range(len(DEAD_COLOURS)), channel) for channel in DEAD_COLOURS.T]
        if self.random.random() < 0.2:  # Soil has the colour of pale fruit, but is blotchy.
            knots = self.random.integers(6, 14)
            blotches = cv2.resize(self.random.normal(0, 0.55, (knots, knots)), light.shape[::-1], interpolation=cv2.INTER_CUBIC)
            light, gains = light * np.exp(blotches), list(SOIL_COLOUR)
        leaf = cv2.merge([cv2.convertScaleAbs(np.maximum(light, 0), alpha=gain) for gain in gains])
        return blend(leaf, window, cv2.GaussianBlur(alpha.astype(np.float32), (0, 0), 0.4 * 6 ** uniform(0, 1)))


def sky(picture: Pixels) -> Pixels:
    """Return 1 where a picture is white or blue."""
    blue, green, red = cv2.split(picture)
    return ((np.minimum(blue, red) > 225) | ((blue > 150) & (cv2.subtract(blue, np.maximum(green, red)) > 12))).astype(np.uint8)


def blend(front: np.ndarray, back: np.ndarray, alpha: np.ndarray) -> Pixels:
    return np.asarray(cv2.blendLinear(front, back, alpha, 1 - alpha))
