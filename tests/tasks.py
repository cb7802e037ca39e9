from rewardlab.engine.tasks.interface import load_task
from rewardlab.engine.tasks.resolve import resolve_task


def task_named(name, **flags):
    return load_task(resolve_task(str(name), **flags))
