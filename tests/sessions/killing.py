"""Kills a real session's processes at seeded moments, here and in benchmarks/durability.py."""

import contextlib
import os
import pty
import subprocess
import termios
import threading
import time

import numpy as np
import psutil

from rewardlab.engine.events import Decision
from rewardlab.sessions.inbox import Decide
from rewardlab.sessions.launch import make_spec
from rewardlab.sessions.store import create_session
from rewardlab.sessions.summary import session_summary
from tests.cli.command import COMMAND

PATIENCE = 240


class Viewer:
    """A command on a terminal of its own."""

    def __init__(self, *command):
        self._terminal, theirs = pty.openpty()
        termios.tcsetwinsize(theirs, (45, 160))
        self.shown = ""
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
        self.process = subprocess.Popen(command, start_new_session=True, **streams)
        os.close(theirs)
        threading.Thread(target=self._drain, daemon=True).start()

    def _drain(self):
        with contextlib.suppress(OSError):
            while output := os.read(self._terminal, 65536):
                self.shown += output.decode(errors="replace")
        os.close(self._terminal)

    def type(self, keys):
        os.write(self._terminal, keys.encode())

    def kill(self):
        self.process.kill()
        self.process.wait()


def wait_until(condition, what, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.01)
    return found


def is_alive(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def strays():
    """Runners and workers of this data folder."""
    home = os.environ["REWARDLAB_HOME"]
    return [
        process
        for process in psutil.process_iter(["cmdline", "environ"])
        if (process.info["environ"] or {}).get("REWARDLAB_HOME") == home and is_alive(process)
        if any(word.startswith("rewardlab.") for word in process.info["cmdline"] or ())
    ]


class Ordeal:
    """A supervised session of two rounds, whose reviews are all accepted."""

    def __init__(self, seed):
        spec = make_spec("doorkey-5x5", model="rules", rounds=1, probe_steps=24_000, seed=seed)
        self.session = create_session(spec)
        self._reader, self.events, self._answered = self.session.reader(live=False), [], set()
        self._viewer = self._attach()

    def advance(self, events=float("inf")):
        """Until the log has that many events, not counting those that a resume repeats."""

        def arrived():
            self.events += self._reader.poll()
            state = self.session.fold(self.events)
            assert not state.ended or state.ended.status == "finished", state.ended
            if state.ended or self.progress >= events:
                return True
            for revision in {*state.open_reviews} - self._answered:
                self._answered.add(revision)
                self.session.send(Decide(decision=Decision(revision=revision, action="accept")))
            return False

        wait_until(arrived, f"event {events}")

    @property
    def progress(self):
        return len({(each.type, getattr(each, "key", "")) for each in self.events} - {_RESUMED})

    @property
    def phase(self):
        own = [each for each in self.events if getattr(each, "key", "") != "control"]
        last = [each for each in own if each.type != "session_resumed"][-1]
        stage = "full" if getattr(last, "key", "").startswith("full") else "probe"
        return {
            "session_started": "starting",
            "revision_proposed": "checking",
            "review_opened": "review",
            "decision_made": "review",
            "training_started": f"{stage} training",
            "training_finished": "checking the policy",
            "session_ended": "ended",
        }.get(last.type, "designing")

    def kill(self, role, random):
        """Returns the phase that it hit, or None where there was no such process."""
        if role == "viewer":
            victim = psutil.Process(self._viewer.process.pid)
        elif not (victim := self._find(role, random)):
            return None
        self.events += self._reader.poll()
        phase = self.phase
        try:
            family = [victim, *(victim.children(recursive=True) if role != "viewer" else [])]
            victim.kill()
        except psutil.NoSuchProcess:
            return None
        wait_until(lambda: not any(map(is_alive, family)), "its children to die", seconds=10)
        if role == "runner":
            # A viewer that is just opening may already have started the next runner.
            wait_until(lambda: not self.session.runner_alive() or self._runner(), "the lock", 2)
            self._answered.clear()
        assert self.session.reader(live=False).poll()[: len(self.events)] == self.events
        if role != "worker":
            self._viewer.kill()
            self._viewer = self._attach()
        return phase

    def outcome(self):
        """All that must not depend on what was killed."""
        self.advance()
        wait_until(lambda: not self.session.runner_alive(), "the lock")
        self._viewer.kill()
        paid = [(e.type, e.key) for e in self.events if e.type.endswith(("_finished", "_received"))]
        assert len(paid) == len(set(paid)), "something was paid for twice"
        state = self.session.load()
        summary = session_summary(self.session, state)
        with np.load(summary["policy"]) as policy:
            summary["policy"] = {name: array.tobytes() for name, array in policy.items()}
        summary["curves"] = {
            key: [point.model_dump(exclude={"seconds"}) for point in run.curve]
            for key, run in state.runs.items()
        }
        return summary | dict.fromkeys(("session", "started", "train_seconds"))

    def _attach(self):
        return Viewer(COMMAND, "attach", self.session.id)

    def _runner(self):
        folder = str(self.session.folder)
        return next((each for each in strays() if folder in each.info["cmdline"]), None)

    def _find(self, role, random):
        def found():
            runner = self._runner()
            with contextlib.suppress(psutil.NoSuchProcess):
                if runner and role == "worker":
                    servers = runner.children()
                    workers = [worker for server in servers for worker in server.children()]
                    return (workers or servers) and random.choice(workers or servers)
            return runner or bool(self.session.load(live=False).ended)

        victim = wait_until(found, f"a {role}")
        return None if victim is True else victim


_RESUMED = ("session_resumed", "")
