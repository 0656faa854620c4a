"""`detect BAG` on the files of independent writers. None of this needs ROS."""

import json
import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest

pytest.importorskip("rosbags")
pytest.importorskip("mcap")

import recordings
from recordings import DEPTH, FORMS, FRAMES, IMAGE, INFO, PERIOD, START, Record, calibration, compressed, image

IN_BASE = ("-p", "target_frame:=base")


def frames(run):
    return [{**json.loads(line), "source": None} for line in run.stdout.splitlines()]


def stamps(run):
    return [frame["stamp"]["sec"] * 10**9 + frame["stamp"]["nanosec"] for frame in frames(run)]


def contents(folder):
    return {path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in [folder, *folder.rglob("*")]}


@pytest.fixture(scope="module")
def reference(offline, recording, tmp_path_factory):
    run = offline("detect", *IN_BASE, "-p", "threads:=1", FORMS["db3"](tmp_path_factory.mktemp("reference") / "bag", recording))
    assert run.returncode == 0, run.stderr
    return run


def test_every_frame_comes_with_its_stamp_and_fruit_that_stand_still(reference):
    assert stamps(reference) == [START + i * PERIOD for i in range(FRAMES)]
    first, last = frames(reference)[0], frames(reference)[-1]
    assert (last["frame_id"], last["position_frame"], len(last["fruits"])) == (recordings.OPTICAL, "base", 2)
    before = {fruit["id"]: fruit for fruit in first["fruits"]}
    for fruit in last["fruits"]:
        assert fruit["x"] == pytest.approx(before[fruit["id"]]["x"] - recordings.PAN * (FRAMES - 1), abs=2)
        assert fruit["position"] == pytest.approx(before[fruit["id"]]["position"], abs=0.005)
        assert fruit["position"]["z"] == pytest.approx(1 + recordings.RANGE, abs=0.01)


@pytest.mark.parametrize("form", FORMS)
def test_every_storage_form_gives_the_same_json_and_is_left_alone(offline, recording, reference, tmp_path, monkeypatch, form):
    inputs, scratch = tmp_path / "Äpfel #1? 100%", tmp_path / "scratch"
    inputs.mkdir()
    scratch.mkdir()
    shutil.move(bag := FORMS[form](tmp_path / "bag", recording), inputs)
    for path in [*inputs.rglob("*"), inputs]:
        path.chmod(0o555)
    before = contents(inputs)
    monkeypatch.setenv("TMPDIR", str(scratch))
    run = offline("detect", *IN_BASE, inputs / bag.name)
    assert run.returncode == 0, run.stderr
    assert frames(run) == frames(reference)
    assert contents(inputs) == before
    assert not list(scratch.iterdir())


