"""Writes walker.glb beside this file: a skinned figure in an A pose, with a clip named Walk.

The figure is a cage of cross-sections, subdivided once together with its joints' weights.
Lengths are in metres. y is up, it faces +z, and its left is +x.
"""
from __future__ import annotations

import json
import struct
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
Faces = list[list[int]]

HEIGHT = 1.72
PERIOD, FRAMES = 1.1, 33
X, Y, Z = np.eye(3)

# From the hips to the crown: y, half the width, and z of the front and the back.
TRUNK = [
    (.835, .178, .087, -.122), (.880, .184, .102, -.137), (.930, .177, .104, -.127),
    (.980, .161, .101, -.104), (1.03, .142, .097, -.087), (1.07, .135, .096, -.082),
    (1.12, .137, .101, -.085), (1.17, .146, .112, -.093), (1.21, .155, .137, -.101),
    (1.25, .160, .147, -.107), (1.295, .158, .125, -.108), (1.35, .166, .095, -.104),
    (1.405, .172, .060, -.086), (1.438, .118, .040, -.072), (1.46, .064, .036, -.062),
    (1.49, .048, .040, -.053), (1.508, .052, .068, -.051), (1.527, .061, .090, -.056),
    (1.57, .071, .097, -.078), (1.62, .077, .097, -.095), (1.665, .071, .084, -.091),
    (1.70, .051, .056, -.067), (1.721, .021, .019, -.031)]
ARMPIT_ROW = 10

# From the thigh to the sole: y, x and z of the centre, and the radii along x and z.
LEG = [
    (.775, .099, -.008, .082, .092), (.72, .099, -.003, .077, .083), (.64, .102, 0, .069, .073),
    (.56, .105, .002, .057, .061), (.51, .106, .004, .051, .054), (.47, .108, .002, .048, .051),
    (.42, .110, -.006, .049, .052), (.35, .113, -.015, .053, .058), (.27, .116, -.017, .046, .049),
    (.18, .120, -.018, .033, .036), (.115, .123, -.020, .028, .032), (.08, .124, -.012, .031, .045),
    (.055, .126, .012, .037, .076), (.032, .129, .045, .044, .117), (.006, .130, .050, .046, .126),
    (0, .130, .050, .036, .112)]

# From the shoulder to the fingers: the distance along the arm, the degrees by which the section is
# turned from upright, and its radii across the arm and along z.
ARM = [
    (.028, 24, .055, .052), (.08, 41, .048, .049), (.14, 45, .044, .046), (.21, 45, .039, .041),
    (.26, 45, .035, .036), (.29, 45, .034, .035), (.33, 45, .036, .038), (.39, 45, .033, .035),
    (.46, 45, .024, .028), (.515, 45, .018, .024), (.55, 45, .018, .031), (.59, 45, .017, .042),
    (.64, 45, .013, .039), (.685, 45, .009, .028), (.703, 45, .005, .014)]
SHOULDER, ALONG_ARM = np.array([.183, 1.365, -.012]), (X - Y) / np.sqrt(2)
ELBOW, WRIST = .29, .53

# Each joint's parent and place. A parent comes first.
JOINTS: dict[str, tuple[str, Array]] = {
    "Hips": ("", .95 * Y), "Spine": ("Hips", 1.06 * Y), "Chest": ("Spine", 1.2 * Y),
    "Head": ("Chest", 1.49 * Y)}
SIDES = {"L": np.array([1., 1, 1]), "R": np.array([-1., 1, 1])}
for end, flip in SIDES.items():
    JOINTS |= {
        f"UpperArm.{end}": ("Chest", flip * SHOULDER),
        f"Forearm.{end}": (f"UpperArm.{end}", flip * (SHOULDER + ELBOW * ALONG_ARM)),
        f"Hand.{end}": (f"Forearm.{end}", flip * (SHOULDER + WRIST * ALONG_ARM)),
        f"Thigh.{end}": ("Hips", flip * np.array([.09, .885, -.005])),
        f"Shin.{end}": (f"Thigh.{end}", flip * np.array([.107, .485, 0])),
        f"Foot.{end}": (f"Shin.{end}", flip * np.array([.124, .08, -.02]))}
NAMES = list(JOINTS)

# Degrees of flexion at each tenth of a stride, from the heel's strike.
HIP = [24, 21, 13, 3, -6, -13, -9, 8, 21, 26]
KNEE = [4, 15, 15, 9, 5, 11, 35, 56, 47, 17]
ANKLE = [0, -5, 2, 6, 9, 6, -12, -9, 1, 2]


def ramp(value: float, start: float, stop: float) -> float:
    share = min(max((value - start) / (stop - start), 0), 1)
    return share * share * (3 - 2 * share)


