"""`bench --cluster` on Ray nodes that share no disk, against the same cells run locally.

Needs root on Linux, iproute2, util-linux and the `ray` extra. Ray probes its network, so each of
its processes runs in namespaces that are joined only to each other.
"""

import hashlib
import json
import os
import secrets
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
from measuring import heading, row

from rewardlab.sessions.experiments.records import Run
from rewardlab.sessions.store import Session

BIN = Path(sys.executable).parent
ADDRESS = "10.77.0.1:6379"
TOKEN, KEY = secrets.token_hex(32), f"sk-ant-{secrets.token_hex(16)}"
PATIENCE = 600
CELLS = 8
SUITE = """
tasks = ["DoorKey-5x5", "Reacher-v4"]
seeds = [1, 2]
[conditions]
none = { reward = "none" }
iterative = { strategy = "diagnostic" }
"""
SMALL = ("probe.amount=2048", "full.amount=4096", "rounds=1", "evaluation_episodes=5")
# `cat` is the first process: the rest die with it, and it ends when this script does.
BOOT = """
mount -t tmpfs none /tmp; mount -t tmpfs none /dev/shm; hostname "$1"; ip link set lo up
echo "127.0.0.1 localhost\n$2 $1" >/tmp/hosts; mount --bind /tmp/hosts /etc/hosts
echo ready; exec env --ignore-signal=CHLD cat
"""


