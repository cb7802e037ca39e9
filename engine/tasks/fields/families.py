"""Which simulator gives each family its fields."""

from rewardlab.engine.tasks.fields.grid import GridSimulator
from rewardlab.engine.tasks.fields.locomotion import LocomotionSimulator
from rewardlab.engine.tasks.fields.reaching import ReachingSimulator
from rewardlab.engine.tasks.fields.simulator import Simulator

SIMULATORS: dict[str, type[Simulator]] = {
    "MiniGrid": GridSimulator,
    "reaching": ReachingSimulator,
    "locomotion": LocomotionSimulator,
    "Gymnasium": Simulator,
}
