"""The patches that the examiner learns from, and what it should say of them.

Rendered fruit teaches the exact circle and mask. A photo's loose box only bounds them; there,
two different patches of one fruit must also give the same circle, even with a leaf pasted over one.
"""

from dataclasses import dataclass

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from foliage import blend
from networks import GREY, MASK, PATCH, REACH
from scenes import Floats, Pixels, Scene

RENDERED, PHOTOGRAPHED, FALSE = 40, 42, 48  # Fruit and false alarms in a batch; fixed, since new shapes are slow.
# How far a circle's x, y and log radius may be from its box's, in radii, at no loss. A box leaves out what is hidden.
BOX_LOW, BOX_HIGH = torch.tensor([[-0.13, -0.13, -0.1], [0.13, 0.13, 0.22]])
HALF_PIXEL = np.array([0, 0, 0.5])  # A level shares its corner with the view, not its first centre.


@dataclass
class Patch:
    pixels: Pixels
    to_fruit: Floats  # 2 x 3 map from the patch, in proposed radii, to the labelled circle, in its radii.
    mask: Floats | None
    covered: bool = False


def cut(view: Scene, index: int | None, circle: Floats, mirror: int) -> Patch:
    """Cut the patch around a proposed circle as the detector does, from the pyramid level of nearest scale."""
    x, y, radius = circle.tolist()
    step, middle = 2 * REACH * radius / PATCH, (PATCH - 1) / 2
    to_view = np.array([[mirror * step, 0, x - mirror * step * middle], [0, step, y - step * middle]])
    shrink = 2 ** max(0, min(3, round(np.log2(step))))
    level = view.picture
    while len(level) * shrink > len(view.picture):
        level = np.asarray(cv2.resize(level, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
    to_level = (to_view + HALF_PIXEL) / shrink - HALF_PIXEL
    pixels = cv2.warpAffine(level, to_level, (PATCH, PATCH), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, borderValue=(GREY,) * 3)
    if index is None:
        return Patch(np.asarray(pixels), np.zeros((2, 3), np.float32), None)
    true_x, true_y, true_radius = view.circles[index].tolist()
    to_fruit = np.array([[mirror * radius, 0, x - true_x], [0, radius, y - true_y]], np.float32) / true_radius
    mask = None
    if view.owners is not None:
        own = cv2.warpAffine(view.owners, to_view, (PATCH, PATCH), flags=cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP)
        mask = cv2.resize((own == index + 1).astype(np.float32), (MASK, MASK), interpolation=cv2.INTER_AREA)
    return Patch(np.asarray(pixels), to_fruit, None if mask is None else np.asarray(mask))


def cover(random: np.random.Generator, patch: Patch, foliage: Pixels) -> None:
    """Hide up to three sides of a fruit. Boxes go round what is visible, so they alone would teach the circle to shrink."""
    radius, shape = PATCH / 2 / REACH, np.zeros((PATCH, PATCH), np.float32)
    for nearest in (0.05, 0.35, 0.5)[: random.integers(1, 4)]:
        angle, (width, length) = random.uniform(0, 2 * np.pi), radius * random.uniform([0.5, 1.0], [0.9, 1.8])
        x, y = PATCH / 2 + (width + radius * random.uniform(nearest, 0.7)) * np.array([np.cos(angle), np.sin(angle)])
        cv2.ellipse(shape, ((x, y), (2 * width, 2 * length), np.degrees(angle) + random.normal(0, 20)), (1,), -1)
    patch.pixels, patch.covered = blend(foliage, patch.pixels, cv2.GaussianBlur(shape, (3, 3), 0.6)), True


def patches(random: np.random.Generator, views: list[Scene], false_alarms: list[tuple[int, Floats]]) -> list[Patch]:
    """Return a batch: rendered fruit, photographed fruit, the same again but mirrored, and false alarms."""

    def choose(rendered: bool, count: int) -> list[tuple[Scene, int]]:
        fruit = [(v, int(i)) for v in views if (v.owners is not None) == rendered for i in np.flatnonzero(v.required)]
        return [fruit[i] for i in np.resize(random.permutation(len(fruit)), count)] if fruit else []

    def proposed(view: Scene, index: int, mirror: int) -> Patch:
        x, y, radius = view.circles[index]
        dx, dy, growth = random.normal(0, random.uniform(0.04, 0.18), 3).clip(-0.4, 0.4)
        return cut(view, index, np.array([x + dx * radius, y + dy * radius, radius * np.exp(growth)]), mirror)

    photographed = choose(False, PHOTOGRAPHED)
    again = [proposed(view, i, -1) for view, i in photographed]
    for patch, (view, _) in zip(again[::3], photographed[::3], strict=True):
        x, y = random.integers(len(view.picture) - PATCH, size=2)
        cover(random, patch, view.picture[y : y + PATCH, x : x + PATCH])
    return [
        *(proposed(view, i, 1) for view, i in choose(True, RENDERED)),
        *(proposed(view, i, 1) for view, i in photographed),
        *again,
        *(cut(views[i], None, circle, 1) for i, circle in false_alarms),
    ]


def losses(verdicts: Tensor, masks: Tensor, batch: list[Patch]) -> dict[str, Tensor]:
    to_fruit = torch.from_numpy(np.stack([patch.to_fruit for patch in batch]))
    scale = to_fruit[:, 1, 1]
    is_fruit = scale > 0
    is_rendered = torch.tensor([patch.mask is not None for patch in batch])
    is_photographed = is_fruit & ~is_rendered
    centre = (to_fruit[..., :2] @ verdicts[:, 1:3, None])[..., 0] + to_fruit[..., 2]
    error = torch.cat([centre, (verdicts[:, 3] + scale.clamp(min=1e-3).log())[:, None]], 1)
    first, second = error[is_photographed].unflatten(0, (2, -1))
    is_covered = torch.tensor([patch.covered for patch in batch])[is_photographed][len(first) :, None]
    disagreement = (first.detach().where(is_covered, first) - second).abs().mean(1)

    # A real apple is a few per cent from any circle, however well two patches agree.
    missed = torch.cat([error[is_rendered].abs().mean(1), disagreement.repeat(2) + 0.02]).detach()
    log_expected = verdicts[is_fruit, 4]

    # Each photographed fruit is there twice, and rendered ones are easy.
    weights = torch.where(is_fruit, 0.6, 1.0)
    weights[[patch.covered for patch in batch]] = 0  # There may be nothing left of it to see.
    true_masks = torch.from_numpy(np.array([p.mask for p in batch if p.mask is not None], np.float32).reshape(-1, MASK, MASK))
    terms = {
        "verdict": 2 * weights * functional.binary_cross_entropy_with_logits(verdicts[:, 0], is_fruit.float(), reduction="none"),
        "circle": 8 * error[is_rendered].abs(),
        "box": 4 * (error - error.detach().clamp(BOX_LOW, BOX_HIGH))[is_photographed].abs(),
        "agreement": 5 * disagreement,
        "doubt": 0.1 * (missed / log_expected.exp() + log_expected),
        "mask": 6 * functional.binary_cross_entropy_with_logits(masks[is_rendered], true_masks, reduction="none"),
        "loose mask": loose_mask_loss(masks[is_photographed], to_fruit[is_photographed]),
    }
    return {name: term.sum() / max(term.numel(), 1) for name, term in terms.items()}


def loose_mask_loss(masks: Tensor, to_fruit: Tensor) -> Tensor:
    """Some of what lies within a labelled circle is the fruit, and nothing far outside it is."""
    steps = ((torch.arange(MASK) + 0.5) / MASK * 2 - 1) * REACH
    x = to_fruit[:, 0, 0, None] * steps + to_fruit[:, 0, 2, None]
    y = to_fruit[:, 1, 1, None] * steps + to_fruit[:, 1, 2, None]
    distance = (x[:, None, :].square() + y[:, :, None].square()).sqrt().flatten(1)
    logits = masks.flatten(1)
    surest = logits.where(distance < 1, -20).topk(30).values
    return 0.3 * functional.softplus(-surest).mean(1) + 3 * (functional.softplus(logits) * (distance > 1.4)).mean(1)
