"""AutoGluon's medium preset, which fine-tunes a MobileNetV3.

The arguments are the folder, and a file from `pupil-cli scan --json`.
"""

import json
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import pandas
from autogluon.multimodal import MultiModalPredictor


def medium_preset(folder: Path, items: list[dict[str, Any]]) -> dict[str, Any]:
    def table(split: str) -> pandas.DataFrame:
        rows = [(str(folder / i["path"]), i["labels"][0]) for i in items if i["split"] == split]
        return pandas.DataFrame(rows, columns=["image", "label"])

    started = time.perf_counter()
    with tempfile.TemporaryDirectory() as scratch:
        predictor = MultiModalPredictor(label="label", presets="medium_quality", path=scratch)
        accuracy = predictor.fit(table("train")).evaluate(table("valid"), ["accuracy"])["accuracy"]
    return {"accuracies": [accuracy], "seconds": time.perf_counter() - started}


if __name__ == "__main__":
    scan = json.loads(Path(sys.argv[2]).read_text())
    print("\n" + json.dumps(medium_preset(Path(sys.argv[1]).resolve(), scan["items"])))
