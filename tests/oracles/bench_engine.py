"""Times the worker in PITWALL_WORKER beside PyTorch, in the current folder: the names in BENCHMARKS, or all."""

import json
import os
import statistics
import sys
from functools import partial
from pathlib import Path

import reference
import torch

from engine import DEVICE, logged, run_ranks, trained_weights, worker

sys.path.append(str(Path(__file__).resolve().parents[1] / "bench"))
from harness import report  # noqa: E402

ON_GPU = DEVICE.type == "cuda"
TURNS = 1 if ON_GPU else 3
STEPS = (
    {"warmup_steps": 10, "steps": 30, "precision": "bf16"}
    if ON_GPU
    else {"warmup_steps": 2, "steps": 4, "precision": "fp32"}
)
RESNET = STEPS | {"workload": "resnet50", "batch": 128 if ON_GPU else 8}
BERT = STEPS | {
    "workload": "bert",
    "preset": "full" if ON_GPU else "base",
    "batch": 16 if ON_GPU else 4,
    "sequence_length": 512 if ON_GPU else 128,
}
# On a CPU they are cut down until a step takes seconds.
SUITE = {
    "dlrm": {"batch": 8192 if ON_GPU else 2048, "table_rows": 100_000},
    "unet3d": {"batch": 2} if ON_GPU else {"batch": 1, "image_size": 64},
    "ssd": {"batch": 32 if ON_GPU else 2},
    "rnnt": {"batch": 32 if ON_GPU else 2},
    "maskrcnn": {"batch": 4} if ON_GPU else {"batch": 1, "image_size": 256},
    "minigo": {"batch": 1024 if ON_GPU else 64},
}
# What the engine does for itself: freed memory is kept for the next step.
TUNED_MALLOC = ["env", "MALLOC_MMAP_MAX_=0", f"MALLOC_TRIM_THRESHOLD_={2**31 - 1}"]


def ours(spec, ranks=1):
    steps = logged(worker(spec, ranks=ranks), "pitwall_step")
    return statistics.mean(step["samples"] for step in steps) / statistics.median(step["seconds"] for step in steps)


def theirs(spec, form, ranks=1):
    peer = [sys.executable, str(Path(__file__).with_name("pytorch_peer.py")), json.dumps(spec), form]
    return float(run_ranks(peer if form == "plain" else TUNED_MALLOC + peer, ranks).split()[-1])


def medians(*contenders):
    turns = [[contender() for contender in contenders] for _ in range(TURNS)]
    return [statistics.median(rates) for rates in zip(*turns, strict=True)]


def report_ratio(name, rate, peer, target=None):
    figure = f"{rate / peer:.2f}x ({rate:.2f} / {peer:.2f} a second)"
    report(name, figure, f">= {target}x" if target else "none", rate / peer >= (target or 0))


def bench_training(name, spec):
    if spec["workload"] == "bert":
        worker(spec | {"preset": "tiny", "steps": 1}, "--dump-steps", "batch.safetensors")
    for ranks in (1,) if torch.cuda.device_count() == 1 else (1, 2):
        rate, plain, tuned = medians(
            partial(ours, spec, ranks), *(partial(theirs, spec, form, ranks) for form in ("plain", "tuned"))
        )
        report_ratio(f"{name} on {ranks} / plain eager", rate, plain, 1.2 if ON_GPU else 1.1)
        report_ratio(f"{name} on {ranks} / tuned eager", rate, tuned, 1.0)
        if ON_GPU and ranks == 1:
            graphed = ours(spec | {"cuda_graphs": True})
            report_ratio(f"{name} as a graph / tuned eager", graphed, tuned, 1.2)
            report_ratio(f"{name} as a graph / compiled", graphed, theirs(spec, "compiled"))


def bench_suite_model(spec):
    once = spec | {"steps": 1, "warmup_steps": 0, "learning_rate": 0, "precision": "fp32"}
    worker(once, "--dump-steps", "batch.safetensors")
    trained_weights(once)
    report_ratio(
        f"{spec['workload']} / plain eager", *medians(partial(ours, spec), partial(theirs, spec, "plain")), 1.0
    )


def bench_inference():
    spec = RESNET | {"mode": "infer", "precision": "fp16" if ON_GPU else "fp32", "steps": 50 if ON_GPU else 10}
    served = {name: value for name, value in spec.items() if name != "warmup_steps"} | {"ranks_per_node": 1}
    rate, plain, tuned = medians(
        lambda: logged(worker(served), "pitwall_readings")[0]["throughput"],
        *(partial(theirs, spec, form) for form in ("plain", "tuned")),
    )
    report_ratio("ResNet-50 Offline / plain eager", rate, plain, 1.3)
    report_ratio("ResNet-50 Offline / tuned eager", rate, tuned)


def bench_jpeg():
    reference.write_photos(Path("photos"), 120)
    spec = {"data": "photos", "batch": 32, "steps": 40, "loader_threads": 1}
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    rates = medians(lambda: float(worker(spec, "--time-data")), partial(theirs, spec, "data"))
    os.sched_setaffinity(0, cores)
    report_ratio("JPEG pipeline / DataLoader, 1 core", *rates, 1.5)


def bench_packing():
    spec = BERT | {"steps": 30 if ON_GPU else 8}
    report_ratio("packed / unpacked", *medians(partial(ours, spec | {"packing": True}), partial(ours, spec)), 1.7)


BENCHMARKS = {
    "resnet": partial(bench_training, "ResNet-50", RESNET),
    "bert": partial(bench_training, "BERT", BERT),
    "inference": bench_inference,
    "jpeg": bench_jpeg,
    "packing": bench_packing,
} | {name: partial(bench_suite_model, STEPS | {"workload": name} | sizes) for name, sizes in SUITE.items()}

if __name__ == "__main__":
    for benchmark in sys.argv[1:] or BENCHMARKS:
        try:
            BENCHMARKS[benchmark]()
        except AssertionError as error:
            report(benchmark, f"NOT RUN: {str(error)[-40:]}", "", False)
