"""Time apple_detector through each interface, beside YOLO11n, and print Markdown tables. `make bench` runs it."""

import argparse
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from ament_index_python import get_package_prefix

import live
from camera import RATE, Camera

ROOT = Path(__file__).parents[1]
PROGRAMS = Path(get_package_prefix("apple_detector")) / "lib/apple_detector"
SIZES, COUNTS = [(640, 480), (1280, 720), (1920, 1080), (3840, 2160)], [0, 10, 300]
ROUNDS = 3  # Sides that are compared take turns, so that each meets the same machine.
METHODS = [(pipeline, proposals) for proposals in ("network", "colour") for pipeline in ("overlapped", "young")]


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--yolo", type=Path, help="a YOLO11n exported to ONNX at 640 x 640")
    parser.add_argument("--ripe", type=Path, help="a folder of 640 x 640 photos of ripe fruit; rendered ones otherwise")
    parser.add_argument("--young", type=Path, help="the same, of young fruit")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--only", choices=["peers", "node", "growth", "scenes"], help="print one table")
    return parser.parse_args()


def output(*command: object) -> str:
    return subprocess.check_output([str(word) for word in command], text=True)


def row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


class Bench:
    def __init__(self, threads: int, scratch: Path) -> None:
        self.threads, self.scratch = threads, scratch

    def rules(self, pipeline: str = "overlapped", proposals: str = "network") -> list[str]:
        return ["-p", f"pipeline:={pipeline}", "-p", f"proposals:={proposals}", "-p", f"threads:={self.threads}"]

    def library(self, photos: list[Path], *options: str, method: tuple[str, str] = METHODS[0]) -> float:
        choice = f"--pipeline={method[0]}", f"--proposals={method[1]}", f"--threads={self.threads}"
        return float(output(ROOT / "bin/bench", "time", *choice, *options, *photos))

    def detect(self, inputs: list[Path], method: tuple[str, str] = METHODS[0]) -> float:
        """Milliseconds for the whole process."""
        began = time.perf_counter()
        command: list[str | Path] = [PROGRAMS / "apple_detector", "detect", *self.rules(*method), *inputs]
        done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=False)
        if done.returncode:
            raise SystemExit(done.stderr)
        return 1000 * (time.perf_counter() - began)

    def per_photo(self, photos: list[Path], method: tuple[str, str] = METHODS[0]) -> float:
        """Milliseconds a photo through `detect`, decoding and JSON included, start-up not."""
        few = photos[: self.threads]
        return (self.detect(few + photos, method) - self.detect(few, method)) / len(photos)

    def bag(self, photo: Path, frames: int) -> float:
        """Milliseconds for a bag with depth through `detect`, without start-up."""
        camera = Camera(photo, with_depth=True)
        short, long = (self.detect([camera.record(self.scratch / "bag.mcap", n)]) for n in (1, 1 + frames))
        return long - short

    def photos(self, folder: Path | None, kind: str) -> list[Path]:
        if folder is None:
            folder = self.scratch / kind
            options = "--count=100", "--width=640", "--height=640", "--min-radius=18", "--max-radius=40", f"--kind={kind}"
            output(PROGRAMS / "apple_detector", "render", folder, *options)
        return sorted(path for path in folder.iterdir() if path.suffix.lower() in {".jpg", ".jpeg", ".png"})

    def scene(self, width: int, height: int, count: int) -> Path:
        photo = self.scratch / f"{width}-{count}.jpg"
        output(ROOT / "bin/bench", "scene", photo, f"--width={width}", f"--height={height}", f"--fruit={count}")
        return photo

    def node(self, photo: Path, with_depth: bool) -> live.Live:
        return live.Live(PROGRAMS / "apple_detector_node", self.rules(), Camera(photo, with_depth))

    def beside_peers(self, yolo: Path | None, folders: dict[str, Path | None]) -> None:
        heading("Photos", "Detector", "Pixels to fruit, ms", "A folder, ms a photo")
        for pipeline, kind in (("overlapped", "ripe"), ("young", "young")):
            photos = self.photos(folders[kind], kind)
            rounds = defaultdict(list)
            for _ in range(ROUNDS):
                for proposals in ("network", "colour"):
                    method = pipeline, proposals
                    rounds[", ".join(method)].append([self.library(photos, method=method), self.per_photo(photos, method)])
                for engine in ("onnxruntime", "openvino") if yolo else ():
                    times = output(ROOT / ".tools/peers/bin/python", ROOT / "bench/yolo.py", engine, yolo, self.threads, *photos)
                    rounds[f"YOLO11n, {engine}"].append([float(word) for word in times.split()])
            for name, figures in rounds.items():
                row(kind, name, *map(statistics.median, zip(*figures, strict=True)))

    def across_scenes(self) -> None:
        others = [", ".join(method) for method in METHODS[1:]]
        heading("Size", "Fruit", "Library", "With depth", "Folder", "Bag with depth", "Node", "Node with depth", *others)
        for width, height in SIZES:
            frames = max(12, 25_000_000 // (width * height))
            repeat = f"--repeat={frames // 2}"
            for count in COUNTS:
                photo = self.scene(width, height, count)
                cells = [self.library([photo], repeat), self.library([photo], repeat, "--depth"), self.per_photo([photo] * frames)]
                cells.append(self.bag(photo, frames) / frames)
                for with_depth in (False, True):
                    with self.node(photo, with_depth) as node:
                        cells.append(statistics.median(node.latencies(frames // 2)))
                row(f"{width} x {height}", count, *cells, *(self.library([photo], "--repeat=5", method=m) for m in METHODS[1:]))

    def growth(self) -> None:
        def library(photos: list[Path]) -> list[float]:
            return [self.library([photo], "--repeat=30", "--depth") for photo in photos]

        heading("Ten times the", "Before, ms", "After, ms", "Ratio")
        by_pixels = [self.scene(1214, 683, 10), self.scene(3840, 2160, 10)]
        by_fruit = [self.scene(1280, 720, 30), self.scene(1280, 720, 300)]
        photo = self.scene(640, 480, 10)
        rounds = defaultdict(list)
        for _ in range(ROUNDS):
            rounds["pixels: 1214 x 683 to 3840 x 2160"].append(library(by_pixels))
            rounds["fruit: 30 to 300, at 1280 x 720"].append(library(by_fruit))
            rounds["frames: a bag of 100 to 1,000, at 640 x 480"].append([self.bag(photo, 100), self.bag(photo, 1000)])
        for name, figures in rounds.items():
            before, after = map(statistics.median, zip(*figures, strict=True))
            row(name, before, after, after / before)

    def node_at_camera_rate(self) -> None:
        photo = self.scene(1280, 720, 10)
        heading("1280 x 720, 10 fruit, with depth", "")
        latencies: list[float] = []
        overheads, loads = [], []
        with self.node(photo, with_depth=True) as node:
            for _ in range(25):  # A second each by turns, so that both meet the same machine.
                loads.append(node.cores_used(lambda: latencies.extend(node.latencies(RATE, 1 / RATE))))
                library = self.library([photo], "--depth", f"--rate={RATE}", f"--repeat={RATE}")
                overheads.append(statistics.median(latencies[-RATE:]) - library)
            idle = node.cores_used(lambda: time.sleep(5))
        row(f"Publish to fruits at {RATE} Hz, median, ms", statistics.median(latencies))
        row("99th percentile, ms", statistics.quantiles(latencies, n=100)[-1])
        row("Median less the library's at that rate, ms", statistics.median(overheads))
        row("Of that, within the camera's call to publish, ms", statistics.median(node.publishing))
        row("Processor time, % of a core", 100 * statistics.mean(loads))
        row("Idle, % of a core", 100 * idle)
        row("`detect`, start to first result, ms", statistics.median(self.detect([photo]) for _ in range(5)))


def main() -> None:
    args = arguments()
    live.start_ros(ROOT / "config/fastdds_large_images.xml")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args.threads, Path(scratch))
        if args.only in {None, "peers"}:
            bench.beside_peers(args.yolo, {"ripe": args.ripe, "young": args.young})
        if args.only in {None, "node"}:
            bench.node_at_camera_rate()
        if args.only in {None, "growth"}:
            bench.growth()
        if args.only in {None, "scenes"}:
            bench.across_scenes()


if __name__ == "__main__":
    main()
