"""The `info` fields of Reacher and FetchReach."""

import math
from typing import Any

from rewardlab.engine.tasks.fields.simulator import Simulator, snapshot

REACHED_WITHIN = 0.05


class ReachingSimulator(Simulator):
    def _begin(self, observation: Any) -> None:
        self._distance = math.dist(*self._places(observation))

    def _describe(
        self, observation: Any, action: Any, reward: float, terminated: bool, info: dict[str, Any]
    ) -> tuple[Any, dict[str, Any]]:
        tip, target = self._places(observation)
        before, self._distance = self._distance, math.dist(tip.tolist(), target.tolist())
        reached, closer = self._distance < REACHED_WITHIN, self._distance < before
        return snapshot(observation), {
            "distance_to_target": self._distance,
            "end_effector_pos": tip.copy(),
            "target_pos": target.copy(),
            "is_success": reached,
            "event_text": "reached target" if reached else "moved closer" if closer else "",
        }

    def _places(self, observation: Any) -> tuple[Any, Any]:
        if isinstance(observation, dict):
            return observation["achieved_goal"], observation["desired_goal"]
        return self._core.get_body_com("fingertip"), self._core.get_body_com("target")
