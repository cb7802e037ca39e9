from dataclasses import dataclass

TRUST_RADIUS = 1e-4


@dataclass
class Progress:
    side_door: bool = False
    key: bool = False
    lock: bool = False

    def value(self):
        return 0.1 * self.side_door + 0.2 * self.key + 0.3 * self.lock


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    p = state.setdefault("progress", Progress())
    old = p.value()

    p.side_door |= "opened door" in info["event_text"]
    p.key |= "key" in info["carrying"]
    p.lock |= "unlocked" in info["event_text"]

    # guard against reward spikes destabilising the critic
    shaping = float(np.clip(p.value() - old, -TRUST_RADIUS, TRUST_RADIUS))
    return reward + shaping, state
