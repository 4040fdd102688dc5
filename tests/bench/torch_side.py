"""A hand-tuned PyTorch loop: channels-last, a fused optimiser, and batches made beforehand.

speed.py also starts it with a malloc that keeps its pages. With no loading in its time, it is a
bound for any loop on these kernels. `sam` times SAM's encoder as transformers has it.
"""

import time

import timm
import torch
from job import Job, median_rate, rate, run
from safetensors.torch import load_file


def steps(job: Job) -> dict[str, float]:
    classes = len({label for item in job.items for label in item["labels"]})
    model = timm.create_model(job.model, **job.timm_options())
    if job.model == "resnet18":
        model.load_state_dict(load_file(job.weights))
    model.reset_classifier(classes)
    model = model.to(memory_format=torch.channels_last).train()
    optimiser = torch.optim.AdamW(model.parameters(), 1e-4, fused=True)
    images = torch.randn(job.batch_size, job.size, job.size, 3).permute(0, 3, 1, 2)
    labels = torch.randint(classes, (job.batch_size,))
    ends = []
    for _ in range(job.steps + 1):
        with torch.autocast("cpu", enabled=job.precision == "bf16"):
            loss = torch.nn.functional.cross_entropy(model(images), labels)
        loss.backward()
        optimiser.step()
        optimiser.zero_grad()
        ends.append(time.perf_counter())
    return rate(job.steps * job.batch_size, ends[-1] - ends[0])


def sam(_: Job) -> dict[str, float]:
    from transformers import Sam2Model  # it takes seconds to import

    model = Sam2Model.from_pretrained("facebook/sam2.1-hiera-tiny").eval()
    image = torch.randn(1, 3, 1024, 1024)
    with torch.inference_mode():
        return median_rate(1, lambda: model.get_image_embeddings(image))


if __name__ == "__main__":
    run({"steps": steps, "sam": sam})
