"""Makes a picture look as if another camera had taken it, of another cultivar, in other light."""

import cv2
import numpy as np

from scenes import Pixels

LEVELS = np.arange(256) / 255
LUMINANCE = np.array([0.114, 0.587, 0.299])


class Cameras:
    """A seeded source of cameras, for square pictures of one size."""

    def __init__(self, random: np.random.Generator, side: int) -> None:
        self.random, self.side = random, side
        self.noise = random.normal(0, 32, (2 * side, 2 * side, 3)).clip(-127, 127).astype(np.int8)

    def retake(self, picture: Pixels, true_colours: bool = False) -> Pixels:
        # Most frames are ordinary, so most pictures change only a little.
        strength = 0.2 if true_colours or self.chance(0.6) else 1.0
        for probability, change in (
            (0 if true_colours else 0.45, self.pale),
            (0.4, self.shade),
            (0.25, self.blur),
            (0.25, self.shake),
        ):
            if self.chance(probability * strength):
                picture = change(picture)
        picture = self.expose(self.tint(picture, strength), strength)
        for probability, change in ((0.5, self.add_noise), (0.15, self.compress)):
            if self.chance(probability * strength):
                picture = change(picture)
        return picture

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pale(self, picture: Pixels) -> Pixels:
        """Turn red skin towards yellow, tan or grey."""
        blue, green, red = cv2.split(picture)
        redness, amount = cv2.subtract(red, green), self.random.uniform(0.3, 0.9)
        green = cv2.addWeighted(green, 1, redness, amount * 0.5, 0)
        blue = cv2.addWeighted(blue, 1, redness, amount * self.random.uniform(-0.2, 0.5), 0)
        return np.asarray(cv2.merge([blue, green, cv2.addWeighted(red, 1, redness, -amount * 0.5, 0)]))

    def shade(self, picture: Pixels) -> Pixels:
        """Cast patches of shadow, from soft to sharp."""
        knots = self.random.integers(3, 9)
        field = cv2.resize(self.random.normal(size=(knots, knots)), (64, 64), interpolation=cv2.INTER_CUBIC)
        lit = np.clip(0.5 + field * self.random.choice([0.3, 1, 4]), 0, 1)
        darkest = self.random.uniform(0.2, 0.7)
        gain = cv2.cvtColor((200 * (darkest + (1.15 - darkest) * lit)).astype(np.uint8), cv2.COLOR_GRAY2BGR)
        return np.asarray(cv2.multiply(picture, cv2.resize(gain, (self.side, self.side)), scale=1 / 200))

    def blur(self, picture: Pixels) -> Pixels:
        return np.asarray(cv2.GaussianBlur(picture, (7, 7), self.random.uniform(0.5, 1.6)))

    def shake(self, picture: Pixels) -> Pixels:
        streak = np.zeros((9, 9), np.float32)
        dx, dy = self.random.integers(-4, 5, 2).tolist()
        cv2.line(streak, (4 - dx, 4 - dy), (4 + dx, 4 + dy), 1)
        return np.asarray(cv2.filter2D(picture, -1, streak / streak.sum()))

    def tint(self, picture: Pixels, strength: float) -> Pixels:
        """Change saturation, hue and white balance."""
        saturation = np.exp(strength * self.random.uniform(-0.9, 0.4))
        mix = saturation * np.eye(3) + (1 - saturation) * LUMINANCE
        turn, _ = cv2.Rodrigues(np.full(3, strength * self.random.normal(0, 0.09)))
        warmth = strength * self.random.normal(-0.04, 0.13)
        balance = np.exp(np.array([-warmth, strength * self.random.normal(0, 0.04), warmth]))
        return np.asarray(cv2.transform(picture, balance[:, None] * (turn @ mix)))

    def expose(self, picture: Pixels, strength: float) -> Pixels:
        """Change gamma and gain, and add the haze of backlight."""
        gamma, gain = np.exp(strength * self.random.uniform([-0.4, -1.0], [1.0, 0.4]))
        haze = strength * self.random.uniform(0, 0.25) * self.chance(0.2)
        curve = haze + (1 - haze) * gain * LEVELS**gamma
        return np.asarray(cv2.LUT(picture, (255 * curve.clip(0, 1) + 0.5).astype(np.uint8)))

    def add_noise(self, picture: Pixels) -> Pixels:
        x, y = self.random.integers(self.side, size=2)
        noise = self.noise[y : y + self.side, x : x + self.side]
        return np.asarray(cv2.addWeighted(picture, 1, noise, self.random.uniform(1, 9) / 32, 0, dtype=cv2.CV_8U))

    def compress(self, picture: Pixels, lowest_quality: int = 30) -> Pixels:
        _, jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, int(self.random.integers(lowest_quality, 95))])
        return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
