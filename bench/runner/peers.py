"""Finds the implementations that Rosehip is compared with, and installs those from conda-forge."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

from .settings import CLANG, LLVM, PREFIX

FOLDER = Path(os.environ.get("BENCH_PEERS") or PREFIX / "bench-peers").resolve()
OPENCL = FOLDER / "opencl"
OPENCL_PACKAGES = ["pocl-cpu=7.1", "intel-opencl-rt=2025.3.2", "ocl-icd", "clhpp"]
CUDA_PACKAGES = ["cuda-nvcc=13.0"]


class Missing(Exception):
    """Says why a peer cannot be had."""


@dataclass(frozen=True)
class Peer:
    title: str
    backend: str
    icd: str = ""
    environment: dict[str, str] = field(default_factory=dict)


PEERS = {
    # Of PoCL's ways to run a work-group, loopvec is the fastest over all the workloads.
    "pocl": Peer("PoCL", "opencl", "pocl.icd", {
        "POCL_CACHE_DIR": str(FOLDER / "pocl-cache"),
        "POCL_WORK_GROUP_METHOD": "loopvec",
        "POCL_VECTORIZER_PREFER_VECTOR_WIDTH": "512",
    }),
    "intel": Peer("Intel", "opencl", "intel-ocl-cpu.icd"),
    "openmp": Peer("OpenMP", "openmp"),
}


def install(folder: Path, packages: list[str], wanted: Path) -> None:
    if wanted.exists():
        return
    if folder.exists():
        raise Missing(f"the folder `{folder.name}` of the peers lacks `{wanted.name}`")
    if not shutil.which("micromamba"):
        raise Missing("it is installed with micromamba, which is not in `PATH`")
    print(f"installing {' '.join(packages)} into {folder}", file=sys.stderr)
    command = ["micromamba", "create", "-q", "-y", "-p", str(folder), "-c", "conda-forge"]
    if subprocess.run(command + packages, stdout=sys.stderr, check=False).returncode:
        shutil.rmtree(folder, ignore_errors=True)
        raise Missing("micromamba could not install it")


def prepare(peer: Peer) -> dict[str, str]:
    """Returns the environment in which the peer's programs run."""
    if peer.backend == "opencl":
        icd = OPENCL / "etc/OpenCL/vendors" / peer.icd
        install(OPENCL, OPENCL_PACKAGES, icd)
        return peer.environment | {"OCL_ICD_VENDORS": str(icd)}
    probe = [CLANG, "-fopenmp", "-x", "c", "-", "-o", os.devnull]
    if subprocess.run(probe, input=b"int main(){}", capture_output=True, check=False).returncode:
        raise Missing(f"it needs the package libomp-{LLVM}-dev")
    return peer.environment


def find_nvcc() -> Path:
    found = shutil.which("nvcc")
    if found and "Rosehip" not in subprocess.check_output([found, "--version"], text=True):
        return Path(found).resolve()
    nvcc = FOLDER / "cuda/bin/nvcc"
    install(FOLDER / "cuda", CUDA_PACKAGES, nvcc)
    return nvcc
