"""What an expert would try besides fastai, each with its own defaults. Prints one line of JSON.

The arguments are the peer, the folder, and a file from `pupil-cli scan --json` for each split.
"""

import json
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

Items = list[dict[str, Any]]


def part(items: Items, split: str) -> tuple[list[str], list[str]]:
    chosen = [item for item in items if item["split"] == split]
    return [item["path"] for item in chosen], [item["labels"][0] for item in chosen]


def dinov2_probe(folder: Path, splits: list[Items]) -> dict[str, Any]:
    """The features serve every split. The time is that of one."""
    import torch
    from PIL import Image
    from sklearn.linear_model import LogisticRegression
    from transformers import AutoImageProcessor, AutoModel

    processor = AutoImageProcessor.from_pretrained("facebook/dinov2-small")
    model = AutoModel.from_pretrained("facebook/dinov2-small")
    started = time.perf_counter()
    paths = [item["path"] for item in splits[0]]
    features = {}
    with torch.inference_mode():
        for first in range(0, len(paths), 8):
            some = paths[first : first + 8]
            images = [Image.open(folder / path).convert("RGB") for path in some]
            rows = model(**processor(images, return_tensors="pt")).pooler_output.numpy()
            features.update(zip(some, rows, strict=True))
    accuracies, ends = [], []
    for items in splits:
        (train, labels), (valid, truth) = part(items, "train"), part(items, "valid")
        probe = LogisticRegression(max_iter=1000).fit([features[path] for path in train], labels)
        accuracies.append(probe.score([features[path] for path in valid], truth))
        ends.append(time.perf_counter())
    return {"accuracies": accuracies, "seconds": ends[0] - started}


def autogluon(folder: Path, splits: list[Items]) -> dict[str, Any]:
    """On the first split alone."""
    import pandas
    from autogluon.multimodal import MultiModalPredictor

    def table(split: str) -> pandas.DataFrame:
        paths, labels = part(splits[0], split)
        return pandas.DataFrame({"image": [str(folder / path) for path in paths], "label": labels})

    started = time.perf_counter()
    with tempfile.TemporaryDirectory() as scratch:
        predictor = MultiModalPredictor(label="label", presets="medium_quality", path=scratch)
        accuracy = predictor.fit(table("train")).evaluate(table("valid"), ["accuracy"])["accuracy"]
    return {"accuracies": [accuracy], "seconds": time.perf_counter() - started}


if __name__ == "__main__":
    peer = {"dinov2": dinov2_probe, "autogluon": autogluon}[sys.argv[1]]
    scans = [json.loads(Path(path).read_text())["items"] for path in sys.argv[3:]]
    print("\n" + json.dumps(peer(Path(sys.argv[2]).resolve(), scans)))
