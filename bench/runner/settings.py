"""Where things are, and the options that the runners share."""

import argparse
import os
import re
import shutil
import signal
import sys
from dataclasses import dataclass
from pathlib import Path

BENCH = Path(__file__).resolve().parent.parent
HARNESS = BENCH / "harness"
PREFIX = BENCH.parent / os.environ.get("BUILD", "build")
HIPCC = PREFIX / "bin/hipcc"
NVCC = PREFIX / "cuda/bin/nvcc"
LLVM = re.findall(r"define ROSEHIP_LLVM (\d+)", (BENCH.parent / "src/base/llvm_version.h").read_text())[0]
CLANG = shutil.which(f"clang++-{LLVM}", path=PREFIX / "lib/rosehip/kit/bin") or f"clang++-{LLVM}"
CORES = len(os.sched_getaffinity(0))


@dataclass(frozen=True)
class Settings:
    scratch: Path
    workloads: list[Path]
    turns: int
    quick: bool = False


def add_options(parser: argparse.ArgumentParser, turns: int) -> None:
    parser.add_argument("--only", metavar="NAME,...", help="only these workloads")
    parser.add_argument("--turns", metavar="N", type=positive, default=turns, help=f"default: {turns}")


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def select(folders: list[Path], only: str | None) -> list[Path]:
    """The workloads in some folders, or those of them that `only` names."""
    found = {path.name: path for folder in folders for path in sorted(folder.resolve().glob("*"))}
    wanted = only.split(",") if only else list(found)
    if not wanted or not set(wanted) <= set(found):
        sys.exit(f"no such workload in {' or '.join(map(str, folders))}; found: {' '.join(found) or 'none'}")
    return [path for name, path in found.items() if name in wanted]


def unwind_on_termination() -> None:
    """So that no stopped program and no scratch folder is left behind."""
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
