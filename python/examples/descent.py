"""A small optimiser for the examples. scipy.optimize.minimize(jac=True) takes the same function."""
from __future__ import annotations

from typing import Callable

import numpy as np
from numpy.typing import NDArray

Reals = NDArray[np.float64]


def minimize(function: Callable[[Reals], tuple[float, Reals]], start: Reals, *, longest_step: float,
             enough: float, runs: int) -> tuple[Reals, Reals]:
    """BFGS with backtracking, on a function that gives a loss and its gradient.

    Returns each point that it tried, and its loss. It stops at a loss of `enough`.
    """
    point, (loss, gradient) = start, function(start)
    points, losses = [point], [loss]
    identity = np.eye(len(start))
    inverse_hessian = identity * 2 * loss / (gradient @ gradient)  # for a parabola down to 0
    share = 1.0
    while loss > enough and len(losses) < runs:
        step = -inverse_hessian @ gradient
        step *= share * min(1, longest_step / float(np.linalg.norm(step)))
        new_loss, new_gradient = function(point + step)
        points.append(point + step)
        losses.append(new_loss)
        if new_loss >= loss:
            share /= 3
            continue
        change = new_gradient - gradient
        if (curvature := step @ change) > 0:
            left = identity - np.outer(step, change) / curvature
            inverse_hessian = left @ inverse_hessian @ left.T + np.outer(step, step) / curvature
        else:
            inverse_hessian *= 2
        point, loss, gradient, share = points[-1], new_loss, new_gradient, 1
    return np.array(points), np.array(losses)
