"""What `rules` pays where a task offers numbers, not a grid's events."""

from typing import NamedTuple

from rewardlab.engine.tasks.brief import TaskBrief

NEW_CELL = "new cell"
MOST_AXES = 4
CELLS_ACROSS = 6
"""Across the range that random actions cover."""


class Term(NamedTuple):
    label: str
    amount: float
    times: str = ""
    when: str = ""


def numeric_terms(task: TaskBrief) -> list[Term]:
    per_step = task.reward_scale / task.max_steps
    distances = {
        name: high
        for name, (_, high) in task.ranges.items()
        if name.startswith("info") and "dist" in name.lower() and task.ranges[name][0] >= 0 < high
    }
    if task.family == "reaching":  # Its episodes never end early, so a cost can't be dodged.
        return [
            *(Term("distance", -10 * per_step / far, name) for name, far in distances.items()),
            Term("on target", 2.5 * per_step, when='info["is_success"]'),
        ]
    if task.family == "locomotion":  # Within a tenth of the task's own return.
        return [
            # A task that pays for distance has a far smaller return than the stock ones.
            Term("speed", min(0.1, task.reward_scale / 30_000), 'info["x_velocity"]'),
            Term("fall", -per_step, when="terminated"),
        ]
    terms = [
        Term(f"nearer {n}", 0.3 * task.reward_scale / far, f"drop(state, {n}, {name})")
        for n, (name, far) in enumerate(distances.items() if task.has_success else (), 1)
    ]
    # Even a new cell on every step must earn less than the task does.
    amount = min(0.005 * task.reward_scale, per_step / 2)
    return [*terms, Term(NEW_CELL, amount, when=f"first(state, {_cell(task)})")]


def _cell(task: TaskBrief) -> str:
    axes = []
    for name, (low, high) in task.ranges.items():
        if name.startswith("obs") and low < high:
            counts = low.is_integer() and high.is_integer() and high - low > 1
            axes.append(
                f"int({name})" if counts else f"{name} // {(high - low) / CELLS_ACROSS:.2g}"
            )
    return f"({', '.join(axes[:MOST_AXES])}{',' * (len(axes) == 1)})"
