"""`train_sb3.py`: a short Stable-Baselines3 script that trains on the exported reward."""

from pathlib import Path

from jinja2 import StrictUndefined, Template

from rewardlab.engine.spec import SessionSpec
from rewardlab.engine.tasks.brief import TaskBrief
from rewardlab.engine.tasks.gym.making import make_environment
from rewardlab.sessions.exporting.inlining import Inlined
from rewardlab.sessions.exporting.privacy import without_secrets

_TEMPLATE = Path(__file__).with_name("example.py.jinja")


def example_file(spec: SessionSpec, brief: TaskBrief) -> str:
    template: Template = Template(
        _TEMPLATE.read_text(encoding="utf-8"),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    arguments, withheld = without_secrets(spec.task.arguments)
    # Text reaches the script only as a literal.
    return template.render(
        env=repr(spec.task.env),
        arguments=repr(arguments),
        withheld=bool(withheld),
        max_steps=spec.task.max_steps,
        folder=spec.task.folder and repr(spec.task.folder),
        variables=spec.task.variables and repr(list(spec.task.variables)),
        learner=spec.method.learner,
        grid=brief.family == "MiniGrid",
        has_success=brief.has_success,
        making=Inlined([make_environment]),
    )
