"""Runs exported models in ONNX Runtime and in timm, and the printed lines as they are.

With no folder, every family is trained briefly on drawn images. With a folder, a Quick
model is trained on it for each resize rule; flags that this script does not know go to
`pupil-cli train`.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import tifffile
from PIL import Image, ImageOps

TOLERANCE = 1e-4
LEAST_AGREEMENT = 0.99
RULES = ("squish", "crop", "pad")
Json = dict[str, Any]


class Check:
    def __init__(self, program: Path, scratch: Path) -> None:
        self.program, self.scratch = program, scratch
        self.passed = True
        self.model = Path()
        self.runs = 0
        self.compares_confidence = False

    def cli(self, *arguments: object) -> Json:
        command = [str(part) for part in (self.program, *arguments, "--json")]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            sys.exit(done.stderr)
        return dict(json.loads(done.stdout))

    def train(self, *flags: object) -> None:
        self.runs += 1
        self.model = self.cli("train", *flags, "--out", self.scratch / str(self.runs))["model"]

    def export(self, kind: str, *flags: object) -> Json:
        return self.cli("export", self.model, f"--{kind}", self.scratch / f"a b.{kind}", *flags)

    def predict(self, *arguments: object) -> dict[str, Json]:
        answers = self.cli("predict", self.model, *arguments)["predictions"]
        return {answer["path"]: answer for answer in answers}

    def report(self, what: str, figure: str, passes: bool) -> None:
        print(f"  {what}: {figure}{'' if passes else '  FAILED'}", flush=True)
        self.passed = self.passed and passes

    def compare_runtime(self, exported: Json, answers: dict[str, Json]) -> None:
        """The images must be of the model's own size, so that no resizing comes into it."""
        session = onnxruntime.InferenceSession(exported["path"])
        pixels = np.array([Image.open(path) for path in answers], np.float32) / 255
        theirs = session.run(None, {"pictures": pixels.transpose(0, 3, 1, 2)})[0]
        ours = [list(a["probabilities"].values()) or [a["value"]] for a in answers.values()]
        allowed = TOLERANCE * max(1, np.abs(ours).max())  # a float's error grows with its size
        for name, difference in (
            ("ONNX Runtime", abs(theirs - ours).max()),
            ("OpenCV DNN, on export", exported["max_difference"]),
        ):
            self.report(name, f"largest difference {difference:.1e}", difference <= allowed)

    def python(self, lines: str) -> list[str | Path]:
        (self.scratch / "lines.py").write_text(lines, encoding="utf-8")
        return [sys.executable, self.scratch / "lines.py"]

    def cpp(self, lines: str) -> list[str | Path]:
        (self.scratch / "lines.cpp").write_text(lines, encoding="utf-8")
        prefix = Path(os.environ["PUPIL_ENVIRONMENT"])
        libraries = [f"-lopencv_{name}" for name in ("core", "imgproc", "imgcodecs", "dnn")]
        places = [f"-I{prefix}/include/opencv5", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib"]
        command = ["c++", "lines.cpp", "-o", "lines", *places, *libraries]
        subprocess.run(command, cwd=self.scratch, check=True)
        return [self.scratch / "lines"]

    def compare_lines(
        self, what: str, command: list[str | Path], answers: dict[str, Json], least: float
    ) -> None:
        output = subprocess.check_output([*command, *answers], encoding="utf-8")
        rows = [line.split("\t") for line in output.splitlines()]
        same = 0
        for row, answer in zip(rows, answers.values(), strict=True):
            if "value" in answer:
                same += abs(float(row[1]) - answer["value"]) <= 10 * TOLERANCE
            else:
                named = [cell for cell in row[1:] if cell in (*answer["probabilities"], "unsure")]
                gap = 0.0
                if self.compares_confidence:
                    gap = min(abs(float(row[2]) - p) for p in answer["probabilities"].values())
                same += named == answer["labels"] and gap <= 10 * TOLERANCE
        share = same / len(rows)
        self.report(what, f"Pupil's answer on {same} of {len(rows)} ({share:.1%})", share >= least)


def check_architectures(check: Check) -> None:
    random = np.random.default_rng(0)
    data = check.scratch / "drawn"
    for channel, name in enumerate(("<b>\"x'\\", "=1+1", "猫+<b>\"x'\\")):
        (data / name).mkdir(parents=True)
        for number in range(8):
            pixels = random.integers(0, 160, (48, 48, 3)) + 90 * (np.arange(3) == channel)
            Image.fromarray(pixels.astype(np.uint8)).save(data / name / f"{number}.png")
    common = [data, "--weights", "none", "--size", 48, "--epochs", 2, "--batch-size", 8]
    several = ["--label-folder", "--label-delimiter", "+"]
    for model, head, rule, flags in (
        ("resnet18", "plain", "squish", []),
        ("resnet18", "concat", "crop", several),
        ("resnet34", "plain", "pad", several),
        ("resnet50", "concat", "pad", []),
        ("mobilenetv3-large", "concat", "squish", []),
        ("efficientnet-b0", "plain", "pad", []),
        ("convnext-tiny", "concat", "crop", []),
        ("vit-small", "plain", "squish", several),
        ("dinov2-small", "concat", "pad", []),
    ):
        print(f"{model}, {head} head, {rule}{', several labels' if flags else ''}")
        training = [*common, "--head", head]
        if model == "efficientnet-b0":
            # With norms fitted to these images, the input's last bit alone moves answers by 1e-4.
            training = [data, "--size", 48, "--search", "off", "--preset", "quick"]
        check.train(*training, "--model", model, "--resize", rule, *flags)
        # Probabilities that are all near 0 or 1 would agree whatever the graph did.
        for temperature in (1.7, 17, 170, 1700):
            scaled = ["--temperature", temperature]
            answers = check.predict(data, *scaled)
            if min(max(answer["probabilities"].values()) for answer in answers.values()) < 0.9:
                break
        check.compare_runtime(check.export("onnx", *scaled), answers)
        if model == "resnet18":
            fixed = check.export("onnx", "--batch-size", 3, *scaled)
            check.compare_lines(
                "Python lines, batch of 3", check.python(fixed["python"]), answers, 1
            )
            check.compare_lines("C++ lines, batch of 3", check.cpp(fixed["cpp"]), answers, 1)
        if model not in ("resnet34", "resnet50", "efficientnet-b0"):
            lines = check.export("safetensors", *scaled)["python"]
            check.compare_lines("timm lines", check.python(lines), answers, 1)
    print("resnet18, for a number")
    check.train(*common, "--label-name-regex", r"(\d+)", "--label-number")
    answers, exported = check.predict(data), check.export("onnx")
    check.compare_runtime(exported, answers)
    check.compare_lines("Python lines", check.python(exported["python"]), answers, 1)
    check.compare_lines("C++ lines", check.cpp(exported["cpp"]), answers, 1)
    lines = check.export("safetensors")["python"]
    check.compare_lines("timm lines", check.python(lines), answers, 1)


def check_framings(check: Check) -> None:
    """The lines must read a file as Pupil does, so here their confidence must agree too."""
    random = np.random.default_rng(0)
    data = check.scratch / "stacks"
    for number in range(24):
        name = "good" if number % 2 else "bad"
        (data / name).mkdir(parents=True, exist_ok=True)
        pages = random.normal(900, 60 + 3 * number + 30 * (number % 2), (5, 90, 150))
        pages[4] = pages[0] / 8 + random.normal(0, 1 + number % 2, (90, 150))  # for a contrast
        tifffile.imwrite(
            data / name / f"{number}.tif", pages.astype(np.uint16), photometric="minisblack"
        )
    check.compares_confidence = True
    region = ["--region", "0.1,0.2,0.85,0.7"]
    for flags in (
        [*region, "--size", 64, "--height", 32, "--resize", "pad", "--channels", "4,0,2"],
        ["--model", "dinov2-small", "--size", 70, "--height", 30, "--resize", "crop"],
        ["--channels", "1-4", "--size", 48, "--height", 32, "--head", "plain"],
        ["--channels", ",".join("12345" * 10), "--size", 32],
        ["--region", "3,5,140,80", "--tile", 48, "--channels", 3],
        ["--task", "anomaly", "--size", 64, "--range", "700:1000.5"],
        ["--task", "anomaly", "--model", "vit-small", *region, "--tile", 64, "--size", 48],
        ["--model", "convnext-tiny", "--tile", 64],
        ["--model", "mobilenetv3-large", "--task", "anomaly", "--size", 64],
    ):
        print(*flags)
        check.train(data, "--weights", "none", "--epochs", 2, "--valid-pct", 0.4, *flags)
        watched = "anomaly" if "anomaly" in flags else "bad"
        goal = ["--watch", watched, "--miss-at-most", 0.5, "--unsure-below", 0.55]
        plain, check.model = check.model, check.scratch / "decided.safetensors"
        check.cli("decide", plain, data, *goal, "--out", check.model)
        answers, exported = check.predict(data), check.export("onnx")
        check.compare_lines("Python lines", check.python(exported["python"]), answers, 1)
        if "--model" not in flags:
            check.compare_lines("C++ lines", check.cpp(exported["cpp"]), answers, 1)
        if "--height" in flags:
            lines = check.export("safetensors")["python"]
            check.compare_lines("timm lines", check.python(lines), answers, 1)


def check_transparency(check: Check) -> None:
    print("white strokes on transparency")
    data = check.scratch / "strokes"
    for number in range(16):
        name = "wide" if number % 2 else "tall"
        (data / name).mkdir(parents=True, exist_ok=True)
        pixels = np.zeros((32, 32, 4), np.uint8)
        pixels[number : number + 4, 2 : 14 + number] = 255
        Image.fromarray(pixels if number % 2 else pixels.swapaxes(0, 1)).save(
            data / name / f"{number}.png"
        )
    check.train(data, "--weights", "none", "--epochs", 2, "--size", 32, "--auto-groups", "off")
    lines = check.export("onnx")["python"]
    check.compare_lines("Python lines", check.python(lines), check.predict(data), 1)


def check_search(check: Check) -> None:
    print("an ensemble with views and a fine-tuned member")
    random = np.random.default_rng(0)
    data = check.scratch / "blots"
    for number in range(24):
        (data / str(number % 2)).mkdir(parents=True, exist_ok=True)
        # Norms that have met one kind of ground magnify the rounding errors on any other.
        side = 2 << (number // 2 % 4)
        ground = Image.fromarray(random.integers(0, 256, (side, side, 3), np.uint8))
        pixels = np.array(ground.resize((48, 48)))
        pixels[8 : 14 + number // 2 + 12 * (number % 2), 6:30] = 255
        Image.fromarray(pixels).save(data / str(number % 2) / f"{number}.png")
    check.train(data, "--size", 48, "--augment", "top-down", "--auto-groups", "off")
    check.compares_confidence = True
    answers = check.predict(data)
    check.compare_runtime(check.export("onnx"), answers)
    lines = check.export("safetensors")["python"]
    check.compare_lines("timm lines", check.python(lines), answers, 1)


def check_photos(check: Check, folder: Path, flags: list[str]) -> None:
    for rule in RULES:
        print(rule)
        check.train(folder, "--preset", "quick", "--resize", rule, *flags)
        exported = check.export("onnx")
        answers = check.predict(folder)
        side = onnxruntime.InferenceSession(exported["path"]).get_inputs()[0].shape[-1]
        fitted = check.scratch / rule
        fitted.mkdir()
        for number, path in enumerate(list(answers)[:: len(answers) // 64 + 1]):
            ImageOps.fit(Image.open(path).convert("RGB"), (side, side)).save(
                fitted / f"{number}.png"
            )
        check.compare_runtime(exported, check.predict(fitted))
        check.compare_lines(
            "Python lines", check.python(exported["python"]), answers, LEAST_AGREEMENT
        )
        check.compare_lines("C++ lines", check.cpp(exported["cpp"]), answers, LEAST_AGREEMENT)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, required=True)
    parser.add_argument("folder", type=Path, nargs="?")
    args, flags = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as scratch:
        check = Check(args.bin / "pupil-cli", Path(scratch))
        if args.folder:
            check_photos(check, args.folder, flags)
        else:
            check_architectures(check)
            check_framings(check)
            check_transparency(check)
            check_search(check)
    return 0 if check.passed else 1


if __name__ == "__main__":
    sys.exit(main())
