"""Tables of workloads: times, and ratios between the times of one row."""

import math
from dataclasses import dataclass

from .contest import Row, Timing
from .report import Section, table

NONE = "n/a"


@dataclass(frozen=True)
class Ratio:
    """The least time among `over`, divided by the time of `under`. A failure is the worst value."""

    title: str
    over: list[str]
    under: str
    more_is_better: bool = True

    def of(self, row: Row) -> float | None:
        if self.under not in row or not any(name in row for name in self.over):
            return None
        times = [result.time for name in self.over if isinstance(result := row.get(name), Timing)]
        divisor = row[self.under]
        if not isinstance(divisor, Timing):
            return 0.0 if self.more_is_better else None
        if not times:
            return None if self.more_is_better else math.inf
        return min(times) / divisor.time


def unit_of(row: Row) -> str:
    return next((result.unit for result in row.values() if isinstance(result, Timing)), "ms")


def time_text(row: Row, name: str) -> str:
    result = row.get(name, NONE)
    if isinstance(result, str):
        return result
    return f"{result.time:.0f}" if result.unit == "ns" else f"{result.time:.2f}"


def ratio_text(value: float | None) -> str:
    if value is None:
        return NONE
    return f"{value:.2f}" if value < 20 else f"{value:.0f}"


def summary(rows: dict[str, Row], ratio: Ratio) -> tuple[str, str]:
    """The geometric mean and the worst. Launch costs can be the worst, but cannot lift the mean."""
    values = [(value, name) for name, row in rows.items() if (value := ratio.of(row)) is not None]
    kernels = [value for value, name in values if unit_of(rows[name]) == "ms"]
    mean = f"**{ratio_text(math.prod(kernels) ** (1 / len(kernels)))}**" if kernels else NONE
    if not values:
        return mean, NONE
    worst, name = min(values) if ratio.more_is_better else max(values)
    return mean, f"**{ratio_text(worst)}** {name}"


def compare(rows: dict[str, Row], times: list[str], ratios: list[Ratio], notes: list[str]) -> Section:
    lines = [
        [f"{name} ({unit_of(row)})" if times else name,
         *(time_text(row, entrant) for entrant in times),
         *(ratio_text(ratio.of(row)) for ratio in ratios)]
        for name, row in sorted(rows.items(), key=lambda item: unit_of(item[1]))
    ]
    means, worsts = zip(*(summary(rows, ratio) for ratio in ratios))
    blanks = [""] * len(times)
    lines += [["**geometric mean**", *blanks, *means], ["**worst**", *blanks, *worsts]]
    failures = [f"{result}: {name}, {entrant}." for name, row in rows.items()
                for entrant, result in row.items() if isinstance(result, str)]
    titles = ["Workload", *times, *(ratio.title for ratio in ratios)]
    return Section([table(titles, lines), *notes, *failures], correct=not failures)
