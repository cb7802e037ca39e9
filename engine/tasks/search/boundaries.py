"""Values that real episodes can come to, though no planned one lands on them exactly."""

from collections.abc import Iterator

from rewardlab.engine.tasks.fields.simulator import Call, snapshot
from rewardlab.engine.tasks.interface import Scenario
from rewardlab.engine.tasks.search import reaching
from rewardlab.engine.tasks.search.actor import Actor, repeating

# No other episode is on it, so a trace of this level's script shows the altered steps.
_LEVEL = 999
_STEPS = 40


def boundaries(actor: Actor) -> Iterator[Scenario]:
    """Two steps end on the value, for a reward that divides by the last step's."""
    if actor.task.family == "reaching":
        take = reaching.solving(actor, _LEVEL, reaching.BRISK)[2]
        take.calls[-2:] = map(_on_target, take.calls[-2:])
        yield take.scenario("boundary", "coming to a distance of exactly 0")
    elif actor.task.family == "locomotion":
        take = actor.play(_LEVEL, policy=repeating(actor.zero()), limit=_STEPS)
        for call in take.calls[-2:]:
            call.info["x_velocity"] = 0.0
        yield take.scenario("boundary", "coming to a speed of exactly 0")


def _on_target(call: Call) -> Call:
    obs, info = snapshot(call.obs), dict(call.info, distance_to_target=0.0)
    if isinstance(obs, dict):
        obs["achieved_goal"][:] = obs["observation"][:3] = obs["desired_goal"]
    else:
        obs[8:] = 0
    if {"end_effector_pos", "target_pos"} <= info.keys():  # Either may be hidden.
        info["end_effector_pos"] = snapshot(info["target_pos"])
    return call._replace(obs=obs, info=info)
