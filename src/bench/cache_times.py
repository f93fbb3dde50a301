#!/usr/bin/env python3
"""Measures a bake, each time in a new process: with nothing cached, and then again.

usage: cache_times.py CLFFT-CLIENT...

Several clients, such as those of two releases, take turns.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile

CASES = (
    "c2c:256",
    "c2c:1009",
    "r2c:6000",
    "c2c:65536",
    "c2c:65537",
    "r2c:1048576",
    "c2c:360x500",
    "c2r:1920x1080",
    "c2c:60x70x80",
)
BATCH = "64"


def first_call(client: str, case: str, caches: str) -> tuple[str, float]:
    """The device, and the milliseconds that the bake took."""
    environment = {**os.environ, "CLFFT_CACHE_MIB": "256"}
    for name in ("CLFFT_CACHE_PATH", "POCL_CACHE_DIR", "CUDA_CACHE_PATH"):
        environment[name] = os.path.join(caches, name)
    kind, shape = case.split(":")
    command = [client, "--json", "-o", "--kind", kind, "--shape", shape, "--rounds", "0"]
    command += ["-b", BATCH if len(shape) < 7 else "4"]
    report = json.loads(subprocess.check_output(command, env=environment))
    return report["device"], report["results"][0]["plan_ms"]


def main(clients: list[str]) -> None:
    print(
        "| case |", " | ".join(f"{client}: cold ms | second process ms" for client in clients), "|"
    )
    rows = []
    for case in CASES:
        row = []
        for client in clients:
            with tempfile.TemporaryDirectory() as caches:
                for _ in ("cold", "second process"):
                    device, milliseconds = first_call(client, case, caches)
                    row.append(milliseconds)
        rows.append(row)
        print(f"| {case} |", " | ".join(f"{entry:.1f}" for entry in row), "|", flush=True)
    medians = [statistics.median(column) for column in zip(*rows, strict=True)]
    print("| median |", " | ".join(f"{entry:.1f}" for entry in medians), "|\n\nOn", device)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(sys.argv[1:])
