"""What a screen's keys do at this moment. Help and the palette both list the bindings' tooltips."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

from textual.binding import ActiveBinding, Binding
from textual.dom import DOMNode
from textual.screen import Screen


@dataclass(frozen=True)
class Action:
    name: str
    owner: DOMNode
    key: str
    does: str


@dataclass(frozen=True)
class Keys:
    now: list[Binding]
    at_other_times: list[Binding]
    actions: list[Action]
    """Those of `now` that do one thing. A pair such as "← →" is no command."""


def keys_of(screen: Screen[Any]) -> Keys:
    active: dict[str, ActiveBinding] = {}
    for each in screen.active_bindings.values():
        if each.binding.tooltip and each.node is not screen.app:
            active.setdefault(each.binding.action, each)  # An action's first key names it.
    declared = [each for each in screen.BINDINGS if isinstance(each, Binding) and each.tooltip]
    order = {binding.action: index for index, binding in enumerate(declared)}
    offered = sorted(active.values(), key=lambda each: order.get(each.binding.action, -1))
    now = _unpaired([each.binding for each in offered])
    actions = [
        Action(binding.action, each.node, screen.app.get_key_display(binding), binding.tooltip)
        for binding, each in zip(now, offered, strict=True)
        if not binding.key_display
    ]
    return Keys(now, _unpaired([each for each in declared if each.action not in active]), actions)


def _unpaired(bindings: list[Binding]) -> list[Binding]:
    """The footer shows two keys as one. Where each has a tooltip, each is listed as itself."""
    names = [binding.action.partition("(")[0] for binding in bindings]
    uses = Counter(names)
    return [
        replace(binding, key_display=None) if uses[name] > 1 else binding
        for binding, name in zip(bindings, names, strict=True)
    ]
