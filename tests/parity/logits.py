"""Checks that each backbone gives its reference's logits on the same weights and input, in fp32.

The reference is the library that the published weights are for: timm, or for Google's ViT and for
DINOv2 Hugging Face's transformers. Those two are also held against timm, under its names.
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import timm
import torch
import transformers
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file, save_file

TOLERANCE = 1e-4


@dataclass
class Reference:
    key: str
    origin: str
    weights: dict[str, torch.Tensor]
    logits: Callable[[torch.Tensor], torch.Tensor]
    sizes: tuple[int, ...]


def scramble(model: torch.nn.Module, size: int) -> None:
    """Norms, biases and layer scales start as ones or near zero, which would hide a mistake."""
    for name, values in model.named_parameters():
        if name.endswith(("bias", "cls_token")):
            values.normal_(0, 0.1)
        elif values.dim() == 1:
            values.uniform_(0.5, 1.5)
    for layer in model.modules():
        if isinstance(layer, torch.nn.BatchNorm2d):
            layer.momentum = None
    model.train()(torch.randn(8, 3, size, size))


def of_timm(key: str, name: str, sizes: tuple[int, ...], **options: object) -> Reference:
    """With the published weights or, if they are out of reach or not named, random ones."""
    model = timm.create_model(name.partition(".")[0], num_classes=1000, **options)
    origin = "timm, random weights"
    try:
        if "." in name:
            model.load_state_dict(load_file(hf_hub_download(f"timm/{name}", "model.safetensors")))
            origin = "timm, published weights"
    except OSError:
        origin += " (the published ones could not be fetched)"
    if "random" in origin:
        scramble(model, 96 if len(sizes) > 1 else sizes[0])
    return Reference(key, origin, model.state_dict(), model.eval(), sizes)


def of_transformers() -> Iterator[Reference]:
    origin = "transformers, published weights"
    name = "google/vit-base-patch16-224"
    weights = load_file(hf_hub_download(name, "model.safetensors"))
    vit = transformers.ViTForImageClassification.from_pretrained(name)
    yield Reference(
        "vit-base",
        origin,
        weights,
        lambda images: vit(images, interpolate_pos_encoding=True).logits,
        (224, 160),
    )
    name = "facebook/dinov2-small"
    weights = load_file(hf_hub_download(name, "model.safetensors"))
    dino = transformers.Dinov2Model.from_pretrained(name)
    head = torch.nn.Linear(384, 1000)  # it is published with none
    yield Reference(
        "dinov2-small",
        origin,
        weights | {f"head.{part}": values for part, values in head.state_dict().items()},
        lambda images: head(dino(images).pooler_output),
        (224, 126),
    )


def references() -> Iterator[Reference]:
    for name in ("resnet18", "resnet34", "resnet50"):
        yield of_timm(name, f"{name}.a1_in1k", (224, 225), zero_init_last=False)
    yield of_timm("mobilenetv3-large", "mobilenetv3_large_100.ra_in1k", (224, 225))
    yield of_timm("efficientnet-b0", "efficientnet_b0.ra_in1k", (224, 225))
    yield of_timm("convnext-tiny", "convnext_tiny.fb_in22k_ft_in1k", (224, 225))
    # timm smooths the position embeddings when it resizes them, so only their own size is compared.
    yield of_timm("vit-small", "vit_small_patch16_224.augreg_in21k_ft_in1k", (224,))
    yield of_timm("dinov2-small", "vit_small_patch14_dinov2", (518,))
    try:
        yield from of_transformers()
    except OSError:
        print("Google's ViT and DINOv2 could not be fetched, so transformers is not compared.")


def largest_difference(program: Path, reference: Reference, size: int) -> float:
    images = torch.randn(4 if size < 300 else 1, 3, size, size)
    with tempfile.TemporaryDirectory() as folder:
        weights, given, answer = (Path(folder, file) for file in ("weights", "input", "output"))
        save_file(reference.weights, weights)
        save_file({"input": images}, given)
        subprocess.run([program, reference.key, weights, given, answer], check=True)
        return float((load_file(answer)["logits"] - reference.logits(images)).abs().max())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, required=True)
    program = parser.parse_args().bin / "pupil-logits"
    torch.manual_seed(0)
    torch.set_grad_enabled(False)
    transformers.logging.disable_progress_bar()
    passed = True
    for reference in references():
        for size in reference.sizes:
            difference = largest_difference(program, reference, size)
            print(f"{reference.key} at {size}, {reference.origin}: {difference:.1e}", flush=True)
            passed = passed and difference <= TOLERANCE
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
