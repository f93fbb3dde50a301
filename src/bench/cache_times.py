#!/usr/bin/env python3
"""Measures what the kernel caches save, with the driver's own cache off.

usage: cache_times.py CLFFT-CLIENT
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from typing import NamedTuple

SIZES = ("16", "127", "256", "1000", "1024", "4096", "65536", "64x64", "32x32x32")
BATCH = "64"


class Times(NamedTuple):
    device: str
    first_ms: float  # planning and the first run
    again_ms: float  # baking an equal plan afterwards


def run_process(client: str, size: str, cache: str) -> Times:
    environment = {
        **os.environ,
        "CLFFT_CACHE_PATH": cache,
        "CLFFT_CACHE_MIB": "256",
        "POCL_KERNEL_CACHE": "0",
        "CUDA_CACHE_DISABLE": "1",
    }
    command = [client, "--json", "-o", "-p", "1", "-b", BATCH, "--sweep", f"{size},{size}"]
    report = json.loads(subprocess.check_output(command, env=environment))
    first, again = report["results"]
    return Times(report["device"], first["plan_ms"] + first["first_run_ms"], again["plan_ms"])


def main(client: str) -> None:
    print("| size | cold ms | second process ms | ratio | equal plan ms |\n|---|---|---|---|---|")
    ratios = []
    for size in SIZES:
        with tempfile.TemporaryDirectory() as cache:
            cold = run_process(client, size, cache)
            warm = run_process(client, size, cache)
        ratios.append(cold.first_ms / warm.first_ms)
        print(
            f"| {size} | {cold.first_ms:.0f} | {warm.first_ms:.1f} | {ratios[-1]:.1f} "
            f"| {warm.again_ms:.3f} |"
        )
    print(f"\nMedian ratio {statistics.median(ratios):.1f} on {cold.device}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
