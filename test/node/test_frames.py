"""Frames go in, and fruit comes out."""

import io

import numpy as np
import PIL.Image
import pytest
from diagnostic_msgs.msg import DiagnosticStatus
from sensor_msgs.msg import CompressedImage, Image

from harness import ROOT, Scene, circles, compressed, detect, header, image, json_circles


def encoded(rgb, form, **options):
    file = io.BytesIO()
    PIL.Image.fromarray(rgb).save(file, form, **options)
    return file.getvalue()


def check_both_pipelines(peer, start, scenes, proposals):
    """Returns each pipeline's circles in each scene, having compared them with the offline program's."""
    detector, camera = start(proposals=proposals), peer.publisher(Image, "image")
    seen, scores = {}, {}
    for pipeline in ("young", "overlapped"):
        assert detector.set("pipeline", pipeline).successful
        results = [detector.process_frame(camera, image(scene.rgb)) for scene in scenes]
        seen[pipeline], scores[pipeline] = [circles(r) for r in results], [f.score for r in results for f in r.fruits]
        offline = detect(*(scene.path for scene in scenes), pipeline=pipeline, proposals=proposals)
        assert seen[pipeline] == [json_circles(frame) for frame in offline]
    assert scores["young"] != scores["overlapped"]
    return seen


@pytest.mark.parametrize("proposals", ["colour", "network"])
def test_rendered_scenes_give_the_circles_that_detect_gives(peer, start, scenes, proposals):
    assert all(check_both_pipelines(peer, start, scenes, proposals)["overlapped"])


@pytest.mark.parametrize("proposals", ["colour", "network"])
def test_photos_give_the_circles_that_detect_gives(peer, start, proposals):
    photos = [sorted((ROOT.parent / "shared/data" / kind / "val").rglob("*.jpg"))[:3] for kind in ("green", "ripe")]
    if not all(photos):
        pytest.skip("there are no photos in ../shared/data")
    seen = check_both_pipelines(peer, start, [Scene(path) for kind in photos for path in kind], proposals)
    assert any(seen["young"][:3])
    assert any(seen["overlapped"][3:])


