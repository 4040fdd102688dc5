"""Checks average precision against pycocotools', and exported detectors in ONNX Runtime.

The seeded cases have crowds, tied scores, tied overlaps, empty images and classes with no object.
"""

import argparse
import contextlib
import io
import json
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from export import Check
from numpy.typing import NDArray
from PIL import Image, ImageDraw
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval
from whole_objects import compare_boxes, compare_page

CASES = 120
TOLERANCE = 1e-4
Json = dict[str, Any]


def coco_scores(truth: Json, found: list[Json], kind: str = "bbox") -> tuple[float, float]:
    """AP50 and AP, with no limit on the detections in an image."""
    with contextlib.redirect_stdout(io.StringIO()):
        known = COCO()
        known.dataset = truth | {"info": {}}
        known.createIndex()
        evaluation = COCOeval(known, known.loadRes(found), kind)
        evaluation.params.maxDets = [10**6]
        evaluation.params.areaRng = evaluation.params.areaRng[:1]
        evaluation.evaluate()
        evaluation.accumulate()
    precision = evaluation.eval["precision"]
    return float(precision[0][precision[0] >= 0].mean()), float(precision[precision >= 0].mean())


def draw_case(seed: int) -> Json:
    random = np.random.default_rng(seed)
    classes, step = int(random.integers(1, 5)), (4.0 if seed % 2 else 1e-3)

    def box(area: NDArray[Any], label: int, crowd: bool = False) -> list[Any]:
        score = round(random.random(), 1 if seed % 3 == 0 else 9)
        return [*np.maximum(step, np.round(area / step) * step).tolist(), label, crowd, score]

    def anywhere() -> list[Any]:
        label = int(random.integers(max(1, classes - 1)))
        return box(random.uniform(4, [120, 120, 50, 50]), label, bool(random.random() < 0.1))

    images = [{"truth": [[8, 8, 16, 16, 0, False, 1]], "found": [[8, 8, 16, 20, 0, False, 0.5]]}]
    for _ in range(random.integers(8)):
        truth = [anywhere() for _ in range(random.choice([0, 3, 20, 130]))]
        found = [anywhere() for _ in range(random.integers(10))] + [
            box(own[:4] + random.normal(0, 2, 4), own[4] if random.random() < 0.9 else classes - 1)
            for own in truth
            for _ in range(random.integers(3))
        ]
        images.append({"truth": truth, "found": sorted(found, key=lambda own: -float(own[6]))})
    return {"classes": classes, "images": images}


def check_cases(check: Check, program: Path) -> None:
    print("average precision")
    cases = [draw_case(seed) for seed in range(CASES)]
    answers = json.loads(subprocess.check_output([program], input=json.dumps(cases), text=True))
    largest = 0.0
    for case, ours in zip(cases, answers, strict=True):
        rows: dict[str, list[Json]] = {"truth": [], "found": []}
        for number, image in enumerate(case["images"]):
            for kind, own in rows.items():
                for *area, label, crowd, score in image[kind]:
                    place = {"id": len(own) + 1, "image_id": number, "category_id": label}
                    shape = {"bbox": area, "area": area[2] * area[3], "iscrowd": int(crowd)}
                    own.append(place | shape | {"score": score})
        truth = {
            "images": [{"id": number} for number in range(len(case["images"]))],
            "categories": [{"id": label} for label in range(case["classes"])],
            "annotations": rows["truth"],
        }
        ap50, ap = coco_scores(truth, rows["found"])
        largest = max(largest, abs(ap50 - ours["ap50"]), abs(ap - ours["ap"]))
    check.report("pycocotools", f"largest difference {largest:.1e}", largest <= TOLERANCE)


