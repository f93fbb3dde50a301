"""Compiles the kernels that a GPU would get with its vendor's compiler, and judges the result.

usage: offline.py BUILD_FOLDER WORK_FOLDER GPU...

The cases are the benchmark's, the primes to 127 in both precisions, and non-uniform FFTs. A GPU
fails if
- a kernel of the benchmark or of a non-uniform FFT spills registers to memory,
- a prime's kernel spills more than MOST_PRIME_SPILL bytes for each work-item, or
- a kernel would have at least twice as many waves resident without the padding of its tile.
"""

import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]
PRIMES = [n for n in range(2, 128) if all(n % divisor for divisor in range(2, n))]
MOST_PRIME_SPILL = 128
KIB = 1024

# The waves and the local memory that a subslice holds.
SUBSLICES = {"skl": (56, 64 * KIB), "tgllp": (112, 128 * KIB), "dg2-g10": (128, 128 * KIB)}


@dataclass(frozen=True)
class Usage:
    spilled: int  # bytes for each work-item
    waves: int  # resident at once
    waves_unpadded: int


def run(*command: str | Path, text: str = "", **variables: str) -> str:
    done = subprocess.run(
        command, input=text, env=os.environ | variables, text=True, capture_output=True, check=False
    )
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout + done.stderr


def numbers(pattern: str, text: str) -> list[int]:
    found = re.search(pattern, text)
    if not found:
        sys.exit(f"There is no match for {pattern} in:\n{text[:2000]}")
    return [int(number) for number in found.groups()]


def tile_and_padding(source: str) -> list[int]:
    if "tile[" not in source:
        return [0, 0]
    return numbers(r"the tile holds (\d+) bytes, and (\d+) of padding", source)


def compile_for_amd(gpu: str, source: str) -> tuple[int, int]:
    """Returns the bytes spilled by a work-item, and the waves resident on a SIMD."""
    command = (
        f"clang-19 -x cl -cl-std=CL1.2 -target amdgcn-amd-amdhsa -mcpu={gpu} -O3 -S -o /dev/null -"
    )
    libraries = f"--rocm-device-lib-path={os.environ['ROCM_DEVICE_LIBS']}"
    report = run(*command.split(), libraries, "-Rpass-analysis=kernel-resource-usage", text=source)
    (spilled,) = numbers(r"ScratchSize \[bytes/lane\]: (\d+)", report)
    (waves,) = numbers(r"Occupancy \[waves/SIMD\]: (\d+)", report)
    return spilled, waves


def usage_on_amd(gpu: str, kernel: Path) -> Usage:
    source = kernel.read_text()
    spilled, waves = compile_for_amd(gpu, source)
    tile, padding = tile_and_padding(source)
    # Twice the waves would take at least a third of the least local memory that these GPUs have.
    if not padding or (tile + padding) * 3 <= 64 * KIB and waves > 2:
        return Usage(spilled, waves, waves)
    (length,) = numbers(r" tile\[(\d+)\];", source)
    unpadded = source.replace(f" tile[{length}];", f" tile[{length * tile // (tile + padding)}];")
    return Usage(spilled, waves, compile_for_amd(gpu, unpadded)[1])


def usage_on_intel(gpu: str, kernel: Path) -> Usage:
    binary = kernel.with_suffix(".bin")
    options = f"-device {gpu} --format zebin -output_no_suffix -output {binary.name} -out_dir"
    log = run("ocloc", "compile", "-file", kernel, *options.split(), kernel.parent)
    # The binary describes its kernel in a section of plain text.
    description = binary.read_text("latin-1")
    (width,) = numbers(r"simd_size: +(\d+)", description)
    local = re.search(r"slm_size: +(\d+)", description)
    source = kernel.read_text()
    (threads,) = numbers(r"(?:reqd_work_group_size\(|#define THREADS )(\d+)", source)
    most_waves, most_local = SUBSLICES[gpu]

    def waves_with(local_bytes: int) -> int:
        taken = 1 << (max(local_bytes, KIB) - 1).bit_length()
        group = -(-threads // width)
        return min(most_waves // group, most_local // taken) * group

    local_bytes = int(local[1]) if local else 0
    padding = tile_and_padding(source)[1]
    # Each spilled register holds 4 bytes for every work-item of a wave of 8.
    spilled = numbers(r"spilled around (\d+)", log)[0] * 32 // width if "spill" in log else 0
    return Usage(spilled, waves_with(local_bytes), waves_with(local_bytes - padding))


def dump_kernels(build: Path, gpu: str, cases: str, folder: Path) -> list[Path]:
    """Without cases, those of the non-uniform FFT."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    run(
        build / "bin" / ("clfft-dump-kernels" if cases else "clfft-dump-nufft-kernels"),
        gpu,
        folder,
        text=cases,
        OCL_ICD_VENDORS=str(build / "lib/libclfft_mock_driver.so"),
        CLFFT_CACHE_MIB="0",
    )
    return sorted(folder.glob("*.cl"))


def passes(build: Path, gpu: str, cases: str, folder: Path, most_spill: int) -> bool:
    kernels = dump_kernels(build, gpu, cases, folder)
    usage_of = usage_on_intel if gpu in SUBSLICES else usage_on_amd
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        usages = list(pool.map(lambda kernel: usage_of(gpu, kernel), kernels))
    faults = 0
    for kernel, usage in zip(kernels, usages, strict=True):
        fault = usage.spilled > most_spill or usage.waves_unpadded >= 2 * usage.waves
        faults += fault
        if fault or usage.spilled:
            print(f"  {'FAILED ' if fault else ''}{kernel.stem}: {usage}")
    print(f"{gpu}, {folder.name}: {len(kernels)} kernels, {faults} failed", flush=True)
    return len(kernels) > 0 and faults == 0


def main() -> int:
    build, work = (Path(argument).resolve() for argument in sys.argv[1:3])
    benchmark = (ROOT / "src/bench/cases.txt").read_text()
    primes = "".join(f"prime c2c:{prime}:{precision}\n" for prime in PRIMES for precision in "sd")
    results = []
    for gpu in sys.argv[3:]:
        results.append(passes(build, gpu, benchmark, work / gpu / "benchmark", 0))
        results.append(passes(build, gpu, primes, work / gpu / "primes", MOST_PRIME_SPILL))
        results.append(passes(build, gpu, "", work / gpu / "nufft", 0))
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
