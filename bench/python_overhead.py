"""What Python adds to a step of 32 x 32 particles: the time of a call beyond the library's own.

Usage: PYTHONPATH=build/python python3 bench/python_overhead.py
"""
import statistics
import time

import weft

STEPS = 600
SPRINGS: dict[str, object] = {"cloth.0.grid.count": [32, 32], "simulation.sleep": False}
COTTON: dict[str, object] = {**SPRINGS, "cloth.0.springs": None, "cloth.0.fabric": "cotton",
                             "simulation.newton": 50}


def time_steps(world: weft.World, reads_positions: bool) -> tuple[float, float]:
    """The medians of the library's time and of the rest, in seconds."""
    inside, outside = [], []
    for _ in range(STEPS):
        before, start = world.stats.total_seconds, time.perf_counter()
        world.step()
        if reads_positions:
            world.positions
        whole = time.perf_counter() - start
        inside.append(world.stats.total_seconds - before)
        outside.append(whole - inside[-1])
    return statistics.median(inside), statistics.median(outside)


def main() -> None:
    print(f"{'cloth':8} {'call':16} {'step, us':>9} {'added, us':>10} {'share':>7}")
    for name, overrides in (("springs", SPRINGS), ("cotton", COTTON)):
        for call in ("step", "step, positions"):
            step, added = time_steps(weft.load("hang", overrides), call != "step")
            print(f"{name:8} {call:16} {1e6 * step:9.0f} {1e6 * added:10.1f} {added / step:7.1%}")


if __name__ == "__main__":
    main()
