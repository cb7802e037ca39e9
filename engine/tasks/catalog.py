"""The tasks that rewardlab knows by name. Loads no environment."""

import re
from dataclasses import dataclass

from rewardlab.engine.tasks.spec import Family, TaskSpec


@dataclass(frozen=True)
class Entry:
    id: str
    goal: str
    family: Family = "MiniGrid"
    reward_scale: float = 1.0
    observation: str = ""
    task_reward: str = ""

    @property
    def name(self) -> str:
        return TaskSpec(env=self.id).name


def _runner(name: str, goal: str, scale: float, observation: str, pays: str) -> list[Entry]:
    task_reward = f"forward velocity{pays}, less a control cost."
    return [
        Entry(f"{name}-v{version}", goal, "locomotion", scale, observation, task_reward)
        for version in (4, 5)
    ]


_GRIDS = (
    Entry(
        "MiniGrid-LavaGapS5-v0",
        "Cross a strip of lava through its one gap and reach the green goal square in the far "
        "corner. Stepping in lava ends the episode.",
    ),
    *(
        Entry(
            f"MiniGrid-DoorKey-{size}-v0",
            "Pick up the key, unlock the door in the dividing wall, and reach the green goal "
            "square in the bottom-right corner.",
        )
        for size in ("5x5", "8x8")
    ),
    Entry(
        "MiniGrid-UnlockPickup-v0",
        "Pick up the key, unlock the door, and pick up the box in the second room.",
    ),
    Entry(
        "MiniGrid-KeyCorridorS3R1-v0",
        "Fetch the key from behind a closed door, unlock the door on the other side of the "
        "corridor, and pick up the ball behind it.",
    ),
    Entry(
        "MiniGrid-BlockedUnlockPickup-v0",
        "Move the ball that blocks the door, pick up the key, unlock the door, and pick up the "
        "box in the second room.",
    ),
    Entry(
        "MiniGrid-FourRooms-v0",
        "Find the green goal square, placed at random in one of four rooms joined by gaps.",
    ),
    Entry(
        "MiniGrid-MultiRoom-N6-v0",
        "Go through a chain of six rooms, opening each door, to the green goal square in the last.",
    ),
    Entry(
        "MiniGrid-ObstructedMaze-2Dlh-v0",
        "Open boxes to find keys, unlock the doors of the same colours, and pick up the blue "
        "ball, which is behind one of two locked doors.",
    ),
)
_REACHING = (
    *(
        Entry(
            f"Reacher-v{version}",
            "Swing a two-jointed arm so that its tip ends the episode within 0.05 of a target "
            "that is placed at random.",
            "reaching",
            10,
            "obs[0:2] and obs[2:4] are the cosines and sines of the two joint angles, obs[4:6] "
            "the target's x and y, obs[6:8] the joints' speeds, and obs[8:] the tip's offset from "
            "the target.",
            "minus the distance to the target, minus the sum of the squared actions, every step.",
        )
        for version in (4, 5)
    ),
    Entry(
        "FetchReach-v4",
        "Move a robot arm's gripper so that it ends the episode within 0.05 of a target that is "
        "placed at random. The first three actions move it along x, y and z.",
        "reaching",
        50,
        'obs["observation"][0:3] and obs["achieved_goal"] are the gripper\'s position, '
        'obs["observation"][5:8] its velocity, and obs["desired_goal"] the target.',
        "0 on a step that ends within 0.05 of the target, otherwise -1.",
    ),
)
_LOCOMOTION = (
    *_runner(
        "HalfCheetah",
        "Make a two-legged body in a plane run forward as fast as it can.",
        5000,
        "obs[0] is the height of its front tip, obs[1] its pitch, obs[2:8] the joint angles, "
        "obs[8] its forward speed, and obs[9:] the other speeds.",
        "",
    ),
    *_runner(
        "Hopper",
        "Make a one-legged body hop forward as fast as it can. The episode ends if it falls: "
        "below a height of 0.7, or past a tilt of 0.2.",
        3000,
        "obs[0] is the torso's height, obs[1] its tilt, obs[2:5] the joint angles, obs[5] its "
        "forward speed, and obs[6:] the other speeds.",
        ", plus 1 a step while upright",
    ),
    *_runner(
        "Ant",
        "Make a four-legged body walk along x as fast as it can. The episode ends if its torso "
        "leaves the heights from 0.2 to 1.",
        3000,
        "obs[0] is the torso's height, obs[1:5] its orientation (a quaternion, w first), "
        "obs[5:13] the joint angles, obs[13:16] its velocity, and obs[16:27] the angular speeds.",
        ", plus 1 a step while upright",
    ),
    *_runner(
        "Humanoid",
        "Make a human figure walk along x as fast as it can. The episode ends if its torso "
        "leaves the heights from 1 to 2.",
        5000,
        "obs[0] is the torso's height, obs[1:5] its orientation (a quaternion, w first), "
        "obs[5:22] the joint angles, obs[22:25] its velocity, and obs[25:45] the angular speeds.",
        " times 1.25, plus 5 a step while upright",
    ),
)
TASKS = {entry.id: entry for entry in (*_GRIDS, *_REACHING, *_LOCOMOTION)}
GRID_TASKS = tuple(entry.id for entry in _GRIDS)
"""The paper's nine."""

# Other sizes of these have the rules that the kernel knows, and few enough states to plan over.
_KERNEL_RULES = re.compile(
    r"MiniGrid-(DoorKey-|LavaGap|(Lava|Simple)Crossing|MultiRoom-|KeyCorridorS3)[\w-]+-v0"
)


def runs_on_kernel(spec: TaskSpec) -> bool:
    is_known = spec.env in GRID_TASKS or bool(_KERNEL_RULES.fullmatch(spec.env))
    return is_known and spec.but(hide=()).is_stock


def family_of(spec: TaskSpec) -> Family | None:
    """None where only loading the environment can tell."""
    return TASKS[spec.env].family if spec.env in TASKS else None
