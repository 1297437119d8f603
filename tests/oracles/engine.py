"""Starts the worker that PITWALL_WORKER names, and exchanges tensors with it."""

import json
import os
import socket
import struct
import subprocess
from pathlib import Path

import torch

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
TYPES = {"F32": torch.float32, "I64": torch.int64, "I32": torch.int32, "I16": torch.int16, "U8": torch.uint8}


def read_tensors(path):
    """Without the safetensors package, which a GPU machine may lack."""
    data = bytearray(Path(path).read_bytes())
    start = 8 + struct.unpack_from("<Q", data)[0]
    tensors = {}
    for name, entry in json.loads(data[8:start]).items():
        if name != "__metadata__":
            begin, end = entry["data_offsets"]
            values = torch.frombuffer(data[start + begin : start + end], dtype=TYPES[entry["dtype"]])
            tensors[name] = values.view(entry["shape"])
    return tensors


def write_tensors(path, tensors):
    header, data = {}, bytearray()
    for name, tensor in tensors.items():
        raw = tensor.detach().cpu().contiguous().numpy().tobytes()
        kind = next(key for key, value in TYPES.items() if value == tensor.dtype)
        header[name] = {"dtype": kind, "shape": list(tensor.shape), "data_offsets": [len(data), len(data) + len(raw)]}
        data += raw
    text = json.dumps(header).encode()
    Path(path).write_bytes(struct.pack("<Q", len(text)) + text + data)


def part(tensors, prefix):
    return {name.removeprefix(prefix): value.to(DEVICE) for name, value in tensors.items() if name.startswith(prefix)}


def run_ranks(command, ranks=1):
    """Returns the first rank's output. The ranks share the cores evenly."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    shared = {
        **os.environ,
        "WORLD_SIZE": str(ranks),
        "LOCAL_WORLD_SIZE": str(ranks),
        "MASTER_ADDR": "127.0.0.1",
        "MASTER_PORT": str(port),
        "GLOO_SOCKET_IFNAME": "lo",
        "NCCL_SOCKET_IFNAME": "lo",
        "OMP_NUM_THREADS": str(max(len(os.sched_getaffinity(0)) // ranks, 1)),
    }
    processes = [
        subprocess.Popen(command, env=shared | {"RANK": rank, "LOCAL_RANK": rank}, stdout=subprocess.PIPE, text=True)
        for rank in map(str, range(ranks))
    ]
    outputs = [process.communicate()[0] for process in processes]
    assert all(process.returncode == 0 for process in processes), f"{command} failed"
    return outputs[0]


def worker(spec, *arguments, ranks=1):
    return run_ranks([os.environ["PITWALL_WORKER"], json.dumps(spec), *arguments], ranks)


def logged(output, key):
    records = (json.loads(line.partition(":::MLLOG")[2]) for line in output.splitlines() if ":::MLLOG" in line)
    return [record["value"] for record in records if record["key"] == key]


def dump_steps(spec):
    worker({"steps": 1} | spec, "--dump-steps", "dump.safetensors")
    return read_tensors("dump.safetensors")


def trained_weights(spec, ranks=1):
    worker({"warmup_steps": 0, "save_weights": "trained.safetensors"} | spec, ranks=ranks)
    return read_tensors("trained.safetensors")


def require_close(what, ours, theirs, tolerance=1e-4):
    """Each tensor's error relative to its norm. One that should be zero, as a key's bias's gradient, is all rounding,
    so no norm counts as less than a ten-thousandth of the largest."""
    assert ours.keys() == theirs.keys(), f"{what}: {ours.keys() ^ theirs.keys()}"
    exact = {name: value.detach().double().cpu() for name, value in theirs.items()}
    floor = 1e-4 * max(value.norm() for value in exact.values())
    errors = {
        name: float((ours[name].double().cpu() - value).norm() / max(value.norm(), floor))
        for name, value in exact.items()
    }
    worst = max(errors, key=errors.get)
    print(f"  {what}: {errors[worst]:.1e} ({worst})", flush=True)
    assert all(error <= tolerance for error in errors.values()), f"{what} differ by more than {tolerance}"
