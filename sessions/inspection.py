"""A look at a task or a reward, with no training and no session."""

from rewardlab.engine.designers.interface import RewardRequest
from rewardlab.engine.designers.prompting import prompt_for
from rewardlab.engine.diagnosis.report import Report
from rewardlab.engine.inspector import open_inspector
from rewardlab.engine.presets import method_for
from rewardlab.engine.spec import PresetName
from rewardlab.engine.tasks.brief import TaskBrief
from rewardlab.engine.tasks.spec import TaskSpec
from rewardlab.sessions.settings import Settings


async def describe_task(task: TaskSpec) -> TaskBrief:
    async with open_inspector(simulator=False) as inspector:
        return await inspector.describe(task)


def first_prompt(task: TaskSpec, brief: TaskBrief, settings: Settings, goal: str | None) -> str:
    """What a session would open with."""
    feedback = method_for(settings.preset, task, brief.family).feedback
    request = RewardRequest(task=brief, feedback=feedback, goal=goal)
    return prompt_for(request, settings.templates).user


async def check_reward(task: TaskSpec, source: str, preset: PresetName) -> Report:
    async with open_inspector(simulator=False) as inspector:
        method = method_for(preset, task, await inspector.family(task))
        return await inspector.check(task, source, method.learner.gamma)
