"""Runs the programs of one workload in turns, so that all meet the same state of the machine."""

import itertools
import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
from dataclasses import dataclass, field
from pathlib import Path

TURN_LIMIT_SECONDS = 120


@dataclass(frozen=True)
class Entrant:
    """Which of a workload's programs to run, and how."""

    backend: str
    environment: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Timing:
    time: float
    unit: str
    first_launch_ms: float
    peak_kib: int


Result = Timing | str  # or a word for what went wrong
Row = dict[str, Result]  # by entrant


class Contestant:
    """A running program. bench/harness/harness.h says when it stops itself."""

    def __init__(self, command: list[str | Path], environment: dict[str, str]) -> None:
        self.output = tempfile.TemporaryFile("w+", errors="replace")  # noqa: SIM115
        self.process = subprocess.Popen(command, env=os.environ | environment, stdout=self.output)
        self.peak_kib = 0

    def send(self, number: int) -> None:
        if self.process.returncode is None:
            os.kill(self.process.pid, number)

    def wait(self) -> None:
        """Until it stops or ends."""
        if self.process.returncode is not None:
            return
        timer = threading.Timer(TURN_LIMIT_SECONDS, self.send, [signal.SIGKILL])
        timer.start()
        try:
            _, status = os.waitpid(self.process.pid, os.WUNTRACED)
        finally:
            timer.cancel()
        if not os.WIFSTOPPED(status):
            self.process.returncode = os.waitstatus_to_exitcode(status)
        elif peak := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{self.process.pid}/status").read_text()):
            self.peak_kib = int(peak[1])

    def result(self) -> Result:
        with self.output:
            self.output.seek(0)
            line = re.search(r"^([\d.]+) (ms|ns) ([\d.]+)$", self.output.read(), re.MULTILINE)
        if line and self.process.returncode == 0:
            return Timing(float(line[1]), line[2], float(line[3]), self.peak_kib)
        if self.process.returncode == -signal.SIGKILL:
            return "KILLED"  # out of time, or of memory
        return "CRASH" if self.process.returncode < 0 else "FAIL"


def take_turns(rows: list[list[Contestant]], turns: int) -> None:
    """The first launch and each timed turn run alone. Setting up and verifying overlap."""
    everyone = [contestant for row in rows for contestant in row]
    for contestant in everyone:
        contestant.wait()
    for row in rows:
        for contestant in row * (1 + turns):
            contestant.send(signal.SIGCONT)
            contestant.wait()
    for contestant in everyone:
        contestant.send(signal.SIGCONT)
    for contestant in everyone:
        contestant.wait()


def contest(workloads: list[Path], entrants: dict[str, Entrant], turns: int,
            *arguments: str) -> dict[str, Row]:
    """Each workload is a folder of programs. All of them are in memory at once."""
    rows: dict[str, dict[str, Contestant]] = {programs.name: {} for programs in workloads}
    print(f"{', '.join(rows)}: {', '.join(entrants)}", file=sys.stderr)
    try:
        for programs, (name, entrant) in itertools.product(workloads, entrants.items()):
            program = programs / entrant.backend
            if program.exists():
                command: list[str | Path] = [program, f"--turns={turns}", *arguments]
                rows[programs.name][name] = Contestant(command, entrant.environment)
        take_turns([list(row.values()) for row in rows.values()], turns)
    finally:
        for row in rows.values():
            for contestant in row.values():
                contestant.send(signal.SIGKILL)
    return {workload: {name: row[name].result() if name in row else "NOBUILD" for name in entrants}
            for workload, row in rows.items()}
