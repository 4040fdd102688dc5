"""Runs whole graphs, int8 files and tabular models in ONNX Runtime, and the exported page.

With a folder, a model is trained on it instead, and its whole graph gets every image. Flags that
this script does not know go to `pupil-cli train`.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
import onnxruntime
from export import LEAST_AGREEMENT, Check, Json
from page import answers_of_page, browser
from PIL import Image

CLASSES = ("<b>\"x'\\", "猫", "猫+=1")
# Pupil rounds to bytes after each step of its resizing, and the graph only after the last.
TOLERANCE = 0.05


def draw_images(folder: Path) -> None:
    random = np.random.default_rng(0)
    sizes = [(48, 48), (31, 40), (150, 90), (77, 131), (400, 203), (49, 47), (613, 310), (96, 96)]
    for channel, name in enumerate(CLASSES):
        (folder / name).mkdir(parents=True)
        for number, size in enumerate(sizes):
            blots = random.integers(0, 200, (9, 9, 3)) + 50 * (np.arange(3) == channel)
            image = Image.fromarray(blots.astype(np.uint8)).resize(size, Image.Resampling.NEAREST)
            image.save(folder / name / f"{number}.png")


def compare_whole(check: Check, *flags: object, data: Path, tolerance: float = TOLERANCE) -> None:
    answers, exported = check.predict(data), check.export("onnx", "--whole", *flags)
    session = onnxruntime.InferenceSession(exported["path"])
    names = [output.name for output in session.get_outputs()]
    largest, same = 0.0, 0
    for path, answer in answers.items():
        pixels = np.array(Image.open(path).convert("RGB"))
        theirs = dict(zip(names, session.run(None, {"image": pixels}), strict=True))
        classes = json.loads(session.get_modelmeta().custom_metadata_map["classes"])
        ours = (
            [answer["value"]]
            if "value" in theirs
            else [answer["probabilities"][c] for c in classes]
        )
        largest = max(largest, abs(theirs[names[0]] - ours).max() / max(1, np.abs(ours).max()))
        labels = list(theirs.get("label", theirs.get("labels", answer["labels"])))
        same += labels == answer["labels"] and theirs.get("alarm", [False])[0] == answer.get(
            "alarm", False
        )
    check.report("ONNX Runtime", f"largest difference {largest:.1e}", largest <= tolerance)
    share = same / len(answers)
    check.report(
        "Its decision",
        f"Pupil's on {same} of {len(answers)}",
        share >= (0.9 if len(answers) < 100 else LEAST_AGREEMENT),
    )
    if "value" not in names:
        check.compare_lines("Python lines", check.python(exported["python"]), answers, share)


def check_images(check: Check) -> None:
    data = check.scratch / "drawn"
    draw_images(data)
    common = [
        data,
        "--model",
        "resnet18",
        "--search",
        "off",
        "--preset",
        "quick",
        "--size",
        48,
        "--auto-groups",
        "off",
    ]
    for flags in (
        ["--resize", "crop", "--label-folder", "--label-delimiter", "+"],
        ["--resize", "pad", "--height", 32, "--region", "0.1,0.2,0.85,0.7"],
        ["--tile", 64, "--region", "2,3,28,30"],
        ["--tile", 64],
        ["--label-name-regex", r"(\d+)", "--label-number"],
        ["--resize", "squish"],
    ):
        print(*flags)
        check.train(*common, *flags)
        compare_whole(check, data=data)
    print("int8")
    compare_whole(check, "--int8", data=data, tolerance=0.1)
    print("a goal, and unsure")
    plain, check.model = check.model, check.scratch / "decided.safetensors"
    goal = ["--watch", CLASSES[1], "--miss-at-most", 0.5, "--unsure-below", 0.7]
    check.cli("decide", plain, data, *goal, "--out", check.model)
    compare_whole(check, data=data)
    check.model = plain
    if browser() is None:
        print("The page is not checked: there is no Chromium.")
        return
    print("the page, in Chromium")
    folder = Path(check.export("web")["path"])
    answers = check.predict(*(data / name / "2.png" for name in CLASSES))
    texts = answers_of_page(folder, [Path(path) for path in answers])
    *shown, camera = (text.split("; ")[0] for text in texts)
    expected = [answer["labels"][0] for answer in answers.values()]
    check.report("Dropped images", str(shown), shown == expected)
    check.report("A made-up camera", camera, camera in CLASSES)


def write_table(path: Path) -> None:
    random = np.random.default_rng(0)
    lines = ["label;weight;when;kind;price"]
    for _ in range(400):
        colour = random.choice(["red", "Blue", "猫", "?", ""])
        weight = random.normal(1e7, 3)
        when = datetime(1950, 1, 1) + timedelta(hours=int(random.integers(0, 900_000)))
        price = when.month + when.weekday() + when.hour / 4 + (colour == "red") + weight - 1e7
        cells = [
            colour,
            f"{weight:.2f}",
            f"{when:%d.%m.%Y %H:%M}",
            "ab"[int(price > 12)],
            f"{price:.2f}",
        ]
        cells[1 + random.integers(2)] *= int(random.random() > 0.1)
        lines.append(
            ";".join(cell if i == 2 else cell.replace(".", ",") for i, cell in enumerate(cells))
        )
    path.write_text("\n".join(lines), encoding="utf-8")


def check_tables(check: Check) -> None:
    table = check.scratch / "table.csv"
    write_table(table)
    for target in ("kind", "price"):
        print("a table, for", target)
        check.train(table, "--target", target)
        answers: list[Json] = check.cli("predict", check.model, table)["predictions"]
        command = [*check.python(check.export("onnx")["python"]), table]
        lines = subprocess.check_output(command, encoding="utf-8").splitlines()
        same = sum(
            abs(float(line) - answer["value"]) < 1e-3
            if "value" in answer
            else [line] == answer["labels"]
            for line, answer in zip(lines, answers, strict=True)
        )
        check.report(
            "Python lines", f"Pupil's answer on {same} of {len(lines)}", same == len(lines)
        )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, required=True)
    parser.add_argument("folder", type=Path, nargs="?")
    args, flags = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as scratch:
        check = Check(args.bin / "pupil-cli", Path(scratch))
        if args.folder:
            check.train(args.folder, *flags)
            compare_whole(check, data=args.folder, tolerance=1)
        else:
            check_tables(check)
            check_images(check)
    return 0 if check.passed else 1


if __name__ == "__main__":
    sys.exit(main())
