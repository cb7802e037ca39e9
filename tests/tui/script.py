"""Writes a session's log as a runner would, one step at a time."""

import time

from rewardlab.engine import events as ev
from rewardlab.engine.designers.interface import Prompt, Reply
from rewardlab.engine.diagnosis.triggers import diagnose
from rewardlab.engine.outcomes import Evaluation, Point, Revision, Training
from rewardlab.engine.presets import FAST
from rewardlab.engine.spec import SessionSpec
from rewardlab.engine.tasks.brief import TaskBrief
from rewardlab.sessions.inbox import Inbox
from rewardlab.sessions.log import LogWriter
from rewardlab.sessions.store import create_session
from rewardlab.sessions.traces import save_traces
from tests.tui.evidence import run_trace, trace

BRIEF = TaskBrief(
    id="MiniGrid-DoorKey-8x8-v0",
    name="DoorKey-8x8",
    family="MiniGrid",
    goal="Reach the goal.",
    observation="",
    actions="",
    task_reward="",
    info={},
    events=(),
    max_steps=640,
    has_success=True,
    reward_scale=1.0,
)
HOPPER = BRIEF.model_copy(
    update={
        "id": "Hopper-v4",
        "name": "Hopper-v4",
        "family": "locomotion",
        "goal": "Hop forward.",
        "info": {"x_velocity": "float: forward speed."},
        "has_success": False,
        "reward_scale": 3000,
        "context": "class Hopper:\n    legs = 1  # a[/b]\n",
    }
)


def reward(bonus):
    return (
        "def reward_fn(obs, action, reward, terminated, truncated, info, state):\n"
        '    if "picked up" in info["event_text"]:\n'
        f"        reward += {bonus}\n"
        "    return reward, state\n"
    )


class Script:
    def __init__(
        self,
        model="command:my-model",
        checker="repair",
        brief=BRIEF,
        task=None,
        candidates=1,
        **fields,
    ):
        method = FAST.model_copy(update={"checker": checker, "candidates": candidates})
        spec = SessionSpec(
            task=task or brief.id, model=model, preset="fast", method=method, **fields
        )
        self.session = create_session(spec)
        self.lock = self.session.lock()
        self.clock = time.time()
        self._writer = LogWriter(self.session.folder, events_so_far=1)
        self._revisions = 0
        self._curves = {}
        self._brief = brief
        self.log(ev.TaskDescribed, brief=brief)

    def log(self, kind, **fields):
        self.clock += 0.1
        self._writer.append(kind(time=self.clock, **fields))

    def commands(self):
        return Inbox(self.session.folder).take()

    def ask(self):
        self.log(ev.PromptSent, key=f"ask{self._revisions}", prompt=Prompt(system="s", user="u"))

    def stream(self, text):
        self.log(ev.TextStreamed, key=f"ask{self._revisions}", text=text)

    def propose(
        self, source, says="Pay for the key.", review=True, author="designer", report=None, **fields
    ):
        number, key = self._revisions, f"ask{self._revisions}"
        if author == "designer":
            self.ask()
            text = f"{says}\n\n```python\n{source}```\n" if source else says
            reply = Reply(text=text, input_tokens=1000, output_tokens=200)
            self.log(ev.ReplyReceived, key=key, reply=reply)
        fields.setdefault("parents", (number - 1,) if number else ())
        revision = Revision(id=number, source=source, author=author, **fields)
        self.log(ev.RevisionProposed, key=key, revision=revision)
        self._revisions += 1
        if report:
            self.check(key, number, report, trained=False)
        if review:
            self.log(ev.ReviewOpened, key=key, revision=number)

    def check(self, key, revision, report, trained):
        play = trace if self._brief.family == "MiniGrid" else run_trace
        traces = save_traces(self.session, key, [play(script) for script in report.scripts])
        fields = {"revision": revision, "trained": trained, "report": report, "traces": traces}
        self.log(ev.RevisionChecked, key=key, **fields)

    def decide(self, revision, action="accept", text="", by="person"):
        decision = ev.Decision(revision=revision, action=action, text=text)
        self.log(ev.DecisionMade, key=f"review{revision}", by=by, decision=decision)

    def start(self, purpose, revision=None, seed=0, without=""):
        key, budget = (
            f"{purpose}{revision}" + f".{seed}" * bool(seed) + without,
            FAST.full if purpose == "full" else FAST.probe,
        )
        self._curves[key] = []
        self.log(
            ev.TrainingStarted,
            key=key,
            purpose=purpose,
            revision=revision,
            budget=budget,
            seed=seed,
            without=without,
        )
        return key

    def climb(self, key, success, earned, points=10, pays=()):
        """Add points that rise evenly to `success` and a shaped return of `earned`.

        On a task with no success signal, `success` stands for the task's own return.
        """
        curve, judged = self._curves[key], self._brief.has_success
        for step in range(1, points + 1):
            share, count = step / points, len(curve) + 1
            point = Point(
                steps=count * 40_000,
                episodes=count * 50,
                successes=0,
                seconds=count * 0.2,
                success_rate=success * share if judged else None,
                return_sum=(curve[-1].return_sum if curve else 0) + 50 * success * share,
                task_return=success * share,
                shaped_return=earned * share,
                funnel={"picked up key": 0.9 * share, "solved": success * share} if judged else {},
                detours={"closed door": 0.33} if judged else {},
                components=dict.fromkeys(pays, earned * share),
                entropy=1.0,
                approx_kl=0.01,
                explained_variance=0.5,
            )
            curve.append(point)
            self.log(ev.PointReached, key=key, point=point)

    def finish(self, key, **fields):
        curve = self._curves[key]
        triggers = diagnose(curve, self._brief, FAST.thresholds)
        training = Training(ended="budget", last=curve[-1], triggers=triggers, **fields)
        self.log(ev.TrainingFinished, key=key, training=training)

    def train(self, purpose, revision, success, earned, report=None, **fields):
        key = self.start(purpose, revision)
        self.climb(key, success, earned)
        self.finish(key, **fields)
        if report:
            self.check(key, revision, report, trained=True)

    def to_second_review(self):
        """r0 was hacked, and r1 waits."""
        self.train("control", None, 0.02, 0.02)
        self.propose(reward(0.5))
        self.decide(0)
        self.train("probe", 0, 0.07, 9.87)
        self.propose(reward(0.01), says="Pay less for the key.")

    def to_the_end(self):
        self.to_second_review()
        self.decide(1)
        self.train("probe", 1, 0.96, 1.2)
        evaluation = Evaluation(episodes=200, success_rate=0.98, mean_return=0.91)
        self.train("full", 1, 1.0, 1.3, evaluation=evaluation, policy="policy-full.npz")
        self.log(ev.SessionEnded, status="finished")
        self.lock.close()