class Host:
    """With its own network, processes, name and /tmp, which holds its home and data folders."""

    def __init__(self, name: str, number: int, hub: "Host | None" = None) -> None:
        self.name, self.ip = name, f"10.77.0.{number}"
        own = ["--net", "--mount", "--uts", "--pid", "--fork", "--kill-child", "--mount-proc"]
        self._holder = subprocess.Popen(
            ["unshare", *own, "sh", "-ec", BOOT, "boot", name, self.ip],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        if not self._holder.stdout.readline():
            sys.exit("Namespaces can't be made here, and Ray won't be run outside one.")
        self.pid = psutil.Process(self._holder.pid).children()[0].pid
        self.tmp = Path(f"/proc/{self.pid}/root/tmp")
        if hub:
            hub._ip(f"link add name v{number} type veth peer name eth0 netns {self.pid}")
            hub._ip(f"link set v{number} master eth0 up")
        else:
            self._ip("link add name eth0 address 02:00:00:00:00:01 type bridge")
        self._ip(f"address add {self.ip}/24 dev eth0")
        self._ip("link set eth0 up")

    def _ip(self, command: str) -> None:
        subprocess.run(["nsenter", f"-t{self.pid}", "--net", "ip", *command.split()], check=True)

    def __enter__(self) -> "Host":
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    def kill(self) -> None:
        self._holder.stdin.close()
        self._holder.wait()

    def start(self, *command: object, **variables: str) -> subprocess.Popen[str]:
        inherited = {
            name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ
        }
        ray = {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": TOKEN, "RAY_worker_niceness": "0"}
        inside = ["nsenter", f"-t{self.pid}", "--net", "--mount", "--uts", "--pid", "--wdns=/tmp"]
        inside += ["env", "--default-signal=INT"]  # A shell's background job ignores Ctrl-C.
        with (self.tmp / "stdout").open("w") as out, (self.tmp / "stderr").open("w") as err:
            return subprocess.Popen(
                [*inside, *map(str, command)],
                env=inherited | ray | {"HOME": "/tmp", "LANG": "C.UTF-8"} | variables,
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=err,
                text=True,
            )

    def said(self, stream: str = "stderr") -> str:
        return (self.tmp / stream).read_text()

    def start_ray(self, *role: str, **variables: str) -> None:
        options = [f"--node-ip-address={self.ip}", "--num-gpus=0", "--disable-usage-stats"]
        command = [BIN / "ray", "start", *role, *options, "--object-store-memory=100000000"]
        if self.start(*command, **variables).wait(PATIENCE):
            sys.exit(self.said("stdout") + self.said())

    def join(self, **variables: str) -> None:
        self.start_ray(f"--address={ADDRESS}", "--num-cpus=1", **variables)

    def processes(self) -> list[psutil.Process]:
        return psutil.Process(self.pid).children(recursive=True)

    def ours(self) -> list[str]:
        """The actor, the workers' servers, and the workers."""
        lines = []
        for process in self.processes():
            with suppress(psutil.Error):
                lines.append(" ".join(process.cmdline()))
        return [line for line in lines if line.startswith("ray::Node") or "rewardlab.eng" in line]

    def cells(self) -> set[Path]:
        """Those that it has begun."""
        with suppress(OSError):
            return {path.parent for path in self.tmp.glob("rewardlab-cell-*/[!.]*/runner")}
        return set()

    def has_seen(self, secret: str) -> bool:
        files = [path for path in self.tmp.rglob("*") if path.is_file()]
        files += [Path(f"/proc/{process.pid}/environ") for process in self.processes()]
        for path in files:
            with suppress(OSError):
                if secret.encode() in path.read_bytes():
                    return True
        return False


def wait_until(condition: Callable[[], object], seconds: float = PATIENCE) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.1)
    return True


def timeless(value: object) -> object:
    if isinstance(value, dict):
        return {key: timeless(item) for key, item in value.items() if "seconds" not in key}
    return [timeless(item) for item in value] if isinstance(value, list) else value


class Driver:
    def __init__(self, head: Host) -> None:
        self.head, self.misses = head, 0
        (head.tmp / "tiny.toml").write_text(SUITE)
        self.ended(self.bench("local", cluster=None))
        self.expected = self.outcomes("local")

    def bench(
        self, out: str, cluster: str | None = ADDRESS, suite: str = "tiny.toml", token: str = TOKEN
    ) -> subprocess.Popen[str]:
        options = ["--model=rules", f"--out={out}", "--json", *(f"--set={each}" for each in SMALL)]
        options += ["--jobs=2"] if cluster is None else [f"--cluster={cluster}"]
        variables = {"ANTHROPIC_API_KEY": KEY, "RAY_AUTH_TOKEN": token}
        return self.head.start(BIN / "rewardlab", "bench", suite, *options, **variables)

    def during(self, bench: subprocess.Popen[str], moment: Callable[[], object]) -> None:
        if not wait_until(lambda: moment() or bench.poll() is not None) or bench.poll() is not None:
            sys.exit(f"The moment never came.\n{self.head.said()}")

    def ended(self, bench: subprocess.Popen[str]) -> dict[str, int]:
        if bench.wait(PATIENCE):
            sys.exit(self.head.said())
        return json.loads(self.head.said("stdout"))  # It fails if Ray has added a word.

    def sessions(self, out: str) -> list[Session]:
        return [Session(folder) for folder in (self.head.tmp / out / "sessions").glob("[!.]*")]

    def outcomes(self, out: str) -> dict[str, object]:
        """Each cell's result, and from its session every reward, curve, evaluation and policy."""
        found = {}
        for session in self.sessions(out):
            state = session.load()
            policies = {path.name: path.read_bytes() for path in session.folder.rglob("*.npz")}
            assert policies
            runs = {
                key: [each.model_dump(mode="json") for each in (*run.curve, run.result)]
                for key, run in state.runs.items()
            }
            found[session.id] = (
                timeless(Run(self.head.tmp / out).result(session.id).model_dump(mode="json")),
                [each.revision.source for each in state.revisions],
                timeless(runs),
                {name: hashlib.sha256(content).digest() for name, content in policies.items()},
            )
        return found

    def report(self, case: str, outcome: str, met: bool) -> None:
        self.misses += not met
        row([case, outcome if met else f"MISSED: {outcome}"])

    def compare(self, case: str, out: str, note: str, met: bool) -> None:
        found = self.outcomes(out)
        same = sum(found.get(name) == outcome for name, outcome in self.expected.items())
        self.report(case, f"{same} of {CELLS} cells equal; {note}", met and same == CELLS)

    def refusal(self, case: str, words: str, **how: str) -> None:
        started = time.monotonic()
        code = self.bench("refused", **how).wait(PATIENCE)
        seconds, said = time.monotonic() - started, self.head.said()
        met = code == 2 and words in said and not self.head.said("stdout") and seconds < 30
        self.report(case, f"refused in {seconds:.0f} s" if met else said, met)
        subprocess.run(["rm", "-rf", self.head.tmp / "refused"], check=True)


def two_nodes(driver: Driver, nodes: list[Host]) -> None:
    bench = driver.bench("two")
    driver.during(bench, lambda: "Waiting" in driver.head.said())
    for node in nodes:
        node.join()
    driver.ended(bench)
    hosts = [session.runner()[0] for session in driver.sessions("two")]
    shares = [hosts.count(node.name) for node in nodes]
    note = f"the nodes ran {shares[0]} and {shares[1]}"
    driver.compare("Two nodes that join after the start", "two", note, all(shares))


def stopped(driver: Driver, nodes: list[Host]) -> None:
    results = driver.head.tmp / "stopped/results"
    for number, name in ((signal.SIGINT, "Ctrl-C"), (signal.SIGKILL, "kill -9")):
        before, bench = len([*results.glob("*.json")]), driver.bench("stopped")
        driver.during(bench, lambda before=before: len([*results.glob("*.json")]) > before)
        driver.during(bench, lambda: all(node.cells() and node.ours() for node in nodes))
        psutil.Process(bench.pid).children()[0].send_signal(number)
        started = time.monotonic()
        met = wait_until(lambda: not any(node.ours() for node in nodes), 30)
        outcome = f"no process on the nodes after {time.monotonic() - started:.1f} s"
        bench.wait(PATIENCE)
        driver.report(f"{name} of the driver", outcome, met)
    reused = driver.ended(driver.bench("stopped"))["reused"]
    driver.compare("The same command again", "stopped", f"{reused} reused", 0 < reused < CELLS)


def killed(driver: Driver, victim: Host) -> None:
    leftovers, bench = victim.cells(), driver.bench("killed")
    # Once it has a policy and still holds its cell, there is progress to lose.
    driver.during(bench, lambda: any([*cell.rglob("*.npz")] for cell in victim.cells() - leftovers))
    for process in victim.processes():
        with suppress(psutil.Error):
            process.suspend()
    held = {cell.name for cell in victim.cells() - leftovers}
    victim.kill()
    failed = driver.ended(bench)["failed"]
    hosts = {each.runner()[0] for each in driver.sessions("killed") if each.id in held}
    met = bool(hosts) and victim.name not in hosts and not failed
    note = f"{len(held)} ran again on the other node, {failed} failed"
    driver.compare("A node killed while it holds a cell", "killed", note, met)


def refusals(driver: Driver) -> None:
    head = driver.head
    driver.refusal("An address where nothing answers", "No Ray cluster", cluster="10.77.0.99:6379")
    driver.refusal("A mistyped token", "Can't join", token=TOKEN[1:])
    factory = "import gymnasium\n\ndef make():\n    return gymnasium.make('CartPole-v1')\n"
    (head.tmp / "own.py").write_text(factory)
    (head.tmp / "own.toml").write_text(
        SUITE.replace('"DoorKey-5x5", "Reacher-v4"', '"own.py:make"')
    )
    driver.refusal("An environment file that a node lacks", "lacks /tmp/own.py", suite="own.toml")
    with Host("odd", 4, head) as odd:
        (odd.tmp / "path/numpy-1.0.dist-info").mkdir(parents=True)
        (odd.tmp / "path/numpy-1.0.dist-info/METADATA").write_text("Name: numpy\nVersion: 1.0\n")
        odd.join(PYTHONPATH=f"/tmp/path:{os.getenv('PYTHONPATH', '')}")
        driver.refusal("A node with another numpy", "numpy is 1.0 there")
        (odd.tmp / "path/rewardlab.py").write_text("raise ModuleNotFoundError('rewardlab')")
        driver.refusal("A node without rewardlab", "can't import rewardlab")


def main() -> int:
    if os.geteuid() or BIN.is_relative_to("/tmp"):
        sys.exit(
            "Run this as root, and from a Python outside /tmp, which each host has its own of."
        )
    with ExitStack() as stack:
        head = stack.enter_context(Host("head", 1))
        nodes = [stack.enter_context(Host(f"node{n}", n + 1, head)) for n in (1, 2)]
        driver = Driver(head)
        head.start_ray("--head", "--port=6379", "--num-cpus=0", "--include-dashboard=false")
        heading("Case", "Outcome")
        two_nodes(driver, nodes)
        stopped(driver, nodes)
        seen = sum(host.has_seen(KEY) for host in (head, *nodes))
        driver.report("The driver's key in Ray's files or processes", f"on {seen} hosts", not seen)
        killed(driver, nodes[1])
        refusals(driver)
    return int(driver.misses > 0)


if __name__ == "__main__":
    sys.exit(main())
