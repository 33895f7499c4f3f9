"""Draws the kernels' speed over OpenCL's as bars, on a logarithmic scale."""

import html
import math
import re

ROW = re.compile(r"^\| (\w+) \(ms\) \|(?: [^|]+ \|){4} ([\d.]+) \|", re.MULTILINE)
NAMES_END, LEAST_X, TOP, STEP, WIDTH = 110, 130, 44, 22, 720


def label(x: float, y: float, text: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{html.escape(text)}</text>'


def draw(table: str) -> str:
    rows = sorted(((float(ratio), name) for name, ratio in ROW.findall(table)), reverse=True)
    octaves = [0.0, *(math.log2(ratio) for ratio, _ in rows)]
    lowest, highest = math.floor(min(octaves)), math.floor(max(octaves)) + 1

    def across(ratio: float) -> float:
        return LEAST_X + (WIDTH - LEAST_X - 40) * (math.log2(ratio) - lowest) / (highest - lowest)

    bottom = TOP + STEP * len(rows)
    parts = [label(12, 22, "Rosehip's speed over the faster of PoCL and Intel's OpenCL runtime")]
    for tick in (2.0**octave for octave in range(lowest, highest + 1)):
        parts.append(f'<path d="M{across(tick):.0f} {TOP - 6}V{bottom}" stroke="#ccc"/>')
        parts.append(label(across(tick), bottom + 16, f"{tick:g}x", "middle"))
    for place, (ratio, name) in enumerate(rows):
        y = TOP + STEP * place
        parts.append(f'<path d="M{across(1):.0f} {y + 8}H{across(ratio):.0f}" stroke="#c0392b" '
                     'stroke-width="14"/>')
        parts.append(label(NAMES_END, y + 13, name, "end"))
        parts.append(label(across(max(ratio, 1)) + 6, y + 13, f"{ratio:.1f}"))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 26}" '
        'font-family="sans-serif" font-size="13">\n<rect width="100%" height="100%" fill="white"/>\n'
        + "\n".join(parts)
        + "\n</svg>\n"
    )
