"""Whole programs: those in calls/ and libraries/, which time themselves, and starting, compiling and building."""

import os
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from .contest import Entrant, Row, Timing
from .report import Section, table
from .settings import BENCH, CLANG, HARNESS, HIPCC, PREFIX, Settings

ONE_KERNEL = BENCH / "programs/one_kernel.hip"
LONG_KERNEL = """#include <hip/hip_runtime.h>
__global__ void steps(float *in, int n) {{
    __shared__ float shared[256];
    int t = threadIdx.x;
    float x = in[t];{0}
    in[t] = x;
}}
"""
LINES_A_STEP = 8
STEP = """
    for (int i = t; i < n; i += 256)
        x = x > {0} ? x * in[i + {0}] : x + sqrtf(x);
    shared[t] = x;
    __syncthreads();
    if (t % {1} == 0)
        x += shared[(t + {0}) % 256];
    __syncthreads();
"""

ENGINES = f"-Wl,-rpath,{PREFIX}/lib/rosehip/kit/lib"  # for programs that load one themselves


class Timer:
    """Runs commands in a folder of its own. One that fails raises CalledProcessError."""

    def __init__(self, settings: Settings) -> None:
        self.folder = Path(tempfile.mkdtemp(dir=settings.scratch))
        self.quick = settings.quick

    def run(self, *command: str | Path, cache: str | None = None,
            variables: dict[str, str] | None = None) -> str:
        environment = os.environ | ({"ROSEHIP_CACHE_DIR": cache} if cache else {}) | (variables or {})
        return subprocess.run(command, cwd=self.folder, env=environment, check=True,
                              stdout=subprocess.PIPE, encoding="utf-8").stdout

    def empty_cache(self) -> str:
        return tempfile.mkdtemp(dir=self.folder)

    def milliseconds(self, runs: int, work: Callable[[], object]) -> float:
        """The median."""
        times = []
        for _ in range(1 if self.quick else runs):
            start = time.perf_counter()
            work()
            times.append(time.perf_counter() - start)
        return 1e3 * statistics.median(times)


def build_calls(settings: Settings, name: str) -> Timer:
    timer = Timer(settings)
    timer.run(HIPCC, f"-I{HARNESS}", BENCH / f"calls/{name}.hip", "-o", name)
    return timer


def calls(settings: Settings, name: str) -> Section:
    return Section([build_calls(settings, name).run(f"./{name}").strip()])


def atomics_by_entrant(settings: Settings, entrants: dict[str, Entrant]) -> dict[str, Row]:
    """The times of calls/atomics.hip, as rows of a comparison."""
    timer = build_calls(settings, "atomics")
    rows: dict[str, Row] = {}
    for name, entrant in entrants.items():
        printed = timer.run("./atomics", variables=entrant.environment)
        for what, addresses, nanoseconds in re.findall(r"^\| (.+) \| (\d+) \| ([\d.]+) \|", printed, re.MULTILINE):
            title = f"`atomicAdd` of {what}: {int(addresses):,} in all"
            rows.setdefault(title, {})[name] = Timing(float(nanoseconds), "ns", 0.0, 0)
    return rows


def libraries(settings: Settings) -> Section:
    timer = Timer(settings)
    tables = []
    for name in ("blas", "fft"):
        timer.run(HIPCC, "-O2", "-xc", BENCH / f"libraries/{name}.c", f"-lhip{name}", "-lamdhip64", ENGINES,
                  "-o", name)
        tables.append(timer.run(f"./{name}").strip())
    for flags in (["--offload-arch=gfx90a"], ["--offload-arch=gfx1100", "-DWMMA=11"]):
        timer.run(HIPCC, *flags, BENCH / "libraries/matrix.hip", ENGINES, "-o", "matrix")
        tables.append(timer.run("env", "ROSEHIP_TIERS=0", "./matrix").strip())
    return Section(tables)


def line(what: str, taken: float, other: float | None = None, of_what: str = "") -> list[str]:
    compared = f"{taken / other:.1f} times {of_what}" if other else ""
    return [what, f"{taken:.1f} ms" if taken < 10 else f"{taken:.0f} ms", compared]


def building(timer: Timer) -> list[list[str]]:
    header = (PREFIX / "include/hip/hip_runtime.h").read_text()
    standard = re.findall(r"^#include <(?!hip/).*\n", header, re.MULTILINE)
    (timer.folder / "host.cpp").write_text("".join(standard) + "int main() {}\n")
    host = timer.milliseconds(5, lambda: timer.run(CLANG, "-O3", "host.cpp"))
    cold = timer.milliseconds(5, lambda: timer.run(HIPCC, ONE_KERNEL, cache=timer.empty_cache()))
    for _ in range(2):  # the second build precompiles the header
        timer.run(HIPCC, ONE_KERNEL)
    warm = timer.milliseconds(5, lambda: timer.run(HIPCC, ONE_KERNEL))
    return [line("building a one-kernel program, header precompiled", warm, host, "Clang's, host only"),
            line("the same with an empty cache", cold, host, "Clang's, host only")]


def starting(timer: Timer) -> list[list[str]]:
    (timer.folder / "empty.cpp").write_text("#include <iostream>\nint main() {}\n")
    timer.run(CLANG, "-O3", "empty.cpp", "-o", "empty")
    timer.run(HIPCC, ONE_KERNEL, "-o", "one_kernel")
    cold = timer.milliseconds(5, lambda: timer.run("./one_kernel", cache=timer.empty_cache()))
    timer.run("./one_kernel")
    warm = timer.milliseconds(101, lambda: timer.run("./one_kernel"))
    empty = timer.milliseconds(101, lambda: timer.run("./empty"))
    return [line("running it, kernel cached", warm, empty, "an empty C++ program"),
            line("the same with an empty cache", cold)]


def compile_time(timer: Timer, lines: int) -> float:
    steps = "".join(STEP.format(step, step + 2) for step in range(lines // LINES_A_STEP))
    (timer.folder / f"{lines}.hip").write_text(LONG_KERNEL.format(steps))
    timer.run(HIPCC, "--genco", "--save-temps", f"{lines}.hip", "-o", "long.co")
    command = [PREFIX / "lib/rosehip/rosehip-kc", "cpu", "--kernel=_Z5stepsPfi", "--block=256,1,1",
               *timer.folder.glob(f"{lines}-*.bc"), "-o", "long.so"]
    return timer.milliseconds(3, lambda: timer.run(*map(str, command)))


def compiling(timer: Timer) -> list[list[str]]:
    few, many = (8, 16) if timer.quick else (80, 800)
    return [line(f"compiling a kernel of {many} lines of loops and barriers", compile_time(timer, many),
                 compile_time(timer, few), f"one of {few} lines")]


def startup(settings: Settings) -> Section:
    timer = Timer(settings)
    rows = building(timer) + starting(timer) + compiling(timer)
    return Section([table(["Measure", "Time", "Compared with"], rows)])
