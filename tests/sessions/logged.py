"""Sessions written straight to the log, with nothing trained."""

from rewardlab.engine import events as ev
from rewardlab.engine.outcomes import Evaluation, Point, Revision, Training
from rewardlab.engine.presets import FAST
from rewardlab.engine.spec import SessionSpec
from rewardlab.engine.tasks.brief import TaskBrief
from rewardlab.sessions.journal import Journal
from rewardlab.sessions.store import create_session


class Logged:
    def __init__(self, task, family="Gymnasium", max_steps=200, has_success=True, **settings):
        spec = SessionSpec(task=task, preset="fast", method=FAST, **{"model": "rules"} | settings)
        self.session = create_session(spec)
        self.id = self.session.id
        self._journal = Journal(self.session)
        self.record = self._journal.record
        self._has_success = has_success
        brief = TaskBrief(
            id=spec.task.env,
            name=spec.task.name,
            family=family,
            **dict.fromkeys(("goal", "observation", "actions", "task_reward"), ""),
            info={},
            events=(),
            max_steps=max_steps,
            has_success=has_success,
            reward_scale=1,
        )
        self.record(ev.TaskDescribed(brief=brief))

    def propose(self, source, **fields):
        number = len(self._journal.state.revisions)
        revision = Revision(id=number, source=source, author="designer", **fields)
        self.record(ev.RevisionProposed(key=str(number), revision=revision))
        return self

    def train(self, purpose, revision, task_return, **fields):
        key = f"{purpose}.{revision}"
        self.record(
            ev.TrainingStarted(
                key=key, purpose=purpose, revision=revision, budget=FAST.probe, seed=0
            )
        )
        point = Point(
            steps=1000,
            episodes=10,
            successes=0,
            seconds=1,
            success_rate=0.25 if self._has_success else None,
            task_return=task_return,
            shaped_return=task_return,
            funnel={},
            **dict.fromkeys(("entropy", "approx_kl", "explained_variance"), 0),
        )
        self._journal.record(ev.PointReached(key=key, point=point))
        training = Training(ended="budget", last=point, policy="policy.npz", **fields)
        self.record(ev.TrainingFinished(key=key, training=training))
        return self

    def finish(self, revision, mean_return=1.0, success_rate=None, any_step_success_rate=None):
        evaluation = Evaluation(
            episodes=100,
            success_rate=success_rate,
            any_step_success_rate=any_step_success_rate,
            mean_return=mean_return,
        )
        self.train("full", revision, mean_return / 2, evaluation=evaluation)
        self.record(ev.SessionEnded(status="finished"))
        return self
