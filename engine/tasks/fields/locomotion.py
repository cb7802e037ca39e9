"""The `info` fields of MuJoCo's runners."""

from typing import Any

from rewardlab.engine.tasks.fields.simulator import Simulator, snapshot


class LocomotionSimulator(Simulator):
    def _describe(
        self, observation: Any, action: Any, reward: float, terminated: bool, info: dict[str, Any]
    ) -> tuple[Any, dict[str, Any]]:
        # Some versions report no cost, and working it out again takes a tenth of a step.
        cost = -info["reward_ctrl"] if "reward_ctrl" in info else self._core.control_cost(action)
        return snapshot(observation), {
            "x_velocity": float(info["x_velocity"]),
            "x_position": float(info["x_position"]),
            "control_cost": float(cost),
        }
