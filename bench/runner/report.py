"""Sections of Markdown, in the form that docs/performance.md holds them."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from .settings import CORES

SECTION = re.compile(r"^<!-- bench: (\w+) -->\n.*?^<!-- end -->$", re.MULTILINE | re.DOTALL)
UNSOUND = "These are not figures to keep"


@dataclass(frozen=True)
class Section:
    paragraphs: list[str]
    correct: bool = True


def table(titles: list[str], rows: list[list[str]]) -> str:
    """The first column is text, and the others are numbers."""
    lines = ["|" + "".join(f" {cell} |" if cell else " |" for cell in row) for row in [titles, *rows]]
    lines.insert(1, "|---|" + "--:|" * (len(titles) - 1))
    return "\n".join(lines)


def cpu_fact(name: str) -> str:
    found = re.search(rf"^{name}\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return found[1] if found else ""


def has_cpu_flag(flag: str) -> bool:
    return flag in cpu_fact("flags").split()


def describe_cpu() -> str:
    facts = [f"family {cpu_fact('cpu family')}, model {cpu_fact('model')}"]
    if has_cpu_flag("avx2"):
        facts.append("AVX-512" if has_cpu_flag("avx512f") else "AVX2")
    machine = f"{CORES} cores of {cpu_fact('model name') or 'an unnamed CPU'} ({', '.join(facts)})"
    settings = [f"`{name}={value}`" for name, value in os.environ.items()
                if name.startswith(("ROSEHIP_", "HIPCC_"))]
    return f"{machine}, with {' '.join(settings)}" if settings else machine


def show(name: str, section: Section, machine: str, quick: bool = False) -> None:
    paragraphs = [*section.paragraphs, f"Measured on {machine}."]
    if quick or not section.correct:
        paragraphs.append(f"{UNSOUND}: {'a quick run' if section.correct else 'a program failed'}.")
    print(f"<!-- bench: {name} -->", *paragraphs, "<!-- end -->", sep="\n\n", end="\n\n", flush=True)
