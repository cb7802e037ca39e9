"""Algorithm 1 against a lab with scripted outcomes."""

from rewardlab.engine.designers.interface import RewardRequest, Tried
from rewardlab.engine.outcomes import Failure, Revision, Training
from rewardlab.engine.presets import FAST, PAPER
from rewardlab.engine.strategies.diagnostic import diagnostic
from rewardlab.engine.strategies.lab import Round
from tests.engine.test_triggers import point

FAILURE = Failure(kind="crash", message="scripted")


class ScriptedLab:
    """Each outcome is a success rate, (success, task return), "invalid" or "crashes"."""

    def __init__(self, method, *outcomes):
        self.method, self.outcomes = method, outcomes
        self.first_request = RewardRequest.model_construct(task=None, feedback="full")
        self.requests, self.probed = [], []

    def rounds(self):
        for number in range(self.method.rounds + 1):
            yield Round(number, size=1, spent=0, is_last=number == self.method.rounds)

    async def propose(self, request):
        number = len(self.requests)
        self.requests.append(request)
        failure = FAILURE if self.outcomes[number] == "invalid" else None
        return Revision(id=number, source="", author="designer", failure=failure)

    async def probe(self, revision):
        self.probed.append(revision.id)
        outcome = self.outcomes[revision.id]
        if outcome == "crashes":
            probe = Training(ended="failed", last=point(1.0, 0), failure=FAILURE)
        else:
            success, task_return = outcome if isinstance(outcome, tuple) else (outcome, 0)
            probe = Training(ended="budget", last=point(success, 0, task_return))
        return Tried(revision=revision, probe=probe)

    async def control(self):
        return Training(ended="budget", last=point(0, 0))

    async def ranking(self):
        return [revision.id for revision in await diagnostic(self)]


async def test_fast_probes_all_and_ranks_by_success_then_return_then_age():
    lab = ScriptedLab(FAST, (0.5, 0.1), (0.5, 0.2), (0.5, 0.2), (0.4, 0.9))
    assert await lab.ranking() == [1, 2, 0, 3]
    assert lab.probed == [0, 1, 2, 3]
    assert [request.parent.revision.id for request in lab.requests[1:]] == [0, 1, 2]


async def test_paper_trains_the_last_revision_without_probing_it():
    lab = ScriptedLab(PAPER, 0.9, 0.1, 0.1, 0.0)
    assert (await lab.ranking())[0] == 3
    assert lab.probed == [0, 1, 2]


async def test_failed_revisions_never_win_and_the_search_goes_on():
    lab = ScriptedLab(FAST, "crashes", 0.1, "invalid", 0.2)
    assert await lab.ranking() == [3, 1]
    assert lab.requests[1].parent.probe.failure == FAILURE


async def test_no_first_reward_means_no_candidates():
    assert await ScriptedLab(FAST, "invalid").ranking() == []
