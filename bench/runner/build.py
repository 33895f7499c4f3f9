"""Builds the workloads for each back end of the harness."""

import shlex
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .peers import OPENCL
from .settings import CLANG, CORES, HARNESS, HIPCC, NVCC, PREFIX

Command = list[str | Path]
Recipe = Callable[[Path], Command]  # a workload's compiler and flags

NATIVE: Command = [CLANG, "-march=native", "-ffp-contract=fast"]


def fixed(command: Command) -> Recipe:
    return lambda _: command


def hip(archs: str) -> Recipe:
    return fixed([HIPCC, f"--offload-arch={archs}"])


def cuda(nvcc: Path, arch: str) -> Recipe:
    return lambda _: [nvcc, f"-arch={arch}", "-DBACKEND_CUDA", "-x=cu"]


def own_cuda(arch: str) -> Recipe:
    return lambda workload: [*cuda(NVCC, arch)(workload), f"--offload-arch={arch}"]


def openmp(workload: Path) -> Command:
    return [*NATIVE, "-DBACKEND_OPENMP", "-fopenmp", "-x", "c", workload / "openmp.c", "-x", "none",
            f"-Wl,-rpath,{PREFIX}/lib"]  # a kit's OpenMP is there


def opencl(workload: Path) -> Command:
    return [*NATIVE, "-DBACKEND_OPENCL", f'-DPRELUDE_FILE="{HARNESS}/prelude.cl"',
            f'-DKERNEL_FILE="{workload}/kernel.h"', f"-I{OPENCL}/include",
            OPENCL / "lib/libOpenCL.so", f"-Wl,-rpath,{OPENCL}/lib"]


def build_one(recipe: Recipe, workload: Path, program: Path) -> None:
    command = [*recipe(workload), "-O3", f"-I{HARNESS}", f"-I{workload}", workload / "host.cpp",
               "-o", program]
    done = subprocess.run(command, capture_output=True, errors="replace", check=False)
    if done.returncode:
        program.unlink(missing_ok=True)
        print(shlex.join(map(str, command)), done.stderr, sep="\n", file=sys.stderr)


def build(recipes: dict[str, Recipe], workloads: list[Path], folder: Path) -> None:
    """Makes FOLDER/WORKLOAD/BACKEND where it is not there yet. One that fails stays absent."""
    jobs = []
    with ThreadPoolExecutor(CORES) as pool:
        for workload in workloads:
            (folder / workload.name).mkdir(parents=True, exist_ok=True)
            for backend, recipe in recipes.items():
                program = folder / workload.name / backend
                if not program.exists():
                    jobs.append(pool.submit(build_one, recipe, workload, program))
    for job in jobs:
        job.result()
