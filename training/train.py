"""Train the proposer and the examiner together, or fine-tune them on your own photos."""

import argparse
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from tqdm import trange

import examining
import export
import proposing
from networks import Examiner, Proposer
from scenes import Pixels, Scene, read_photos, render
from views import Views

PHOTO_VIEWS, RENDERED_VIEWS, TWINS = 15, 8, 4  # In a batch; the twins are of its first views.
CHECKPOINT_STEPS = 1000


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("photos", type=Path, nargs="+", help="labelled folders, as `apple_detector evaluate` reads them")
    parser.add_argument(
        "--out", type=Path, required=True, help="the model's folder; a run that was stopped goes on from its checkpoint there"
    )
    parser.add_argument("--start", type=Path, help="the folder of a model to fine-tune")
    parser.add_argument("--steps", type=int, default=37_000, help="batches to train on")
    parser.add_argument("--rate", type=float, help="the peak learning rate; 0.008 if not given, or 0.002 with --start")
    parser.add_argument("--scenes", type=int, default=4000, help="scenes to render")
    parser.add_argument("--box-margin", type=float, default=0.2, help="how much wider than its fruit a box is; 0 for tight boxes")
    parser.add_argument("--seed", type=int, default=1, help="seeds every random choice")
    parser.add_argument("--threads", type=int, default=1, help="processor threads")
    parser.add_argument(
        "--program", type=Path, default=Path(__file__).parents[1] / "bin/apple_detector", help="reads labels and renders scenes"
    )
    return parser.parse_args()


def render_scenes(program: Path, count: int, seed: int) -> list[Scene]:
    usual = "--min-radius=10 --max-radius=70"
    shares = {
        f"{usual} --cutout --clutter": 0.2,
        f"{usual} --cutout --leaves=0.4": 0.15,
        f"{usual} --cutout --leaves=0.4 --layout=clusters": 0.1,
        f"{usual} --clutter --leaves=0.7": 0.25,
        f"{usual} --leaves=0.3 --layout=clusters": 0.1,
        f"{usual} --leaves=0.3 --layout=pair": 0.1,
        "--min-radius=60 --max-radius=200 --clutter --leaves=0.5": 0.1,
    }
    return [
        scene
        for i, (options, share) in enumerate(shares.items())
        for scene in render(program, max(1, round(count * share)), 10 * seed + i, f"--width=320 --height=320 --kind=any {options}")
    ]


def rows(pictures: list[Pixels], device: torch.device) -> Tensor:
    return torch.from_numpy(np.stack(pictures)).flatten(2)[:, None].to(device)


def draw_views(source: Views) -> list[Scene]:
    return [source.of_photo() for _ in range(PHOTO_VIEWS)] + [source.of_rendering() for _ in range(RENDERED_VIEWS)]


def examples(source: Views) -> dict[str, Tensor]:
    """Inputs that show the range of each network's values."""
    views, cpu = draw_views(source) + draw_views(source), torch.device("cpu")
    patches = examining.patches(source.random, views, [])
    return {"proposer": rows([view.picture for view in views], cpu), "examiner": rows([p.pixels for p in patches], cpu)}


def batch_losses(networks: nn.ModuleDict, source: Views, device: torch.device) -> dict[str, Tensor]:
    views = draw_views(source)
    twins = [source.twin(view) for view in views[:TWINS]]
    with torch.autocast(device.type, torch.bfloat16):
        cells = networks["proposer"](rows([view.picture for view in views + twins], device)).float().cpu()
        # The proposer's own mistakes are the examiner's negatives.
        patches = examining.patches(source.random, views, proposing.false_alarms(cells[:-TWINS].detach(), views, examining.FALSE))
        verdicts, masks = networks["examiner"](rows([patch.pixels for patch in patches], device))
    return {
        "proposal": proposing.loss(cells, views + twins),
        "unsteadiness": proposing.unsteadiness(cells[:TWINS], cells[-TWINS:], twins),
        **examining.losses(verdicts.cpu(), masks.cpu(), patches),
    }


def make_optimisers(networks: nn.ModuleDict) -> list[torch.optim.Optimizer]:
    matrices = [value for name, value in networks.named_parameters() if name.endswith("matrix")]
    others = [value for name, value in networks.named_parameters() if not name.endswith("matrix")]
    return [torch.optim.Muon(matrices, weight_decay=0.02), torch.optim.AdamW(others, weight_decay=0, fused=True)]


def pace(step: int, steps: int) -> float:
    """The learning rate as a share of its peak: a short rise, then a straight fall."""
    return min((step + 1) / 100, 1 - step / steps)


def main() -> None:
    args = arguments()
    cv2.setNumThreads(1)
    torch.set_num_threads(args.threads)
    torch.manual_seed(args.seed)
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    networks = nn.ModuleDict({"proposer": Proposer(), "examiner": Examiner()}).to(device)
    optimisers = make_optimisers(networks)
    rate = args.rate or (0.002 if args.start else 0.008)
    if args.start:
        export.load(networks, args.start)

    photos = [photo for folder in args.photos for photo in read_photos(args.program, folder, args.box_margin)]
    source = Views(photos, render_scenes(args.program, args.scenes, args.seed), args.seed)

    args.out.mkdir(parents=True, exist_ok=True)
    checkpoint, first_step = args.out / "checkpoint.pt", 0
    parts: list[nn.Module | torch.optim.Optimizer] = [networks, *optimisers]
    if checkpoint.exists():
        first_step, source.random.bit_generator.state, states = torch.load(checkpoint)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)

    totals: dict[str, float] = defaultdict(float)
    progress = trange(first_step, args.steps, initial=first_step, total=args.steps, mininterval=5)
    for step in progress:
        losses = batch_losses(networks, source, device)
        torch.stack(list(losses.values())).sum().backward()
        for optimiser, peak in zip(optimisers, (rate, 0.4 * rate), strict=True):
            optimiser.param_groups[0]["lr"] = peak * pace(step, args.steps)
            optimiser.step()
            optimiser.zero_grad()
        for name, value in losses.items():
            totals[name] += value.item() / CHECKPOINT_STEPS
        if (step + 1) % CHECKPOINT_STEPS == 0:
            progress.write(f"step {step + 1}: " + ", ".join(f"{name} {value:.3f}" for name, value in totals.items()))
            totals.clear()
            partial = checkpoint.with_suffix(".part")  # A stop while writing keeps the last one whole.
            torch.save((step + 1, source.random.bit_generator.state, [part.state_dict() for part in parts]), partial)
            partial.replace(checkpoint)
    export.save(networks, args.out, examples(source))
    checkpoint.unlink(missing_ok=True)


if __name__ == "__main__":
    main()
