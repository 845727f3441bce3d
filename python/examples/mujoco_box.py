"""A box of MuJoCo's lands on a sheet of Weft's. Poses go one way, and forces the other.

Each engine feels the other one step late. That is stable while the body is heavier than the cloth
that it moves, and the step is short beside its bounce.
"""
import mujoco
import numpy as np
from numpy.typing import NDArray

import weft

DT = 1 / 240
MASS, SIDE = 0.3, 0.1
START = np.array([0.04, 0.2, 0.02])

MODEL = f"""
<mujoco>
  <option timestep="{DT}" gravity="0 -9.8 0"/>
  <worldbody>
    <body name="box" pos="{START[0]} {START[1]} {START[2]}">
      <freejoint/>
      <geom type="box" size="{SIDE / 2} {SIDE / 2} {SIDE / 2}" mass="{MASS}"/>
    </body>
  </worldbody>
</mujoco>"""

SCENE = {
    "simulation": {"dt": DT},
    "cloth": [{"grid": {"count": [15, 15], "size": [0.6, 0.6], "origin": [-0.3, 0, -0.3]},
               "fabric": {"base": "cotton", "damping": 0.03}, "pins": [{"corners": [0, 1, 2, 3]}]}],
    "colliders": [{"box": {"center": START, "size": [SIDE] * 3}, "friction": 0.6}],
}


class Coupling:
    def __init__(self) -> None:
        self.model = mujoco.MjModel.from_xml_string(MODEL)
        self.data = mujoco.MjData(self.model)
        self.data.qvel[3:] = 1, 0, 2  # a tumble, so that it lands on an edge
        self.world = weft.load(SCENE)
        self.box = self.world.colliders[0]

    def step(self) -> NDArray[np.float64]:
        """Returns the cloth's force on the box."""
        body = self.data.body("box")
        mujoco.mj_step(self.model, self.data)
        mujoco.mj_kinematics(self.model, self.data)  # a step leaves xpos and xmat as it found them
        self.box.move_to(body.xpos - START, rotation=body.xmat.reshape(3, 3))
        self.world.advance(self.data.time)
        # Both engines take a torque about the box's centre, along the world's axes.
        body.xfrc_applied = np.append(self.box.force, self.box.torque)
        return self.box.force


def main() -> None:
    coupling = Coupling()
    print(f"the box weighs {9.8 * MASS:.3f} N")
    for _ in range(16):
        forces = [coupling.step() for _ in range(round(0.25 / DT))]
        print(f"{coupling.data.time:4.2f} s: it is at {coupling.data.qpos[1]:6.3f} m, "
              f"and the cloth bears {forces[-1][1]:.3f} N")


if __name__ == "__main__":
    main()
