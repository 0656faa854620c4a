"""What the proposer should say of a view, and what it gets wrong."""

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from networks import CELL
from scenes import Floats, Scene
from views import LARGEST, SIDE, Twin

CENTRES = (np.arange(SIDE // CELL, dtype=np.float32) + 0.5) * CELL - 0.5


def target(view: Scene) -> Floats:
    """Return maps of: heat, whether the heat counts, the weight of the circle, and the circle's three values."""
    maps = np.zeros((6, len(CENTRES), len(CENTRES)), np.float32)
    heat, counts, weight = maps[:3]
    counts[:] = 1
    for (x, y, radius), required in zip(view.circles.tolist(), view.required, strict=True):
        if max(abs(x - SIDE / 2), abs(y - SIDE / 2)) > SIDE / 2 + radius:
            continue
        # A centre beyond the edge is voiced by the nearest cell inside.
        squared = (CENTRES - min(max(x, 0), SIDE)) ** 2 + (CENTRES[:, None] - min(max(y, 0), SIDE)) ** 2
        if not required:
            if radius < 1.4 * LARGEST:  # The skin of a much larger fruit is background.
                counts[squared < max(0.8 * radius, CELL) ** 2] = 0
            continue
        # Flat on top, so that the score does not depend on where in its cell a centre falls.
        bump = np.minimum(1.5 * np.exp(-squared / (2 * max(0.3 * radius, 5) ** 2)), 1)
        rows, columns = np.nonzero((bump > heat) & (bump > 0.25))
        np.maximum(heat, bump, out=heat)
        weight[rows, columns] = bump[rows, columns] / bump.sum()
        maps[3, rows, columns] = (x - CENTRES[columns]) / CELL
        maps[4, rows, columns] = (y - CENTRES[rows]) / CELL
        maps[5, rows, columns] = np.log(radius / CELL)
    counts[heat > 0.25] = 1
    return maps


def loss(output: Tensor, views: list[Scene]) -> Tensor:
    """Quality focal loss on the heat (Li et al., "Generalized Focal Loss", 2020), and the circle's error in radii."""
    maps = torch.from_numpy(np.stack([target(view) for view in views]))
    heat, counts, weight = maps[:, :3].unbind(1)
    entropy = functional.binary_cross_entropy_with_logits(output[:, 0], heat, reduction="none")
    focal = (counts * entropy * (output[:, 0].sigmoid() - heat).square()).sum() / (heat.sum() + len(views))
    error = (output[:, 1:] - maps[:, 3:]).abs()
    error = error[:, :2].sum(1) / maps[:, 5].exp() + error[:, 2]
    return 4 * focal + (weight * error).sum() / (weight.sum() + 1)


def unsteadiness(output: Tensor, twin_output: Tensor, twins: list[Twin]) -> Tensor:
    """How much the scores of views and of their twins differ. A fruit near the threshold flickers by that."""
    heats = output[:, 0].sigmoid(), twin_output[:, 0].sigmoid()
    tops = [functional.max_pool2d(heat, 3, 1, 1) for heat in heats]
    forth = np.stack([twin.move for twin in twins])
    back = np.stack([cv2.invertAffineTransform(twin.move) for twin in twins])
    differences = []
    for heat, top, other, moves in zip(heats, tops, tops[::-1], (forth, back), strict=True):
        index, row, column = ((heat == top) & (heat > 0.15)).nonzero().numpy().T
        there = (moves[index] @ np.c_[CENTRES[column], CENTRES[row], np.ones(len(row))][..., None])[..., 0]
        x, y = (there // CELL).astype(int).T
        inner = (np.minimum.reduce([x, y, row, column]) > 1) & (np.maximum.reduce([x, y, row, column]) < len(CENTRES) - 2)
        differences.append(heat[index, row, column][inner] - other[index[inner], y[inner], x[inner]])
    difference = torch.cat(differences)
    return 15 * difference.square().sum() / (len(difference) + len(twins))


def false_alarms(output: Tensor, views: list[Scene], count: int) -> list[tuple[int, Floats]]:
    """Return the view and circle of the strongest proposals that are near no fruit."""
    heat = output[:, 0]
    peaks = heat.where(heat == functional.max_pool2d(heat, 3, 1, 1), -torch.inf)
    found = []
    for flat in peaks.flatten().topk(8 * count).indices.tolist():
        index, row, column = np.unravel_index(flat, heat.shape)
        dx, dy, log_radius = output[index, 1:, row, column].tolist()
        radius = CELL * np.exp(np.clip(log_radius, -0.2, 2.4))
        circle = np.array([CENTRES[column] + CELL * dx, CENTRES[row] + CELL * dy, radius], np.float32)
        fruit = views[index].circles
        near = np.hypot(*(fruit[:, :2] - circle[:2]).T) < 0.85 * np.maximum(fruit[:, 2], radius)
        if not (near & (np.abs(np.log(fruit[:, 2] / radius)) < 0.7)).any():
            found.append((int(index), circle))
            if len(found) == count:
                break
    return found
