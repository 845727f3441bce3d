"""Runs python/examples, and checks what each claims."""
import contextlib
import importlib.util
import io
import pathlib
import sys
import tempfile
import unittest
import warnings

import numpy as np

import weft

sys.path.insert(0, str(pathlib.Path(__file__).parents[1] / "examples"))
fit_fabric, fold_towel, throw_towel, towel = map(
    importlib.import_module, ["fit_fabric", "fold_towel", "throw_towel", "towel"])


def needs(module):
    return unittest.skipUnless(importlib.util.find_spec(module), f"{module} is not installed")


class Example(unittest.TestCase):
    def setUp(self):
        warnings.simplefilter("error", weft.WeftWarning)


@needs("matplotlib")
class Pendulum(Example):
    def test_the_exact_solution_has_the_tabled_period(self):
        import pendulum
        quarter = 1.854074677301372 / pendulum.RATE  # K(1/2)
        np.testing.assert_allclose(pendulum.exact_angles(quarter * np.arange(5)),
                                   np.pi / 2 * np.array([1, 0, -1, 0, 1]), atol=1e-12)

    def test_each_integrator_has_its_order(self):
        import pendulum
        times = np.linspace(0, 1, 11)
        for name, order in zip(pendulum.INTEGRATORS, [1, 1, 1, 2, 4], strict=True):
            coarse, fine = (abs(pendulum.angles(name, dt, times) - pendulum.exact_angles(times))
                            for dt in (0.005, 0.0025))
            self.assertAlmostEqual(np.log2(coarse.max() / fine.max()), order, delta=0.15, msg=name)

    def test_it_plots(self):
        import pendulum
        from matplotlib.image import imread
        with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()):
            pendulum.main(f"{folder}/plot.png")
            self.assertGreater(imread(f"{folder}/plot.png").std(), 0.05)


class Towel(Example):
    def follow_script(self, env, steps, seed=1):
        results = [env.reset(seed=seed)]
        for step in range(steps):
            results.append(env.step(fold_towel.scripted_policy(results[-1][0], step)))
        return results[1:]

    def test_the_script_folds_it_and_lets_go(self):
        env = fold_towel.TowelEnv()
        _, rewards, ends, cuts, infos = zip(*self.follow_script(env, towel.STEPS))
        self.assertLess(infos[-1]["fold_error"], towel.FOLDED)
        self.assertGreater(sum(rewards), 0.18)
        self.assertTrue(ends[-1] and not any(ends[:towel.OPENED] + cuts))
        self.assertGreater(infos[30]["grip"], 9.8 * towel.DENSITY * towel.LENGTH * towel.WIDTH)
        heights = env.world.positions[:, 1].reshape(11, 21)
        self.assertTrue((heights[:, -6:] > heights[:, 5::-1]).all())
        self.assertLess(heights[:, -6:].max(), 4 * towel.THICKNESS)
        self.assertEqual(len(env.world.crossings()), 0)

    def test_a_finger_that_slides_out_in_long_steps_does_not_hook_the_hem(self):
        env = fold_towel.TowelEnv(overrides={"simulation.dt": 1 / towel.RATE})
        for seed in (0, 1, 2, 16):
            errors = [result[4]["fold_error"]
                      for result in self.follow_script(env, towel.STEPS, seed)]
            self.assertLess(errors[-1] - errors[towel.OPENED - 1], 0.015)  # the finger goes 7 cm

    def test_it_hangs_by_friction_and_drops_when_the_gripper_opens(self):
        def hem_after(opening, **overrides):
            env = fold_towel.TowelEnv(overrides=overrides)
            self.follow_script(env, 28)
            for _ in range(15):
                env.step([0, 0, 0, 0, opening])
            return env.world.positions.reshape(11, 21, 3)[5, -1, 1]

        self.assertGreater(hem_after(0), 0.14)
        self.assertLess(hem_after(1), 0.05)
        self.assertLess(hem_after(0, **{f"colliders.{k}.friction": 0 for k in (0, 1)}), 0.05)

    def test_a_reset_repeats_an_episode_and_a_seed_changes_it(self):
        env = fold_towel.TowelEnv(render_mode="rgb_array")
        first, again, other = (self.follow_script(env, 20, seed)[-1][0] for seed in (1, 1, 2))
        np.testing.assert_array_equal(first, again)
        self.assertTrue((first != other).any())
        self.assertEqual(env.render().shape, (320, 480, 3))

    @needs("gymnasium")
    def test_gymnasium_accepts_it(self):
        from gymnasium.utils.env_checker import check_env
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*not having a spec")
            check_env(fold_towel.TowelEnv(render_mode="rgb_array"))


class Gradients(Example):
    def test_the_fit_finds_the_fabric_from_each_guess(self):
        recording = fit_fabric.record(fit_fabric.TRUTH).positions
        for factors in ([5, 5], [5, 0.2], [0.2, 5], [0.2, 0.2]):
            fabrics, losses = fit_fabric.fit(recording, fit_fabric.TRUTH * factors)
            self.assertLessEqual(len(losses), 30)
            np.testing.assert_allclose(fabrics[losses.argmin()], fit_fabric.TRUTH, rtol=0.02)

    def test_the_throw_comes_to_rest_on_its_target(self):
        throws, losses = throw_towel.aim(count=6)
        positions, velocities = throw_towel.record(throws[losses.argmin()], 6).state(-1)
        self.assertGreater(losses[0], 0.5**2)
        self.assertLess(np.linalg.norm(positions.mean(axis=0)[::2] - throw_towel.TARGET), 0.01)
        self.assertLess(abs(velocities).max(), 1e-3)

    @needs("matplotlib")
    def test_they_plot(self):
        from matplotlib.image import imread
        with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()):
            fit_fabric.main(f"{folder}/fit.png", runs=2)
            throw_towel.main(f"{folder}/throw.png", count=4, runs=2)
            for name in ("fit", "throw"):
                self.assertGreater(imread(f"{folder}/{name}.png").std(), 0.05)


@needs("mujoco")
class Mujoco(Example):
    def test_the_box_comes_to_rest_on_the_cloth_which_bears_its_weight(self):
        import mujoco_box
        coupling = mujoco_box.Coupling()
        forces, heights = zip(*[(coupling.step(), coupling.data.qpos[1]) for _ in range(1200)])
        weight = 9.8 * mujoco_box.MASS
        self.assertGreater(np.max(forces), 2 * weight)  # the landing
        self.assertLess(max(heights[100:]), mujoco_box.START[1])
        np.testing.assert_allclose(forces[-60:], [[0, weight, 0]] * 60, atol=0.01 * weight)
        self.assertLess(abs(coupling.data.qvel[:3]).max(), 0.005)
        self.assertLess(coupling.world.positions[:, 1].min(), -0.03)
        self.assertEqual(len(coupling.world.crossings()), 0)


if __name__ == "__main__":
    unittest.main()
