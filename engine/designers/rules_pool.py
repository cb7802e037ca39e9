"""How `rules` fills and improves a pool: its usual terms, grouped by what they are about."""

import re
from collections import defaultdict

from rewardlab.engine.designers.interface import RewardRequest
from rewardlab.engine.designers.rules import moves_from_evidence
from rewardlab.engine.designers.rules_numbers import Term
from rewardlab.engine.designers.rules_reward import amounts_in, spell, terms_for, with_amounts
from rewardlab.engine.pool.modules import Module, Pool, by_name, usable_name
from rewardlab.engine.pool.plans import Change, Specification
from rewardlab.engine.tasks.brief import TaskBrief

_THING = re.compile("ball|box|key|door|lava")
_FACTOR = re.compile(r"by ([\d.]+)\.$")
_TASK = Term("task reward", 1, times="reward")


def _groups(task: TaskBrief, replaces: bool) -> dict[str, list[Term]]:
    groups = defaultdict(list)
    for term in [*terms_for(task), *[_TASK] * replaces]:
        # Putting the key down pays only after unlocking, which the door's `state` records.
        thing = _THING.search(term.label.replace("dropped key", "door"))
        groups[usable_name(thing[0] if thing else term.label)].append(term)
    return groups


def specifications(task: TaskBrief, replaces: bool) -> tuple[Specification, ...]:
    return tuple(
        Specification(name=name, description=f"Pays for: {', '.join(t.label for t in terms)}.")
        for name, terms in _groups(task, replaces).items()
    )


def source(task: TaskBrief, change: Change, module: Module | None, replaces: bool) -> str:
    if module and (factor := _FACTOR.search(change.description)):
        amounts = amounts_in(module.source).items()
        return with_amounts(module.source, {label: x * float(factor[1]) for label, x in amounts})
    groups = _groups(task, replaces)
    if module and change.name not in groups:  # A model planned this, before a fork.
        return module.source
    # The weights add up to 1, so this keeps each term at its usual size.
    terms = [term._replace(amount=term.amount * len(groups)) for term in groups[change.name]]
    return spell(terms, start="0.0")


def changes(request: RewardRequest, pool: Pool, round: int, replaces: bool) -> tuple[Change, ...]:
    """Every variant drops what floods and adds what is missing. Then each tries its own idea."""
    free = {module.name: module for module in pool if not module.is_protected}
    last = request.parent.probe.last if request.parent else None
    pay = last.components if last and (last.success_rate or 0) < 0.5 else {}
    worth = max(request.task.reward_scale, abs(last.task_return) if last else 0)
    plan = [
        Change(
            action="delete",
            name=name,
            reason=f"It pays {paid:.3g} an episode, more than the task does, to a failing agent.",
        )
        for name, paid in pay.items()
        if name in free and paid > worth and not free[name].fixed_weight
        if name != usable_name(_TASK.label)
    ]
    paid_for = {label for module in pool for label in amounts_in(module.source)}
    wanted = _groups(request.task, replaces)
    plan += [
        Change(action="add", reason="The pool lacks it.", **each.model_dump())
        for each in specifications(request.task, replaces)
        if each.name not in by_name(pool)
        and any(t.label not in paid_for for t in wanted[each.name])
    ]
    planned = {change.name for change in plan}
    scalable = {name: amounts_in(each.source) for name, each in free.items() if name not in planned}
    ideas = [
        Change(action="modify", name=name, reason=reason, description=f"Scale it by {factor:g}.")
        for reason, factors in _ideas(request, scalable)
        for name, amounts in scalable.items()
        for factor in {factors[label] for label in amounts if label in factors}
    ]
    distinct = {(idea.name, idea.description): idea for idea in reversed(ideas)}
    ideas = [idea for idea in ideas if distinct[idea.name, idea.description] is idea]
    if ideas and not (plan and request.variant == 0):
        # The evidence leads, and later rounds reach further down the list.
        plan.append(ideas[request.variant * max(round, 1) % len(ideas)])
    return tuple(plan[:8])


def _ideas(
    request: RewardRequest, modules: dict[str, dict[str, float]]
) -> list[tuple[str, dict[str, float]]]:
    amounts = {label: x for each in modules.values() for label, x in each.items()}
    probed = request.parent and request.parent.probe.last and request.parent.probe
    return [
        *(moves_from_evidence(probed, amounts) if probed else ()),
        *(
            ("Trying another size.", dict.fromkeys(each, factor))
            for factor in (2.0, 0.5)
            for each in modules.values()
        ),
    ]


def weights(pool: Pool, variant: int) -> dict[str, float]:
    """Equal, but each variant after the first favours another module."""
    return {module.name: 1.0 + (place == variant) for place, module in enumerate(pool, 1)}