def weights(first: str, *handovers: tuple[str, float]) -> Array:
    """Each later joint takes its share from all those before it."""
    result = np.zeros(len(NAMES))
    for name, share in ((first, 1), *handovers):
        result *= 1 - share
        result[NAMES.index(name)] += share
    return result


def trunk_weights(x: float, y: float) -> Array:
    side = "L" if x > 0 else "R"
    thighs = ramp(y, .97, .76)
    left = thighs * ramp(x, -.06, .06)
    arm = .3 * ramp(abs(x), .11, .18) * ramp(y, 1.26, 1.36)
    return weights("Hips", ("Spine", ramp(y, .98, 1.12)), ("Chest", ramp(y, 1.12, 1.27)),
                   ("Head", ramp(y, 1.45, 1.52)), (f"UpperArm.{side}", arm),
                   ("Thigh.R", (thighs - left) / (1 - left)), ("Thigh.L", left))


class Cage:
    """A vertex is its place, and then its weights."""

    def __init__(self) -> None:
        self.vertices: list[Array] = []
        self.faces: Faces = []

    def add(self, place: ArrayLike, weight: Array) -> int:
        self.vertices.append(np.concatenate([np.asarray(place), weight]))
        return len(self.vertices) - 1

    def loft(self, rings: Faces, mirrored: bool = False) -> None:
        """Joins rings that run anticlockwise about the way from one to the next, and caps them."""
        faces = [[a[i - 1], a[i], b[i], b[i - 1]]
                 for a, b in zip(rings, rings[1:]) for i in range(len(a))] + [rings[-1]]
        self.faces += [face[::-1] if mirrored else face for face in faces]


def section(count: int, power: float = 2) -> list[tuple[float, float]]:
    """Points of a superellipse, so far out that subdivision brings them back onto it."""
    angles = 2 * np.pi * np.arange(count) / count
    points = np.stack([np.cos(angles), np.sin(angles)], axis=1).round(12)
    points = np.sign(points) * np.abs(points) ** (2 / power) * 3 / (2 + np.cos(angles[1]))
    return [(cosine, sine) for cosine, sine in points]


def add_trunk(cage: Cage) -> Faces:
    rings = []
    for y, width, front, back in TRUNK:
        places = [(width * sine, y, (front + back + (front - back) * cosine) / 2)
                  for cosine, sine in section(16, 2.3 - .3 * ramp(y, 1.35, 1.46))]
        rings.append([cage.add(p, trunk_weights(p[0], y)) for p in places])
    cage.loft(rings)
    return rings


def add_arm(cage: Cage, trunk: Faces, side: str) -> None:
    turn = 1 if side == "L" else -1
    rim = [(2, 4), (2, 3), (1, 3), (0, 3), (0, 4), (0, 5), (1, 5), (2, 5)]
    rings = [[trunk[ARMPIT_ROW + row][turn * column] for row, column in rim]]
    cage.faces = [face for face in cage.faces if trunk[ARMPIT_ROW + 1][turn * 4] not in face]
    for along, degrees, across, deep in ARM:
        top = np.sin(np.radians(degrees)) * X + np.cos(np.radians(degrees)) * Y
        weight = weights("Chest", (f"UpperArm.{side}", ramp(along, -.07, .1)),
                         (f"Forearm.{side}", ramp(along, ELBOW - .05, ELBOW + .05)),
                         (f"Hand.{side}", ramp(along, WRIST - .03, WRIST + .03)))
        centre = SHOULDER + along * ALONG_ARM
        rings.append([cage.add(SIDES[side] * (centre + across * c * top + deep * s * Z), weight)
                      for c, s in section(8)])
    cage.loft(rings, side == "R")


def add_leg(cage: Cage, hips: list[int], crotch: list[int], side: str) -> None:
    turn = 1 if side == "L" else -1
    rings = [[hips[turn * column] for column in range(8, -1, -1)] + crotch]
    around = section(12)
    for y, x, z, wide, deep in LEG:
        weight = weights("Hips", (f"Thigh.{side}", ramp(y, .95, .73)),
                         (f"Shin.{side}", ramp(y, .55, .42)), (f"Foot.{side}", ramp(y, .125, .05)))
        rings.append([cage.add(SIDES[side] * np.array([x + wide * c, y, z + deep * s]), weight)
                      for c, s in around[-4:] + around[:-4]])
    cage.loft(rings, side == "R")


