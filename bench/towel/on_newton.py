"""The towel under Newton's vertex block descent, on Warp's CPU device, which has one thread."""
from dataclasses import dataclass

import newton
import numpy as np
import warp as wp
from newton.solvers import SolverBase, SolverVBD

import task
import towel
from towel import Grid, Reals

NAME = f"Newton {newton.__version__} VBD"


@dataclass
class Settings:
    """For the same number of sweeps, short substeps stretch the towel least."""
    substeps: int
    self_contact: bool
    iterations: int = 1
    contact_stiffness: float = 1e3  # N/m; at a tenth of it the towel is dropped
    contact_damping: float = 0.1  # N s/m
    self_gap: float = 0.002  # m


CHEAPEST = {True: Settings(18, True), False: Settings(17, False)}  # by self-collision


def build_model(grid: Grid, settings: Settings) -> newton.Model:
    """A contact has the geometric mean of the shape's friction and the cloth's."""
    def surface(friction: float) -> newton.ModelBuilder.ShapeConfig:
        return newton.ModelBuilder.ShapeConfig(
            ke=settings.contact_stiffness, kd=settings.contact_damping,
            mu=friction**2 / towel.TOWEL_FRICTION, has_shape_collision=False)

    builder = newton.ModelBuilder(gravity=(0.0, -9.8, 0.0))
    builder.add_shape_plane((0.0, 1.0, 0.0, 0.0), width=0, length=0,
                            cfg=surface(towel.TABLE_FRICTION))
    for center in towel.finger_centers(towel.START):
        finger = builder.add_body(xform=wp.transform(center, wp.quat_identity()))
        hx, hy, hz = towel.FINGER / 2
        builder.add_shape_box(finger, hx=hx, hy=hy, hz=hz, cfg=surface(towel.FINGER_FRICTION))
    spacing = towel.LENGTH / (grid.columns - 1)
    builder.add_cloth_mesh(
        pos=wp.vec3(), rot=wp.quat_identity(), scale=1.0, vel=wp.vec3(),
        vertices=task.flat_positions(grid).tolist(), indices=task.triangles(grid).ravel().tolist(),
        density=towel.DENSITY, particle_radius=towel.THICKNESS / 2,
        tri_ke=towel.STRETCH / (2 * (1 + towel.POISSON)),
        tri_ka=towel.STRETCH * towel.POISSON / (1 - towel.POISSON**2), tri_kd=0.0,
        edge_ke=towel.BENDING / spacing, edge_kd=0.005 * towel.BENDING / spacing)
    builder.color(include_bending=True)
    model = builder.finalize()
    model.soft_contact_ke = settings.contact_stiffness
    model.soft_contact_kd = settings.contact_damping
    model.soft_contact_mu = towel.TOWEL_FRICTION
    return model


def poses_of(gripper: Reals) -> Reals:
    turn = 0, 0, np.sin(gripper[3] / 2), np.cos(gripper[3] / 2)
    return np.column_stack([towel.finger_centers(gripper), [turn] * 2])


class Engine:
    """On the CPU an array's numpy() is a view, through which it is changed."""

    def __init__(self, grid: Grid, settings: Settings) -> None:
        wp.set_device("cpu")
        self.substeps, self.self_contact = settings.substeps, settings.self_contact
        self.model = build_model(grid, settings)
        self.pipeline = newton.CollisionPipeline(self.model)
        self.contacts = self.pipeline.contacts()
        self.solver = SolverVBD(
            self.model, iterations=settings.iterations, integrate_with_external_rigid_solver=True,
            particle_enable_self_contact=settings.self_contact,
            particle_self_contact_margin=towel.THICKNESS,
            particle_self_contact_gap=settings.self_gap,
            collision_frequency_type={SolverBase.CollisionSlot.SOFT_SELF_CONTACT:
                                      SolverBase.CollisionFrequencyType.PRE_INIT})
        self.state, self.next = self.model.state(), self.model.state()
        with wp.ScopedCapture() as capture:  # so that a substep is replayed with no Python in it
            self.pipeline.collide(self.state, self.contacts)
            self.solver.step(self.state, self.next, None, self.contacts,
                             1 / (towel.RATE * self.substeps))
            for name in "particle_q", "particle_qd", "body_q":
                wp.copy(getattr(self.state, name), getattr(self.next, name))
        self.substep = capture.graph
        self.gripper = towel.START
        for _ in range(round(towel.SETTLING * towel.RATE)):
            self.step(towel.START)
        self.start = self.model.state()
        self.start.assign(self.state)

    def reset(self) -> None:
        self.state.assign(self.start)
        self.gripper = towel.START

    def step(self, gripper: Reals) -> Reals:
        if self.self_contact:
            self.solver.rebuild_bvh(self.state)
        poses = self.next.body_q.numpy()
        for pose in np.linspace(poses_of(self.gripper), poses_of(gripper), self.substeps + 1)[1:]:
            poses[:] = pose
            wp.capture_launch(self.substep)
        self.gripper = gripper
        return np.array(self.state.particle_q.numpy(), dtype=float)
