"""Checks that Pupil's ResNets give timm's logits on the same weights and input, in fp32."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import timm
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file, save_file

TOLERANCE = 1e-4


def reference(name: str) -> tuple[torch.nn.Module, str]:
    """timm's model with its published weights or, if they are out of reach, random ones."""
    model = timm.create_model(name, zero_init_last=False)
    try:
        weights = hf_hub_download(f"timm/{name}.a1_in1k", "model.safetensors")
    except OSError:
        # Norm layers start as the identity, which would hide a mistake in them.
        for layer in model.modules():
            if isinstance(layer, torch.nn.BatchNorm2d):
                layer.weight.uniform_(0.5, 1.5)
                layer.bias.normal_(0, 0.1)
                layer.momentum = None
        model.train()(torch.randn(8, 3, 224, 224))
        return model.eval(), "random weights (the published ones could not be fetched)"
    model.load_state_dict(load_file(weights))
    return model.eval(), "published weights"


def largest_difference(program: Path, name: str, model: torch.nn.Module, size: int) -> float:
    pictures = torch.randn(4, 3, size, size)
    with tempfile.TemporaryDirectory() as folder:
        weights, given, answer = (Path(folder, file) for file in ("weights", "input", "output"))
        save_file(model.state_dict(), weights)
        save_file({"input": pictures}, given)
        subprocess.run([program, name, weights, given, answer], check=True)
        return float((load_file(answer)["logits"] - model(pictures)).abs().max())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, required=True)
    program = parser.parse_args().bin / "pupil-logits"
    torch.manual_seed(0)
    torch.set_grad_enabled(False)
    passed = True
    for name in ("resnet18", "resnet34", "resnet50"):
        model, origin = reference(name)
        for size in (224, 225):
            difference = largest_difference(program, name, model, size)
            print(f"{name} at {size}, {origin}: largest difference {difference:.1e}")
            passed = passed and difference <= TOLERANCE
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