def subdivide(vertices: Array, faces: Faces) -> tuple[Array, Faces]:
    """Catmull and Clark's rule for a closed surface. A vertex of no face is dropped."""
    centres = [vertices[face].mean(axis=0) for face in faces]
    beside: dict[tuple[int, ...], list[Array]] = {}
    around: dict[int, list[Array]] = {}
    for face, centre in zip(faces, centres):
        for a, b in zip(face, face[1:] + face[:1]):
            beside.setdefault(tuple(sorted((a, b))), []).append(centre)
            around.setdefault(a, []).append(centre + vertices[b])
    points = {(a, b): (vertices[a] + vertices[b] + c + d) / 4 for (a, b), (c, d) in beside.items()}
    for a, sums in around.items():
        points[a, a] = (np.mean(sums, axis=0) + (len(sums) - 2) * vertices[a]) / len(sums)
    number = {key: len(faces) + i for i, key in enumerate(points)}
    quads = [[f, number[min(a, b), max(a, b)], number[b, b], number[min(b, c), max(b, c)]]
             for f, face in enumerate(faces)
             for a, b, c in zip(face[-1:] + face[:-1], face, face[1:] + face[:1])]
    return np.array(centres + list(points.values())), quads


def smooth_junctions(vertices: Array, quads: Faces) -> None:
    """Laplacian smoothing, which fades with the distance from a shoulder or the groin."""
    ends, others = np.ravel(quads), np.roll(quads, 1, axis=1).ravel()
    left = np.column_stack([np.abs(vertices[:, 0]), vertices[:, 1:3]])
    rates = sum(np.exp(-np.sum(((left - centre) / reach) ** 2, axis=1) ** 2) for centre, reach in (
        (SHOULDER, (.07, .075, .1)), (.81 * Y, (.3, .045, .3))))
    for _ in range(8):
        pulls = np.zeros_like(vertices)
        np.add.at(pulls, ends, vertices[others] - vertices[ends])
        vertices += (.5 * rates / np.bincount(ends))[:, None] * pulls


def make_figure() -> tuple[Array, Array, Faces]:
    """Its positions, weights and triangles."""
    cage = Cage()
    trunk = add_trunk(cage)
    crotch = [cage.add([0, y, z], trunk_weights(0, y))
              for y, z in ((.8, .045), (.79, -.01), (.8, -.07))]
    for side in SIDES:
        add_arm(cage, trunk, side)
        add_leg(cage, trunk[0], crotch, side)
    vertices, quads = subdivide(np.array(cage.vertices), cage.faces)
    smooth_junctions(vertices, quads)
    positions = vertices[:, :3]
    positions[:, 1] = (positions[:, 1] - positions[:, 1].min()) * HEIGHT / np.ptp(positions[:, 1])
    triangles = [triangle for a, b, c, d in quads for triangle in ([a, b, c], [a, c, d])]
    return positions, vertices[:, 3:], triangles


def periodic(samples: ArrayLike, phase: float, harmonics: int = 4) -> float:
    """The Fourier series through equally spaced samples of one period."""
    values = np.asarray(samples)
    terms = np.fft.rfft(values)[:harmonics + 1] / len(values)
    waves = terms * np.exp(2j * np.pi * phase * np.arange(len(terms)))
    return float(2 * waves.real.sum() - terms[0].real)


def turned(*turns: tuple[Array, float]) -> Array:
    """The quaternion of turns about unit axes, in degrees. The last is made first."""
    v, w = np.zeros(3), 1.
    for axis, degrees in turns:
        u, c = axis * np.sin(np.radians(degrees) / 2), np.cos(np.radians(degrees) / 2)
        v, w = w * u + c * v + np.cross(v, u), w * c - v @ u
    return np.append(v, w)


def rotations_at(phase: float) -> dict[str, Array]:
    """The left heel strikes at phase 0."""
    yaw, roll = -5 * np.cos(2 * np.pi * phase), 3 * np.sin(2 * np.pi * (phase + .08))
    pose = {"Hips": turned((Y, yaw), (Z, roll)),
            "Spine": turned((Z, -roll), (Y, -yaw), (X, 2)),
            "Chest": turned((Y, -.7 * yaw), (Z, -.3 * roll)),
            "Head": turned((Z, .3 * roll), (Y, .7 * yaw), (X, -1))}
    for side, sign, own in (("L", 1, phase), ("R", -1, phase + .5)):
        back, bend = np.cos(2 * np.pi * own), 19 - 9 * np.cos(2 * np.pi * (own - .06))
        pose |= {
            f"Thigh.{side}": turned((Z, -roll), (Y, -yaw),
                                    (X, -periodic(HIP, own)), (Z, -2 * sign)),
            f"Shin.{side}": turned((X, periodic(KNEE, own))),
            f"Foot.{side}": turned((X, -periodic(ANKLE, own)), (Z, 2 * sign)),
            f"UpperArm.{side}": turned((X, 2 + 15 * back), (Z, -27 * sign)),
            f"Forearm.{side}": turned((np.cross(SIDES[side] * ALONG_ARM, Z), bend)),
            f"Hand.{side}": turned((Z, -8 * sign))}
    return pose