@pytest.mark.parametrize("form", [form for form in FORMS if not any(word in form for word in ("split", "log", "by topic"))])
def test_a_bag_cut_short_gives_its_first_frames_and_says_so(offline, recording, reference, tmp_path, form):
    bag = FORMS[form](tmp_path / "bag", recording)
    file = bag if bag.is_file() else max(bag.iterdir(), key=lambda path: path.stat().st_size)
    file.write_bytes(file.read_bytes()[: file.stat().st_size * 9 // 10])
    run = offline("detect", *IN_BASE, bag)
    assert run.returncode == 1
    assert f"{file}: the recording was cut short at byte" in run.stderr
    whole = frames(run)[:-1]  # The last may have lost its depth.
    assert len(whole) >= (1 if "file compressed" in form else FRAMES // 2 - 1)
    assert whole == frames(reference)[: len(whole)]


def test_a_cut_database_gives_exactly_the_frames_that_are_whole(offline, recording, tmp_path):
    images = [record for record in recording if record.topic == IMAGE]
    file = FORMS["db3, bare"](tmp_path / "bag", images)
    size = FORMS["db3, bare"](tmp_path / "five", images[:5]).stat().st_size
    file.write_bytes(file.read_bytes()[: size + 50_000])
    run = offline("detect", file)
    assert len(frames(run)) == 5
    assert "received at 1700000000.422000000" in run.stderr


def test_bad_frames_are_named_and_lose_no_others(offline, recording, tmp_path):
    grey = [Record(IMAGE, START + i, image(START - 20 + i, np.zeros((8, 8), np.uint8), "mono8")) for i in range(15)]
    run = offline("detect", FORMS["mcap"](tmp_path / "bag", grey + recording))
    assert (run.returncode, len(frames(run))) == (1, FRAMES)
    assert run.stderr.count("colour detection is impossible") == 10
    assert "5 more" in run.stderr


def test_bags_and_photos_mix_and_their_pictures_are_kept_apart(offline, recording, tmp_path):
    bag, pictures = FORMS["mcap"](tmp_path / "bag", recording[:9]), tmp_path / "pictures"
    (photo := tmp_path / "bag.png").write_bytes(compressed(recording[3].message).data)
    run = offline("detect", "--annotate", pictures, bag, tmp_path / "absent.db3", photo, bag)
    assert run.returncode == 1
    assert "absent.db3" in run.stderr
    assert [json.loads(line)["source"] for line in run.stdout.splitlines()] == [str(p) for p in (bag, bag, photo, bag, bag)]
    assert frames(run)[:2] == frames(run)[3:]
    assert len(list(pictures.rglob("*.jpg"))) == 5


def test_another_programs_database_is_refused(offline, tmp_path):
    with closing(sqlite3.connect(tmp_path / "notes.db3")) as db:
        db.execute("CREATE TABLE notes(text)")
    run = offline("detect", tmp_path / "notes.db3")
    assert run.returncode == 1
    assert "notes.db3: this SQLite file is no bag" in run.stderr


COLOUR, GREY, MILLIMETRES = np.zeros((4, 4, 3), np.uint8), np.zeros((4, 4), np.uint8), np.zeros((4, 4), "<u2")
REALSENSE = {
    IMAGE: image(0, COLOUR, "rgb8"),
    IMAGE + "/compressed": compressed(image(0, COLOUR, "rgb8")),
    INFO: calibration(0),
    DEPTH: image(0, MILLIMETRES, "16UC1"),
    DEPTH + "/compressedDepth": compressed(image(0, MILLIMETRES, "16UC1")),
    "/camera/aligned_depth_to_color/camera_info": calibration(0),
    "/camera/depth/image_rect_raw": image(0, MILLIMETRES, "16UC1", "depth_optical"),
    "/camera/depth/camera_info": calibration(0, "depth_optical"),
    "/camera/infra1/image_rect_raw": image(0, GREY, "mono8", "depth_optical"),
    "/debug_image": image(0, COLOUR, "bgr8"),
}
TWO_CAMERAS = REALSENSE | {"/rear/image": image(0, COLOUR, "bgr8", "rear"), "/rear/camera_info": calibration(0, "rear")}


def without(topics, *words):
    return {topic: message for topic, message in topics.items() if not any(word in topic for word in words)}


def topics_of(offline, path, topics, *flags):
    return offline("topics", *flags, recordings.by_mcap(path, [Record(topic, 0, message) for topic, message in topics.items()]))


@pytest.mark.parametrize(
    ("topics", "flags", "found"),
    [
        (REALSENSE, [], {"image": IMAGE, "depth": DEPTH, "camera_info": INFO}),
        (REALSENSE, ["--depth=none", f"--image={IMAGE}/compressed"], {"image": IMAGE + "/compressed", "camera_info": INFO}),
        (without(REALSENSE, INFO, "aligned"), [], {"image": IMAGE, "depth": "/camera/depth/image_rect_raw"}),
        (TWO_CAMERAS, ["--image=rear/image", "--depth=none"], {"image": "/rear/image", "camera_info": "/rear/camera_info"}),
    ],
)
def test_topics_are_found(offline, tmp_path, topics, flags, found):
    assert json.loads(topics_of(offline, tmp_path / "bag", topics, *flags).stdout) == found


@pytest.mark.parametrize(
    ("topics", "flags", "words"),
    [
        (TWO_CAMERAS, [], ["--image", f"{IMAGE} (rgb8)", "/rear/image (bgr8)"]),
        (TWO_CAMERAS, ["--image=/rear/image"], ["--depth", DEPTH, "/camera/depth/image_rect_raw"]),
        (REALSENSE, ["--image=/colour"], ["no such messages on /colour", IMAGE]),
        (without(REALSENSE, "color", "infra", "debug"), [], ["no topic of colour images", "(16UC1)"]),
    ],
)
def test_candidates_are_listed_rather_than_guessed(offline, tmp_path, topics, flags, words):
    run = topics_of(offline, tmp_path / "bag", topics, *flags)
    assert (run.returncode, run.stdout) == (1, "")
    assert [word for word in words if word not in run.stderr] == []
