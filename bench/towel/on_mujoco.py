"""The towel as a MuJoCo flex.

Its edges are equality constraints, which allow longer steps than an elastic membrane does. Newton's
method and elliptic cones cost more than CG and pyramids. Under Euler, or at a tolerance of 1e-5,
the towel stretches or slips far more.
"""
from dataclasses import dataclass

import mujoco
import numpy as np
from numpy.typing import ArrayLike

import task
import towel
from towel import Grid, Reals

NAME = f"MuJoCo {mujoco.__version__} flex"


@dataclass
class Settings:
    substeps: int
    selfcollide: str
    solimp: str = "0.9 0.95 0.001"
    iterations: int = 100
    integrator: str = "implicitfast"
    solver: str = "CG"
    tolerance: float = 1e-6
    cone: str = "pyramidal"


# By whether the towel collides with itself.
CHEAPEST = {True: Settings(6, "sap", "0.93 0.97 0.001"), False: Settings(7, "none")}


def words(numbers: ArrayLike) -> str:
    return " ".join(map(str, np.ravel(numbers)))


def model_text(grid: Grid, settings: Settings) -> str:
    dt = 1 / (towel.RATE * settings.substeps)
    softness = f'solref="{2 * dt} 1" solimp="{settings.solimp}"'  # the stiffest that is stable
    # A mocap body has no velocity, so friction would carry nothing. This one is too heavy to slow.
    finger = f"""
        <body gravcomp="1">
          <joint type="slide" axis="1 0 0"/><joint type="slide" axis="0 1 0"/>
          <joint type="slide" axis="0 0 1"/><joint type="hinge" axis="0 0 1"/>
          <inertial pos="0 0 0" mass="1e4" diaginertia="1e2 1e2 1e2"/>
          <geom type="box" size="{words(towel.FINGER / 2)}" friction="{towel.FINGER_FRICTION}"/>
        </body>"""
    # Of the plate that has the towel's bending and stretch.
    thickness = (12 * (1 - towel.POISSON**2) * towel.BENDING / towel.STRETCH) ** 0.5
    young = towel.STRETCH / thickness
    return f"""
    <mujoco>
      <size memory="200M"/>
      <option timestep="{dt}" gravity="0 -9.8 0" integrator="{settings.integrator}"
              solver="{settings.solver}" iterations="{settings.iterations}"
              tolerance="{settings.tolerance}" cone="{settings.cone}" jacobian="sparse"/>
      <default><geom contype="0" priority="1" {softness}/></default>
      <worldbody>
        <geom type="plane" size="1 1 1" zaxis="0 1 0" friction="{towel.TABLE_FRICTION}"/>
        {finger}{finger}
        <flexcomp name="towel" type="direct" dim="2" radius="{towel.THICKNESS / 2}"
                  mass="{towel.DENSITY * towel.LENGTH * towel.WIDTH}"
                  point="{words(task.flat_positions(grid))}"
                  element="{words(task.triangles(grid))}">
          <contact selfcollide="{settings.selfcollide}" internal="false"
                   friction="{towel.TOWEL_FRICTION}" {softness}/>
          <edge equality="true" {softness}/>
          <elasticity young="{young}" poisson="{towel.POISSON}" thickness="{thickness}"
                      elastic2d="bend"/>
        </flexcomp>
      </worldbody>
    </mujoco>"""


def joints_of(gripper: Reals) -> Reals:
    return np.column_stack([towel.finger_centers(gripper), [gripper[3]] * 2]).ravel()


class Engine:
    def __init__(self, grid: Grid, settings: Settings) -> None:
        self.substeps = settings.substeps
        self.model = mujoco.MjModel.from_xml_string(model_text(grid, settings))
        self.data, self.start = mujoco.MjData(self.model), mujoco.MjData(self.model)
        self.flat = task.flat_positions(grid)
        self.start.qpos[:8] = joints_of(towel.START)
        mujoco.mj_step(self.model, self.start, round(towel.SETTLING / self.model.opt.timestep))

    def reset(self) -> None:
        mujoco.mj_copyData(self.data, self.model, self.start)

    def step(self, gripper: Reals) -> Reals:
        self.data.qvel[:8] = (joints_of(gripper) - self.data.qpos[:8]) * towel.RATE
        mujoco.mj_step(self.model, self.data, self.substeps)
        return np.asarray(self.flat + self.data.qpos[8:].reshape(-1, 3))
