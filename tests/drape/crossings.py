"""Counts edges that pass through triangles, with exact signs."""
from fractions import Fraction

import numpy as np

from meshes import Mesh

ROUNDING = 1e-14  # of a determinant's permanent: over Shewchuk's bound of 7.8e-16
MOST_CELLS_PER_BOX = 16  # on average


def orientations(a: np.ndarray, b: np.ndarray, c: np.ndarray, d: np.ndarray) -> np.ndarray:
    """The sign of each tetrahedron's volume. Where rounding could decide it, fractions do."""
    def terms(u: np.ndarray, v: np.ndarray, w: np.ndarray) -> np.ndarray:
        return np.concatenate([u * v[:, [1, 2, 0]] * w[:, [2, 0, 1]],
                               -u * v[:, [2, 0, 1]] * w[:, [1, 2, 0]]], axis=1)

    products = terms(b - a, c - a, d - a)
    volumes = products.sum(axis=1)
    signs = np.sign(volumes)
    doubtful = np.abs(volumes) < ROUNDING * np.abs(products).sum(axis=1)
    if doubtful.any():
        p, q, r, s = (np.frompyfunc(Fraction, 1, 1)(x[doubtful]) for x in (a, b, c, d))
        signs[doubtful] = np.sign(terms(q - p, r - p, s - p).sum(axis=1))
    return signs


def expand(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each index as often as its count, and beside it 0, 1, 2 and so on."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]


def list_cells(low: np.ndarray, high: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Boxes of whole numbers, as pairs of a box and a code for one of its cells."""
    sizes = high - low + 1
    boxes, rank = expand(sizes.prod(axis=1))
    codes = np.zeros(len(boxes), dtype=np.int64)
    for axis in range(3):
        rank, step = np.divmod(rank, sizes[boxes, axis])
        codes = codes * 1000003 + low[boxes, axis] + step
    return boxes, codes


def overlapping(first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The pairs of two sets of shapes, [shape][corner][3], whose bounds meet."""
    bounds = [(shapes.min(axis=1), shapes.max(axis=1)) for shapes in (first, second)]
    side = max(min(float((high - low).max(axis=1).mean()) for low, high in bounds), 1e-6)
    while sum(((high - low) / side + 1).prod(axis=1).sum()
              for low, high in bounds) > MOST_CELLS_PER_BOX * (len(first) + len(second)):
        side *= 1.5
    (own, wanted), (others, codes) = (
        list_cells(*(np.floor(end / side).astype(np.int64) for end in ends)) for ends in bounds)
    order = np.argsort(codes)
    start, end = (np.searchsorted(codes[order], wanted, side=way) for way in ("left", "right"))
    entry, rank = expand(end - start)
    i, j = own[entry], others[order[start[entry] + rank]]
    (low, high), (other_low, other_high) = bounds
    for axis in range(3):
        meet = (low[i, axis] <= other_high[j, axis]) & (other_low[j, axis] <= high[i, axis])
        i, j = i[meet], j[meet]
    return np.divmod(np.unique(i * len(second) + j), len(second))


def find_crossings(edged: Mesh, faced: Mesh) -> np.ndarray:
    """The middles of the edges of one mesh, once for each triangle of the other that they cross.
    An edge that only ends on a triangle, or lies in its plane, does not cross it."""
    edges = edged.edges()[0]
    i, j = overlapping(edged.points[edges], faced.points[faced.triangles])
    ends, corners = edges[i], faced.triangles[j]
    if edged is faced:
        apart = (ends[:, :, None] != corners[:, None, :]).all(axis=(1, 2))
        ends, corners = ends[apart], corners[apart]
    points = np.concatenate([edged.points[ends.T], faced.points[corners.T]])
    p, q, a, b, c = points
    p, q, a, b, c = points[:, orientations(a, b, c, p) * orientations(a, b, c, q) < 0]
    turns = np.stack([orientations(p, q, *side) for side in ((a, b), (b, c), (c, a))])
    return ((p + q) / 2)[(turns >= 0).all(axis=0) | (turns <= 0).all(axis=0)]
