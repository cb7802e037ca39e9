"""The reward that `rules` writes. Each amount stands on a labelled line, to be revised in place."""

import re

from rewardlab.engine.designers.rules_numbers import NEW_CELL, Term, numeric_terms
from rewardlab.engine.reward.static import SIGNATURE
from rewardlab.engine.tasks.brief import TaskBrief

# For each thing that an agent can do: the test that spots it, what makes it new, and its bonus.
_EVENTS = {
    **{
        f"picked up {thing}": (f'"picked" in event and "{thing}" in event', "event", 0.1)
        for thing in ("key", "ball", "box")
    },
    **{
        f"dropped {thing}": (f'"dropped" in event and "{thing}" in event', "event", 0.1)
        for thing in ("ball", "box")
    },
    "dropped key": ('"dropped" in event and "unlocked" in state', '"hands free"', 0.1),
    "unlocked door": ('"unlocked" in event', '"unlocked"', 0.2),
    "opened door": ('"opened door" in event', "door_ahead(info)", 0.1),
    "opened box": ('"opened box" in event', "event", 0.1),
    "stepped in lava": ('"lava" in event', "event", 0.0),
}
# With no `event_text`. Nothing then tells that a key has done its work, so dropping one never pays.
_LOADS = {
    **{
        f"picked up {thing}": f'"{thing}" in info["carrying"] and first(state, "{thing}")'
        for thing in ("key", "ball", "box")
    },
    **{
        f"dropped {thing}": f'"{thing}" in state and "{thing}" not in info["carrying"] '
        f'and first(state, "dropped {thing}")'
        for thing in ("ball", "box")
    },
}
_CANNOT_BE_UNDONE = ("opened box", "stepped in lava")
# Where the whole task is a search, the task's own reward leaves little reason to finish a long one.
_LATE_FIND = Term("late find", 0.9, 'info["step_count"] / info["max_steps"]', 'info["is_success"]')

_FIRST = '''\
def first(state, thing):
    """True once an episode for each thing."""
    if thing in state:
        return False
    state[thing] = True
    return True
'''
_DOOR_AHEAD = """\
def door_ahead(info):
    x, y = info["agent_pos"]
    dx, dy = ((1, 0), (0, 1), (-1, 0), (0, -1))[info["agent_dir"]]
    return "door", x + dx, y + dy
"""
_DROP = '''\
def drop(state, name, value):
    """How far it has fallen since the last step. A rise counts against it."""
    before, state[name] = state.get(name, value), value
    return before - value
'''
_HELPERS = {"first": _FIRST, "door_ahead": _DOOR_AHEAD, "drop": _DROP}
_BOTH = """\
def reward_fn(obs, action, reward, terminated, truncated, info, state):
    theirs, ours = state.get("yours", {}), state.get("bonuses", {})
    yours, theirs, *_ = your_reward(obs, action, reward, terminated, truncated, info, theirs)
    bonuses, ours = with_bonuses(obs, action, 0.0, terminated, truncated, info, ours)
    return yours + bonuses, {"yours": theirs, "bonuses": ours}
"""
_AMOUNT = re.compile(
    r"(?<=shaped \+= )(?P<amount>-?\d+\.?\d*(?:e[-+]?\d+)?)(?=(?: \* .+?)?  # (?P<label>.+))"
)


def label_of(milestone: str) -> str:
    return re.sub(r"opened \d+ doors", "opened door", milestone)


def write_reward(task: TaskBrief, on_top_of: str | None = None) -> str:
    ours = spell(terms_for(task))
    return ours if on_top_of is None else _stack(on_top_of, ours)


def terms_for(task: TaskBrief) -> list[Term]:
    if task.family != "MiniGrid":
        return numeric_terms(task)
    terms = _event_terms(task) if "event_text" in task.info else _load_terms(task)
    if not (terms or task.milestones):
        terms.append(_LATE_FIND)
    terms.append(Term(NEW_CELL, 0.005, when='first(state, info["agent_pos"])'))
    return [term for term in terms if _fields_for(term) <= task.info.keys()]


def _fields_for(term: Term) -> set[str]:
    code = term.when + term.times + _DOOR_AHEAD * ("door_ahead(" in term.when)
    return set(re.findall(r'info\["(\w+)"\]', code))


def spell(terms: list[Term], start: str = "reward") -> str:
    lines = [f"def {SIGNATURE}:", f"    shaped = {start}"]
    if events := [term for term in terms if " in event" in term.when]:
        lines += ['    if event := info["event_text"]:', *_payments(events, depth=2)]
    lines += _payments([term for term in terms if term not in events], depth=1)
    function = "\n".join([*lines, "    return shaped, state\n"])
    return "\n\n".join([function, *(_HELPERS[name] for name in _HELPERS if f"{name}(" in function)])


def _event_terms(task: TaskBrief) -> list[Term]:
    amounts = {label: _EVENTS[label][2] for label in map(label_of, task.milestones)}
    for label in _CANNOT_BE_UNDONE:
        if label not in amounts and any(event.startswith(label) for event in task.events):
            amounts[label] = -0.05
    return [
        Term(label, amount, when="{} and first(state, {})".format(*_EVENTS[label]))
        for label, amount in amounts.items()
    ]


def _load_terms(task: TaskBrief) -> list[Term]:
    labels = [label for label in task.milestones if label in _LOADS]
    return [Term(label, _EVENTS[label][2], when=_LOADS[label]) for label in labels]


def _payments(terms: list[Term], depth: int) -> list[str]:
    lines = []
    for label, amount, times, when in terms:
        payment = f"shaped += {float(f'{amount:.2g}'):g}{times and f' * {times}'}  # {label}"
        lines += [f"if {when}:", f"    {payment}"] if when else [payment]
    return ["    " * depth + line for line in lines]


def _stack(theirs: str, ours: str) -> str:
    """Their lines keep their numbers, and their names and `state` stay their own."""
    ours = re.sub(rf"\b({'|'.join(_HELPERS)})\(", r"rules_\1(", ours)
    ours = ours.replace("def reward_fn(", "def with_bonuses(")
    theirs = re.sub(r"\breward_fn\b", "your_reward", theirs).rstrip("\n") + "\n"
    return "\n\n".join([theirs, _BOTH, ours])


def amounts_in(source: str) -> dict[str, float]:
    """Those that may be revised. Any more for a late find would pay for dawdling."""
    found = (match for match in _AMOUNT.finditer(source) if match["label"] != _LATE_FIND.label)
    return {match["label"]: float(match["amount"]) for match in found}


def with_amounts(source: str, amounts: dict[str, float]) -> str:
    """Everything else, a person's edits included, stays as it is."""
    return _AMOUNT.sub(
        lambda match: f"{amounts[match['label']]:g}" if match["label"] in amounts else match[0],
        source,
    )
