"""Trains fastai's fine_tune on the labels and split of a `pupil-cli scan --json` file."""

import argparse
import json
import time
from pathlib import Path

from fastai.vision import all as vision
from safetensors.torch import load_file


def fine_tune(folder: Path, scan: Path, weights: Path, epochs: int, seed: int) -> dict[str, float]:
    """The recipe of fastai's own Pets tutorial, on timm's ResNet-18."""
    items = {folder / item["path"]: item for item in json.loads(scan.read_text())["items"]}
    vision.set_seed(seed)
    started = time.perf_counter()
    block = vision.DataBlock(
        blocks=(vision.ImageBlock, vision.CategoryBlock),
        get_y=lambda path: items[path]["labels"][0],
        splitter=vision.FuncSplitter(lambda path: items[path]["split"] == "valid"),
        item_tfms=vision.Resize(460),
        batch_tfms=vision.aug_transforms(size=224, min_scale=0.75),
    )
    learner = vision.vision_learner(
        block.dataloaders(sorted(items), bs=64),
        "resnet18.a1_in1k",
        metrics=vision.accuracy,
        pretrained_cfg_overlay={"state_dict": load_file(weights)},
    )
    with learner.no_bar():
        learner.fine_tune(epochs)
    return {
        "accuracy": float(learner.recorder.values[-1][-1]),
        "seconds": time.perf_counter() - started,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--scan", type=Path, required=True)
    parser.add_argument("--weights", type=Path, required=True)
    parser.add_argument("--epochs", type=int, required=True)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--out", type=Path, required=True)
    args = parser.parse_args()
    result = fine_tune(args.folder, args.scan, args.weights, args.epochs, args.seed)
    args.out.write_text(json.dumps(result))


if __name__ == "__main__":
    main()
