"""An RGB-D recording, and the forms that independent writers store it in."""

import io
import json
import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from mcap.writer import CompressionType, IndexType
from mcap.writer import Writer as McapWriter
from PIL import Image
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore

STORE = get_typestore(Stores.ROS2_JAZZY)
WIDTH, HEIGHT, FOCAL, RANGE = 320, 240, 400.0, 0.6
FRAMES, PERIOD, START = 8, 100_000_000, 1_700_000_000_000_000_000
PAN = 2  # Pixels a frame.
OPTICAL = "camera_color_optical_frame"
IMAGE, INFO, DEPTH = "/camera/color/image_raw", "/camera/color/camera_info", "/camera/aligned_depth_to_color/image_raw"


class Record(NamedTuple):
    topic: str
    time: int
    message: Any

    @property
    def type(self) -> str:
        return str(self.message.__msgtype__)

    @property
    def data(self) -> bytes:
        return bytes(STORE.serialize_cdr(self.message, self.type))


def make(name: str, *fields: Any) -> Any:
    return STORE.types[name.replace("/", "/msg/")](*fields)


def header(stamp: int, frame: str = OPTICAL) -> Any:
    return make("std_msgs/Header", make("builtin_interfaces/Time", *divmod(stamp, 10**9)), frame)


def image(stamp: int, pixels: np.ndarray, encoding: str, frame: str = OPTICAL) -> Any:
    data = np.frombuffer(pixels.tobytes(), np.uint8)
    height, width = pixels.shape[:2]
    return make("sensor_msgs/Image", header(stamp, frame), height, width, encoding, 0, data.size // height, data)


def compressed(raw: Any) -> Any:
    """Return an rgb8 or 16UC1 image as image_transport sends it without loss."""
    if raw.encoding == "rgb8":
        label, prefix, pixels = "rgb8; png compressed bgr8", b"", raw.data.reshape(raw.height, raw.width, 3)
    else:
        label, prefix, pixels = "16UC1; compressedDepth png", bytes(12), raw.data.view("<u2").reshape(raw.height, raw.width)
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "PNG", compress_level=1)
    return make("sensor_msgs/CompressedImage", raw.header, label, np.frombuffer(prefix + file.getvalue(), np.uint8))


def calibration(stamp: int, frame: str = OPTICAL, focal: float = FOCAL) -> Any:
    k = np.array([[focal, 0, (WIDTH - 1) / 2], [0, focal, (HEIGHT - 1) / 2], [0, 0, 1]])
    p, roi = np.hstack([k, np.zeros((3, 1))]), make("sensor_msgs/RegionOfInterest", 0, 0, 0, 0, False)
    lens = "plumb_bob", np.zeros(5), k.ravel(), np.eye(3).ravel(), p.ravel()
    return make("sensor_msgs/CameraInfo", header(stamp, frame), HEIGHT, WIDTH, *lens, 0, 0, roi)


def shift(stamp: int, parent: str, child: str, x: float, z: float) -> Any:
    pose = make("geometry_msgs/Transform", make("geometry_msgs/Vector3", x, 0, z), make("geometry_msgs/Quaternion", 0, 0, 0, 1))
    return make("tf2_msgs/TFMessage", [make("geometry_msgs/TransformStamped", header(stamp, parent), child, pose)])


RENDER_OPTIONS = [
    *("--count=1", "--seed=3", "--layout=pair", "--leaves=0", "--round", "--masks", "--min-radius=28", "--max-radius=32"),
    *(f"--width={WIDTH + PAN * FRAMES}", f"--height={HEIGHT}"),
]


def film(folder: Path) -> list[Record]:
    """Slide a camera past the scene that `render` left in a folder, with its fruit at RANGE and 1 m above the base."""
    (truth,) = folder.glob("*.json")
    colour, owner = np.array(Image.open(truth.with_suffix(".png")).convert("RGB")), np.array(Image.open(truth.with_suffix(".mask.png")))
    rows, columns = np.indices(owner.shape)
    metres = np.full(owner.shape, 1.5)
    for i, fruit in enumerate(json.loads(truth.read_text())["fruits"]):
        bulge = np.sqrt(np.maximum(0, fruit["radius"] ** 2 - (columns - fruit["x"]) ** 2 - (rows - fruit["y"]) ** 2))
        metres[owner == i + 1] = (RANGE * (1 - bulge / FOCAL))[owner == i + 1]
    depth = np.round(1000 * metres).astype("<u2")

    noise = np.random.default_rng(1).integers(0, 2, (FRAMES, HEIGHT, WIDTH, 3), np.uint8)  # Or frames would compress to nothing.
    records = [Record("/tf_static", START - 1, shift(0, "wrist", OPTICAL, 0, 1))]
    for i in range(FRAMES):
        stamp, view = START + i * PERIOD, np.s_[:, PAN * i : PAN * i + WIDTH]
        messages = {
            "/tf": shift(stamp, "base", "wrist", i * PAN * RANGE / FOCAL, 0),
            INFO: calibration(stamp),
            IMAGE: image(stamp, colour[view] ^ noise[i], "rgb8"),
            DEPTH: image(stamp, depth[view], "16UC1"),
        }
        records += [Record(topic, stamp + (20 + n) * 10**6, message) for n, (topic, message) in enumerate(messages.items())]
    return records


