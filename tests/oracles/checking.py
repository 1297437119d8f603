"""What the checks of all workloads share, and their runner."""

import os
import sys
import tempfile
from pathlib import Path

import torch

from engine import require_close, trained_weights


class Unavailable(Exception):
    pass


def require_two_ranks():
    if torch.cuda.device_count() == 1:
        raise Unavailable("needs a second GPU")


def without_key_biases(weights):
    """Their gradient is zero but for rounding, which LAMB scales up."""
    return {name: value for name, value in weights.items() if not name.endswith("key.bias")}


def require_same_training(what, spec, ours, theirs, tolerance=2e-3):
    """By how far the weights moved, which is a small part of them."""
    start = trained_weights(spec | {"steps": 1, "learning_rate": 0})
    moved = [without_key_biases({name: weights[name] - start[name] for name in start}) for weights in (ours, theirs)]
    require_close(what, *moved, tolerance)


def randomize_norms(model):
    """Fresh ones would hide a fault in folding them."""
    for name, value in model.state_dict().items():
        if value.dim() == 1 and value.is_floating_point():
            value.uniform_(0.4, 0.9) if name.endswith(("weight", "var")) else value.normal_(0, 0.1)
    return model.eval()


def run_checks(module):
    checks = {name[6:]: check for name, check in module.items() if name.startswith("check_")}
    os.environ["PITWALL_WORKER"] = str(Path(os.environ["PITWALL_WORKER"]).resolve())
    torch.backends.cudnn.allow_tf32 = False
    failed = []
    for name in sys.argv[1:] or [name for name in checks if name != "published"]:
        print(name, flush=True)
        torch.manual_seed(0)
        with tempfile.TemporaryDirectory() as scratch:
            os.chdir(scratch)
            try:
                checks[name]()
            except (Unavailable, ModuleNotFoundError) as reason:
                print(f"  NOT RUN: {reason}")
            except AssertionError as error:
                print(f"  FAILED: {error}")
                failed.append(name)
    sys.exit("failed: " + ", ".join(failed) if failed else 0)
