"""A camera that shows one scene, to the node or to a bag."""

import array
import os
from pathlib import Path

import numpy as np
import PIL.Image
from builtin_interfaces.msg import Time
from mcap.writer import CompressionType, Writer
from rclpy.serialization import serialize_message
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Header

RATE = 30  # Frames a second.


class Camera:
    """Shows what `bench scene` rendered, with the calibration that it used."""

    def __init__(self, photo: Path, with_depth: bool) -> None:
        picture = PIL.Image.open(photo).convert("RGB")
        width, height = picture.size

        def image(encoding: str, data: bytes) -> Image:
            return Image(width=width, height=height, encoding=encoding, step=len(data) // height, data=array.array("B", data))

        self.messages = {}
        if with_depth:
            k = np.array([[width, 0, (width - 1) / 2], [0, width, (height - 1) / 2], [0, 0, 1]])
            self.messages["camera_info"] = CameraInfo(width=width, height=height, k=k.ravel(), p=np.c_[k, np.zeros(3)].ravel())
            self.messages["depth"] = image("16UC1", Path(f"{photo}.depth").read_bytes())
        self.messages["image"] = image("rgb8", picture.tobytes())

    def stamp(self, frame: int) -> int:
        """Stamp the messages as those of a frame, and return the stamp in nanoseconds."""
        nanoseconds = 10**9 + frame * 10**9 // RATE
        for message in self.messages.values():
            message.header = Header(stamp=Time(sec=nanoseconds // 10**9, nanosec=nanoseconds % 10**9), frame_id="camera_optical_frame")
        return nanoseconds

    def record(self, path: Path, frames: int) -> Path:
        """Write an MCAP bag without compression, as `ros2 bag record` does."""
        with path.open("wb") as file:
            bag = Writer(file, compression=CompressionType.NONE, enable_crcs=False)
            bag.start("ros2")
            channels = {}
            for topic, message in self.messages.items():
                schema = bag.register_schema(f"sensor_msgs/msg/{type(message).__name__}", "ros2msg", b"")
                channels[topic] = bag.register_channel(f"/camera/{topic}", "cdr", schema)
            for frame in range(frames):
                stamp = self.stamp(frame)
                for topic, message in self.messages.items():
                    bag.add_message(channels[topic], stamp, serialize_message(message), stamp)
            bag.finish()
            os.fsync(file.fileno())  # Or the disk is still busy with it while it is timed.
        return path
