#!/usr/bin/env python3
"""Prints the polynomial coefficients that renderer/ uses, with their largest errors. Needs NumPy."""

import numpy as np
from numpy.polynomial import polynomial
from numpy.typing import NDArray

Array = NDArray[np.float64]


def fit(basis: Array, values: Array, weights: Array) -> Array:
    """Least squares, reweighted a few times towards the smallest largest error."""
    emphasis = np.ones_like(values)
    for _ in range(30):
        scale = weights * np.sqrt(emphasis)
        coefficients: Array = np.linalg.lstsq(basis * scale[:, None], values * scale, rcond=None)[0]
        emphasis *= np.abs(basis @ coefficients - values) * weights + 1e-12
        emphasis /= emphasis.mean()
    return coefficients


def report(name: str, basis: Array, values: Array, weights: Array, columns: int) -> None:
    coefficients = fit(basis, values, weights)
    print(f"{name}: largest weighted error {np.max(np.abs(basis @ coefficients - values) * weights):.2g}")
    for row in coefficients.reshape(-1, columns):
        print("  {" + ", ".join(f"{c:.8g}f" for c in row) + "},")


def curve(name: str, x: Array, y: Array, degree: int, weights: Array) -> None:
    report(name, polynomial.polyvander(x, degree), y, weights, degree + 1)  # type: ignore[no-untyped-call]


def ggx_albedo(cos_view: float, roughness: float) -> tuple[float, float]:
    """The directional albedo of GGX with height-correlated masking, and its part weighted by (1 - v.h)^5."""
    u, turn = np.meshgrid((np.arange(512) + 0.5) / 512, (np.arange(64) + 0.5) / 64)
    a2 = max(roughness, 0.01) ** 4
    cos_half = np.sqrt((1 - u) / (1 + (a2 - 1) * u))
    view_half = np.sqrt((1 - cos_view**2) * (1 - cos_half**2)) * np.cos(np.pi * turn) + cos_view * cos_half
    cos_light = np.maximum(2 * view_half * cos_half - cos_view, 0)
    masking = cos_light * np.sqrt(cos_view**2 * (1 - a2) + a2) + cos_view * np.sqrt(cos_light**2 * (1 - a2) + a2)
    weight = 2 * cos_light * view_half / (cos_half * masking)
    return float(weight.mean()), float((weight * (1 - view_half) ** 5).mean())


def sheen_albedo(cos_view: float, roughness: float) -> float:
    """The directional albedo of the Charlie distribution with Ashikhmin's visibility."""
    cos_light, turn = np.meshgrid((np.arange(256) + 0.5) / 256, (np.arange(64) + 0.5) / 64)
    view_light = np.sqrt((1 - cos_view**2) * (1 - cos_light**2)) * np.cos(np.pi * turn) + cos_view * cos_light
    sin2_half = np.maximum(1 - (cos_view + cos_light) ** 2 / (2 + 2 * view_light), 0)
    power = 1 / max(roughness, 0.07) ** 2
    visibility = 1 / (4 * (cos_light + cos_view - cos_light * cos_view))
    return min(float(((2 + power) * sin2_half ** (power / 2) * visibility * cos_light).mean()), 1.0)


def main() -> None:
    encoded = np.linspace(0.04045, 1, 2000)
    linear = ((encoded + 0.055) / 1.055) ** 2.4
    curve("linear from sRGB", encoded, linear, 5, 1 / np.gradient(linear, encoded))
    curve("sRGB from the root of linear", np.sqrt(linear), encoded, 6, np.ones_like(encoded))
    unit = np.linspace(0, 1, 2000)
    curve("(2^x - 1) / x", unit[1:], (2 ** unit[1:] - 1) / unit[1:], 3, unit[1:])
    curve("log2(1 + x) / x", unit[1:], np.log2(1 + unit[1:]) / unit[1:], 5, unit[1:])

    cosines, roughnesses = (grid.ravel() for grid in np.meshgrid(np.linspace(0.02, 1, 40), np.linspace(0, 1, 33)))
    basis = polynomial.polyvander2d(cosines, roughnesses, [5, 4])  # type: ignore[no-untyped-call]
    ggx = np.array([ggx_albedo(c, r) for c, r in zip(cosines, roughnesses)])
    sheen = np.array([sheen_albedo(c, r) for c, r in zip(cosines, roughnesses)])
    # Weighted by the cosine, as a surface covers fewer pixels the more it turns away.
    for name, values in ("GGX albedo", ggx[:, 0]), ("GGX grazing part", ggx[:, 1]), ("sheen albedo", sheen):
        report(name, basis, values, cosines + 0.05, 5)


if __name__ == "__main__":
    main()