def lowest_point(positions: Array, skin: Array, pose: dict[str, Array]) -> float:
    heights = np.zeros(len(positions))
    for joint, name in enumerate(NAMES):
        points = positions
        while name:
            parent, pivot = JOINTS[name]
            twice = 2 * np.cross(pose[name][:3], points - pivot)
            points, name = points + pose[name][3] * twice + np.cross(pose[name][:3], twice), parent
        heights += skin[:, joint] * points[:, 1]
    return float(heights.min())


class Glb:
    def __init__(self) -> None:
        self.binary = b""
        self.views: list[dict[str, int]] = []
        self.accessors: list[dict[str, Any]] = []

    def add(self, values: ArrayLike, kind: str = "<f4", bounded: bool = False) -> int:
        """The number of an accessor that has a row of the values in each element."""
        rows = np.asarray(values).astype(kind)
        rows = rows.reshape(len(rows), -1)
        self.views.append({"buffer": 0, "byteOffset": len(self.binary), "byteLength": rows.nbytes})
        self.binary += rows.tobytes() + bytes(-rows.nbytes % 4)
        self.accessors.append({
            "bufferView": len(self.views) - 1, "count": len(rows),
            "componentType": {"u1": 5121, "<u2": 5123, "<f4": 5126}[kind],
            "type": {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[rows.shape[1]]})
        if bounded:
            self.accessors[-1].update(min=rows.min(axis=0).tolist(), max=rows.max(axis=0).tolist())
        return len(self.accessors) - 1

    def save(self, path: Path, document: dict[str, Any]) -> None:
        whole = {"asset": {"version": "2.0"}, **document, "accessors": self.accessors,
                 "bufferViews": self.views, "buffers": [{"byteLength": len(self.binary)}]}
        text = json.dumps(whole, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = b"".join(struct.pack("<I4s", len(chunk), kind) + chunk
                          for kind, chunk in ((b"JSON", text), (b"BIN", self.binary)))
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)


def add_walk(glb: Glb, positions: Array, skin: Array) -> dict[str, Any]:
    """The hips rise and fall so that a foot is always on the ground."""
    phases = [frame % FRAMES / FRAMES for frame in range(FRAMES + 1)]
    poses = [rotations_at(phase) for phase in phases]
    lows = [lowest_point(positions, skin, pose) for pose in poses[:-1]]
    hips = [JOINTS["Hips"][1] + .014 * np.sin(2 * np.pi * phase) * X - periodic(lows, phase) * Y
            for phase in phases]
    tracks = [(0, "translation", hips)] + [
        (node, "rotation", [pose[name] for pose in poses]) for node, name in enumerate(NAMES)]
    times = glb.add(np.linspace(0, PERIOD, FRAMES + 1), bounded=True)
    return {"name": "Walk",
            "samplers": [{"input": times, "output": glb.add(keys)} for _, _, keys in tracks],
            "channels": [{"sampler": i, "target": {"node": node, "path": path}}
                         for i, (node, path, _) in enumerate(tracks)]}


def joint_node(name: str) -> dict[str, Any]:
    parent, place = JOINTS[name]
    node = {"name": name, "translation": (place - JOINTS[parent][1] if parent else place).tolist()}
    children = [i for i, child in enumerate(NAMES) if JOINTS[child][0] == name]
    return {**node, "children": children} if children else node


def main() -> None:
    positions, skin, triangles = make_figure()
    joints = np.argsort(-skin, axis=1, kind="stable")[:, :4]
    shares = np.take_along_axis(skin, joints, axis=1)
    glb = Glb()
    primitive = {
        "attributes": {"POSITION": glb.add(positions, bounded=True),
                       "JOINTS_0": glb.add(joints * (shares > 0), "u1"),
                       "WEIGHTS_0": glb.add(shares / shares.sum(axis=1, keepdims=True))},
        "indices": glb.add(np.ravel(triangles), "<u2")}
    binds = glb.add([np.concatenate([np.eye(4)[:3].ravel(), -place, [1]])
                     for _, place in JOINTS.values()])
    glb.save(Path(__file__).with_name("walker.glb"), {
        "scene": 0, "scenes": [{"nodes": [0, len(NAMES)]}],
        "nodes": [*map(joint_node, NAMES), {"name": "Walker", "mesh": 0, "skin": 0}],
        "meshes": [{"name": "Walker", "primitives": [primitive]}],
        "skins": [{"joints": list(range(len(NAMES))), "inverseBindMatrices": binds}],
        "animations": [add_walk(glb, positions, skin)]})


if __name__ == "__main__":
    main()
