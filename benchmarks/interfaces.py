"""`check` and a short `train`, by command and by API, on small and large inputs, cold and warm."""

import time
from collections.abc import Callable
from functools import partial

from measuring import ROOT, fresh_home, heading, rewardlab, row

from rewardlab.sessions import check, train

SMALL = ROOT / "sessions/experiments/references/doorkey_8x8.py"
LONG, HEAVY = (ROOT / f"benchmarks/rewards/large/{name}.py" for name in ("long", "numpy_heavy"))
CASES = {
    "18 lines, DoorKey-8x8": (SMALL, "doorkey-8x8"),
    "300 lines, DoorKey-8x8": (LONG, "doorkey-8x8"),
    "numpy-heavy, DoorKey-8x8": (HEAVY, "doorkey-8x8"),
    "18 lines, DoorKey-16x16": (SMALL, "MiniGrid-DoorKey-16x16-v0"),
    "300 lines, DoorKey-16x16": (LONG, "MiniGrid-DoorKey-16x16-v0"),
    "courier": (ROOT / "examples/courier_reward.py", ROOT / "examples/courier.toml"),
}
STEPS = 100_000


def seconds(call: Callable[[], object]) -> str:
    started = time.perf_counter()
    call()
    return f"{time.perf_counter() - started:.1f}"


def main() -> None:
    heading("Reward and task", "`check`, cold", "Warm", "API", "`train`", "API", "Training alone")
    for name, (reward, task) in CASES.items():
        with fresh_home():
            checking = partial(rewardlab, "check", reward, "--task", task, allowed=(0, 1))
            checks = [*map(seconds, (checking, checking, partial(check, reward, str(task))))]
            result, by_command = rewardlab("train", reward, "--task", task, "--steps", STEPS)
            by_api = seconds(partial(train, reward, str(task), steps=STEPS, progress=False))
        row([name, *checks, f"{by_command:.1f}", by_api, f"{result['train_seconds']:.1f}"])


if __name__ == "__main__":
    main()
