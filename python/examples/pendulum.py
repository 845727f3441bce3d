"""Compares integrators on a pendulum that swings from the horizontal.

Usage: pendulum.py [PLOT.png]
"""
import sys

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

import weft

Reals = NDArray[np.float64]

RATE = 9.8**0.5  # rad/s: the root of g over a length of 1 m
AMPLITUDE = np.pi / 2
INTEGRATORS = ["forward-euler", "symplectic-euler", "backward-euler", "bdf2", "rk4"]


def exact_angles(times: Reals) -> Reals:
    """Jacobi's solution, as a Fourier series in the nome q. K comes from Gauss's mean."""
    def quarter_period(complement: float) -> float:
        a, b = 1.0, complement
        for _ in range(10):
            a, b = (a + b) / 2, (a * b) ** 0.5
        return np.pi / (2 * a)

    quarter = quarter_period(np.cos(AMPLITUDE / 2))
    q = np.exp(-np.pi * quarter_period(np.sin(AMPLITUDE / 2)) / quarter)
    n = np.arange(1, 40, 2)
    weights = 8 * (-1) ** (n // 2) / n * q ** (n / 2) / (1 + q**n)
    return np.asarray(np.cos(np.outer(times, n) * np.pi * RATE / (2 * quarter)) @ weights)


def acceleration(time: float, angle: Reals, spin: Reals) -> Reals:
    return np.asarray(-RATE**2 * np.sin(angle))


def angles(integrator: str, dt: float, times: Reals) -> Reals:
    pendulum = weft.Ode(acceleration, x=AMPLITUDE, v=0, integrator=integrator, dt=dt)
    found = []
    for time in times:
        pendulum.advance(time)
        found.append(pendulum.x[0])
    return np.array(found)


def main(path: str = "pendulum.png") -> None:
    times = np.linspace(0, 6, 151)
    exact = exact_angles(times)
    figure = Figure(figsize=(8, 6), layout="constrained")
    swing, error = figure.subplots(2, sharex=True)
    for integrator in INTEGRATORS:
        found = angles(integrator, 0.01, times)
        swing.plot(times, found, label=integrator)
        error.semilogy(times[1:], abs(found - exact)[1:])
        print(f"{integrator:18} is up to {abs(found - exact).max():.1e} rad off")
    swing.plot(times, exact, "k:", label="exact")
    swing.set(ylabel="angle, rad")
    swing.legend(loc="upper left", bbox_to_anchor=(1, 1))
    error.set(xlabel="time, s", ylabel="error, rad")
    figure.savefig(path)


if __name__ == "__main__":
    main(*sys.argv[1:])
