"""Starts the node, plays pictures into it as a camera would, and shows the fruit that comes back.

Run it as `scripts/with-ros python3 examples/demo.py [FOLDER]`.
"""

import argparse
import array
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import rclpy
from ament_index_python import get_package_prefix
from apple_detector.msg import FruitArray
from lifecycle_msgs.srv import GetState
from PIL import Image as Pictures
from PIL import ImageDraw, ImageOps
from sensor_msgs.msg import Image

PROGRAMS = Path(get_package_prefix("apple_detector")) / "lib/apple_detector"
PHOTO_SUFFIXES = {".jpg", ".jpeg", ".png", ".bmp", ".tif", ".tiff", ".webp"}
PATIENCE = 60  # Seconds.


class Camera:
    """An rclpy node that publishes one picture at a time to a running detector."""

    def __init__(self, namespace: str, detector: "subprocess.Popen[bytes]") -> None:
        self.detector = detector
        self.node = rclpy.create_node("demo_camera", namespace=namespace)
        self.results: list[FruitArray] = []
        self.node.create_subscription(FruitArray, "fruits", self.results.append, 10)
        self.publisher = self.node.create_publisher(Image, "image", 10)
        state = self.node.create_client(GetState, "apple_detector/get_state")
        self.wait(lambda: self.publisher.get_subscription_count() > 0 and state.service_is_ready())
        # The detector may find us seconds after we find it. Its answer shows that it has.
        self.wait(state.call_async(GetState.Request()).done)

    def wait(self, done: Callable[[], bool]) -> None:
        """Spins until something is done."""
        deadline = time.monotonic() + PATIENCE
        while not done():
            if self.detector.poll() is not None or time.monotonic() > deadline:
                raise TimeoutError("the node gave no answer; its log above says why")
            rclpy.spin_once(self.node, timeout_sec=0.1)

    def show(self, picture: Pictures.Image) -> FruitArray:
        """Returns what the detector finds in an RGB picture."""
        frame = Image(width=picture.width, height=picture.height, encoding="rgb8", step=3 * picture.width)
        frame.header.frame_id, frame.header.stamp = "camera_optical_frame", self.node.get_clock().now().to_msg()
        frame.data = array.array("B", picture.tobytes())
        self.results.clear()
        self.publisher.publish(frame)
        self.wait(lambda: bool(self.results) and self.results[-1].header == frame.header)
        return self.results[-1]


def load(path: Path) -> Pictures.Image:
    """Returns a photo as RGB, the right way up."""
    with Pictures.open(path) as photo:
        return (ImageOps.exif_transpose(photo) or photo).convert("RGB")


def report(name: str, result: FruitArray) -> None:
    """Prints a line for each fruit."""
    print(f"{name}: {len(result.fruits)} fruit")
    for i, f in enumerate(result.fruits):
        behind = f", behind {', '.join(map(str, f.hidden_by))}" if f.hidden_by else ""
        print(
            f"  {i}: centre ({f.x:.1f}, {f.y:.1f}), radius {f.radius:.1f} px, score {f.score:.2f}, {f.visible_fraction:.0%} visible{behind}"
        )


def annotate(picture: Pictures.Image, result: FruitArray) -> None:
    """Draws each fruit's circle and number: cyan, or yellow if it is behind another."""
    pen = ImageDraw.Draw(picture)
    for i, f in enumerate(result.fruits):
        colour = "yellow" if f.hidden_by else "cyan"
        pen.ellipse((f.x - f.radius, f.y - f.radius, f.x + f.radius, f.y + f.radius), outline=colour, width=1 + picture.width // 600)
        pen.text((f.x, f.y), str(i), fill=colour)


def play(photos: list[Path], pipeline: str, output: Path) -> bool:
    """Shows the photos to a node of our own, and says whether all could be read."""
    # Stay on this machine and in a namespace, where no robot listens.
    os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
    os.environ.setdefault("ROS_DOMAIN_ID", "76")
    namespace = f"/demo{os.getpid()}"
    arguments = ["--ros-args", "-r", f"__ns:={namespace}", "-p", f"pipeline:={pipeline}"]
    all_read = True
    with subprocess.Popen([PROGRAMS / "apple_detector_node", *arguments]) as detector:
        try:
            rclpy.init()
            camera = Camera(namespace, detector)
            for path in photos:
                try:
                    picture = load(path)
                except (OSError, Pictures.DecompressionBombError) as error:
                    print(f"{path}: {error}", file=sys.stderr)
                    all_read = False
                    continue
                result = camera.show(picture)
                report(path.name, result)
                annotate(picture, result)
                picture.save(output / f"{path.name}.annotated.jpg", quality=90)
        finally:
            detector.terminate()
            rclpy.try_shutdown()
    return all_read


def main() -> int:
    """Runs the demo, and returns its exit status."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="your own photos; by default, rendered orchard scenes")
    parser.add_argument("--pipeline", choices=["overlapped", "young"], default="overlapped", help="ripe fruit, or young green fruit")
    parser.add_argument("--output", type=Path, default=Path("demo-output"), help="where the annotated pictures go")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scenes:
        folder = options.folder or Path(scenes)
        if not options.folder:
            kind = "young" if options.pipeline == "young" else "ripe"
            subprocess.run([PROGRAMS / "apple_detector", "render", scenes, "--count=3", f"--kind={kind}", "--layout=clusters"], check=True)
        photos = sorted(p for p in folder.glob("*") if p.suffix.lower() in PHOTO_SUFFIXES and not p.name.startswith("."))
        if not photos:
            parser.error(f"there are no photos in {folder}")
        options.output.mkdir(parents=True, exist_ok=True)
        all_read = play(photos, options.pipeline, options.output)
    print(f"The annotated pictures are in {options.output}/")
    return 0 if all_read else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except TimeoutError as failure:
        sys.exit(f"demo: {failure}")