def raw_forms(rgb):
    """Yields the picture in every encoding."""
    height, width = rgb.shape[:2]

    def depths(name, pixels):
        yield image(pixels, f"{name}8")
        for big, order in enumerate(("<u2", ">u2")):
            yield image((pixels * np.uint16(256) + 128).astype(order), f"{name}16", is_bigendian=big)

    for name, pixels in (("rgb", rgb), ("bgr", rgb[..., ::-1])):
        yield from depths(name, pixels)
        yield from depths(f"{name}a", np.dstack([pixels, np.zeros((height, width), np.uint8)]))
    yield image(np.pad(rgb, ((0, 0), (0, 3), (0, 0))), width=width)
    for order in ("rggb", "bggr", "gbrg", "grbg"):
        mosaic = np.empty((height, width), np.uint8)
        for i, colour in enumerate(order):
            mosaic[i // 2 :: 2, i % 2 :: 2] = rgb[i // 2 :: 2, i % 2 :: 2, "rgb".index(colour)]
        yield from depths(f"bayer_{order}", mosaic)

    bt601 = np.array([[65.481, 128.553, 24.966], [-37.797, -74.203, 112], [112, -93.786, -18.214]]) / 255
    yuv = rgb @ bt601.T + [16.5, 128.5, 128.5]  # The halves round what is cut to bytes below.
    y, uv = yuv[..., 0], yuv[..., 1:]
    uv422 = (uv[:, ::2] + uv[:, 1::2]) / 2
    uv420 = (uv422[::2] + uv422[1::2]) / 2
    for names, pair in ((("yuv422", "uyvy"), (uv422.reshape(y.shape), y)), (("yuv422_yuy2", "yuyv"), (y, uv422.reshape(y.shape)))):
        yield from (image(np.dstack(pair).astype(np.uint8), name) for name in names)
    for name, chroma in (("nv12", uv420), ("nv21", uv420[..., ::-1]), ("nv24", uv)):
        yield image(np.vstack([y, chroma.reshape(-1, width)]).astype(np.uint8), name, height=height)


def test_every_encoding_and_transport_gives_the_same_fruit(peer, start, plain_scene):
    rgb, want = plain_scene.rgb, np.array(sorted(plain_scene.circles()))
    assert len(want) > 0
    detector = start()
    got = {}
    camera = peer.publisher(Image, "image")
    for message in raw_forms(rgb):
        got[message.encoding, message.is_bigendian, message.step] = detector.process_frame(camera, message)
    peer.node.destroy_publisher(camera)

    jpeg, png = encoded(rgb, "JPEG", quality=95), encoded(rgb, "PNG")
    for topic in ("image/compressed", "image"):
        camera = peer.publisher(CompressedImage, topic)
        for label, data in (("rgb8; jpeg compressed bgr8", jpeg), ("jpeg", jpeg), ("bgr8; png compressed bgr8", png), ("png", png)):
            got[topic, label] = detector.process_frame(camera, compressed(data, label))
        peer.node.destroy_publisher(camera)

    errors = {form: np.abs(sorted(circles(r)) - want).max() if len(r.fruits) == len(want) else np.inf for form, r in got.items()}
    print(f"{len(errors)} forms; the largest difference is {max(errors.values()):.2f} px")
    assert {form: error for form, error in errors.items() if error > 1} == {}


def test_the_resolution_may_change(peer, start, scene):
    detector, camera = start(), peer.publisher(Image, "image")
    sizes = [scene.rgb, scene.rgb[:101, :33], np.tile(scene.rgb, (2, 2, 1)), scene.rgb[:1, :1], scene.rgb]
    results = [circles(detector.process_frame(camera, image(pixels))) for pixels in sizes]
    assert results[0] == results[-1] != []
    assert len(results[2]) > len(results[0])


def test_bad_frames_are_counted_named_and_seldom_logged(peer, start, scene):
    detector, camera = start(), peer.publisher(Image, "image")
    tiny = scene.rgb[:8, :8]
    bad = [
        lambda: image(tiny, "xyz9"),
        lambda: image(tiny, "mono8"),
        lambda: image(tiny, height=9),
        lambda: image(tiny, step=0),
        lambda: image(tiny, width=2**32 - 1, height=2**32 - 1, step=2**32 - 1),
        lambda: Image(header=header()),
    ]
    for make in bad * 3:
        camera.publish(make())
        peer.pause(0.05)
    detector.wait_for_log("Bad frame")
    assert detector.process_frame(camera, image(scene.rgb)).fruits
    _, figures = detector.diagnostics(lambda _, figures: figures["frames processed"] == "1")
    assert int(figures["frames failed"]) + int(figures["frames skipped"]) + int(figures["frames lost"]) == 18
    assert "xyz9" in detector.log()
    assert detector.log().count("Bad frame") <= 3

    camera.publish(image(tiny, "xyz9"))
    status, _ = detector.diagnostics(lambda status, _: "xyz9" in status.message)
    assert status.level == DiagnosticStatus.ERROR


def test_the_newest_frame_wins_and_services_answer_meanwhile(peer, start, scene):
    slow = encoded(np.tile(scene.rgb, (6, 6, 1)), "JPEG", quality=30)
    detector, camera = start(), peer.publisher(CompressedImage, "image/compressed")
    frames = [compressed(slow, "jpeg") for _ in range(30)]
    for frame in frames:
        camera.publish(frame)
        peer.pause(0.005)
    assert detector.set("min_score", 0.6).successful
    answered_after = len(detector.results)
    peer.until(lambda: detector.result_of(frames[-1]))
    # At most the frame that was in work, and the newest; with one more on its way to us.
    assert 1 <= len(detector.results) - answered_after <= 3
    _, figures = detector.diagnostics(lambda _, figures: int(figures["frames processed"]) == len(detector.results))
    assert int(figures["frames skipped"]) > 0
    assert int(figures["frames skipped"]) + int(figures["frames processed"]) == int(figures["frames received"])


def test_two_nodes_keep_to_their_own_cameras(peer, start, scenes):
    space = peer.node.get_namespace()
    left, right = start(namespace=f"{space}/left"), start(namespace=f"{space}/right")
    assert right.set("max_fruit", 1).successful
    expected = {left: scenes[0].circles(), right: scenes[1].circles(max_fruit=1)}
    assert len(expected[left]) > 1 == len(expected[right]) < len(scenes[1].circles())  # So the parameter shows.

    cameras = [peer.publisher(Image, f"{side}/image") for side in ("left", "right")]
    stamp = header()  # A stereo pair's frames come together, with one stamp.
    for camera, scene in zip(cameras, scenes, strict=False):
        camera.publish(image(scene.rgb, header=stamp))
    for detector in (left, right):
        _, figures = detector.diagnostics(lambda _, figures: figures["frames processed"] != "0")
        assert figures["frames received"] == "1"
    assert {detector: [circles(r) for r in detector.results] for detector in expected} == {d: [c] for d, c in expected.items()}
