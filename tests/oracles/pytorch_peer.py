"""Prints the samples a second of one of the engine's specs in PyTorch: SPEC plain|tuned|compiled|data."""

import json
import os
import socket
import statistics
import sys
import time

import reference
import torch
from suite_models import new_model
from torch import distributed
from torch.nn import functional

from engine import DEVICE, part, read_tensors


class MaskedOnly(torch.nn.Module):
    """Hugging Face's BERT, with the word head applied to the masked tokens alone."""

    def __init__(self, model):
        super().__init__()
        self.model = model

    def forward(self, batch):
        encoded = self.model.bert(**reference.bert_inputs(batch))
        words, is_next = self.model.cls(reference.at_masked(encoded.last_hidden_state, batch), encoded.pooler_output)
        loss = functional.cross_entropy(words.flatten(0, 1), batch["masked_labels"].flatten())
        return loss + functional.cross_entropy(is_next, batch["next_labels"][:, 0])


def new_suite_training(spec, device):
    """From the engine's own batch and weights, since a detector's work depends on both."""
    dump = read_tensors("batch.safetensors")
    model = new_model(spec).to(device)
    model.load_state_dict(read_tensors("trained.safetensors"), strict=False)
    batch = part(dump, "batch.")
    if spec["workload"] == "rnnt":
        optimizer = reference.new_optimizer("lamb", model, 1e-4, 1e-3)
    else:
        optimizer = torch.optim.SGD(model.parameters(), 1e-5, momentum=0 if spec["workload"] == "dlrm" else 0.9)
    return model, optimizer, lambda wrapped: wrapped(batch)[1]


def new_training(spec, is_tuned, device):
    """The model, its optimizer, and the function that gives the loss."""
    if spec["workload"] == "bert":
        model = reference.new_bert(spec["preset"], 0.1).to(device)
        batch = {name: value.to(device) for name, value in part(read_tensors("batch.safetensors"), "batch.").items()}
        optimizer = reference.new_optimizer("lamb", model, 1e-4, 0.01)
        if is_tuned:
            return MaskedOnly(model), optimizer, lambda wrapped: wrapped(batch)
        return model, optimizer, lambda wrapped: reference.bert_loss(wrapped, batch)[1]
    if spec["workload"] != "resnet50":
        return new_suite_training(spec, device)
    import torchvision

    layout = torch.channels_last if is_tuned else torch.contiguous_format
    model = torchvision.models.resnet50().to(device, memory_format=layout)
    images = torch.randn(spec["batch"], 3, 224, 224, device=device).contiguous(memory_format=layout)
    labels = torch.randint(1000, (spec["batch"],), device=device)
    optimizer = reference.new_optimizer("sgd", model, 0.003, 1e-4, fused=is_tuned or None)
    return model, optimizer, lambda wrapped: reference.resnet_loss(wrapped, images, labels)[1]


def join_ranks(rank, ranks):
    address = (os.environ["MASTER_ADDR"], int(os.environ["MASTER_PORT"]))
    listener = socket.create_server(address).detach() if rank == 0 else None  # Or it would listen everywhere.
    store = distributed.TCPStore(*address, ranks, rank == 0, master_listen_fd=listener)
    distributed.init_process_group(
        "nccl" if DEVICE.type == "cuda" else "gloo", store=store, rank=rank, world_size=ranks
    )


def time_training(spec, form):
    rank, ranks = int(os.environ["RANK"]), int(os.environ["WORLD_SIZE"])
    device = torch.device("cuda", rank) if DEVICE.type == "cuda" else DEVICE
    torch.backends.cudnn.benchmark = form != "plain"
    model, optimizer, loss_of = new_training(spec, form != "plain", device)
    if ranks > 1:
        join_ranks(rank, ranks)
        tuning = {} if form == "plain" else {"gradient_as_bucket_view": True, "broadcast_buffers": False}
        model = torch.nn.parallel.DistributedDataParallel(model, **tuning)
    if form == "compiled":
        model = torch.compile(model)
    moments = []
    for step in range(spec["warmup_steps"] + spec["steps"] + 1):
        if device.type == "cuda" and step in (spec["warmup_steps"], spec["warmup_steps"] + spec["steps"]):
            torch.cuda.synchronize(device)
        if step >= spec["warmup_steps"]:
            moments.append(time.perf_counter())
        if len(moments) > spec["steps"]:
            break
        optimizer.zero_grad()
        with torch.autocast(device.type, torch.bfloat16, enabled=spec["precision"] == "bf16"):
            loss = loss_of(model)
        loss.backward()
        optimizer.step()
    seconds = [later - earlier for earlier, later in zip(moments, moments[1:], strict=False)]
    # A GPU runs behind the host, so only the total is true.
    return ranks * spec["batch"] / (statistics.mean if device.type == "cuda" else statistics.median)(seconds)


@torch.inference_mode()
def time_inference(spec, form):
    """From floats that are on the device already, which the engine's samples are not."""
    import torchvision

    layout = torch.contiguous_format if form == "plain" else torch.channels_last
    kind = torch.float16 if spec["precision"] == "fp16" else torch.float32
    torch.backends.cudnn.benchmark = form != "plain"
    model = torchvision.models.resnet50().eval().to(DEVICE, kind, memory_format=layout)
    images = torch.randn(spec["batch"], 3, 224, 224, device=DEVICE, dtype=kind).contiguous(memory_format=layout)
    for steps in (spec["warmup_steps"], spec["steps"]):
        began = time.perf_counter()
        for _ in range(steps):
            model(images).argmax(1).cpu()
    return spec["batch"] * spec["steps"] / (time.perf_counter() - began)


def time_data(spec):
    from torchvision import datasets, transforms

    steps = [transforms.RandomResizedCrop(224), transforms.RandomHorizontalFlip(), transforms.ToTensor()]
    images = datasets.ImageFolder(spec["data"], transforms.Compose([*steps, transforms.Normalize(0.45, 0.22)]))
    sampler = torch.utils.data.RandomSampler(images, True, spec["batch"] * (spec["steps"] + 4))
    # With one core, a worker process would only add the cost of handing batches over.
    batches = iter(torch.utils.data.DataLoader(images, spec["batch"], sampler=sampler))
    for _ in range(4):
        next(batches)
    began = time.perf_counter()
    return sum(len(labels) for _, labels in batches) / (time.perf_counter() - began)


if __name__ == "__main__":
    spec, form = json.loads(sys.argv[1]), sys.argv[2]
    print(time_data(spec) if form == "data" else (time_inference if "mode" in spec else time_training)(spec, form))
