"""Compares the whole graphs of detectors and segmenters, in ONNX Runtime, with Pupil's answers."""

import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from export import Check
from numpy.typing import NDArray
from page import answers_of_page, browser
from PIL import Image, ImageOps
from pycocotools import mask as run_lengths


def pixels_of(path: str | Path) -> NDArray[Any]:
    return np.array(ImageOps.exif_transpose(Image.open(path)).convert("RGB"))


def compare_boxes(check: Check, images: list[Path], *flags: object) -> None:
    """A box is the same if it has the same class and an IoU of 0.9. The printed lines give them."""
    command = [*check.python(check.export("onnx", "--whole", *flags)["python"]), *images]
    rows = [line.split("\t") for line in subprocess.check_output(command, text=True).splitlines()]
    same, total = 0, 0
    for path, answer in check.predict(*images).items():
        theirs = [row for row in rows if row[0] == path]
        total += max(len(theirs), len(answer["objects"]))
        for own in answer["objects"]:
            boxes = [list(map(float, row[3:])) for row in theirs if row[1] == own["class"]]
            same += bool(boxes) and np.max(run_lengths.iou(boxes, [own["box"]], [0])) >= 0.9
    passes = total > 0 and same >= 0.95 * total
    check.report(" ".join(["whole", *map(str, flags)]), f"{same} of {total} boxes agree", passes)


def compare_masks(check: Check, images: list[Path], *flags: object) -> None:
    exported = check.export("onnx", "--whole", *flags)
    printed = subprocess.check_output([*check.python(exported["python"]), images[0]], text=True)
    session = onnxruntime.InferenceSession(exported["path"])
    folder = check.scratch / f"masks {check.runs} {len(flags)}"
    areas = check.predict(*images, "--masks", folder)[str(images[0])]["areas"]
    gap = sum(
        abs(areas[row.split("\t")[1]] - int(row.split("\t")[2])) for row in printed.splitlines()
    )
    worst, is_varied = 1 - gap / 2 / sum(areas.values()), False
    for image in images:
        ours = np.asarray(Image.open(folder / f"{image.stem}.png"))
        (theirs,) = session.run(["mask"], {"image": pixels_of(image)})
        pairs = np.zeros((int(ours.max()) + 1, int(theirs.max()) + 1))
        np.add.at(pairs, (ours, theirs), 1)
        worst = min(worst, pairs.max(0).sum() / ours.size, pairs.max(1).sum() / ours.size)
        is_varied = is_varied or ours.min() < ours.max()
    figure = f"at least {worst:.2%} of each image's pixels agree"
    check.report(" ".join(["whole", *map(str, flags)]), figure, is_varied and worst > 0.99)


def compare_page(check: Check, image: Path) -> None:
    """It must show Pupil's counts, or its shares of the image."""
    if browser() is None:
        print("  The page is not checked: there is no Chromium.")
        return
    shown = answers_of_page(Path(check.export("web")["path"]), [image])[0]
    answer = check.predict(image)[str(image)]
    if "areas" in answer:
        shares = dict(row.rsplit(" ", 1) for row in shown.split("; ")[1:])
        whole = sum(answer["areas"].values())
        agrees = all(
            abs(float(shares[name].rstrip("%")) - 100 * area / whole) < 0.2
            for name, area in answer["areas"].items()
        )
    else:
        counts = [f"{count} × {name}" for name, count in answer["counts"].items() if count]
        agrees = sorted(shown.split(", ")) == sorted(counts)
    check.report("The page, in Chromium", shown, agrees)