def by_rosbags(path: Path, records: list[Record], plugin: StoragePlugin, mode: CompressionMode = CompressionMode.NONE) -> Path:
    writer = Writer(path, version=9, storage_plugin=plugin)
    writer.set_compression(mode, CompressionFormat.ZSTD)
    with writer:
        topics = {topic: writer.add_connection(topic, kind, typestore=STORE) for topic, kind in {r.topic: r.type for r in records}.items()}
        for record in records:
            writer.write(topics[record.topic], record.time, record.data)
    return path


def by_mcap(path: Path, records: list[Record], **options: Any) -> Path:
    path = path.with_suffix(".mcap")
    with path.open("wb") as file:
        writer = McapWriter(file, **options)
        writer.start("ros2")
        channels = {
            topic: writer.register_channel(topic, "cdr", writer.register_schema(kind, "ros2msg", b""))
            for topic, kind in {r.topic: r.type for r in records}.items()
        }
        for record in records:
            writer.add_message(channels[record.topic], record.time, record.data, record.time)
        writer.finish()  # type: ignore[no-untyped-call]
    return path


def as_humble_left_it(path: Path, records: list[Record]) -> Path:
    """Return what a killed recorder leaves with the resilient preset: no metadata, and half the messages in the log."""
    live = path.with_name(path.name + "-live")
    live.mkdir()
    with closing(sqlite3.connect(live / "bag_0.db3", isolation_level=None)) as db:
        db.executescript("""
            PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 0; PRAGMA synchronous = OFF;
            CREATE TABLE topics(id INTEGER PRIMARY KEY, name TEXT, type TEXT, serialization_format TEXT, offered_qos_profiles TEXT);
            CREATE TABLE messages(id INTEGER PRIMARY KEY, topic_id INTEGER, timestamp INTEGER, data BLOB);
            CREATE INDEX timestamp_idx ON messages (timestamp ASC);""")
        ids = {
            topic: db.execute("INSERT INTO topics VALUES (NULL, ?, ?, 'cdr', '')", (topic, kind)).lastrowid
            for topic, kind in {r.topic: r.type for r in records}.items()
        }
        for i, record in enumerate(records):
            db.execute("INSERT INTO messages VALUES (NULL, ?, ?, ?)", (ids[record.topic], record.time, record.data))
            if i == len(records) // 2:
                db.execute("PRAGMA wal_checkpoint")
        shutil.copytree(live, path)
    return path


def split(path: Path, records: list[Record], suffix: str) -> Path:
    """Return eleven or more files, whose names sort wrongly, with some frames apart from their depth."""
    path.mkdir()
    for n, first in enumerate(range(0, len(records), 3)):
        (part,) = FORMS[suffix](path.with_name(f"{path.name}-{n}"), records[first : first + 3]).glob(f"*.{suffix}")
        part.rename(path / f"bag_{n}.{suffix}")
    return path


def over_transports(path: Path, records: list[Record]) -> Path:
    under = {IMAGE: "/compressed", DEPTH: "/compressedDepth"}
    return by_mcap(path, [Record(r.topic + under[r.topic], r.time, compressed(r.message)) if r.topic in under else r for r in records])


PLAIN = CompressionType.NONE
FORMS: dict[str, Callable[[Path, list[Record]], Path]] = {
    "db3": partial(by_rosbags, plugin=StoragePlugin.SQLITE3),
    "db3, bare": lambda path, records: next(FORMS["db3"](path, records).glob("*.db3")),
    "db3, file compressed": partial(by_rosbags, plugin=StoragePlugin.SQLITE3, mode=CompressionMode.FILE),
    "db3, messages compressed": partial(by_rosbags, plugin=StoragePlugin.SQLITE3, mode=CompressionMode.MESSAGE),
    "db3, with a log": as_humble_left_it,
    "db3, split": partial(split, suffix="db3"),
    "mcap": partial(by_rosbags, plugin=StoragePlugin.MCAP),
    "mcap, file compressed": partial(by_rosbags, plugin=StoragePlugin.MCAP, mode=CompressionMode.FILE),
    "mcap, messages compressed": partial(by_rosbags, plugin=StoragePlugin.MCAP, mode=CompressionMode.MESSAGE),
    "mcap, split": partial(split, suffix="mcap"),
    "mcap, plain chunks": partial(by_mcap, compression=PLAIN),
    "mcap, zstd chunks": partial(by_mcap, compression=CompressionType.ZSTD),
    "mcap, lz4 chunks": partial(by_mcap, compression=CompressionType.LZ4),
    "mcap, no chunks": partial(by_mcap, use_chunking=False),
    "mcap, no summary": partial(by_mcap, index_types=IndexType.NONE, repeat_channels=False, repeat_schemas=False, use_statistics=False),
    "mcap, written topic by topic": lambda path, records: by_mcap(path, sorted(records, key=lambda r: r.topic), chunk_size=1000),
    "mcap, compressed transports": over_transports,
}
