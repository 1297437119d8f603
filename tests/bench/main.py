"""Pitwall's benchmarks, each as a ratio to a peer measured in the same run."""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from harness import ROUND, Bench
from import_bench import bench_import, bench_large_log, bench_many_folders, bench_summarizer
from remote_bench import bench_many_nodes, bench_remote_start
from window_bench import bench_window

SHARED = Path(__file__).resolve().parents[3] / "shared"


def engine_benchmark(name: str) -> Callable[[Bench], None]:
    def run(bench: Bench) -> None:
        script = Path(__file__).resolve().parents[1] / "oracles/bench_engine.py"
        environment = {**os.environ, "PITWALL_WORKER": str(bench.pitwall.with_name("pitwall-worker"))}
        subprocess.run([sys.executable, script, name], cwd=bench.scratch, env=environment, check=True)

    return run


BENCHMARKS: dict[str, Callable[[Bench], None]] = {
    "import": bench_import,
    "summarizer": bench_summarizer,
    "large-log": bench_large_log,
    "many-folders": bench_many_folders,
    "window": bench_window,
    "remote-start": bench_remote_start,
    "many-nodes": bench_many_nodes,
    **{name: engine_benchmark(name) for name in ("resnet", "bert", "inference", "jpeg", "packing")},
    **{name: engine_benchmark(name) for name in ("dlrm", "unet3d", "ssd", "rnnt", "maskrcnn", "minigo")},
}


def unpacked_round() -> Path:
    corpus = Path(os.environ.get("PITWALL_CORPUS", Path(tempfile.gettempdir()) / "pitwall-corpus"))
    if not (corpus / ROUND).is_dir():
        if not SHARED.is_dir():
            sys.exit(f"No logs to import. Set PITWALL_CORPUS to a folder that holds {ROUND}.")
        subprocess.run([SHARED / "tools/unpack", corpus, "1.0"], check=True)
    return corpus / ROUND


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("names", nargs="*", choices=BENCHMARKS, help="default: all")
    parser.add_argument("--pitwall", type=Path, required=True)
    parser.add_argument("--repeats", type=int, default=7)
    arguments = parser.parse_args()
    logs = unpacked_round()
    print(f"Medians of {arguments.repeats}, warm cache, {len(os.sched_getaffinity(0))} cores", flush=True)
    for name in arguments.names or BENCHMARKS:
        with tempfile.TemporaryDirectory(prefix="pitwall-bench-") as scratch:
            BENCHMARKS[name](Bench(arguments.pitwall, logs, Path(scratch), arguments.repeats))


if __name__ == "__main__":
    main()
