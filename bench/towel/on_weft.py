"""The towel in Weft: the example's environment, through the Python package."""
from dataclasses import dataclass

import towel
from fold_towel import TowelEnv
from towel import Grid, Reals

NAME = "Weft"


@dataclass
class Settings:
    substeps: int
    self_contact: bool


CHEAPEST = {True: Settings(1, True), False: Settings(2, False)}  # by self-collision


class Engine:
    def __init__(self, grid: Grid, settings: Settings) -> None:
        self.env = TowelEnv(grid, overrides={"simulation.dt": 1 / (towel.RATE * settings.substeps)})
        self.env.snapshot.set("cloth.0.self_collision", settings.self_contact)

    def reset(self) -> None:
        self.env.reset(options={"friction": towel.TABLE_FRICTION})

    def step(self, gripper: Reals) -> Reals:
        self.env.move_gripper(gripper)
        return self.env.world.positions
