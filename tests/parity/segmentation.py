"""Checks outlines by clicks against transformers' SAM 2.1, and segmenters' files in other programs.

Measures are held against scikit-image's, run lengths and average precision against pycocotools',
and exported graphs are run in ONNX Runtime.
"""

import argparse
import contextlib
import csv
import json
import os
import runpy
import sys
import tempfile
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
import torch
from detection import TOLERANCE, coco_scores
from export import Check
from numpy.typing import NDArray
from PIL import Image, ImageDraw
from pycocotools import mask as run_lengths
from skimage.measure import regionprops
from transformers import Sam2Model, Sam2Processor
from whole_objects import compare_masks, compare_page

SAM = "facebook/sam2.1-hiera-tiny"
PROPERTIES = {
    "area": "area",
    "perimeter": "perimeter",
    "equivalent_diameter": "equivalent_diameter_area",
    "major_axis": "axis_major_length",
    "minor_axis": "axis_minor_length",
    "eccentricity": "eccentricity",
    "solidity": "solidity",
}


def draw_cells(size: tuple[int, int], seed: int) -> tuple[Image.Image, NDArray[Any]]:
    random = np.random.default_rng(seed)
    image = Image.fromarray(random.integers(40, 120, (4, 4, 3), np.uint8)).resize(size)
    numbers = Image.new("I;16", size)
    for number in range(1, size[0] * size[1] // 800):
        corner = random.uniform(0, size) - 6
        box = [*corner, *(corner + random.uniform(11, 22, 2))]
        ImageDraw.Draw(image).ellipse(box, (230, int(random.integers(150)), 40), "yellow")
        ImageDraw.Draw(numbers).ellipse(box, number)
    return image, np.asarray(numbers)


def check_clicks(check: Check) -> None:
    print("outlines by clicks")
    image = draw_cells((80, 60), 1)[0].resize((640, 480), Image.Resampling.BICUBIC)
    path, out = check.scratch / "asked.png", check.scratch / "outline.png"
    image.save(path)
    model, processor = Sam2Model.from_pretrained(SAM), Sam2Processor.from_pretrained(SAM)
    prompts: dict[str, dict[str, Any]] = {
        "--point 300,200": {"input_points": [[[[300, 200]]]], "input_labels": [[[1]]]},
        "--point 300,200 --not-point 400,90 --box 150,60,300,250": {
            "input_points": [[[[300, 200], [400, 90]]]],
            "input_labels": [[[1, 0]]],
            "input_boxes": [[[150, 60, 450, 310]]],
        },
    }
    with torch.no_grad():
        maps = model.get_image_embeddings(processor(image, return_tensors="pt")["pixel_values"])
        for flags, prompt in prompts.items():
            given = processor(original_sizes=[[480, 640]], **prompt, return_tensors="pt")
            answer = model(**given, image_embeddings=maps, multimask_output="box" not in flags)
            masks = processor.post_process_masks(answer.pred_masks, [[480, 640]])[0][0]
            theirs = masks[answer.iou_scores.argmax()].numpy()
            # These blurred cells have no clear edge, so int8's small errors move it far.
            for precision, int8, least in (("fp32", "0", 0.999), ("int8", "1", 0.85)):
                with mock.patch.dict(os.environ, PUPIL_INT8=int8):
                    check.cli("outline", path, "--out", out, *flags.split())
                ours = np.asarray(Image.open(out)) == 255
                iou = (ours & theirs).sum() / (ours | theirs).sum()
                check.report(f"{flags}, in {precision}", f"IoU {iou:.5f}", iou > least)


def check_measures(check: Check, image: Path, numbers: NDArray[Any], table: Path) -> None:
    rows = list(csv.DictReader(table.read_text("utf-8-sig").splitlines()))
    ours, theirs = [], []
    for row, own in zip(rows, regionprops(numbers, np.asarray(Image.open(image))), strict=True):
        values = {key: own[name] for key, name in PROPERTIES.items()}
        values |= dict(zip(("centroid_y", "centroid_x"), own.centroid, strict=True))
        for kind in ("mean", "min", "max"):
            values |= {f"intensity_{kind}_{i + 1}": own[f"intensity_{kind}"][i] for i in range(3)}
        ours += [float(row[key]) for key in values]
        theirs += values.values()
    gap = np.abs(np.subtract(ours, theirs)).max()
    check.report("regionprops", f"{len(rows)} objects, differing by {gap:.1e}", gap < 1e-6)


def compare_export(check: Check, image: Path, ours: NDArray[Any]) -> None:
    """The printed lines, run as they are, must give nearly the masks that Pupil does."""
    script = check.python(check.export("onnx")["python"].replace("image.jpg", image.as_posix()))[1]
    with contextlib.chdir(check.scratch):
        theirs = runpy.run_path(str(script))["numbers"]
    pairs = np.zeros((ours.max() + 1, theirs.max() + 1))
    np.add.at(pairs, (ours, theirs), 1)
    share = min(pairs.max(0).sum(), pairs.max(1).sum()) / ours.size
    check.report("ONNX Runtime", f"{share:.2%} of the pixels agree", ours.any() and share > 0.99)


def check_models(check: Check) -> None:
    data, large = check.scratch / "data", check.scratch / "large.png"
    for number in range(44):
        image, numbers = draw_cells((96, 96), number)
        for folder, own in (("images", image), ("masks", Image.fromarray(numbers))):
            path = data / ("train" if number < 40 else "val") / folder / f"{number}.png"
            path.parent.mkdir(parents=True, exist_ok=True)
            own.save(path)
    draw_cells((416, 352), 99)[0].save(large)
    table, found = check.scratch / "objects.csv", check.scratch / "found.json"

    print("instances, by tiles")
    check.train(data, "--task", "instances", "--weights", "none", "--tile", 96, "--epochs", 8)
    check.predict(large, "--masks", check.scratch / "objects", "--csv", table, "--coco", found)
    numbers = np.asarray(Image.open(check.scratch / "objects/large.png"))
    check_measures(check, large, numbers, table)
    compare_export(check, large, numbers)
    decoded = sum(
        number * run_lengths.decode(own["segmentation"]).astype(int)
        for number, own in enumerate(json.loads(found.read_text())["annotations"], 1)
    )
    check.report("run lengths", f"{numbers.max()} objects", np.array_equal(decoded, numbers))
    ours = check.cli("evaluate", check.model, data / "val")["metrics"]
    check.cli("export-labels", data / "val", "--coco", check.scratch / "truth.json")
    check.predict(data / "val/images", "--min-score", 0, "--coco", found)
    truth, answers = (json.loads(own.read_text()) for own in (check.scratch / "truth.json", found))
    for own in answers["annotations"]:
        own["category_id"] = truth["annotations"][0]["category_id"]
    ap50, ap = coco_scores(truth, answers["annotations"], "segm")
    gap = max(abs(ap50 - ours["ap50"]), abs(ap - ours["ap"]))
    check.report("pycocotools", f"AP {ap:.3f}, differing by {gap:.1e}", ap > 0 and gap <= TOLERANCE)

    print("classes, of whole images")
    check.train(data, "--task", "segment", "--weights", "none", "--size", 96, "--epochs", 3)
    check.predict(data / "val/images/41.png", "--masks", check.scratch / "classes")
    classes = np.asarray(Image.open(check.scratch / "classes/41.png"))
    compare_export(check, data / "val/images/41.png", classes)
    others = [data / "val/images/41.png", large, check.scratch / "strip.png"]
    draw_cells((1300, 70), 97)[0].save(others[2])
    compare_masks(check, others)
    compare_masks(check, others[:1], "--int8")
    compare_page(check, others[0])

    for model in ("resnet18", "dinov2-small"):
        print("classes, by tiles of", model)
        tiles = ["--tile", 64, "--size", 84, "--model", model, "--preset", "quick"]
        check.train(data, "--task", "segment", "--weights", "none", *tiles, "--epochs", 6)
        compare_masks(check, others)

    print("classes, with each image's contrast stretched")
    dim = check.scratch / "dim.png"
    for path in data.glob("*/images/*.png"):
        Image.open(path).point(lambda level: max(0, level - 150) // 2).save(path)
    Image.open(data / "val/images/41.png").point(lambda level: level * 3 // 4).save(dim)
    check.train(data, "--task", "segment", "--weights", "none", "--stretch", "on", "--epochs", 3)
    check.predict(dim, "--masks", check.scratch / "stretched")
    compare_export(check, dim, np.asarray(Image.open(check.scratch / "stretched/dim.png")))
    compare_masks(check, [dim])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, required=True)
    programs = parser.parse_args().bin
    with tempfile.TemporaryDirectory() as scratch:
        check = Check(programs / "pupil-cli", Path(scratch))
        check_clicks(check)
        check_models(check)
    return 0 if check.passed else 1


if __name__ == "__main__":
    sys.exit(main())
