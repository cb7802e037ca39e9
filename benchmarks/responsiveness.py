"""How quickly the real command answers on a terminal, and how much it sends to it."""

import argparse
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median, quantiles

from measuring import COMMAND, ROOT, fresh_home, heading, rewardlab, row
from terminals import Terminal, terminal

from rewardlab.sessions.control import stop_runner
from rewardlab.sessions.listing import quick_summary
from rewardlab.sessions.store import Session, all_sessions, find_session

QUIET_SECONDS = 3
WINDOW_SECONDS = 3
"""A rate is that of the busiest stretch of this length."""
SESSIONS = 1000
ACCEPTED = {"blocked": 0.3, "MiniGrid-DoorKey-16x16-v0": 0.3, "hopper": 0.3}
FAST_MODEL = """\
import sys, time
sys.stdin.read()
reply = f"```python\\n{open(sys.argv[1]).read()}```"
for at in range(0, len(reply), 8):  # 200 tokens a second.
    print(reply[at : at + 8], end="", flush=True)
    time.sleep(0.01)
"""


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    limit: float
    unit: str
    cpu: float | None = None

    @property
    def missed(self) -> bool:
        return self.value > 0 and self.value >= self.limit


def first_frame(shown: Terminal, name: str, text: str) -> Figure:
    return Figure(name, shown.ready(text), 1, "s", shown.cpu)


def rate(shown: Terminal, name: str, seconds: float) -> Figure:
    heard = shown.listen(seconds)
    stretches = (sum(n for t, n in heard if 0 <= t - at < WINDOW_SECONDS) for at, _ in heard)
    return Figure(name, max(stretches) / WINDOW_SECONDS / 1000, 20, "kB/s")


def silence(shown: Terminal, name: str) -> Figure:
    shown.listen(QUIET_SECONDS)
    return Figure(name, sum(size for _, size in shown.listen(QUIET_SECONDS)), 0, "bytes")


def help_text() -> Iterator[Figure]:
    seconds, before = [], os.times()
    for _ in range(5):
        started = time.perf_counter()
        subprocess.run([COMMAND, "--help"], capture_output=True, check=True)
        seconds.append(time.perf_counter() - started)
    cpu = (sum(os.times()[2:4]) - sum(before[2:4])) / len(seconds)
    yield Figure("`--help`, median of 5", median(seconds), 0.2, "s", cpu)


def training() -> Iterator[Figure]:
    task = ("blockedunlockpickup", "--model", "rules", "--probe-steps", 50_000_000)
    with terminal("run", *task) as shown:
        yield first_frame(shown, "First frame: `run`", "leave")
        shown.until("accept")
        shown.until("Probing r0", "a")
        yield rate(shown, "Output while training", 8)
        seconds, before = [], shown.cpu
        for keys, text in [
            ("t", "· reply"),
            ("t", "shows the reply"),
            ("h", "approx_kl "),
            ("h", "shaped return"),
        ] * 10:
            seconds.append(shown.until(text, keys) * 1000)
            shown.listen(0.13)
        cpu = (shown.cpu - before) * 1000 / len(seconds)
        yield Figure("Key press while training, median of 40", median(seconds), 50, "ms", cpu)
        yield Figure("The same, 90th percentile", quantiles(seconds, n=10)[-1], 50, "ms")
        seconds = []
        for keys, text in [("?", "Switch auto"), ("y", "Go back"), ("\x10", "Switch auto")] * 3:
            seconds.append(shown.until(text, keys) * 1000)
            shown.until("leave", "\x1b")
            shown.listen(0.3)
        yield Figure("Opening a dialog while training, median of 9", median(seconds), 50, "ms")
        shown.until("Go back", "y")
        shown.listen(1)
        yield rate(shown, "Output while training, behind a dialog", 5)


def accepting() -> Iterator[Figure]:
    """The key is pressed once the control has begun, as it has before a reward can be read."""
    for task, limit in ACCEPTED.items():
        seconds = []
        for seed in range(5):
            with terminal("run", task, "--model", "rules", "--seed", seed) as shown:
                shown.until("accept")
                session = find_session("last")
                while not (control := session.load().control) or not control.curve:
                    shown.listen(0.2)
                seconds.append(shown.until(re.compile(rb"Probing r0.*k steps", re.DOTALL), "a"))
            stop_runner(session)
        yield Figure(f"From accepting to the first point, {task}", median(seconds), limit, "s")


def streaming() -> Iterator[Figure]:
    model = Path(os.environ["REWARDLAB_HOME"]) / "model.py"
    model.write_text(FAST_MODEL)
    designer = f"command:{sys.executable} {model} {ROOT}/benchmarks/rewards/large/long.py"
    with terminal("run", "doorkey-8x8", "--probe-steps", 20_000, "--model", designer) as shown:
        shown.until("_BONUS")
        yield rate(shown, "Output while a reply streams", 7)
        while not find_session("last").load(live=False).open_reviews:
            shown.listen(0.5)
        while not (control := find_session("last").load(live=False).control) or not control.result:
            shown.listen(0.5)
        yield silence(shown, "Idle output: at a review")
        places = {"editor": "e", "re-prompt dialog": "r", "fork dialog": "F", "palette": "\x10"}
        for place, key in places.items():
            shown.until("esc", key)
            yield silence(shown, f"Idle output: {place}")
            os.write(shown.end, b"\x1b")
            shown.listen(1)
    with terminal("attach", "last") as shown:
        yield first_frame(shown, "First frame: `attach`", "accept")


def browsing() -> Iterator[Figure]:
    result, _ = rewardlab("run", "lavagap", "--headless", "--model", "rules")
    with terminal("replay", result["session"]) as shown:
        yield first_frame(shown, "First frame: `replay`", "leave")
    with terminal() as shown:
        yield first_frame(shown, "First frame: home", "LavaGap")
    original = find_session(result["session"]).folder
    for number in range(SESSIONS - len(all_sessions())):
        copy = original.with_name(f"20200101-000000-{number:06x}")
        shutil.copytree(original, copy, copy_function=os.link)
        quick_summary(Session(copy))  # As its runner would have done.
    with terminal() as shown:
        yield first_frame(shown, f"Home with {SESSIONS:,} sessions", f"{SESSIONS:,}")
        shown.listen(5)
        yield silence(shown, "Idle output: home")


def main() -> None:
    parts = {part.__name__: part for part in (help_text, training, accepting, streaming, browsing)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    chosen = parser.parse_args().only

    heading("Measure", "Result", "The viewer's CPU time", "Limit")
    missed = []
    with fresh_home():
        for name in chosen:
            try:
                for figure in parts[name]():
                    cpu = "" if figure.cpu is None else f"{figure.cpu:.3g} {figure.unit}"
                    result, limit = (f"{n:.3g} {figure.unit}" for n in (figure.value, figure.limit))
                    row([figure.name, result, cpu, limit])
                    missed += [figure.name] * figure.missed
            finally:
                for session in filter(Session.runner_alive, all_sessions()):
                    stop_runner(session)
    if missed:
        sys.exit(f"Over the limit: {'; '.join(missed)}")


if __name__ == "__main__":
    main()
