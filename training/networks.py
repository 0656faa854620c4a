"""The two networks: the proposer sees the whole frame, the examiner one fruit at a time.

Both take 8-bit BGR rows exactly as they lie in memory, shaped (N, 1, height, 3 * width),
so that the detector hands over a frame without converting it.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

CELL = 8  # Input pixels a side of one cell of the proposer's output.
PATCH = 48  # Pixels a side of the examiner's input.
REACH = 1.6  # The patch extends this many proposed radii from the proposed centre.
MASK = 24  # Cells a side of the examiner's mask, which covers the patch.
GREY = 128  # What lies beyond the edge of a frame.


class Layer(nn.Module):
    """A convolution and batch normalisation. The weight is a matrix, as Muon wants it."""

    def __init__(self, inputs: int, outputs: int, size: int = 3, stride: int = 1) -> None:
        super().__init__()
        self.size, self.stride = size, stride
        self.matrix = nn.Parameter(torch.randn(outputs, size * size * inputs) / (size * inputs**0.5))
        self.norm = nn.BatchNorm2d(outputs, momentum=0.03)

    def forward(self, x: Tensor) -> Tensor:
        kernel = self.matrix.unflatten(1, (self.size, self.size, -1)).permute(0, 3, 1, 2)
        return self.norm(functional.conv2d(x, kernel, None, self.stride, self.size // 2))


class Stem(Layer):
    """A layer over blocks of 4 x 4 pixels that do not overlap."""

    def __init__(self, outputs: int, abreast: int = 1) -> None:
        super().__init__(3, outputs, size=4, stride=4)
        self.abreast = abreast

    def forward(self, rows: Tensor) -> Tensor:
        if not self.training:
            return self.exported(rows)
        # The same sum as a matrix product, which trains several times faster.
        blocks = rows[:, 0].view(torch.int32).unflatten(1, (-1, 4))  # Moved four bytes at a time.
        blocks = blocks.unflatten(3, (-1, 3 * rows.itemsize)).transpose(2, 3).flatten(3).view(rows.dtype)
        return self.norm(functional.linear(blocks.bfloat16(), self.matrix).permute(0, 3, 1, 2)).relu_()

    def exported(self, rows: Tensor) -> Tensor:
        """A row's bytes are channels, as ONNX Runtime's integer kernels lay them out.

        On a large picture they spend more on each place than on its sums, so blocks are taken some abreast.
        """
        gain = self.norm.weight / (self.norm.running_var + self.norm.eps).sqrt()
        bias = (self.norm.bias - gain * self.norm.running_mean).repeat(self.abreast)
        kernel = torch.einsum("ab,orc->aobcr", torch.eye(self.abreast), (gain[:, None] * self.matrix).view(-1, 4, 12))
        strips = rows.reshape(rows.shape[0], rows.shape[2], -1, 12 * self.abreast).permute(0, 3, 1, 2).float()
        x = functional.conv2d(strips, kernel.reshape(-1, 12 * self.abreast, 4, 1), bias, (4, 1)).relu_()
        if self.abreast == 1:
            return x
        return x.permute(0, 2, 3, 1).reshape(rows.shape[0], rows.shape[2] // 4, -1, self.norm.num_features).permute(0, 3, 1, 2)


class Stage(nn.Module):
    """Halves the resolution, then refines by residual layers."""

    def __init__(self, inputs: int, outputs: int, depth: int) -> None:
        super().__init__()
        self.halve = Layer(inputs, outputs, stride=2)
        self.refine = nn.ModuleList(Layer(outputs, outputs) for _ in range(depth))

    def forward(self, x: Tensor) -> Tensor:
        x = self.halve(x).relu_()
        for layer in self.refine:
            x = (layer(x) + x).relu_()
        return x


class Merge(nn.Module):
    """Brings coarse features up to the next finer ones."""

    def __init__(self, coarse: int, fine: int, outputs: int) -> None:
        super().__init__()
        self.project = Layer(coarse, fine, size=1)
        self.mix = Layer(fine, outputs)

    def forward(self, coarse: Tensor, fine: Tensor, height: int, width: int) -> Tensor:
        """The size is that of coarse; an exported network that asks a tensor for it must first convert the tensor."""
        x = self.project(coarse)
        if self.training:
            x = functional.interpolate(x, scale_factor=2.0)
        else:  # The same, but ONNX Runtime repeats runs of bytes many times faster than it resizes them.
            channels = self.project.norm.num_features
            pixels = x.permute(0, 2, 3, 1)
            lines = torch.cat([pixels, pixels], 3).reshape(-1, 2 * width * channels)
            x = torch.cat([lines, lines], 1).reshape(-1, 2 * height, 2 * width, channels).permute(0, 3, 1, 2)
        return self.mix(x + fine).relu_()


class Proposer(nn.Module):
    """For each cell: the logit that a fruit is centred near, the offset to that centre, and log radius, in cells."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = Stem(32, abreast=2)
        self.down8, self.down16, self.down32 = Stage(32, 32, 1), Stage(32, 48, 2), Stage(48, 64, 2)
        self.up16, self.up8 = Merge(64, 48, 48), Merge(48, 32, 16)
        self.head = nn.Conv2d(16, 4, 1)
        self.head.load_state_dict({"weight": self.head.weight * 0.1, "bias": torch.tensor([-3.0, 0, 0, 1])})

    def forward(self, rows: Tensor) -> Tensor:
        by8 = self.down8(self.stem(rows))
        by16 = self.down16(by8)
        height, width = rows.shape[2] // 32, rows.shape[3] // (3 * 32)
        return self.head(self.up8(self.up16(self.down32(by16), by16, height, width), by8, 2 * height, 2 * width))


class Examiner(nn.Module):
    """For a patch around a proposal: a verdict, and the mask of the fruit's visible pixels as logits.

    The verdict is the logit that it is a fruit; the whole fruit's centre x, y and log radius, in
    proposed radii; and the log of their expected absolute error.
    """

    def __init__(self) -> None:
        super().__init__()
        self.stem = Stem(32)
        self.refine = Layer(32, 32)
        self.down8, self.down16 = Stage(32, 48, 1), Stage(48, 64, 1)
        self.summary = Layer(64 * (PATCH // 16) ** 2, 96, size=1)
        self.verdict = nn.Conv2d(96, 5, 1)
        self.verdict.load_state_dict({"weight": self.verdict.weight * 0.1, "bias": torch.tensor([0, 0, 0, 0, -2.0])})
        self.up8, self.up4 = Merge(64, 48, 32), Merge(32, 32, 16)
        self.mask = nn.Conv2d(16, 4, 1)

    def forward(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        rows = rows.float()
        rows = rows * (1 / (rows.mean((2, 3), keepdim=True) + 8)) - 1  # Fruit in shade looks like fruit in sun.
        by4 = self.stem(rows)
        by4 = (self.refine(by4) + by4).relu_()
        by8 = self.down8(by4)
        by16 = self.down16(by8)
        summary = self.summary(by16.flatten(1)[:, :, None, None]).relu_()
        mask = self.mask(self.up4(self.up8(by16, by8, PATCH // 16, PATCH // 16), by4, PATCH // 8, PATCH // 8))
        with torch.autocast(rows.device.type, enabled=False):
            return self.verdict(summary.float()).flatten(1), functional.pixel_shuffle(mask.float(), 2)[:, 0]
