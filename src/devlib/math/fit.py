#!/usr/bin/env python3
"""Fits the polynomials of the math library and prints them as a C header. Needs mpmath.

python3 fit.py 32 > coefficients_f32.h
python3 fit.py 64 > coefficients_f64.h
"""

import importlib
import struct
import sys
from collections.abc import Callable
from itertools import groupby
from typing import Any, NamedTuple

mp: Any = importlib.import_module("mpmath")
mp.mp.dps = 45

Real = Any
Function = Callable[[Real], Real]
POINTS = 200


class Fit(NamedTuple):
    """P(x - centre) approximates `target` between `ends`; `effect` turns its error into the
    relative error of the result (by default the result is P itself)."""

    name: str
    degrees: tuple[int, int]  # for float and for double; 0 where it is not used
    ends: tuple[float, float]
    target: Function
    effect: Function | None = None
    centre: float = 0


def series(name: str, degrees: tuple[int, int], end: float, function: Function) -> Fit:
    """An odd function as x + x^3 P(x^2)."""
    return Fit(
        name,
        degrees,
        (0, end * end),
        lambda z: (function(mp.sqrt(z)) / mp.sqrt(z) - 1) / z,
        lambda z: z * mp.sqrt(z) / function(mp.sqrt(z)),
    )


def erfcx(x: Real) -> Real:
    return mp.erfc(x) * mp.exp(x * x)


def erfcx_tail(t: Real) -> Real:
    x = 3 * t / (1 - t)
    return ((1 + 2 * x) * erfcx(x) - 1) / t


def erfinv_ratio(w: Real) -> Real:
    """erfinv(x) / x, where w = -log(1 - x^2)."""
    x = mp.sqrt(-mp.expm1(-w))
    y = mp.sqrt(w)
    for _ in range(7):
        y += (mp.log(mp.erfc(y)) + w + mp.log1p(x)) * erfcx(y) * mp.sqrt(mp.pi) / 2
    return y / x


def erfinv_tail(name: str, degrees: tuple[int, int], low: float, high: float) -> Fit:
    return Fit(
        name,
        degrees,
        (low, high),
        lambda s: erfinv_ratio(s * s) - s,
        lambda s: 1 / s,
        (low + high) / 2,
    )


def stirling_tail(z: Real) -> Real:
    x = 1 / mp.sqrt(z)
    return (mp.loggamma(x) - (x - 0.5) * mp.log(x) + x - mp.log(2 * mp.pi) / 2) * x


def bessel_fits(n: int) -> list[Fit]:
    def regular_y(z: Real) -> Real:
        x = mp.sqrt(z)
        return (mp.bessely(n, x) - 2 / mp.pi * (mp.log(x) * mp.besselj(n, x) - n / x)) / x**n

    def scaled_j(z: Real) -> Real:
        return (mp.besselj(n, mp.sqrt(z)) * (2 / mp.sqrt(z)) ** n - 1) / z

    def scaled_i(z: Real) -> Real:
        return (mp.besseli(n, mp.sqrt(z)) * (2 / mp.sqrt(z)) ** n - 1) / z

    def envelope(z: Real) -> Real:
        x = 1 / mp.sqrt(z)
        turn = mp.expj(-(x - (2 * n + 1) * mp.pi / 4))
        return mp.hankel1(n, x) * turn * mp.sqrt(x / 2)

    return [
        Fit(f"J{n}_NEAR", (0, 15), (0, 64), scaled_j, lambda z: z, 32),
        Fit(f"Y{n}_NEAR", (0, 16), (0, 64), regular_y, lambda _: 1, 32),
        Fit(f"BESSEL{n}_P", (0, 11), (0, 1 / 64), lambda z: envelope(z).real),
        Fit(f"BESSEL{n}_Q", (0, 11), (0, 1 / 64), lambda z: envelope(z).imag / mp.sqrt(z), mp.sqrt),
        Fit(f"I{n}_NEAR", (0, 15), (0, 64), scaled_i),
        Fit(f"I{n}_FAR", (0, 22), (0, 1 / 8), lambda r: mp.besseli(n, 1 / r) / mp.exp(1 / r) / mp.sqrt(r)),
    ]


LOG_ENDS = (0.5**0.5 - 1, 2**0.5 - 1)
ATANH_ENDS = (0, 0.1716**2)


def atanh_tail(z: Real) -> Real:
    return 2 * (mp.atanh(mp.sqrt(z)) / mp.sqrt(z) - 1) / z


