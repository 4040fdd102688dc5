"""Logistic regression on DINOv2-Small, with the defaults of transformers and scikit-learn.

The arguments are the folder, and a file from `pupil-cli scan --json` for each split.
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

import torch
from PIL import Image
from sklearn.linear_model import LogisticRegression
from transformers import AutoImageProcessor, AutoModel

Items = list[dict[str, Any]]


def part(items: Items, split: str) -> tuple[list[str], list[str]]:
    chosen = [item for item in items if item["split"] == split]
    return [item["path"] for item in chosen], [item["labels"][0] for item in chosen]


def dinov2_probe(folder: Path, splits: list[Items]) -> dict[str, Any]:
    """The features serve every split. The time is that of one."""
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


if __name__ == "__main__":
    scans = [json.loads(Path(path).read_text())["items"] for path in sys.argv[2:]]
    print(json.dumps(dinov2_probe(Path(sys.argv[1]), scans)))
