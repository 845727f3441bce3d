"""Reads a sewing pattern in GarmentCode's JSON, in either form. Lengths are in metres."""
import json
from dataclasses import dataclass

import numpy as np

SAMPLES = 512  # of each curve: a half circle then loses 6e-6 of its area


@dataclass
class Panel:
    edges: list[np.ndarray]  # each a polyline, [point][2]
    rotation: np.ndarray
    translation: np.ndarray

    def area(self) -> float:
        """The edges may be listed in any order and direction, so it walks round them."""
        left, loop = list(self.edges[1:]), [self.edges[0]]
        while left:
            ends = np.array([[edge[end] for edge in left] for end in (0, -1)])
            end, index = divmod(int(np.linalg.norm(ends - loop[-1][-1], axis=2).argmin()),
                                len(left))
            loop.append(left.pop(index)[::-1 if end else 1])
        u, v = np.concatenate(loop).T
        return abs(float(u @ np.roll(v, -1) - v @ np.roll(u, -1))) / 2

    def place(self, points: np.ndarray) -> np.ndarray:
        return points @ self.rotation[:, :2].T + self.translation


@dataclass
class Stitch:
    sides: list[tuple[str, int]]  # a panel and its edge, twice
    start_to_start: bool


@dataclass
class Pattern:
    panels: dict[str, Panel]
    stitches: list[Stitch]
    is_older: bool  # the directions of its edges mean nothing


def length_of(polyline: np.ndarray) -> float:
    return float(np.linalg.norm(np.diff(polyline, axis=0), axis=1).sum())


def spread_evenly(polyline: np.ndarray, count: int) -> np.ndarray:
    steps = np.linalg.norm(np.diff(polyline, axis=0), axis=1)
    along = np.concatenate([[0], np.cumsum(steps)])
    wanted = np.linspace(0, along[-1], count)
    return np.stack([np.interp(wanted, along, axis) for axis in polyline.T], axis=1)


def bezier(controls: list[complex]) -> np.ndarray:
    t = np.linspace(0, 1, SAMPLES + 1)
    points = [np.full(t.shape, control) for control in controls]
    while len(points) > 1:
        points = [(1 - t) * a + t * b for a, b in zip(points, points[1:])]
    return points[0]


def arc(a: complex, b: complex, radius: float, large: bool, anticlockwise: bool) -> np.ndarray:
    angle = 2 * np.arcsin(min(abs(b - a) / (2 * radius), 1))
    angle = (2 * np.pi - angle if large else angle) * (1 if anticlockwise else -1)
    turns = np.exp(1j * angle * np.linspace(0, 1, SAMPLES + 1))
    return a + (b - a) * (turns - 1) / (turns[-1] - 1)


def trace(edge: dict, vertices: list[list[float]], is_absolute: bool) -> np.ndarray:
    a, b = (complex(*vertices[i]) for i in edge["endpoints"])
    curve = edge.get("curvature")
    if not curve:
        points = np.array([a, b])
    elif isinstance(curve, list):
        points = bezier([a, complex(*curve) if is_absolute else a + (b - a) * complex(*curve), b])
    elif curve["type"] == "circle":
        points = arc(a, b, *curve["params"])
    else:
        points = bezier([a, *(a + (b - a) * complex(*pair) for pair in curve["params"]), b])
    return np.stack([points.real, points.imag], axis=1)


def rotation_of(degrees: list[float]) -> np.ndarray:
    (cx, cy, cz), (sx, sy, sz) = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return (np.array([[cz, -sz, 0], [sz, cz, 0], [0, 0, 1]])
            @ np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]])
            @ np.array([[1, 0, 0], [0, cx, -sx], [0, sx, cx]]))


def is_older(pattern: dict) -> bool:
    """The file does not say. The older form has no label, typed curve or `right_wrong`."""
    panels = pattern["panels"].values()
    edges = [edge for panel in panels for edge in panel["edges"]]
    return not (any("label" in part for part in [*panels, *edges])
                or any(isinstance(edge.get("curvature"), dict) for edge in edges)
                or any("right_wrong" in stitch for stitch in pattern.get("stitches", [])))


def read_pattern(path: str) -> Pattern:
    with open(path, encoding="utf-8-sig") as file:
        document = json.load(file)
    pattern, properties = document["pattern"], document.get("properties", {})
    units = properties.get("units_in_meter", 100)
    is_absolute = properties.get("curvature_coords") == "absolute"
    panels = {
        name: Panel([trace(edge, panel["vertices"], is_absolute) / units
                     for edge in panel["edges"]],
                    rotation_of(panel.get("rotation", [0, 0, 0])),
                    np.array(panel.get("translation", [0, 0, 0])) / units)
        for name, panel in pattern["panels"].items()}
    stitches = [Stitch([(side["panel"], side["edge"]) for side in stitch[:2]],
                       "right_wrong" in stitch) for stitch in pattern.get("stitches", [])]
    return Pattern(panels, stitches, is_older(pattern))
