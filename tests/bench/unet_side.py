"""A ResNet-18 U-Net of segmentation-models-pytorch, on CamVid.

Its ImageNet weights are torchvision's, as that library's default are, taken from timm's copy.
Ten epochs of Adam with a cosine schedule, Dice loss and flips, in batches of eight.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
import segmentation_models_pytorch as smp
import torch
from huggingface_hub import hf_hub_download
from PIL import Image
from safetensors.torch import load_file

EPOCHS, BATCH, UNLABELLED = 10, 8, 11


def images_in(paths: list[Path]) -> torch.Tensor:
    pixels = np.stack([Image.open(path) for path in paths]) / 255
    pixels = (pixels - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
    return torch.from_numpy(pixels).float().permute(0, 3, 1, 2)


def main() -> None:
    data, out = Path(sys.argv[1]), Path(sys.argv[2])
    torch.manual_seed(0)
    model = smp.Unet("resnet18", encoder_weights=None, classes=UNLABELLED)
    weights = hf_hub_download("timm/resnet18.tv_in1k", "model.safetensors")
    model.encoder.load_state_dict(load_file(weights))
    started = time.perf_counter()
    paths = sorted((data / "train").iterdir())
    images = images_in(paths)
    masks = torch.from_numpy(
        np.stack([Image.open(data / f"trainannot/{path.stem}.png") for path in paths])
    ).long()
    loss = smp.losses.DiceLoss("multiclass", ignore_index=UNLABELLED)
    optimiser = torch.optim.Adam(model.parameters())
    steps = EPOCHS * -(-len(paths) // BATCH)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, steps)
    for _ in range(EPOCHS):
        for rows in torch.randperm(len(paths)).split(BATCH):
            flips = [-1] if torch.rand(1) < 0.5 else []
            optimiser.zero_grad()
            loss(model(images[rows].flip(flips)), masks[rows].flip(flips)).backward()
            optimiser.step()
            schedule.step()
    seconds = time.perf_counter() - started
    with torch.no_grad():
        for path in (data / "test").iterdir():
            np.save(out / path.stem, model.eval()(images_in([path]))[0].argmax(0).numpy())
    print(json.dumps({"seconds": seconds}))


if __name__ == "__main__":
    main()
