"""Sessions under kill -9, side by side, and behind a real sshd whose client is killed."""

import argparse
import os
import random
import shlex
import shutil
import socket
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from measuring import fresh_home, heading, row

sys.path.append(str(Path(__file__).parents[1]))

from rewardlab.sessions.control import stop_runner
from rewardlab.sessions.store import all_sessions
from tests.cli.command import COMMAND
from tests.sessions.killing import Ordeal, Viewer, strays, wait_until

KILLS = 100
ROLES = ("viewer", "runner", "worker")
AT_ONCE = 8


def kills(home: Path) -> None:
    calm = Ordeal(seed=0)
    expected, dice, hits = calm.outcome(), random.Random(0), Counter()
    sessions = 0
    while hits.total() < KILLS:
        ordeal, sessions = Ordeal(seed=0), sessions + 1
        # Two of each: a job whose worker is killed three times running fails the session.
        moments = sorted(dice.randrange(1, calm.progress) for _ in range(2 * len(ROLES)))
        for role, moment in zip(dice.sample(ROLES * 2, len(moments)), moments, strict=True):
            ordeal.advance(moment)
            time.sleep(dice.uniform(0, 0.1))
            if hits.total() < KILLS and (phase := ordeal.kill(role, dice)) not in (None, "ended"):
                hits[phase, role] += 1
        assert ordeal.outcome() == expected, f"{ordeal.session.id} ended differently"
        wait_until(lambda: not strays(), "orphans to go", seconds=10)
    heading("Killed during", *ROLES)
    for phase in sorted({phase for phase, _ in hits}):
        row([phase, *(hits[phase, role] for role in ROLES)])
    print(f"\nAll {sessions} sessions ended as the undisturbed one did.")


def crowd(home: Path) -> None:
    alone = [Ordeal(seed).outcome() for seed in range(2)]
    shutil.rmtree(home / "cache")  # They race to fill it, too.
    with ThreadPoolExecutor(AT_ONCE) as threads:
        together = list(threads.map(lambda n: Ordeal(n % 2).outcome(), range(AT_ONCE)))
    assert together == alone * (AT_ONCE // 2)
    wait_until(lambda: not strays(), "orphans to go", seconds=10)
    print(f"{AT_ONCE} sessions at once ended as they do alone.")


def ssh(home: Path) -> None:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    for key in ("host", "user"):
        subprocess.run(
            ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", home / key], check=True
        )
    (home / "known").write_text(f"[127.0.0.1]:{port} {(home / 'host.pub').read_text()}")
    settings = (
        *(f"ListenAddress=127.0.0.1:{port}", f"HostKey={home}/host", "PidFile=none"),
        *(f"AuthorizedKeysFile={home}/user.pub", "StrictModes=no", "PasswordAuthentication=no"),
    )
    sshd = shutil.which("sshd", path=f"{os.environ['PATH']}:/usr/sbin")
    server = subprocess.Popen([sshd, "-D", "-f", os.devnull, *(f"-o{each}" for each in settings)])

    def remote(*arguments: str) -> Viewer:
        line = shlex.join(["env", f"REWARDLAB_HOME={home}", str(COMMAND), *arguments])
        options = ("-tt", "-F", "none", "-i", home / "user", f"-oUserKnownHostsFile={home}/known")
        return Viewer("ssh", *options, "-p", str(port), "127.0.0.1", line)

    def probe():
        state = session.load()
        return state.revisions and state.probe_of(0)

    known = all_sessions()
    try:
        time.sleep(1)
        client = remote("run", "fourrooms", "--model", "rules")
        [session] = wait_until(lambda: [s for s in all_sessions() if s not in known], "a session")
        wait_until(lambda: session.load().open_reviews and "accept" in client.shown, "the review")
        client.type("a")
        seen = wait_until(lambda: (run := probe()) and len(run.curve) > 5 and run, "a curve")
        client.kill()
        assert not seen.result
        wait_until(lambda: not session.is_watched(), "the viewer to end", seconds=10)
        wait_until(lambda: session.load().open_reviews == [1], "the next review")
        whole = probe()
        assert whole.curve[: len(seen.curve)] == seen.curve and whole.result.last == whole.curve[-1]
        client = remote("attach", session.id)
        wait_until(lambda: "accept" in client.shown and "1M" in client.shown, "the whole curve")
        client.kill()
        steps = f"{seen.curve[-1].steps:,} of {whole.curve[-1].steps:,} steps"
        print(f"The client was killed at {steps}. On attaching, the curve ran to its end.")
    finally:
        server.terminate()
        for each in all_sessions():
            stop_runner(each)


def main() -> None:
    parts = {part.__name__: part for part in (kills, crowd, ssh)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", default=list(parts), choices=parts)
    with fresh_home() as home:
        for name in parser.parse_args().parts:
            parts[name](home)


if __name__ == "__main__":
    main()
