"""Reads the triangles of an OBJ file, with their UVs and named groups."""
from dataclasses import dataclass
from urllib.parse import unquote

import numpy as np


@dataclass
class Mesh:
    points: np.ndarray  # [vertex][3]
    triangles: np.ndarray  # [triangle][3]
    uvs: np.ndarray  # [triangle][3][2], NaN where there is none
    groups: dict[str, np.ndarray]  # the triangles under each `g`

    def sides(self) -> np.ndarray:
        """[triangle][3][2]: the vertices at each corner and at the next."""
        return np.stack([self.triangles, np.roll(self.triangles, -1, axis=1)], axis=2)

    def edges(self) -> tuple[np.ndarray, np.ndarray]:
        """Each once, as [edge][2], and the edge of each side."""
        low, high = np.sort(self.sides().reshape(-1, 2), axis=1).T
        codes, of_side = np.unique(low * len(self.points) + high, return_inverse=True)
        return np.stack(np.divmod(codes, len(self.points)), axis=1), of_side


def index_of(word: str, so_far: int) -> int:
    number = int(word)
    return number - 1 if number > 0 else so_far + number


def read_mesh(path: str) -> Mesh:
    points, uvs, triangles, corner_uvs = [], [], [], []
    groups: dict[str, list[int]] = {}
    open_groups: list[list[int]] = []
    with open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
        for line in file:
            record, *words = line.partition("#")[0].split() or [""]
            if record == "v":
                points.append(words[:3])
            elif record == "vt":
                uvs.append(words[:2])
            elif record == "g":
                open_groups = [groups.setdefault(unquote(word), []) for word in words
                               if word != "off"]
            elif record == "f":
                corners = [(word + "/").split("/") for word in words]
                vertices = [index_of(corner[0], len(points)) for corner in corners]
                charted = [index_of(corner[1], len(uvs)) if corner[1] else -1 for corner in corners]
                for k in range(2, len(corners)):
                    for group in open_groups:
                        group.append(len(triangles))
                    triangles.append((vertices[0], vertices[k - 1], vertices[k]))
                    corner_uvs.append((charted[0], charted[k - 1], charted[k]))
    return Mesh(np.array(points, dtype=float), np.array(triangles),
                np.array([*uvs, ["nan", "nan"]], dtype=float)[np.array(corner_uvs)],
                {name: np.array(group) for name, group in groups.items() if group})