FITS = [
    Fit("EXP", (4, 9), (-0.347, 0.347), lambda r: (mp.expm1(r) - r) / r**2, lambda r: r * r / mp.exp(r)),
    Fit("EXP2", (5, 10), (-0.5, 0.5), lambda r: (2**r - 1) / r, lambda r: abs(r) / 2**r),
    Fit("EXP2_UNIT", (5, 0), (0, 1), lambda r: (2**r - 1) / r, lambda r: r / 2**r),
    Fit("LOG", (7, 0), LOG_ENDS, lambda f: (mp.log1p(f) - f) / f**2, lambda f: abs(f * f / mp.log1p(f))),
    Fit("LOG2_NATIVE", (7, 0), LOG_ENDS, lambda f: mp.log1p(f) / mp.ln2 / f),
    Fit("ATANH", (2, 6), ATANH_ENDS, atanh_tail, lambda z: z / 2),
    Fit("ATANH_REST", (0, 6), ATANH_ENDS, lambda z: (atanh_tail(z) - mp.mpf(2) / 3) / z, lambda z: z * z / 2),
    series("SIN", (2, 5), 0.8, mp.sin),
    Fit("COS", (3, 6), (0, 0.64), lambda z: (mp.cos(mp.sqrt(z)) - 1) / z, lambda z: z),
    series("TAN", (5, 13), 0.8, mp.tan),
    Fit("SINPI_NATIVE", (4, 0), (0, 0.25), lambda z: mp.sinpi(mp.sqrt(z)) / mp.sqrt(z)),
    Fit("COSPI_NATIVE", (3, 0), (0, 0.25), lambda z: (mp.cospi(mp.sqrt(z)) - 1) / z, lambda z: z),
    series("ASIN", (4, 11), 0.5, mp.asin),
    series("ATAN", (7, 19), 1, mp.atan),
    series("TANH", (4, 11), 0.7, mp.tanh),
    Fit("RCBRT", (5, 5), (1, 8), lambda x: 1 / mp.cbrt(x)),
    Fit("ERF_NEAR", (6, 11), (0, 1), lambda z: mp.erf(mp.sqrt(z)) / mp.sqrt(z) - 1, lambda _: 1),
    Fit("ERF_FAR", (5, 0), (1, 4), lambda x: mp.log(mp.erfc(x), 2), mp.erfc, 1),
    Fit("ERFCX", (10, 24), (0, 1), erfcx_tail, lambda t: t, 0.5),
    Fit("ERFINV_CENTRE", (10, 24), (0, 6.25), erfinv_ratio, None, 3.125),
    erfinv_tail("ERFINV_TAIL1", (8, 19), 2.5, 4),
    erfinv_tail("ERFINV_TAIL2", (10, 28), 4, 10.5),
    erfinv_tail("ERFINV_TAIL3", (0, 22), 10.5, 27.5),
    Fit("LGAMMA", (0, 25), (1, 2.5), lambda x: mp.loggamma(x) / (x - 1) / (x - 2), None, 1.75),
    Fit("STIRLING", (0, 5), (0, 1 / 64), stirling_tail, mp.sqrt),
    *bessel_fits(0),
    *bessel_fits(1),
]


def remez(fit: Fit, degree: int) -> tuple[list[Real], Real]:
    """The minimax coefficients over a Chebyshev grid, lowest first, and their weighted error."""
    low, high = fit.ends
    grid = [low + (high - low) * (1 - mp.cospi((i + mp.mpf(0.5)) / POINTS)) / 2 for i in range(POINTS)]
    values = [fit.target(x) for x in grid]
    weights = [fit.effect(x) for x in grid] if fit.effect else [1 / abs(v) for v in values]
    scale = mp.mpf(high - low)
    xs = [(x - fit.centre) / scale for x in grid]
    count = degree + 2
    chosen = [int((k + 0.4) * POINTS / count) for k in range(count)]
    for _ in range(6):
        rows = [[xs[i] ** j for j in range(count - 1)] + [(-1) ** k / mp.mpf(weights[i])] for k, i in enumerate(chosen)]
        terms = list(mp.lu_solve(rows, [values[i] for i in chosen]))[:-1]
        errors = [(mp.polyval(terms[::-1], xs[i]) - values[i]) * weights[i] for i in range(POINTS)]
        runs = groupby(enumerate(errors), key=lambda point: bool(point[1] > 0))
        peaks = [max(run, key=lambda point: float(abs(point[1])))[0] for _, run in runs]
        while len(peaks) > count:
            peaks.pop(0 if abs(errors[peaks[0]]) < abs(errors[peaks[-1]]) else -1)
        chosen = peaks
    return [c / scale**j for j, c in enumerate(terms)], max(abs(e) for e in errors)


def literal(value: Real, bits: int) -> str:
    if bits == 64:
        return float(value).hex()
    mantissa, exponent = struct.unpack("f", struct.pack("f", value))[0].hex().split("p")
    return f"{mantissa[:-7]}p{exponent}F"


def main() -> None:
    bits = int(sys.argv[1])
    print("/* Written by fit.py, which says what each polynomial stands for. Lowest power first. */")
    print("/* clang-format off */")
    for fit in FITS:
        degree = fit.degrees[bits == 64]
        if degree:
            terms, error = remez(fit, degree)
            words = [literal(c, bits) for c in terms]
            step = 3 if bits == 64 else 5
            lines = [", ".join(words[i : i + step]) for i in range(0, len(words), step)]
            print(f"\n#define {fit.name} /* error 2^{float(mp.log(error, 2)):.1f} */ \\")
            print("    " + ", \\\n    ".join(lines))


if __name__ == "__main__":
    main()