def draw_objects(path: Path, size: tuple[int, int], seed: int) -> None:
    random = np.random.default_rng(seed)
    image = Image.fromarray(random.integers(60, 160, (4, 4, 3), np.uint8)).resize(size)
    lines = []
    for top in range(0, size[1] - 31, 32):
        for left in range(0, size[0] - 31, 32):
            label, side = int(random.integers(3)), int(random.integers(14, 22))
            x, y = left + random.integers(32 - side), top + random.integers(32 - side)
            if label < 2:
                corners = (x, y, x + side - 1, y + side - 1)
                ImageDraw.Draw(image).ellipse(corners, ("red", "blue")[label])
                shares = np.array([x + side / 2, y + side / 2, side, side]) / np.tile(size, 2)
                lines.append(" ".join(map(str, [label, *shares])))
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(path)
    path.with_suffix(".txt").write_text("\n".join(lines))


def compare_export(check: Check, image: Path) -> None:
    """The printed lines, run as they are, must give the boxes that Pupil does."""
    script = check.python(check.export("onnx")["python"].replace("image.jpg", image.as_posix()))[1]
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        runpy.run_path(str(script))
    rows = [line.split() for line in printed.getvalue().splitlines()]
    theirs = sorted([float(row[1]), float(row[0]), *map(float, row[2:])] for row in rows)
    answer = check.predict(image)[str(image)]
    ours = sorted([own["score"], float(own["class"]), *own["box"]] for own in answer["objects"])
    agree = 0 < len(ours) == len(theirs) and np.allclose(ours, theirs, 0, 1e-2)
    check.report("ONNX Runtime", f"{len(theirs)} objects, and Pupil {len(ours)}", agree)


def check_models(check: Check) -> None:
    data = check.scratch / "data"
    for number in range(50):
        draw_objects(data / ("train" if number < 40 else "val") / f"{number}.png", (96, 96), number)
    draw_objects(check.scratch / "large.png", (300, 200), 99)

    print("a detector of whole images")
    check.train(data, "--weights", "none", "--size", 96, "--epochs", 8)
    compare_export(check, data / "val/45.png")
    cut = check.scratch / "cut.png"  # whose edges run through objects
    Image.open(check.scratch / "large.png").crop((14, 14, 110, 110)).save(cut)
    compare_export(check, cut)
    others = [check.scratch / f"{name}.png" for name in ("large", "small", "enlarged", "empty")]
    draw_objects(others[1], (64, 40), 98)
    Image.open(data / "val/44.png").resize((250, 230)).save(others[2])
    Image.new("RGB", (96, 90), (110, 110, 110)).save(others[3])
    compare_boxes(check, [*data.glob("val/*.png"), *others])
    compare_boxes(check, [*data.glob("val/*.png")], "--int8")
    compare_page(check, data / "val/45.png")
    ours = check.cli("evaluate", check.model, data / "val")["metrics"]
    files = check.scratch / "truth.json", check.scratch / "found.json"
    check.cli("export-labels", data / "val", "--coco", files[0])
    check.predict(data / "val", "--min-score", 0, "--coco", files[1])
    truth, found = (json.loads(file.read_text()) for file in files)
    ap50, ap = coco_scores(truth, found["annotations"])
    difference = max(abs(ap50 - ours["ap50"]), abs(ap - ours["ap"]))
    figure = f"AP {ap:.3f}, differing by {difference:.1e}"
    check.report("pycocotools on its files", figure, ap > 0 and difference <= TOLERANCE)

    print("a detector of tiles")
    check.train(data, "--weights", check.model, "--tile", 96, "--preset", "quick", "--epochs", 6)
    compare_export(check, check.scratch / "large.png")
    compare_export(check, cut)
    compare_boxes(check, others)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, required=True)
    programs = parser.parse_args().bin
    with tempfile.TemporaryDirectory() as scratch:
        check = Check(programs / "pupil-cli", Path(scratch))
        check_cases(check, programs / "pupil-metrics")
        check_models(check)
    return 0 if check.passed else 1


if __name__ == "__main__":
    sys.exit(main())
