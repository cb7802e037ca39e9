"""Scripted replies to every kind of prompt, for a `ModelServer`. No language model is involved."""

import json
import re
from itertools import count

from tests.rewards import fenced, reward

KINDS = {
    "Specify 4 to 6 modules": "specify",
    "Plan a few changes": "plan",
    "Write this one module": "module",
    "Give a positive weight": "weigh",
    "As `idea`": "appraise",
    "Write no code": "reflect",
}


def kind_of(prompt):
    assignment = prompt.rpartition("# Your answer")[2]
    return next((kind for words, kind in KINDS.items() if words in assignment), "reward")


def names_in(prompt):
    return re.findall(r"names are: ([\w, ]+)\.", prompt)[-1].split(", ")


def bonus(amount, start="0.0"):
    """Sound on any task: it pays once, on the first step."""
    return reward(f'return {start} + {amount} * (info["step_count"] == 1), state')


class ScriptedModel:
    """Each reward and module differs from the last. Keywords replace the reply to a kind."""

    def __init__(self, **replies):
        self._replies, self._numbers = replies, count(1)

    def __call__(self, request):
        kind = kind_of(request.prompt)
        reply = self._replies.get(kind, getattr(self, kind))
        reply = reply(request.prompt) if callable(reply) else reply
        return json.dumps(reply) if isinstance(reply, dict) else reply

    def reward(self, prompt):
        return f"A small bonus.\n{fenced(bonus(next(self._numbers) / 1000, 'reward'))}"

    def module(self, prompt):
        return fenced(bonus(next(self._numbers) / 1000))

    def specify(self, prompt):
        return {"modules": [{"name": name, "description": "A bonus."} for name in ("one", "two")]}

    def plan(self, prompt):
        return {"changes": [{"action": "modify", "name": names_in(prompt)[0], "reason": "Flat."}]}

    def weigh(self, prompt):
        return {"weights": dict.fromkeys(names_in(prompt), 1)}

    def appraise(self, prompt):
        return {"idea": "It pays on the first step.", "rating": 0.2}

    def reflect(self, prompt):
        return "Some scripted thoughts."
