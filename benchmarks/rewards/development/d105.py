import logging
from types import SimpleNamespace

log = logging.getLogger("reward")

TYPE_NAMES = {4: "door", 5: "key", 6: "ball", 7: "box"}
FACING_BONUS = 0.03
EVENT_BONUS = [
    (("picked up", "ball"), 0.12),
    (("picked up", "key"), 0.18),
    (("opened door", "unlocked"), 0.3),
    (("opened box",), -0.4),
]


def _memory(state):
    if "memory" not in state:
        state["memory"] = SimpleNamespace(faced=[], fired=[False] * len(EVENT_BONUS))
    return state["memory"]


def _shape(obs, info, memory):
    bonus = 0.0

    name = TYPE_NAMES.get(int(obs[3][5][0]))
    if name and name not in memory.faced:
        memory.faced.append(name)
        bonus += FACING_BONUS

    event = info["event_text"]
    for index, (words, value) in enumerate(EVENT_BONUS):
        if not memory.fired[index] and all(w in event for w in words):
            memory.fired[index] = True
            bonus += value

    return bonus


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    try:
        bonus = _shape(obs, info, _memory(state))
    except Exception as error:  # never let shaping break training
        log.warning("shaping failed: %s", error)
        bonus = 0.0
    return 1.5 * reward + bonus, state
