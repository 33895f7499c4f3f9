"""The workloads on the CPU: against the peers, on more cores, and under the checker."""

import statistics

from . import build, peers, programs
from .comparison import Ratio, compare
from .contest import Entrant, Row, Timing, contest
from .report import Section, has_cpu_flag
from .settings import CORES, Settings

LAUNCH_COSTS = ("launch", "roundtrip")
OPENCL_PEERS = ["PoCL", "Intel"]
CHECKER_TURNS = 3


def rosehip(**settings: str) -> Entrant:
    return Entrant("hip", {f"ROSEHIP_{name}": value for name, value in settings.items()})


def run(settings: Settings, entrants: dict[str, Entrant], turns: int,
        without: tuple[str, ...] = ()) -> dict[str, Row]:
    recipes = {"hip": build.hip("gfx1030" if settings.quick else "gfx1030,gfx90a"),
               "opencl": build.opencl, "openmp": build.openmp}
    workloads = [workload for workload in settings.workloads if workload.name not in without]
    folder = settings.scratch / "workloads"
    build.build({entrant.backend: recipes[entrant.backend] for entrant in entrants.values()},
                workloads, folder)
    rows: dict[str, Row] = {}
    for workload in workloads:
        rows |= contest([folder / workload.name], entrants, turns)
    return rows


def timings(rows: dict[str, Row], entrant: str) -> dict[str, Timing]:
    return {name: result for name, row in rows.items() if isinstance(result := row.get(entrant), Timing)}


def first_launches(rows: dict[str, Row]) -> list[str]:
    medians = []
    for entrant in ("Rosehip", "Intel"):
        waits = [timing.first_launch_ms - timing.time
                 for timing in timings(rows, entrant).values() if timing.unit == "ms"]
        if waits:
            medians.append(f"{entrant} {statistics.median(waits):.0f} ms")
    return [f"Compiling adds to a first launch, in the median: {', '.join(medians)}."] if medians else []


def against_peers(settings: Settings, wanted: list[str]) -> Section:
    entrants, notes = {}, []
    for name, peer in peers.PEERS.items():
        try:
            if name not in wanted:
                raise peers.Missing("`--peers` leaves it out")
            entrants[peer.title] = Entrant(peer.backend, peers.prepare(peer))
        except peers.Missing as reason:
            notes.append(f"{peer.title} is missing: {reason}.")
    entrants["Rosehip"] = rosehip()
    if not settings.quick:
        entrants["wave64"] = rosehip(ARCH="gfx90a")
        if has_cpu_flag("avx2"):
            entrants["AVX2"] = rosehip(CPU="x86-64-v3")
    rows = run(settings, entrants, settings.turns)
    ratios = [
        Ratio("Over OpenCL", OPENCL_PEERS, "Rosehip"),
        Ratio("Over OpenMP", ["OpenMP"], "Rosehip"),
        Ratio("Wave64 over OpenCL", OPENCL_PEERS, "wave64"),
        Ratio("AVX2 time", ["AVX2"], "Rosehip", more_is_better=False),
    ]
    return compare(rows, [*OPENCL_PEERS, "OpenMP", "Rosehip"], ratios, first_launches(rows) + notes)


def on_more_cores(settings: Settings) -> Section:
    one, every = "1 thread", f"{CORES} threads"
    entrants = {one: rosehip(THREADS="1"), every: rosehip(THREADS=str(CORES))}
    rows = run(settings, entrants, settings.turns, without=LAUNCH_COSTS)
    return compare(rows, [one, every], [Ratio("Speed-up", [one], every)], [])


def under_checker(settings: Settings) -> Section:
    entrants = {"unchecked": rosehip(), "memory": rosehip(CHECK="memory"), "all": rosehip(CHECK="all")}
    rows = run(settings, entrants, CHECKER_TURNS, without=LAUNCH_COSTS)
    rows |= programs.atomics_by_entrant(settings, entrants)
    ratios = [Ratio(f"`{checks}`", [checks], "unchecked", more_is_better=False)
              for checks in ("memory", "all")]
    unchecked = timings(rows, "unchecked")
    growths = [timing.peak_kib / unchecked[name].peak_kib for name, timing in timings(rows, "all").items()
               if name in unchecked and unchecked[name].peak_kib]
    note = "With `all`, peak resident memory is at most {:.1f} times the unchecked program's."
    return compare(rows, [], ratios, [note.format(max(growths))] if growths else [])
